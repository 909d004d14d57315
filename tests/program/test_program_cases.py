"""Small programs with known results. `printed/` is from plain nvcc 13.0 and an H200."""

from program.programs import HERE, ProgramTest, findings
from support.cli import needs_gpu

CORRECT = ["vector-add"] + sorted(path.stem for path in (HERE / "cases").glob("*.fixed.cu"))
READ = "out-of-bounds-read"
GLIDER = ".#...\n..#..\n###..\n.....\n.....\n"
GLIDER_MOVED = ".....\n..#..\n...#.\n.###.\n.....\n"


def as_numbers(board):
    rows = (" ".join(str(int(cell == "#")) for cell in row) for row in board.splitlines())
    return "".join(row + "\n" for row in rows)


class Cases(ProgramTest):
    def run_case(self, name, *arguments, **options):
        return self.run_json(self.bring(f"cases/{name}.cu"), *arguments, **options)

    def assert_correct_ones_are_clean(self, device):
        for name in CORRECT:
            with self.subTest(name):
                report = self.run_case(name, device=device)
                self.assertEqual((report["verdict"], report["findings"]), ("clean", []))
                self.assertEqual(report["output"], (HERE / f"printed/{name}.txt").read_text())
                for launch in report["launches"]:
                    self.assertEqual(launch["blocks_checked"], launch["blocks"])

    def test_correct_ones_print_what_a_card_prints(self):
        self.assert_correct_ones_are_clean("emulator")

    @needs_gpu
    def test_correct_ones_on_a_card(self):
        self.assert_correct_ones_are_clean("gpu")

    def test_report_of_a_clean_run(self):
        report = self.run_case("vector-add")
        self.assertEqual((report["status"], report["emulated"]), (0, True))
        (launch,) = report["launches"]
        wanted = {"kernel": "plus", "file": "vector-add.cu", "line": 16, "grid": [2, 1, 1]}
        self.assertEqual({key: launch[key] for key in wanted}, wanted)
        self.assertEqual([copy["line"] for copy in report["copies"]], [13, 14, 15, 17])
        self.assertIn("all 2 blocks of 1 launch", report["sentence"])
        self.assertIn("races", report["notes"][0])

    def test_output_passes_through_and_the_report_follows_on_stderr(self):
        done = self.run_text(self.bring("cases/vector-add.cu"), "--check", "none")
        self.assertEqual(done.stdout, (HERE / "printed/vector-add.txt").read_text())
        self.assertIn("not checked", done.stderr.splitlines()[-1])

    def test_expected_output(self):
        printed = (HERE / "printed/vector-add.txt").read_text()
        self.write("same.txt", printed.replace("\n", "\r\n"))
        self.write("other.txt", printed.replace("gpu 103", "gpu 104"))
        self.assertEqual(self.run_case("vector-add", "--expect", "same.txt")["verdict"], "clean")
        report = self.run_case("vector-add", "--expect", "other.txt", status=1)
        self.assertEqual(report["verdict"], "undecided")
        self.assertIn("Line 4 of the output", report["sentence"])

    def test_life_homework_reads_and_writes_files(self):
        self.write("board.txt", as_numbers(GLIDER))
        report = self.run_case("life-homework", "--", "board.txt", 5, 4, "out.txt")
        self.assertEqual((report["verdict"], report["launch_count"]), ("clean", 4))
        self.assertEqual((self.folder / "out.txt").read_text(), as_numbers(GLIDER_MOVED))

    def test_faults_at_their_lines(self):
        for name, faults in {
            "copy-size": {("bad-copy", 16)},
            "copy-back": {("bad-copy", 13)},
            "dot": {("race", 5)},
            "wave": {("race", 8)},
            "host-pointer": {("host-pointer", 19)},
            "printf": {("printf-format", 21)},
        }.items():
            with self.subTest(name):
                report = self.run_case(name, status=1)
                self.assertEqual((report["verdict"], set(findings(report))), ("wrong", faults))

    def test_a_missing_guard_is_one_finding_with_both_lines(self):
        (finding,) = self.run_case("no-guard", status=1)["findings"]
        self.assertEqual((finding["kind"], finding["line"]), (READ, 5))
        self.assertEqual([place["line"] for place in finding["also"]], [6, 12, 18])

    def test_overrun_that_passes_its_own_check(self):
        report = self.run_case("halo", status=1)
        self.assertEqual((report["verdict"], report["status"]), ("wrong", 0))
        seen = [(f["kind"], f["line"], f["array"], f["index"]) for f in report["findings"]]
        self.assertEqual(seen, [(READ, 8, "df", -1), (READ, 9, "df", 64)])
        self.assertEqual([place["line"] for place in report["findings"][0]["also"]], [16, 19])
