"""Bug or rounding, for whole programs. tools/rounding-set.py runs many more."""

import re

from program.programs import HERE, ProgramTest, findings, line_of
from support.cli import needs_gpu

TRAPS, BEGINNER = "rounding/traps.cu", "rounding/beginner.cu"
ATOMIC_SUM = r"""#include <cstdio>
__global__ void add(float *total) { atomicAdd(total, 1 + (blockIdx.x * 7919 % 1000) / 3.0f); }
int main()
{
    double cpu = 0;
    for (int i = 0; i < 400; i++) cpu += 1 + (i * 7919 % 1000) / 3.0f;
    float gpu = 0, *total;
    cudaMalloc(&total, sizeof gpu);
    cudaMemset(total, 0, sizeof gpu);
    add<<<400, 1>>>(total);
    cudaMemcpy(&gpu, total, sizeof gpu, cudaMemcpyDeviceToHost);
    printf("cpu %f gpu %f\n", cpu, gpu);
    return fabs(cpu - gpu) > 1e-6;
}
"""
# Its CPU is the less exact side, and it prints too few digits to show the rounding of doubles.
SQUARES = r"""#include <iomanip>
#include <iostream>
__global__ void add(float *total)
{
    float sum = 0;
    for (int i = 0; i < 100; i++) sum += 0.1f * ((threadIdx.x + i) % 23) + 0.3f;
    atomicAdd(total, sum);
}
int main(int argc, char **argv)
{
    float cpu = 0, gpu = 0, *total;
    for (int t = 0; t < 500; t++)
        for (int i = 0; i < 100; i++)
            cpu += 0.1f * ((t + i) % 23) + 0.3f;
    cudaMalloc(&total, sizeof gpu);
    cudaMemset(total, 0, sizeof gpu);
    add<<<1, 500>>>(total);
    cudaMemcpy(&gpu, total, sizeof gpu, cudaMemcpyDeviceToHost);
    std::cout << std::setprecision(9) << "cpu " << cpu << " gpu " << gpu << "\n";
    return argc == 1 && fabs(cpu - gpu) > 1e-5;
}
"""
# Its second pass leaves out most of the first's results. With an argument, it prints only a time.
TWO_PASSES = r"""#include <chrono>
#include <cstdio>
__global__ void first(float *parts) { parts[threadIdx.x] = 1 + threadIdx.x / 13.0f; }
__global__ void second(const float *parts, float *total) { atomicAdd(total, parts[threadIdx.x]); }
int main(int argc, char **argv)
{
    float cpu = 0, gpu, *parts, *total;
    for (int i = 0; i < 50; i++) cpu += 1 + i / 13.0f;
    cudaMalloc(&parts, 50 * sizeof gpu);
    cudaMalloc(&total, sizeof gpu);
    cudaMemset(total, 0, sizeof gpu);
    first<<<1, 50>>>(parts);
    second<<<1, 16>>>(parts, total);
    cudaMemcpy(&gpu, total, sizeof gpu, cudaMemcpyDeviceToHost);
    double now = std::chrono::steady_clock::now().time_since_epoch().count() * 1e-9;
    printf("cpu %.9f gpu %f\n", argc > 1 ? now + 100 : cpu / 50, gpu / 50);
    cudaFree(parts);
    return fabs(cpu - gpu) > 0.01;
}
"""


def effects(report):
    return {each["name"]: each["effect"] for each in report["rounding"]["experiments"]}


