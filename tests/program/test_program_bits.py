"""Whole programs give a card's bits on the emulator, and the report says where it had to guess."""

import json
import os
import subprocess
import sys
import unittest

from program.programs import NVCC, ProgramTest
from support.cli import CLI, HUNG_SECONDS, ROOT, needs_gpu

RECORD = ROOT / "tests/ptx/random-kernels.txt"

# With x = 1 + 2⁻²³ and y = 1 + 2⁻²², x·x − y is 2⁻⁴⁶ if it is fused, and else 0.
KERNEL = """
__global__ void NAME(float *v) { v[0] = v[0] * v[0] - v[1]; }
void run_NAME(float *v) { NAME<<<1, 1>>>(v); }
"""
MAIN = """#include <cstdio>
void run_first(float *), run_second(float *);
int main() {
    float *v;
    cudaMallocManaged(&v, 2 * sizeof *v);
    for (auto run : {run_first, run_second}) {
        v[0] = 0x1.000002p0f, v[1] = 0x1.000004p0f;
        run(v);
        cudaDeviceSynchronize();
        printf("%a ", v[0]);
    }
}
"""
# ptxas turns 2·g − g into g, and so leaves no instruction to tell by.
HALVES = """#include <cuda_fp16.h>
__global__ void halves(__half *h) {
    __half g = h[0];
    h[0] = __half(2.0f) * g - g;
}
int main() {
    __half *h;
    cudaMalloc(&h, sizeof *h);
    cudaMemset(h, 0, sizeof *h);
    halves<<<1, 1>>>(h);
    halves<<<1, 1>>>(h);
    return cudaDeviceSynchronize();
}
"""


def guesses(report):
    return [note for note in report["notes"] if "guess" in note]


class SameBits(ProgramTest):
    def run_two_files(self, *options, device="emulator"):
        self.write("first.cu", KERNEL.replace("NAME", "first") + MAIN)
        self.write("second.cu", KERNEL.replace("NAME", "second"))
        return self.run_json("first.cu", "second.cu", *options, device=device)

    def test_random_kernels_as_recorded(self):
        version = RECORD.read_text().splitlines()[0].split()[-1]
        if f"V{version}" not in subprocess.check_output([NVCC, "--version"], text=True):
            raise unittest.SkipTest(f"needs nvcc {version}")
        done = subprocess.run(
            [sys.executable, ROOT / "tools/bits/compare_kernels.py", "compare", CLI, RECORD],
            env={**os.environ, **self.environment},
            capture_output=True,
            text=True,
            timeout=HUNG_SECONDS,
        )
        self.assertEqual(done.returncode, 0, done.stdout + done.stderr)
        self.assertEqual(json.loads(done.stdout)["equal"], 100)

    def test_each_file_is_fused_as_ptxas_says(self):
        for option, result in [("-rdc=true", "0x1p-46"), ("-Xptxas=--fmad=false", "0x0p+0")]:
            report = self.run_two_files("--check=none", f"--nvcc={option}")
            self.assertEqual((report["output"].split(), guesses(report)), ([result] * 2, []))

    def test_a_guess_is_reported_once_with_its_line(self):
        report = self.run_json("--check=none", self.write("halves.cu", HALVES).name)
        (note,) = guesses(report)
        self.assertIn("line 4 of halves.cu", note)
        self.assertEqual(report["verdict"], "clean")

    @needs_gpu
    def test_the_card_agrees(self):
        report = self.run_two_files(device="gpu")
        self.assertEqual(report["output"].split(), ["0x1p-46"] * 2)
        self.assertIn("the same bytes as the card", " ".join(report["notes"]))
