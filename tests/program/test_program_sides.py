"""A program that prints two answers and checks neither does not get a plain green tick."""

from program.programs import ProgramTest

# Halving 100 numbers drops some, so the sum is 3168 and not 5050. The argument is the format.
UNEVEN_SUM = """#include <cstdio>
__global__ void add(int *total)
{
    __shared__ int part[100];
    int t = threadIdx.x;
    part[t] = t + 1;
    __syncthreads();
    for (int k = 50; k > 0; k /= 2) {
        if (t < k) part[t] += part[t + k];
        __syncthreads();
    }
    if (t == 0) *total = part[0];
}
int main(int argc, char **argv)
{
    int gpu, *total;
    cudaMalloc(&total, sizeof gpu);
    add<<<1, 100>>>(total);
    cudaMemcpy(&gpu, total, sizeof gpu, cudaMemcpyDeviceToHost);
    cudaFree(total);
    printf(argv[1], gpu, 5050);
}
"""
MEANT_TO_AGREE = [
    "GPU sum: %d\nCPU sum: %d\n",
    "Result: gpu %d, cpu %d\n",
    "Sum = %d (should be %d)\n",
    "cpu loop elapsed 0.1 sec cpu_sum: %2$d\nfirst elapsed 2 sec gpu_sum: %2$d <<<grid 1>>>\n"
    "second elapsed 1 sec gpu_sum: %1$d <<<grid 1>>>\n",
    "sum of 100 numbers: host %2$d.0 0.002 ms GPU %1$d.0 3.8 ms\n",
]
UNRELATED = [
    "GPU sum: %1$d\nCPU sum: %1$d\n",
    "GPU sum: %d\nCPU sum: 3170\n",
    "GPU time: %d\nCPU time: %d\n",
    "GPU: %d ms\nCPU: %d ms\n",
    "Using device 0\nCPU sum %1$d\nGPU sum %1$d\n",
    "kernel 1 expected %1$d got %1$d\n",
    "GPU sum %d\nCPU count %d\n",
    "took 1 s cpu_sum: 7\ntook 2 s cpu_sum: %1$d\ntook 3 s gpu_sum: 7\n",
    "after 1 s cpu_sum: 12 ms\nafter 2 s gpu_sum: %d ms\n",
    "CPU 8 2.5 ms\nGPU 256 0.5 ms\n",
    "     CPU  GPU\nadd  %d.25  %d.75\n",
    "i = 7, expected %1$d, got %1$d\n",
]


class Sides(ProgramTest):
    studies_rounding = tries_fixes = True

    def printing(self, words, *options, status=0):
        return self.run_json(self.write("sum.cu", UNEVEN_SUM), *options, "--", words, status=status)

    def test_the_verdict_leads_with_them_and_with_the_line(self):
        for words in MEANT_TO_AGREE:
            with self.subTest(words):
                report = self.printing(words)
                self.assertEqual(report["verdict"], "clean")
                self.assertRegex(report["sentence"], "^The program prints.*3168 and 5050.*Line 9")

    def test_other_numbers_raise_no_warning(self):
        for words in UNRELATED:
            with self.subTest(words):
                self.assertEqual(self.printing(words)["findings"], [])

    def test_a_study_settles_it(self):
        for words in MEANT_TO_AGREE:
            report = self.printing(words, "--rounding", status=1)
            self.assertEqual(report["verdict"], "wrong")
            self.assertIn("Line 9", report["sentence"])

    def test_a_study_settles_a_sum_that_the_host_finishes(self):
        self.write("more.cu", UNEVEN_SUM.replace("gpu, 5050", "gpu + 1, 5051"))
        report = self.run_json("more.cu", "--rounding", "--", MEANT_TO_AGREE[0], status=1)
        self.assertEqual(report["verdict"], "wrong")

    def test_a_fix_is_offered_though_the_answers_still_differ(self):
        racy = self.write("racy.cu", UNEVEN_SUM.replace("        __syncthreads();\n", ""))
        report = self.run_json(racy, "--", MEANT_TO_AGREE[0], status=1)
        self.assertIn("still prints two answers", report["findings"][0]["fix"])
