"""lockstep-cli compare."""

import numpy

from support.cli import ROOT, CliTest, decimal_comma_locale

TABLES = [ROOT / f"data/examples/precision/table-{side}.txt" for side in ("cpu", "gpu")]
RANDOM = numpy.random.default_rng(1)
A, B = (RANDOM.uniform(-1, 1, shape).astype("f4") for shape in [(40, 4096), (4096, 40)])


def product(a, b, order=slice(None)):
    return (a[:, order, None] * b[None, order, :]).cumsum(axis=1, dtype="f4")[:, -1]


def cut_to(values, bits):
    fraction, exponent = numpy.frexp(values)
    return numpy.ldexp(numpy.round(fraction * 2**bits) / 2**bits, exponent).astype("f4")


C = product(A, B)
REVERSED = product(A, B, slice(None, None, -1))


class CompareTest(CliTest):
    def compare(self, first, second, *options, verdict, formats=(None, None)):
        paths = []
        for name, content, form in zip(("first", "second"), (first, second), formats):
            paths.append(self.folder / (name + (".txt" if form else ".npy")))
            if isinstance(content, str):
                paths[-1] = self.write(name + ".txt", content)
            elif form:
                numpy.savetxt(paths[-1], content, form)
            else:
                numpy.save(paths[-1], content)
        report = self.cli_json("compare", *paths, *options, status=None)
        self.assertEqual(report["verdict"], verdict, report)
        self.cli("compare", *paths, *options, status=int(verdict == "wrong"))
        return report


class Sizes(CompareTest):
    def test_two_tables(self):
        report = self.cli_json("compare", *TABLES, status=1, env=decimal_comma_locale())
        figures = [report[key] for key in ("differing", "entries", "least_ulp", "most_ulp")]
        self.assertEqual(figures, [9, 27, 2330, 22795])
        self.assertIn("by 2\u202f330 to 22\u202f795 float ULP", report["summary"])
        self.assertEqual(report["worst"]["place"], "row 2, column 2")
        self.assertRegex(report["explanation"], "match in every digit.* 0.16% .*flipped comparison")
        loose = self.cli_json("compare", *TABLES, "--tolerance", "0.2%")
        self.assertEqual((loose["verdict"], loose["tolerance"]), ("rounding", 0.002))

    def test_another_order(self):
        self.assertGreater(self.compare(C, REVERSED, verdict="rounding")["most_ulp"], 1000)
        self.compare(C, C, verdict="identical")
        self.compare(C, REVERSED, "--tolerance=0", verdict="wrong")
        wide = A.astype("f8") @ B
        self.compare(wide, A[:, ::-1].astype("f8") @ B[::-1] * (1 + 2e-16), verdict="rounding")

    def test_digits_printed(self):
        for formats in [
            ("%.2f",) * 2,
            ("%f", "%.1f"),
            ("%g", "%.3e"),
            ("%.3g", None),
            ("%.9g",) * 2,
        ]:
            with self.subTest(formats):
                self.compare(C, REVERSED, verdict="rounding", formats=formats)
        self.compare("1,50;2,25", "1.5 2.251", verdict="rounding")
        self.compare("1 2 3", "1 2 4", verdict="wrong")
        self.compare("30 36 150", "30 36 150.7", verdict="wrong")
        self.compare("1.0 2.0 3.0", "1.0 2.0 3.1", verdict="wrong")
        self.compare("1.500000 2.000000", "1.500000 2.001000", verdict="wrong")

    def test_narrower(self):
        for first, second, kind, side in [
            (C, C.astype("f2").astype("f4"), "f16", "second"),
            (cut_to(C, 8), C, "bf16", "first"),
            (A.astype("f8") @ B, C, "f32", "second"),
            (C, product(cut_to(A, 11), cut_to(B, 11)), "f16", None),
            (C, product(cut_to(A, 8), cut_to(B, 8)), "bf16", None),
            ("1.7999999523", "1.8000000000", "f32", "first"),
            ("1.800000", "1.799805", "f16", "second"),
        ]:
            report = self.compare(first, second, verdict="lower-precision")
            self.assertEqual((report["narrower_type"], report["narrower_side"]), (kind, side))
        self.compare(C, C.astype("f2"), "--type=f16", verdict="rounding")

    def test_small_bugs(self):
        self.compare(C, product(A, B, slice(1, None)), verdict="wrong")
        self.compare(C, numpy.where(C == C[3, 4], C + 0.02, REVERSED), verdict="wrong")
        self.compare("1e30 1 2 3", "1e30 1 2 5", verdict="wrong")


