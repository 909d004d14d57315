"""lockstep-cli sweep."""

import numpy

from support.cli import CliTest, needs_compiler, needs_gpu


class Sweep(CliTest):
    def sweep(self, text, start, end, *options):
        return self.cli_json("sweep", text, "--from", start, "--to", end, *options)

    def test_finds_what_numpy_finds(self):
        report = self.sweep("x*x - 1", 1, 1.125)
        x = (1 + numpy.arange(1, 2**20 + 1) * 2.0**-23).astype("f4")
        exact = x.astype("f8") ** 2 - 1
        errors = abs((x * x - 1) - exact) / 2 ** (numpy.floor(numpy.log2(exact)) - 23)
        self.assertEqual((report["cpu"]["exhaustive"], report["cpu"]["tried"]), (True, 2**20 + 1))
        self.assertEqual(report["cpu"]["worst"]["error_ulp"], errors.max())
        self.assertEqual(report["cpu"]["worst"]["input"], x[errors.argmax()])
        self.assertLessEqual(report["gpu"]["worst"]["error_ulp"], 0.5)
        self.assertGreater(report["differing"], 0)

    def test_says_when_it_samples(self):
        report = self.sweep("sqrt(x)", 0, "2*pi", "--type", "f64")
        for side in ("cpu", "gpu"):
            self.assertFalse(report[side]["exhaustive"])
            self.assertRegex(report[side]["coverage"], "^sampled")
            self.assertAlmostEqual(report[side]["worst"]["error_ulp"], 0.5, 2)
        self.assertIn("at least", report["summary"])

    def test_a_double_is_no_reference(self):
        """Float and double both give 0 here, and agree. The true value is 1."""
        side = self.sweep("(x + 1) - x", "1e20", "1.1e20")["cpu"]
        self.assertEqual((side["worst"]["error_ulp"], side["worst"]["exact"]), (2**23, "1"))
        self.assertFalse(side["exhaustive"])

    def test_overflow_on_the_way(self):
        side = self.cli_json("sweep", "x*x/x", "--type", "f16")["gpu"]
        self.assertEqual((side["exhaustive"], side["not_finite"]), (True, 2 * 8 * 1024))
        self.assertEqual(self.sweep("x*x", 200, 400, "--type", "f16")["gpu"]["not_finite"], 0)

    def test_outside_the_domain(self):
        self.assertIn("No input", self.sweep("sqrt(x)", -2, -1.99)["summary"])

    def test_bad_input(self):
        for expected, *arguments in [
            ("needs a variable", "1 + 2"),
            ("has no value", "x + y"),
            ("backwards", "x", "--from=2", "--to=1"),
            ("not a number", "x", "--from=1,5"),
            ("beyond the largest", "x", "--from=1e39"),
            ("Narrow the range", "x", "--type=f64", "--exhaustive"),
        ]:
            self.assertIn(expected, self.cli("sweep", *arguments, status=2).stderr)

    @needs_compiler
    def test_the_emulator_finds_a_cards_worst_inputs(self):
        for function, start, end, error, place in [
            ("sin", 3.2e6, 3.3e6, 1.4994, "0x1.8f5c76p+21"),
            ("exp", -14, -13.8, 1.9310, "-0x1.bcc73p+3"),
        ]:
            ends = [f"--from={start}", f"--to={end}"]
            side = self.cli_json("sweep", f"{function}(x)", *ends, "--device=emulator")["gpu"]
            self.assertTrue(side["exhaustive"])
            self.assertAlmostEqual(side["worst"]["error_ulp"], error, 4)
            self.assertEqual(side["worst"]["input_hex"], place)

    @needs_gpu
    def test_every_float(self):
        for function, error, places in [
            ("sin", 1.4994, ["0x1.8f5c76p+21", "-0x1.8f5c76p+21"]),
            ("exp", 1.9310, ["-0x1.bcc73p+3"]),
            ("log", 0.8642, ["0x1.476956p-1"]),
        ]:
            side = self.cli_json("sweep", f"{function}(x)")["gpu"]
            self.assertTrue(side["exhaustive"])
            self.assertAlmostEqual(side["worst"]["error_ulp"], error, 4)
            self.assertIn(side["worst"]["input_hex"], places)
