"""Runs one unittest file and reports each case in TAP: tap.py FILE [NAME_PART...]."""

import importlib.util
import sys
import unittest


class TapResult(unittest.TestResult):
    def stopTest(self, test):
        super().stopTest(test)
        name = test.id().removeprefix("tests.")
        problems = self.failures + self.errors
        traces = [trace for case, trace in problems if getattr(case, "test_case", case) is test]
        skips = [f" # SKIP {reason}" for case, reason in self.skipped if case is test]
        print("not ok" if traces else "ok", self.testsRun, name + "".join(skips), flush=True)


def main(path, *name_parts):
    specification = importlib.util.spec_from_file_location("tests", path)
    module = sys.modules["tests"] = importlib.util.module_from_spec(specification)
    specification.loader.exec_module(module)
    loader = unittest.TestLoader()
    loader.testNamePatterns = [f"*{part}*" for part in name_parts] or None
    result = TapResult()
    loader.loadTestsFromModule(module).run(result)
    print(f"1..{result.testsRun}")
    for case, trace in result.failures + result.errors:
        print(case, trace, sep="\n", file=sys.stderr)
    return not result.wasSuccessful()


if __name__ == "__main__":
    # Meson hands `-m slow` to every test, and only those in C have a slow mode.
    sys.exit(main(*(word for word in sys.argv[1:] if word not in ("-m", "slow"))))
