"""Each of Precision's commands gives one report, as text, JSON or Markdown."""

from support.cli import CliTest

COMMANDS = (
    ("eval", "a*a + b", "a = bits(0x3F800001)", "b = bits(0xBF800002)"),
    ("sum", "--generate", "tenths", "--count", "100"),
    ("sweep", "x / 3", "--type", "f16"),
    ("compare", "first.txt", "second.txt"),
)


class Reports(CliTest):
    def setUp(self):
        super().setUp()
        self.write("first.txt", "1 2\n3 4\n")
        self.write("second.txt", "1 2\n3 4.0000005\n")

    def test_every_form_has_the_one_sentence(self):
        for command in COMMANDS:
            with self.subTest(command[0]):
                report = self.cli_json(*command)
                self.assertEqual(report["sentence"], report["summary"])
                text = self.cli(*command).stdout
                self.assertEqual(text.splitlines()[0], report["sentence"])
                markdown = self.cli(*command, "--markdown").stdout
                self.assertIn(f"\n**{report['sentence']}**\n", markdown)
                for heading in ("Inputs", "Evidence", "Set-up"):
                    self.assertIn(f"\n### {heading}\n", markdown)
                    self.assertNotIn(heading, text)

    def test_a_failure_is_a_json_object(self):
        for command, part in (
            (("eval", "1 +* 2"), "Column 4"),
            (("eval", "1", "--type", "f8"), "not a type"),
            (("sum", "--count", "many"), "not a whole number"),
            (("sum", "missing.txt"), "missing.txt"),
            (("sweep", "x", "--from", "2", "--to", "("), "end of the range"),
            (("compare", "first.txt", "missing.txt"), "missing.txt"),
            (("compare", "first.txt", "second.txt", "--tolerance", "some"), "tolerance"),
        ):
            with self.subTest(command):
                report = self.cli_json(*command, status=2)
                self.assertEqual(report["error"]["kind"], "input")
                self.assertIn(part, report["error"]["message"])
                self.assertEqual(report["sentence"], report["error"]["message"].splitlines()[0])

    def test_a_device_fault_is_a_json_object(self):
        for command in COMMANDS[:3]:
            with self.subTest(command[0]):
                report = self.cli_json(*command, env={"LOCKSTEP_FAIL_CALL": "2"}, status=3)
                self.assertEqual(report["error"]["kind"], "device")

    def test_markdown_has_the_steps_unasked(self):
        self.assertNotIn("Step (float)", self.cli("eval", "1 / 3").stdout)
        self.assertIn("Step (float)", self.cli("eval", "1 / 3", "--steps").stdout)
        self.assertIn("| Step (float) |", self.cli("eval", "1 / 3", "--markdown").stdout)

    def test_markdown_names_files_without_their_folders(self):
        odd = self.write("*bold*.txt", "1 2\n3 4\n")
        markdown = self.cli("compare", odd, self.folder / "second.txt", "--markdown").stdout
        self.assertIn(r"- First: The file “\*bold\*.txt”", markdown)
        self.assertNotIn(str(self.folder), markdown)

    def test_markdown_has_what_it_takes_to_repeat_a_sum(self):
        self.assertIn("- Seed: 7\n", self.cli(*COMMANDS[1], "--seed", 7, "--markdown").stdout)

    def test_notes_on_reading_reach_every_form(self):
        self.write("titled.txt", "totals\n1 2\n3 4\n")
        (note,) = self.cli_json("sum", "titled.txt")["reading_notes"]
        self.assertIn(note, self.cli("sum", "titled.txt").stderr)
        self.assertIn(f"- {note}\n", self.cli("sum", "titled.txt", "--markdown").stdout)
