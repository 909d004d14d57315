"""The matmul command."""

import io
import os
import resource
import subprocess
import unittest

from support.cli import CLI, NO_COMPILER, CliTest, decimal_comma_locale, has_gpu, is_sanitized
from support.cli import needs_compiler, needs_gpu

try:
    import numpy
except ImportError:
    numpy = None

needs_numpy = unittest.skipUnless(numpy, "needs NumPy")


class Matmul(CliTest):
    def setUp(self):
        super().setUp()
        self.write("r.csv", "1,2,3\n4,5,6\n7,8,9\n")

    def test_square(self):
        report = self.cli_json("matmul", "r.csv", "r.csv")
        square = [[30, 36, 42], [66, 81, 96], [102, 126, 150]]
        self.assertEqual(report["verdict"], "identical")
        self.assertEqual([report["cpu"]["result"], report["gpu"]["result"]], [square, square])
        self.assertEqual(report["gpu"]["emulated"], not has_gpu())

    def test_twos_times_threes(self):
        self.write("a.txt", ("2 " * 500 + "\n") * 1000)
        self.write("b.txt", ("3 " * 500 + "\n") * 500)
        done = self.cli("matmul", "a.txt", "b.txt", "-o", "c.tsv")
        self.assertIn("1000×500, with entries from 3000 to 3000", done.stdout)
        self.assertEqual((self.folder / "c.tsv").read_text(), ("3000\t" * 499 + "3000\n") * 1000)

    def test_streams(self):
        done = self.cli("matmul", "-", "r.csv", "-o", "-", stdin="[1 0 0.5]")
        self.assertEqual(done.stdout, "4.5,6,7.5\n")
        self.assertIn("Identical", done.stderr)

    def test_evidence(self):
        self.write("a", "-4097,4097")
        self.write("b", "4097\n4097")
        report = self.cli_json("matmul", "a", "b")
        self.assertEqual((report["verdict"], report["cause"]), ("rounding", "fma"))
        self.assertEqual(report["closer"], "cpu")
        self.assertEqual(report["entry"]["first_parting"], 2)
        last = {"term": 2, "a": 4097, "b": 4097, "exact": 0, "cpu": 0, "gpu": 1}
        self.assertEqual(report["entry"]["terms"][1], last)
        self.assertIn(report["sentence"], self.cli("matmul", "a", "b").stdout)

    def test_chosen_entry(self):
        entry = self.cli_json("matmul", "r.csv", "r.csv", "--entry", "2,3")["entry"]
        self.assertEqual([term["exact"] for term in entry["terms"]], [12, 42, 96])

    def test_specials_are_counted(self):
        self.write("a", "[3e38 3e38; nan 1; 1e-40 0; inf 1]")
        self.write("b", "[1; 1]")
        side = self.cli_json("matmul", "a", "b")["gpu"]
        counts = [side[name] for name in ("nan", "infinite", "overflowed", "underflowed")]
        self.assertEqual(counts, [1, 2, 1, 1])
        self.assertEqual(side["result"][:2], [["inf"], ["nan"]])

    def test_cpu_is_never_called_a_gpu(self):
        report = self.cli_json("matmul", "r.csv", "r.csv", "--device", "cpu")
        self.assertNotIn("gpu", report)
        self.assertEqual(report["openblas"]["device_id"], "cpu")
        self.assertNotIn("GPU", self.cli("matmul", "r.csv", "r.csv", "--device", "cpu").stdout)

    def test_decimal_comma_locale_changes_no_data(self):
        self.write("a", "0.1,2.5\n")
        self.write("b", "0.3\n1.25\n")
        outputs = [
            self.cli("matmul", "a", "b", "--type", "f64", "-o", "-", env=env).stdout
            for env in ({}, decimal_comma_locale())
        ]
        self.assertEqual(outputs, ["3.155\n", "3.155\n"])

    def test_bad_input(self):
        self.write("wide.csv", "1,2\n3,4\n")
        self.write("text.csv", "1,2\n3,x\n")
        for arguments, message in [
            (["r.csv", "wide.csv"], "A is 3×3 and B is 2×2"),
            (["r.csv", "missing.csv"], "missing.csv: No such file"),
            (["text.csv", "wide.csv"], "text.csv:2: Column 2"),
            (["r.csv"], "Usage"),
            (["r.csv", "r.csv", "--type", "f8"], "not a type"),
            (["r.csv", "r.csv", "--kernel", "best"], "naive, "),
            (["r.csv", "r.csv", "--device", "tpu"], "not a device"),
            (["r.csv", "r.csv", "--entry", "4,1"], "outside C"),
            (["r.csv", "r.csv", "-o", "c.xlsx"], ".npy"),
            (["r.csv", "r.csv", "-o", "nowhere/c.csv"], "Cannot save"),
            (["r.csv", "r.csv", "--device", "emulator", "--kernel", "cublas"], "needs a GPU"),
        ]:
            with self.subTest(message):
                done = self.cli("matmul", *arguments, status=2)
                self.assertIn(message, done.stderr)
                self.assertEqual(done.stdout, "")

    def test_too_large_is_refused(self):
        self.write("tall", "1\n" * 2_000_000)
        self.write("wide", "1 " * 2_000_000)
        done = self.cli("matmul", "tall", "wide", status=2)
        self.assertRegex(
            done.stderr, r"needs [\d.]+\sTB of memory, but .* has [\d.]+\s.B available"
        )

    @unittest.skipIf(is_sanitized(), "AddressSanitizer cannot start under a cap")
    def test_refusal_heeds_a_memory_cap(self):
        self.write("tall", "1\n" * 20_000)
        self.write("wide", "1 " * 20_000)
        done = subprocess.run(
            [CLI, "matmul", "tall", "wide", "--device", "emulator"],
            cwd=self.folder,
            env={**os.environ, "LC_ALL": "C.UTF-8", "OPENBLAS_NUM_THREADS": "1"},
            capture_output=True,
            text=True,
            preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_AS, (4 << 30, 4 << 30)),
        )
        self.assertEqual(done.returncode, 2)
        self.assertIn("available", done.stderr)

    def test_every_call_can_fail(self):
        self.assert_every_call_can_fail("matmul", "r.csv", "r.csv", "--device", "emulator")

    @needs_gpu
    def test_crossover(self):
        self.assertGreater(self.cli_json("matmul", "r.csv", "r.csv", "--crossover")["crossover"], 3)

    @needs_numpy
    def test_numpy_files_of_every_kind(self):
        values = numpy.array([[1, -2, 3], [4, 5, -6]])
        numpy.save(self.folder / "i.npy", numpy.eye(3))
        for kind in [
            "<f2",
            ">f2",
            "<f4",
            ">f4",
            "<f8",
            ">f8",
            "i1",
            ">i2",
            "<i4",
            ">i8",
            "u1",
            "?",
        ]:
            for order in "CF":
                with self.subTest(kind + order):
                    array = values.astype(kind, order=order)
                    numpy.save(self.folder / "a.npy", array)
                    self.cli("matmul", "a.npy", "i.npy", "-o", "c.npy", "--device", "emulator")
                    numpy.testing.assert_array_equal(numpy.load(self.folder / "c.npy"), array)

    @needs_numpy
    def test_numpy_files_that_are_no_matrix(self):
        whole = io.BytesIO()
        numpy.save(whole, numpy.ones((3, 3)))
        self.write("cut.npy", whole.getvalue()[:-1])
        numpy.save(self.folder / "cube.npy", numpy.ones((2, 2, 2)))
        numpy.save(self.folder / "complex.npy", numpy.ones((3, 3), complex))
        for name, message in [
            ("cut", "ends before"),
            ("cube", "3 dimensions"),
            ("complex", "<c16"),
        ]:
            self.assertIn(message, self.cli("matmul", f"{name}.npy", "r.csv", status=2).stderr)

    @needs_numpy
    def test_reported_error_is_numpys(self):
        random = numpy.random.default_rng(1)
        a, b = (random.uniform(-1, 1, shape).astype("f4") for shape in [(1100, 40), (40, 1030)])
        numpy.save(self.folder / "a.npy", a)
        numpy.save(self.folder / "b.npy", b)
        report = self.cli_json("matmul", "a.npy", "b.npy", "-o", "c.npy")
        exact = a.astype("f8") @ b.astype("f8")
        error = numpy.linalg.norm(numpy.load(self.folder / "c.npy") - exact)
        self.assertAlmostEqual(
            report["gpu"]["relative_error"] / error * numpy.linalg.norm(exact), 1
        )
        self.assertEqual((report["verdict"], report["integer_probe"]), ("rounding", "passed"))

    def test_bench(self):
        options = ("--size", "33x20x70", "--device", "emulator")
        rows = self.cli_json("bench", "matmul", *options, env=NO_COMPILER)["results"]
        self.assertLessEqual({"naive", "shared"}, {row["kernel"] for row in rows})
        for row in rows:
            self.assertEqual((row["size"], row["type"]), ("33x20x70", "f32"))
            self.assertGreater(row["per_second"], 0)
            self.assertNotIn("sectors", row)
            self.assertLess(row["error"], 1e-3 if "tf32" in row["kernel"] else 1e-6)

    @needs_compiler
    def test_bench_counts_on_the_emulator(self):
        options = ("bench", "matmul", "--size=64", "--device=emulator")
        rows = self.cli_json(*options, "--kernel=naive,coalesced,registers")["results"]
        counts = ["global_requests", "sectors", "shared_requests", "bank_conflicts"]
        naive, coalesced, registers = ([row[count] for count in counts] for row in rows)
        # A warp reads A and B for each term, and then writes C. naive's spans 16 rows and two
        # columns, and coalesced's 32 columns of one row.
        warps, terms = 64 * 64 // 32, 64
        requests = warps * (2 * terms + 1)
        self.assertEqual(naive, [requests, warps * (terms * (16 + 1) + 16), 0, 0])
        self.assertEqual(coalesced, [requests, warps * (terms * (1 + 4) + 4), 0, 0])
        # Its one block moves each of the three matrices once.
        self.assertEqual(registers[1], 3 * 64 * 64 * 4 // 32)
        self.assertGreater(registers[3], 0)
        text = self.cli(*options, "--kernel=naive").stdout
        self.assertIn(f"sectors {naive[1]} ", text)
        self.assertNotIn("FLOP/s", text)

    def test_bench_on_other_data(self):
        options = ("bench", "matmul", "--size=9x7x70", "--device=emulator", "--kernel=tuned")
        data = "--data=uniform,Cosines,softmax,bell,scaled"
        rows = self.cli_json(*options, data, env=NO_COMPILER)["results"]
        kinds = [row["data"] for row in rows]
        self.assertEqual(kinds, ["uniform", "cosines", "softmax", "bell", "scaled"])
        self.assertEqual(len({row["error"] for row in rows}), len(rows))
        for row in rows:
            self.assertTrue(0 < row["worst_steps"] < 35)
        self.assertIn("no kind of data", self.cli(*options, "--data=noise", status=2).stderr)


class Frame(CliTest):
    def test_devices(self):
        listing = self.cli_json("devices")
        self.assertEqual([device["id"] for device in listing["devices"]][-2:], ["emulator", "cpu"])

    def test_no_gpu_is_explained(self):
        hidden = {"CUDA_VISIBLE_DEVICES": ""}
        reason = self.cli_json("devices", env=hidden)["no_gpu_reason"]
        self.assertRegex(reason, "driver|Toolkit")
        self.assertIn(reason, self.cli("devices", "--device", "gpu", status=2, env=hidden).stderr)

    def test_usage(self):
        self.assertIn("matmul", self.cli("--help").stdout)
        self.assertIn("matmul", self.cli(status=2).stderr)
        self.assertIn("not a command", self.cli("multiply", status=2).stderr)
