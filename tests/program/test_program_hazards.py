"""Each kind of hazard is found on its line, once, and its sound twin raises no alarm."""

from program.programs import ProgramTest, line_of

FAULT, WARNING = "fault", "warning"
HAZARDS = {
    "tree": ("race", FAULT),
    "reuse": ("race", FAULT),
    "vote": ("race", FAULT),
    "last_block": ("race", FAULT),
    "locked": ("race", FAULT),
    "cleared": ("race", FAULT),
    "whole_grid": ("race", FAULT),
    "shared_tools": ("race", FAULT),
    "found": ("duplicate-write", WARNING),
    "in_step": ("warp-synchronous", WARNING),
    "sum": ("unset-value", FAULT),
    "halo": ("unset-value", FAULT),
    "lookup": ("unset-value", FAULT),
    "absent": ("unset-value", FAULT),
    "split": ("divergent-barrier", FAULT),
    "left": ("divergent-barrier", FAULT),
    "mask": ("bad-mask", FAULT),
    "divide": ("division-by-zero", FAULT),
}


class Hazards(ProgramTest):
    def run_kernel(self, *arguments, **options):
        return self.run_json(self.bring("hazards.cu"), "--", *arguments, **options)

    def test_each_is_found(self):
        for name, (kind, severity) in HAZARDS.items():
            with self.subTest(name):
                report = self.run_kernel(name, status=int(severity == FAULT))
                seen = [(each["kind"], each["severity"]) for each in report["findings"]]
                self.assertEqual(seen, [(kind, severity)])
                (finding,) = report["findings"]
                lines = [finding["line"], finding["also"][0]["line"]]
                self.assertIn(line_of("hazards.cu", name), lines)
                self.assertEqual(report["status"], 0)

    def test_sound_twins_are_quiet(self):
        for name in HAZARDS:
            with self.subTest(name):
                report = self.run_kernel(name, "sound")
                self.assertEqual((report["verdict"], report["findings"]), ("clean", []))
                self.assertEqual(report["launches"][0]["blocks_checked"], 2)

    def test_a_race_is_in_the_users_names(self):
        (finding,) = self.run_kernel("tree", status=1)["findings"]
        self.assertRegex(finding["title"], r"part\[\d+\]")
        self.assertRegex(finding["detail"], r"thread \d+ of block 0 .* thread \d+ of block 0")
