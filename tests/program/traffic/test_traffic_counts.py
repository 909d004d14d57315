"""The counts equal those that Nsight Compute took on a card, and say what they cover."""

import sys

from program.programs import HERE, ProgramTest, line_of

sys.path.append(str(HERE.parent.parent / "tools"))
import compare_nsight  # noqa: E402

BRANCHES, ATOMICS = {"divergent_branches"}, {"sectors"}
SHARED = {"shared_requests", "shared_passes", "bank_conflicts"}
# The counts that differ on a card, for the reasons in docs/traffic.md.
DIFFERENCES = {
    # ptxas predicates a short `if`.
    "guarded<77>": BRANCHES,
    "stencil": BRANCHES,
    "short_if": BRANCHES,
    "reduce<0>": BRANCHES,
    "reduce<1>": BRANCHES,
    "reduce<2>": BRANCHES,
    # It merges neighbouring loads, makes a loop of an atomic, and unrolls a loop further.
    "neighbours": SHARED,
    "tiled_product": SHARED - {"bank_conflicts"},
    "shared_float_sum": SHARED | BRANCHES,
    "grid_stride": {"global_requests"},
    # The source page puts these under CUDA's header, and not under the line.
    "add_atomically<1>": ATOMICS,
    "add_atomically<8>": ATOMICS,
    "exchange": ATOMICS,
    "global_histogram": ATOMICS,
}
LESSONS = "traffic/lessons.cu"


class AgainstTheCard(ProgramTest):
    def test_counts_differ_only_where_the_manual_says(self):
        report = self.run_json(self.bring("traffic/patterns.cu"), "--check", "all")
        pairs = list(compare_nsight.pair_up(report))
        self.assertGreater(len(pairs), 1000)
        differing = {}
        for pair in pairs:
            if pair.lockstep != pair.card:
                differing.setdefault(pair.kernel, set()).add(pair.kind)
        self.assertEqual(differing, DIFFERENCES)

        unsettled = {
            kernel["kernel"]
            for kernel in report["traffic"]
            if any(line["unsettled_requests"] for line in kernel["lines"])
        }
        self.assertLessEqual({name for name in differing if differing[name] & SHARED}, unsettled)
        self.assertNotIn("tiled_transpose<0>", unsettled)


class Coverage(ProgramTest):
    def traffic(self, lesson):
        (kernel,) = self.run_json(self.bring(LESSONS), "--", lesson)["traffic"]
        return kernel["launches"], {line["line"]: line for line in kernel["lines"]}

    def test_a_large_launch_is_counted_in_the_blocks_that_it_lists(self):
        (launch,), lines = self.traffic("large")
        self.assertEqual(launch["blocks"], 8192)
        numbers = launch["block_numbers"]
        self.assertEqual((numbers[0], numbers[-1]), (0, 8191))
        self.assertEqual(len(numbers), launch["blocks_counted"])
        self.assertLess(len(numbers), 8192)
        self.assertEqual(lines[line_of(LESSONS, "large")]["global_requests"], len(numbers))

    def test_launches_add_up_and_a_called_function_has_its_own_line(self):
        launches, lines = self.traffic("choose")
        self.assertEqual([(n["launch"], n["blocks_counted"]) for n in launches], [(1, 1), (2, 1)])
        self.assertEqual(lines[line_of(LESSONS, "called")]["global_requests"], 2)
        branch = lines[line_of(LESSONS, "choose")]
        self.assertEqual((branch["branches"], branch["divergent_branches"]), (4, 2))

    def test_only_a_costly_line_is_told_of(self):
        costly = self.run_text(self.bring(LESSONS), "--", "transpose").stderr
        self.assertRegex(
            " ".join(costly.split()),
            f"Line {line_of(LESSONS, 'strided')}, in transpose: 128 global requests take 4,?096 "
            r"sectors, where 512 would do\. .* Counted in all 4 blocks of launch 1\.",
        )
        self.assertNotIn("sectors", self.run_text(self.bring(LESSONS), "--", "choose").stderr)
