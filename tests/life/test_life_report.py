"""The three forms of the reports of life, devices and bench, and of their failures."""

from support.cli import CliTest

GLIDER = "x = 3, y = 3, rule = B3/S23:T8,8\nbo$2bo$3o!\n"
BENCH = ["bench", "life", "--size", 64, "--device", "emulator", "--kernel"]


class Reports(CliTest):
    def setUp(self):
        super().setUp()
        self.write("in.rle", GLIDER)

    def test_every_form_has_the_sentence(self):
        life = ["life", "in.rle", "-n", 4, "--device", "emulator"]
        for arguments, status, sentence in [
            (life, 0, "8×8, wrapping edges, B3/S23: generation 4, population 5"),
            ([*life, "--check"], 0, "Identical at generation 4"),
            ([*life, "--check", "--kernel", "in-place"], 1, "A bug: the boards first differ at"),
            (["devices"], 0, "Kernels can run on"),
        ]:
            whole = self.cli_json(*arguments, status=status)["sentence"]
            self.assertTrue(whole.startswith(sentence), whole)
            self.assertEqual(self.cli(*arguments, status=status).stdout.count(whole), 1)
            self.assertIn(f"**{whole}**", self.cli(*arguments, "--markdown", status=status).stdout)

    def test_markdown_holds_a_board_that_repeats_the_run(self):
        soup = ["--random", 0.3, "--size", "40x30", "--edges", "dead", "--rule", "B36/S23"]
        run = ["life", "-n", 25, "--device", "cpu"]
        markdown = self.cli(*run, *soup, "--markdown").stdout
        self.assertIn("Not compared: only the CPU has the board", markdown)
        self.assertIn("\n### Inputs\n", markdown)
        self.write("posted.rle", markdown.split("```")[1])
        first, again = self.cli_json(*run, *soup), self.cli_json(*run, "posted.rle")
        self.assertGreater(first["population"], 0)
        self.assertEqual((again["hash"], again["generation"]), (first["hash"], 25))

    def test_markdown_leaves_out_a_board_that_would_swamp_a_post(self):
        run = ["life", "--random", 0.5, "--size", 200, "-n", 1, "--device", "cpu", "--markdown"]
        self.assertNotIn("```", self.cli(*run).stdout)

    def test_markdown_says_when_a_pattern_reaches_the_edge(self):
        self.write("in.cells", ".O.\n..O\nOOO\n")
        run = ["life", "in.cells", "-n", 2560, "--device", "cpu", "--markdown"]
        self.assertIn("reached the edge", self.cli(*run).stdout)

    def test_devices_in_markdown_names_each(self):
        markdown = self.cli("devices", "--markdown").stdout
        for device in self.cli_json("devices")["devices"]:
            self.assertIn(f"\n- {device['id']}: ", markdown)

    def test_bench_has_a_row_in_each_form(self):
        self.assertEqual(self.cli_json(*BENCH, "packed")["sentence"], "Took 1 measurement.")
        row = r"\Alife +packed +B3/S23:T +64x64 +emulator +\S+ cells/s  \S+ \S+ ±[\d.]+%\n\Z"
        self.assertRegex(self.cli(*BENCH, "packed").stdout, row)
        markdown = self.cli(*BENCH, "packed", "--markdown").stdout
        self.assertIn("| life | packed | B3/S23:T | 64x64 | emulator |", markdown)
        self.assertIn("Its times are not GPU times", markdown)
        self.assertIn("wrong result", self.cli_json(*BENCH, "in-place", status=1)["sentence"])

    def test_a_failure_is_a_json_object(self):
        self.write("bad.rle", "x = 3, y = 1\no?o!")
        for arguments, kind, message in [
            (["life", "bad.rle", "-n", 1], "input", "bad.rle:2"),
            (["life", "in.rle"], "input", "with -n"),
            (["life", "in.rle", "-n", 1, "--size", 900000000], "too-large", "needs"),
            (["life", "--no-such-option"], "input", "--no-such-option"),
            (["bench", "nothing"], "input", "no such benchmark"),
            (["devices", "extra"], "input", "Usage"),
        ]:
            report = self.cli_json(*arguments, status=2)
            self.assertEqual(report["error"]["kind"], kind)
            self.assertIn(message, report["error"]["message"])
            self.assertIn(message, report["sentence"])

    def test_a_device_fault_is_a_json_object(self):
        run = ["life", "in.rle", "-n", 1, "--device", "emulator"]
        for arguments in (run, [*BENCH, "packed"]):
            report = self.cli_json(*arguments, status=3, env={"LOCKSTEP_FAIL_CALL": "2"})
            self.assertEqual(report["error"]["kind"], "device")
            self.assertIn("cudaErrorMemoryAllocation", report["error"]["details"])