class Study(ProgramTest):
    studies_rounding = True

    def trap(self, name, *options, **more):
        return self.run_json(self.bring(TRAPS), *options, "--", name, **more)

    def from_set(self, name, **options):
        self.bring("rounding/set/set.h")
        return self.run_json(self.bring(f"rounding/set/{name}.cu"), **options)

    def case(self, name, **options):
        report = self.run_json(self.bring(f"cases/{name}.cu"), **options)
        self.assertEqual(report["output"], (HERE / f"printed/{name}.txt").read_text())
        return report

    def test_a_tolerance_has_room_for_other_orders_of_atomics(self):
        study = self.run_json(self.write("a.cu", ATOMIC_SUM).name)["rounding"]
        tolerance = re.search(r"<= (\S+) \* fabs", study["advice"][-1])[1]
        spread = max(line["order_spread"] for line in study["lines"])
        self.assertGreater(spread, 0)
        self.assertGreater(float(tolerance) * study["pairs"][0]["cpu"], spread)

    def test_numbers_far_apart_count_if_they_are_no_times(self):
        self.write("a.cu", TWO_PASSES)
        report = self.run_json("a.cu", status=1)
        self.assertEqual(report["verdict"], "wrong")
        self.assertIn("no kernel reads 34 of the 50 entries of parts", report["sentence"])
        self.assertIn("make another pass", report["findings"][-1]["fix"])
        self.assertEqual(self.run_json("a.cu", "--", "time", status=1)["verdict"], "undecided")

    def assert_table_counts_if_it_has_no_times(self, device):
        report = self.run_json(self.bring(BEGINNER), "--", "table", device=device, status=1)
        self.assertEqual(report["verdict"], "wrong")
        self.assertIn(("not-reset", line_of(BEGINNER, "add")), findings(report, "warning"))
        report = self.run_json(self.bring(BEGINNER), "--", "times", device=device, status=1)
        self.assertEqual(report["verdict"], "undecided")
        self.assertEqual(findings(report, "warning"), [("reported-failure", None)])

    def test_printed_digits_are_not_called_exact_and_the_cpus_sum_is_named(self):
        self.write("a.cu", SQUARES)
        failing = self.run_json("a.cu")["sentence"]
        self.assertIn("In doubles, the two sides match to the digits that are printed", failing)
        self.assertIn("by its sum on line 14", failing)
        passing = self.run_json("a.cu", "--rounding", "--", "pass")
        self.assertIn("The program reported no failure", passing["sentence"])
        self.assertIn("Nothing has to change", passing["rounding"]["advice"][-1])

    def test_a_table_counts_if_it_has_no_times(self):
        self.assert_table_counts_if_it_has_no_times("emulator")

    @needs_gpu
    def test_a_table_on_a_card(self):
        self.assert_table_counts_if_it_has_no_times("gpu")

    def test_a_maximum_of_0_is_explained(self):
        report = self.run_json(self.bring(BEGINNER), "--", "zero", status=1)
        self.assertIn("Use -INFINITY", report["findings"][0]["fix"])

    def test_a_size_written_as_4_is_widened_for_the_copy_in_doubles(self):
        self.write("sound.cu", SQUARES.replace("sizeof gpu", "4"))
        self.assertEqual(self.run_json("sound.cu")["verdict"], "rounding")
        self.write("faulty.cu", TWO_PASSES.replace("50 * sizeof gpu", "50 * 4"))
        self.assertEqual(self.run_json("faulty.cu", status=1)["verdict"], "wrong")

    def test_a_size_that_stops_the_experiment_is_named(self):
        mixed = TWO_PASSES.replace("50 * sizeof gpu", "200").replace("sizeof gpu", "4")
        self.write("a.cu", mixed)
        report = self.run_json("a.cu", status=1)
        self.assertEqual(report["verdict"], "undecided")
        self.assertIn("write sizeof(float)", report["sentence"])

    def assert_cpu_is_inexact(self, device):
        report = self.case("ramp-sum", device=device)
        self.assertEqual((report["verdict"], report["status"]), ("rounding", 1))
        self.assertIn("250 of the 512 printed numbers differ", report["sentence"])
        self.assertIn("are exact, and the CPU’s sum on line 27 is not", report["sentence"])
        self.assertEqual(effects(report)["doubles"], "removes")
        self.assertEqual(report["rounding"]["lines"], [])
        self.assertIn("want (line 26)", report["rounding"]["advice"][0])

    def assert_fma_is_named(self, device):
        report = self.case("grey", device=device)
        study = report["rounding"]
        self.assertEqual((report["verdict"], effects(report)["no-fma"]), ("rounding", "removes"))
        (line,) = study["lines"]
        self.assertEqual((line["file"], line["line"], line["share"]), ("grey.cu", 7, 1))
        self.assertEqual([(p["cpu"], p["gpu"]) for p in study["pairs"]], [(100, 99), (186, 187)])
        self.assertIn("--fmad=false", study["advice"][0])
        self.assertNotIn("doubles", " ".join(study["advice"]))

    def assert_slip_is_wrong(self, device):
        report = self.case("stride", device=device, status=1)
        self.assertEqual((report["verdict"], effects(report)["doubles"]), ("wrong", "stays"))
        self.assertEqual(findings(report), [("wrong-result", None)])
        self.assertIn("Line 6: ", report["sentence"])
        self.assertIn("compares dP with want", report["rounding"]["sides"])

    def test_the_cpu_may_be_the_inexact_side(self):
        self.assert_cpu_is_inexact("emulator")

    def test_fma_is_named_with_its_line(self):
        self.assert_fma_is_named("emulator")

    def test_a_slip_that_breaks_no_rule_is_wrong(self):
        self.assert_slip_is_wrong("emulator")

    @needs_gpu
    def test_the_three_cases_on_a_card(self):
        self.assert_cpu_is_inexact("gpu")
        self.assert_fma_is_named("gpu")
        self.assert_slip_is_wrong("gpu")

    def test_a_check_for_equality_fails_in_doubles_too(self):
        report = self.trap("equality")
        self.assertEqual((report["verdict"], effects(report)["doubles"]), ("rounding", "shrinks"))
        self.assertEqual(report["rounding"]["lines"][0]["line"], line_of(TRAPS, "sums"))
        (advice,) = report["rounding"]["advice"]
        self.assertIn("fabs(cpu - gpu) <= ", advice)

    def test_either_side_may_be_read_first(self):
        self.assertEqual(self.trap("cpu-first")["verdict"], "rounding")

    def test_what_the_evidence_does_not_settle(self):
        for name in ("slip-within-the-tolerance", "another-failure", "never-compared"):
            with self.subTest(name):
                report = self.trap(name, status=1)
                self.assertEqual(report["verdict"], "undecided")
                self.assertIn("To settle it", report["sentence"])

    def test_a_difference_that_the_program_accepts_is_a_warning(self):
        report = self.trap("accepted", "--rounding")
        self.assertEqual(report["verdict"], "clean")
        self.assertIn(("wrong-result", None), findings(report, "warning"))

    def test_an_answer_that_is_far_off_is_found_by_the_check(self):
        self.assertEqual(self.trap("far-off", status=1)["verdict"], "wrong")

    def test_fast_maths(self):
        report = self.trap("fast")
        self.assertEqual(report["verdict"], "rounding")
        self.assertIn("ordinary maths functions", report["rounding"]["advice"][0])

    def test_doubles_are_tried_in_floats(self):
        report = self.from_set("sum-doubles")
        self.assertEqual((report["verdict"], effects(report)["floats"]), ("rounding", "shrinks"))

    def test_expected_output(self):
        self.write("right.txt", "sum 6.7928234\n")
        self.write("other.txt", "sum 6.9928234\n")
        self.assertEqual(self.trap("printed", "--expect", "right.txt")["verdict"], "rounding")
        report = self.trap("printed", "--expect", "other.txt", status=1)
        self.assertEqual(report["verdict"], "wrong")

    def test_errors_through_the_maths_library(self):
        report = self.trap("library", "--rounding")
        self.assertEqual((report["verdict"], report["rounding"]["experiments"]), ("clean", []))
        (result,) = report["rounding"]["results"]
        largest = max(float(error) for error in report["output"].split())
        self.assertAlmostEqual(result["largest_error"] / largest, 1, delta=0.15)

    def test_reruns_leave_files_alone(self):
        self.assertEqual(self.trap("file")["verdict"], "rounding")
        self.assertEqual((self.folder / "log.txt").read_text(), "ran\n")

    def test_reruns_get_what_came_through_a_pipe(self):
        self.assertEqual(self.trap("input", stdin="7\n")["verdict"], "rounding")

    def test_input_that_is_gone_is_not_made_up(self):
        report = self.trap("input", stdin="7\n\0", status=1)
        self.assertEqual((report["verdict"], report["rounding"]["experiments"]), ("undecided", []))
        self.assertIn("cannot be read again", report["rounding"]["notes"][0])
