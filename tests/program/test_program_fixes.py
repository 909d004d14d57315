"""A mechanical fix is tried on a copy, and offered only if it worked."""

from program.programs import HERE, ProgramTest
from support.cli import needs_gpu

FIXES = {
    "barrier": "__syncthreads();",
    "atomic": "atomicAdd(&out[threadIdx.x % 4], 2);",
    "guard": "if (i >= count) return;",
    "zero": "int sum = 0;",
    "memset": "cudaMemset(fresh, 0, sizeof host);",
    "grid": "(COUNT + 32 - 1) / 32",
    "warp": "if (t < 32) part[t] += part[t + 32];",
    "padding": "part[t] = i < count ? data[i] : 0;",
    "largest": "atomicMax(&out[COUNT - 1], mine);",
    "ceil": "int blocks = (COUNT + 16 - 1) / 16;",
    "reset": "cudaMemset(out, 0, sizeof host);",
    "wait": "cudaDeviceSynchronize();",
}


class Fixes(ProgramTest):
    tries_fixes = True

    def assert_each_is_tried(self, device):
        original = (HERE / "fixable.cu").read_text()
        for runs, (name, change) in enumerate(FIXES.items(), 1):
            with self.subTest(name):
                program = self.bring("fixable.cu")
                report = self.run_json(program, "--", name, device=device, status=1)
                fix = report["tried_fix"]
                self.assertEqual((fix["file"], fix["verdict"]), ("fixable.cu", "clean"))
                self.assertIn(change, fix["text"].splitlines()[fix["line"] - 1])
                # With no fault, the warning of the failed assertion comes first.
                mended = report["findings"][1 if name in ("ceil", "reset") else 0]
                self.assertIn("tried that on a copy", mended["fix"])
                self.assertEqual((self.folder / "fixable.cu").read_text(), original)
                self.assertEqual(len((self.folder / "log.txt").read_text().split()), runs)

    def test_each_is_tried_away_from_the_users_files(self):
        self.assert_each_is_tried("emulator")

    @needs_gpu
    def test_each_is_tried_on_a_card(self):
        self.assert_each_is_tried("gpu")

    def test_none_is_offered_untried_or_if_it_does_not_work(self):
        for arguments in (["--no-fixes", "--", "barrier"], ["--", "none"]):
            report = self.run_json(self.bring("fixable.cu"), *arguments, status=1)
            self.assertIsNone(report.get("tried_fix"))
            self.assertNotIn("tried", report["findings"][0]["fix"])

    def assert_resets_only_what_makes_it_pass(self, device):
        def run(name):
            return self.run_json(self.bring("fixable.cu"), "--", name, device=device, status=1)

        def count_resets(text):
            return [text.count(f"cudaMemset({name}, 0") for name in ("out", "fresh")]

        out, fresh = count_resets((HERE / "fixable.cu").read_text())
        self.assertEqual(count_resets(run("both")["tried_fix"]["text"]), [out + 1, fresh + 1])
        second = run("second")
        self.assertEqual(count_resets(second["tried_fix"]["text"]), [out, fresh + 1])
        self.assertIn("but fresh is not reset", second["sentence"])
        self.assertIn("no longer fails", second["sentence"])
        running = run("running")
        self.assertIsNone(running.get("tried_fix"))
        self.assertIn("Unless it is a running total", running["findings"][1]["fix"])
        self.assertNotIn("no longer fails", running["sentence"])

    def test_a_reset_is_offered_only_if_the_program_then_passes(self):
        self.assert_resets_only_what_makes_it_pass("emulator")

    @needs_gpu
    def test_totals_are_followed_on_a_card(self):
        self.assert_resets_only_what_makes_it_pass("gpu")

    def test_advice_fits_a_lone_warp_and_uses_the_kernels_names(self):
        def finding(name):
            report = self.run_json(self.bring("fixable.cu"), "--no-fixes", "--", name, status=1)
            return report["findings"][0]

        self.assertIn("__syncthreads() cannot be used", finding("warp")["fix"])
        self.assertIn("no barrier prevents that", finding("largest")["fix"])
        failing = self.run_json(self.bring("fixable.cu"), "--no-fixes", "--", "ceil", status=1)
        self.assertIn("only 96 threads for 100 entries", failing["findings"][-1]["fix"])
        self.assertIn("In the kernel, out is called data.", finding("padding")["detail"])
        self.assertNotIn("is called", finding("guard")["detail"])
