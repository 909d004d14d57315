"""Slips with arrays, NaNs and results left out: each is found, and its sound twin is quiet."""

from program.programs import HERE, ProgramTest, findings, line_of
from support.cli import needs_gpu

FAULT, WARNING = "fault", "warning"
READ, WRITE = "out-of-bounds-read", "out-of-bounds-write"
# A slip's kind, its severity, and words of its title.
SLIPS = {
    "local": (WRITE, FAULT, "sums"),
    "passed": (READ, FAULT, "own"),
    "fixed": (READ, FAULT, " a"),
    "constant": (READ, FAULT, "weights"),
    "rows": (WRITE, FAULT, "tile"),
    "member": (WRITE, FAULT, "bodies"),
    "named": ("unset-value", FAULT, "totals"),
    "root": ("nan", FAULT, "NaN"),
    "softmax": ("nan", FAULT, "NaN"),
    "infinite": ("nan", WARNING, "infinity"),
    "rounded": ("never-written", FAULT, "out"),
    "border": ("never-written", FAULT, "out"),
}
# What the run shows of a program that breaks no rule, and fails.
HINTS = {
    "short": ("never-written", "10 of the 100 entries of out", "doubled"),
    "halves": ("shared-never-used", "part", "halves"),
    "steps": ("same-input", "in again, unchanged", "steps"),
}


class Slips(ProgramTest):
    def run_slip(self, *arguments, **options):
        return self.run_json(self.bring("slips.cu"), "--", *arguments, **options)

    def assert_each_is_found(self, device):
        for name, (kind, severity, words) in SLIPS.items():
            with self.subTest(name):
                report = self.run_slip(name, status=int(severity == FAULT), device=device)
                # What lies beside an array differs between a card and the emulator.
                (finding,) = (f for f in report["findings"] if f["kind"] != "card-differs")
                self.assertEqual((finding["kind"], finding["severity"]), (kind, severity))
                self.assertEqual(finding["line"], line_of("slips.cu", name))
                self.assertIn(words, finding["title"])

    def assert_twins_are_quiet(self, device):
        for name in [*SLIPS, *HINTS]:
            with self.subTest(name):
                report = self.run_slip(name, "sound", device=device)
                self.assertEqual(report["verdict"], "clean")
                self.assertEqual([f for f in report["findings"] if f["severity"] != "note"], [])

    def test_each_is_found(self):
        self.assert_each_is_found("emulator")

    def test_sound_twins_are_quiet(self):
        self.assert_twins_are_quiet("emulator")

    @needs_gpu
    def test_on_a_card(self):
        self.assert_each_is_found("gpu")
        self.assert_twins_are_quiet("gpu")

    def test_a_failure_with_no_fault_gets_what_the_run_shows(self):
        for name, (kind, words, marker) in HINTS.items():
            with self.subTest(name):
                report = self.run_slip(name, status=1)
                hint = next(each for each in report["findings"] if each["kind"] == kind)
                self.assertEqual(hint["line"], line_of("slips.cu", marker))
                self.assertIn(words, hint["title"])
                self.assertEqual(report["verdict"], "undecided")
                self.assertIn("No rule was broken, but", report["sentence"])

    def test_a_nan_that_is_looked_for_is_a_warning(self):
        text = (HERE / "slips.cu").read_text() + "bool is_hole(float x) { return isnan(x); }\n"
        report = self.run_json(self.write("holes.cu", text), "--", "root")
        self.assertEqual(findings(report, WARNING), [("nan", line_of("slips.cu", "root"))])

    def test_spare_room_in_an_output_is_no_fault(self):
        self.assertEqual(self.run_slip("roomy", status=1)["verdict"], "undecided")
        report = self.run_slip("two-pass", status=1)
        self.assertEqual(report["verdict"], "undecided")
        self.assertNotIn("just as many", str(report["findings"]))


class LargeLaunch(ProgramTest):
    """Only one block goes outside, and it is none of those that `auto` tries."""

    def assert_bounds_are_checked(self, device, turns, covered, check="auto"):
        for name, kind, array, index in (
            ("after", WRITE, "out", 1 << 20),
            ("before", READ, "in", -1),
            ("table", READ, "table", 16),
        ):
            with self.subTest(name):
                program = self.bring("far-block.cu")
                options = ["--check", check, "--", name, turns]
                report = self.run_json(program, *options, status=1, device=device)
                (finding,) = report["findings"]
                seen = [finding[key] for key in ("kind", "array", "index", "line", "block")]
                line = line_of("far-block.cu", name)
                self.assertEqual(seen, [kind, array, index, line, [2741, 0, 0]])
        report = self.run_json(program, "--", "sound", turns, device=device)
        self.assertEqual(report["output"], "0 wrong, 4096 blocks\n")
        self.assertIn(f"In the others, only the bounds of {covered} arrays", report["sentence"])

    def test_bounds_in_every_block(self):
        self.assert_bounds_are_checked("emulator", 30, "global and shared", check="none")

    @needs_gpu
    def test_bounds_in_every_block_of_a_launch_too_large_to_emulate(self):
        self.assert_bounds_are_checked("gpu", 20000, "global")
