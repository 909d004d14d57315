"""A program that checks nothing: what is suspected, what an experiment clears, and what is said."""

from program.programs import HERE, ProgramTest, findings, line_of
from support.cli import needs_gpu

PROGRAM = "unchecked.cu"
CANNOT_KNOW = "cannot know which answer you meant"


class Unchecked(ProgramTest):
    studies_rounding = tries_fixes = True

    def run_sum(self, name, *options, **more):
        return self.run_json(self.bring(PROGRAM), *options, "--", name, **more)

    def assert_missing_block_is_found(self, device):
        report = self.run_sum("short", device=device)
        self.assertEqual(findings(report, "warning"), [("never-read", line_of(PROGRAM, "add"))])
        self.assertEqual(report["verdict"], "clean")
        self.assertRegex(report["sentence"], "^Line.*4 of the 100 entries.*may be wrong")
        self.assertIn("(count + THREADS - 1) / THREADS", report["tried_fix"]["text"])
        for sound in ("spare", "rest-on-host"):
            with self.subTest(sound):
                report = self.run_sum(sound, device=device)
                self.assertEqual(report["findings"], [])
                self.assertRegex(report["sentence"], "^No fault was found")

    def test_a_missing_block_is_pointed_out_if_a_larger_grid_mends_it(self):
        self.assert_missing_block_is_found("emulator")
        self.assertEqual(self.run_sum("short", "--no-fixes")["findings"], [])

    @needs_gpu
    def test_a_missing_block_on_a_card(self):
        self.assert_missing_block_is_found("gpu")

    def test_a_copy_with_the_size_of_a_smaller_type_is_named(self):
        text = (HERE / PROGRAM).read_text().replace("const int *in", "const long *in")
        text = text.replace("int ones[MOST], gpu, *in,", "long ones[MOST], *in; int gpu,")
        self.write("long.cu", text.replace("int &one", "long &one"))
        (fault,) = self.run_json("long.cu", "--", "short", status=1)["findings"]
        self.assertIn("covers only 400 of the 800 bytes", fault["title"])
        self.assertIn("smaller type", fault["fix"])

    def test_the_report_says_how_to_have_the_answer_compared(self):
        for name, is_said in (("warp", True), ("warp-prints", False), ("rest-on-host", False)):
            with self.subTest(name):
                self.assertEqual(CANNOT_KNOW in " ".join(self.run_sum(name)["notes"]), is_said)

    def test_the_last_halving_is_offered_only_if_the_answers_then_agree(self):
        for options, status in (([], 0), (["--rounding"], 1)):
            with self.subTest(options):
                report = self.run_sum("warp-prints", *options, status=status)
                self.assertIn("distance > 0;", report["tried_fix"]["text"])
        self.assertIsNone(self.run_sum("warp").get("tried_fix"))
        report = self.run_sum("warp-is-not-the-cause")
        self.assertIsNone(report.get("tried_fix"))
        self.assertIn("about half", report["findings"][0]["fix"])
