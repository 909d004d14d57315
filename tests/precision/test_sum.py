"""lockstep-cli sum and its benchmark."""

import math

import numpy

from support.cli import CliTest


def by_method(report, side):
    return {r["method"]: r for r in report["results"] if r["side"] == side}


class Sum(CliTest):
    def test_against_numpy(self):
        random = numpy.random.default_rng(1)
        values = (random.normal(size=30011) * 10 ** random.uniform(-6, 6, 30011)).astype("f4")
        numpy.save(self.folder / "values.npy", values)
        report = self.cli_json("sum", "values.npy")
        for side in ("cpu", "gpu"):
            sums = {name: numpy.float32(r["value"]) for name, r in by_method(report, side).items()}
            self.assertEqual(sums["serial"], values.cumsum(dtype="f4")[-1])
            self.assertEqual(sums["order-independent"], numpy.float32(math.fsum(values)))
        self.assertEqual(len(by_method(report, "gpu")), 8)
        self.assertEqual(by_method(report, "gpu")["atomic"]["runs"], 10)

    def test_as_people_type_it(self):
        for text in (
            "1e8 1.5 -1e8 0.5",
            "1e8\r\n1.5\r\n\r\n-1e8\r\n0.5\r\n",
            "1e8 1.5 -1e8\n0.5",
            "[1e8, 1.5, -1e8, 0.5]",
            "value\n1e8\n1.5\n-1e8\n0.5",
            "1e8;1,5\n-1e8;0,5",
        ):
            with self.subTest(text):
                report = self.cli_json("sum", "-", stdin=text)
                self.assertEqual((report["count"], report["exact"]), (4, "2"))
                self.assertEqual(float(by_method(report, "cpu")["serial"]["value"]), 0.5)

    def test_a_float_stops_growing(self):
        report = self.cli_json("sum", "--generate=ones", "--count=20,000,000", "--device=cpu")
        sums = by_method(report, "cpu")
        self.assertEqual(float(sums["serial"]["value"]), 2**24)
        self.assertEqual({sums[name]["value"] for name in sums if name != "serial"}, {"20000000"})

    def test_not_finite(self):
        report = self.cli_json("sum", "-", stdin="1\ninf\n2")
        self.assertIn("no true sum", report["summary"])
        self.assertEqual(by_method(report, "gpu")["order-independent"]["value"], "inf")

    def test_bad_input(self):
        self.write("bad.txt", "1\n2\nthree\n4\n")
        for expected, *arguments in [
            ("bad.txt:3", "bad.txt"),
            ("missing.txt", "missing.txt"),
            ("1,073,741,824", "--count", "2e9"),
            ("not a whole number", "--count", "1.000"),
            ("not a pattern", "--generate", "x"),
            ("either a file",),
        ]:
            self.assertIn(expected, self.cli("sum", *arguments, status=2).stderr)

    def test_device_faults(self):
        for call in ("cudaMalloc:2", "cudaMemcpyAsync:1", "cudaLaunchKernel:12", "90"):
            self.cli("sum", "--count=9", env={"LOCKSTEP_FAIL_CALL": call}, status=3)

    def test_benchmark(self):
        results = self.cli_json("bench", "sum", "--size", "5000")["results"]
        self.assertEqual([(r["job"], r["size"]) for r in results], [("sum", "5000")] * 8)
        self.assertLessEqual(results[-1]["error_ulp"], 0.5)