class Structure(CompareTest):
    def test_patterns(self):
        def spoilt(*places, value=None):
            second = REVERSED.copy()
            for place in places:
                second[place] = second[place] + 1 if value is None else value
            return second

        s = numpy.s_
        for second, kinds in [
            (spoilt(s[32:]), ["tail"]),
            (spoilt(s[32:], s[31, 7:], value=0), ["zeros", "tail"]),
            (spoilt(s[:, 32:], s[32:, :32]), ["border"]),
            (spoilt(s[:, ::16]), ["stripe"]),
            (spoilt(s[8:16, 8:16]), ["block"]),
            (spoilt(s[5, 6], value=numpy.nan), ["nan"]),
            (REVERSED.T.copy(), ["transposed"]),
            (REVERSED * numpy.float32(1.001), ["scaled"]),
            (numpy.roll(REVERSED, 1), ["shifted"]),
            (spoilt(s[1, 2], s[17, 30], s[9, 9]), []),
        ]:
            with self.subTest(kinds):
                report = self.compare(C, second, verdict="wrong")
                self.assertEqual([found["kind"] for found in report["structure"]], kinds)

    def test_shapes(self):
        turned = self.compare("1 2 3\n4 5 6", "1 4\n2 5\n3 6", verdict="wrong")
        self.assertEqual(turned["structure"][0]["kind"], "transposed")
        self.compare("1 2 3", "1\n2\n3", verdict="identical")
        self.assertIn("39×40", self.compare(C, C[:-1], verdict="wrong")["summary"])


class Logs(CompareTest):
    def test_labels_and_order(self):
        cells = [(i, j) for i in range(3) for j in range(4)]
        first = "".join(f"h_C[{i}][{j}] = {C[i, j]:f}\n" for i, j in cells)
        second = "".join(f"d_C[{i}][{j}] = {REVERSED[i, j]:e}\n" for i, j in reversed(cells))
        banner = "Device 0: H100, CUDA 13.0\nKernel time: 0.42 ms\n"
        report = self.compare(first + "CPU took 12.5ms\n", banner + second, verdict="rounding")
        self.assertEqual((report["rows"], report["columns"]), (3, 4))
        missing = self.compare(first, second.split("\n", 1)[1], verdict="wrong")
        self.assertIn("line 12", missing["summary"])

    def test_each_label_has_its_scale(self):
        def log(last):
            losses = [0.52, 0.25, last]
            return "".join(f"step {i}000: n=90000000 loss={x:f}\n" for i, x in enumerate(losses))

        report = self.compare(log(0.125), log(0.127), verdict="wrong")
        self.assertEqual(report["worst"]["place"], "step 2000 loss, line 3")

    def test_results_above_a_matrix(self):
        matrix = "1.5 2.5\n3.5 4.5\n"
        self.compare("sum = 12\n" + matrix, "sum = 13\n" + matrix, verdict="wrong")
        self.compare("CPU result:\n" + matrix, "GPU result (2x2):\n" + matrix, verdict="identical")

    def test_spellings(self):
        stamped = "[2026-01-0{0} 12:30:0{0}.25] x = 1.5"
        self.compare(stamped.format(1), stamped.format(2), verdict="identical")
        self.compare("x = 1,25 y = -inf", "x = 1.25f y = -1.#INF00", verdict="identical")
        self.compare("x = 0x1.8p1, y = 2", "\033[1mx\033[0m = 3.0e+00, y = 2", verdict="identical")
        self.compare("x = -1.5 y = 2", "x\u00a0=\u00a0\u22121.5\u00a0y = 2", verdict="identical")
        self.compare("x = 1.5\ny = 2.5", "x = 1.5\ny = -nan(ind)", verdict="wrong")
        self.compare("CPU sum: 1.7999999523", "GPU sum: 1.8000000000", verdict="lower-precision")

    def test_bad_input(self):
        good = self.write("good.csv", "1,2\n3,4\n5,6\n")
        for expected, *arguments in [
            ("bad.csv:2", self.write("bad.csv", "1,2\n3,x\n5,6\n")),
            ("empty.txt", self.write("empty.txt", "nothing here\n")),
            ("gap.csv:2", self.write("gap.csv", "1,2\n,4\n5,6\n")),
            ("missing.txt", "missing.txt"),
            ("not a part", good, "--tolerance=-1"),
        ]:
            self.assertIn(expected, self.cli("compare", good, *arguments, status=2).stderr)
