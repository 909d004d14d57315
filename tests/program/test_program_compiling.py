"""From files as people have them to a running program, or to a message at the right line."""

import os
import unittest
from pathlib import Path

from program.programs import HERE, NVCC, ProgramTest, findings, messages
from support.cli import CliTest, needs_gpu

INCLUDE = Path(NVCC or "").resolve().parent.parent / "include"
UNNAMED_RACE = """namespace {
__global__ void pass_on()
{
    __shared__ volatile int ring[64];
    ring[threadIdx.x] = threadIdx.x;
    ring[(threadIdx.x + 32) % 64] = 100;
}
}
int main() { pass_on<<<1, 64>>>(); return cudaDeviceSynchronize(); }
"""
FOURIER = """#include <cstdio>
#include <cufft.h>
__global__ void idle() {}
int main() {
  cufftHandle plan;
  printf("%d\\n", cufftPlan1d(&plan, 8, CUFFT_C2C, 1));
  idle<<<1, 2048>>>();
}"""


class Compiling(ProgramTest):
    def test_old_program_is_mended_and_left_alone(self):
        report = self.run_json(self.bring("textbook.cu"), "--", "-scale=2")
        self.assertEqual((report["verdict"], report["output"]), ("clean", "1013 1 1\n"))
        mended = {line for _, line in messages(report, "mended")}
        self.assertEqual(mended, {*range(1, 10), 11, 13, 17, 18, 23, 33, 40, 41, 44, 45})
        self.assertEqual(report["launches"][0]["line"], 39)
        unchanged = (HERE / "textbook.cu").read_bytes()
        self.assertEqual((self.folder / "textbook.cu").read_bytes(), unchanged)
        self.assertEqual(os.listdir(self.folder), ["textbook.cu"])

    def test_a_texture_reference_knows_its_format_and_takes_modes_after_binding(self):
        source = """#include <cstdio>
        texture<int2, 2> pairs;
        __global__ void show() { printf("%d", tex2D(pairs, 1.25f, 0.5f).y); }
        int main() {
            int2 host[2] = {{1, 2}, {3, 4}};
            cudaArray *array;
            cudaMallocArray(&array, &pairs.channelDesc, 2, 1);
            cudaMemcpy2DToArray(array, 0, 0, host, 16, 16, 1, cudaMemcpyHostToDevice);
            cudaBindTextureToArray(pairs, array);
            show<<<1, 1>>>();
            cudaDeviceSynchronize();
            pairs.normalized = true;
            pairs.addressMode[0] = pairs.addressMode[1] = cudaAddressModeWrap;
            show<<<1, 1>>>();
            cudaDeviceSynchronize();
            cudaFreeArray(array);
        }"""
        report = self.run_json(self.write("old.cu", source), "--nvcc=-std=c++11")
        self.assertEqual((report["verdict"], report["output"]), ("clean", "42"))

    def test_several_files_in_awkward_places(self):
        folder = "it's $(a), b"
        (self.folder / folder).mkdir()
        self.write(f"{folder}/helper_cuda.h", "extern __device__ int get(const int *, int);\n")
        self.write("get.cu", "\n__device__ int get(const int *from, int i) { return from[i]; }")
        self.write("half.c", "int half(int class) { return class / 2; }")
        self.write("say.cpp", "#include <iostream>\nvoid say(int n) { std::cout << WORDS << n; }")
        self.write(
            f"{folder}/a b.cu",
            """#include <helper_cuda.h>
            extern "C" int half(int); void say(int);
            namespace { __global__ void k(int *p) { *p = get(p, 1); } }
            int main() { int *p; cudaMalloc(&p, 4); k<<<1, 1>>>(p); say(half(N)); }""",
        )
        files = (f"{folder}/a b.cu", "get.cu", "half.c", "say.cpp")
        options = ("-I", folder, '-DWORDS="a, \'b\' $c "', "--nvcc=-O2 -DN=14 -arch=sm_35")
        report = self.run_json(*files, *options, status=1)
        self.assertEqual(report["output"], "a, 'b' $c 7")
        (finding,) = report["findings"]
        self.assertEqual((finding["file"], finding["line"]), ("get.cu", 2))
        self.assertEqual(finding["also"][-1]["file"], files[0])
        self.assertEqual(messages(report, "mended"), [(None, None)])
        self.assertEqual(report["launches"][0]["blocks_checked"], 1)

    def test_errors_and_warnings_at_their_lines(self):
        self.write("part.h", "\n\n__device__ int part() { return missing; }\n")
        self.write(
            "a.cu",
            '\ufeff#include "part.h"\r\n#include <vector>\r\n#warning mind\r\n'
            "int main() { std::vector<int &> none; }\r\n",
        )
        report = self.run_json("a.cu", status=2)
        self.assertEqual((report["verdict"], report["error"]["kind"]), (None, "compile"))
        self.assertEqual(set(messages(report, "error")), {("part.h", 3), ("a.cu", 4)})
        self.assertEqual(messages(report, "warning"), [("a.cu", 3)])
        self.assertIn("part.h, line 3", report["sentence"])

    def test_what_is_missing(self):
        for source, ending, line, words in (
            ('\n#include "mine.h"', "not-compiled", 2, "mine.h was not found"),
            ('\n#include "../common/cpu_bitmap.h"', "unsupported", 2, "OpenGL"),
            ("int f() { return 1; }", "not-compiled", None, "no main function"),
            ("void f();\nint main() { f(); }", "not-compiled", 2, "f() is used"),
            ("void cudaNew(int);\nint main() { cudaNew(1); }", "not-compiled", 2, "cudaNew(int)"),
            ('extern "C" void cudaNew();\nint main() { cudaNew(); }', "unsupported", 2, "cudaNew"),
        ):
            with self.subTest(source):
                report = self.run_json(self.write("a.cpp", source).name, status=2)
                self.assertEqual((report["ending"], report["verdict"]), (ending, None))
                self.assertEqual(report["messages"][0]["line"], line)
                self.assertIn(words, report["sentence"])
                self.assertEqual("Lockstep’s limit" in report["sentence"], ending == "unsupported")

    def test_hoppers_own_instructions_are_lockstep_s_limit(self):
        self.write(
            "a.cu",
            '__global__ void k() {\n  asm volatile("wgmma.fence.sync.aligned;");\n}\n'
            "int main() { k<<<1, 128>>>(); cudaDeviceSynchronize(); }",
        )
        report = self.run_json("a.cu", "--check", "none", status=2)
        self.assertEqual(messages(report, "unsupported"), [("a.cu", 2)])
        self.assertIn("emulator does not have wgmma", report["sentence"])

    def test_too_much_static_shared_memory(self):
        self.write(
            "a.cu",
            "\n__global__ void k(int *p) { __shared__ int s[20000]; s[*p] = 1; *p = s[p[1]]; }\n"
            "int main() {}",
        )
        report = self.run_json("a.cu", "--check", "none", status=2)
        self.assertEqual(messages(report, "error"), [("a.cu", 2)])
        self.assertIn("too much shared data", report["sentence"])

    @needs_gpu
    @unittest.skipUnless((INCLUDE / "cufft.h").exists(), "needs cuFFT")
    def test_a_card_runs_what_lockstep_lacks(self):
        report = self.run_json(self.write("a.cu", FOURIER).name, device="gpu", status=1)
        self.assertEqual((report["output"], findings(report)), ("0\n", [("never-launched", 7)]))
        self.assertEqual(messages(report, "warning"), [("a.cu", 6)])

    def test_cache_sees_every_change_of_a_header(self):
        for folder in ("first", "second", "system"):
            (self.folder / folder).mkdir()
        self.write("a.c", "#include <own.h>\n#include <other.h>\nint main() { return A + B; }")
        cache = self.folder / "cache"
        env = {"CPATH": str(self.folder / "system"), "XDG_CACHE_HOME": str(cache)}

        def status_and_entries():
            report = self.run_json("a.c", "-Ifirst", "-Isecond", env=env, status=1)
            entries = (cache / "lockstep/compiled").iterdir()
            return report["status"], {entry.stat().st_ino for entry in entries}

        self.write("second/own.h", "#define A 1")
        self.write("system/other.h", "#define B 10")
        first = status_and_entries()
        self.assertEqual((first[0], status_and_entries()), (11, first))
        self.write("first/own.h", "#define A 2")
        self.assertEqual(status_and_entries()[0], 12)
        self.write("system/other.h", "#define B 20")
        self.assertEqual(status_and_entries()[0], 22)

    def test_kernels_are_checked_whatever_part_of_the_cache_is_left(self):
        """As when a run is cancelled half way, or two compile the same file at once."""
        self.write("a.cu", UNNAMED_RACE)
        env = {"XDG_CACHE_HOME": str(self.folder / "cache")}
        first = self.run_json("a.cu", env=env, status=1)
        self.assertEqual(findings(first), [("race", 5)])
        entries = (self.folder / "cache/lockstep/compiled").iterdir()
        with_ptx = [entry for entry in entries if b".entry" in entry.read_bytes()]
        self.assertTrue(with_ptx)
        for entry in with_ptx:
            entry.unlink()
            self.assertEqual(findings(self.run_json("a.cu", env=env, status=1)), [("race", 5)])

    def test_benchmark(self):
        arguments = ("bench", "emulator", "--kernel", "checked", "--size", 20)
        (row,) = self.cli_json(*arguments, env=self.environment)["results"]
        self.assertEqual((row["size"], row["share_checked"]), ("20x20x20", 1))
        self.assertGreater(row["times_triple_loop"], 1)


class WithoutCompiling(CliTest):
    def test_bad_usage(self):
        self.write("a.cu", "int main() {}")
        for options, words in (
            ([], "Usage"),
            (["a.cu", "--check", "some"], "auto, all or none"),
            (["a.cu", "--timeout", "0"], "--timeout"),
            (["a.cu", "--expect", "gone.txt"], "gone.txt"),
        ):
            self.assertIn(words, self.cli_json("run", *options, status=2)["error"]["message"])

    def test_no_compiler_and_no_connection(self):
        self.write("a.cu", "int main() {}")
        offline = {"PIP_NO_INDEX": "1", "PIP_FIND_LINKS": str(self.folder)}
        env = {"LOCKSTEP_NVCC": "fetched", "XDG_CACHE_HOME": str(self.folder), **offline}
        said = self.cli("run", "a.cu", env=env, status=2).stderr
        self.assertIn("End User License Agreement", said)
        self.assertIn("pip download -d wheels nvidia-cuda-nvcc==13.0.88 nvidia-nvvm==13.0.88", said)
        self.assertEqual(os.listdir(self.folder / "lockstep"), [])
