"""Prints one line that totals the test cases in Meson's JUnit log."""

import sys
from collections import Counter
from xml.etree import ElementTree


def outcome(case: ElementTree.Element) -> str:
    marks = {child.tag for child in case}
    if marks & {"failure", "error"}:
        return "failed"
    return "skipped" if "skipped" in marks else "passed"


if __name__ == "__main__":
    totals = Counter(map(outcome, ElementTree.parse(sys.argv[1]).iter("testcase")))
    print(", ".join(f"{totals[name]} {name}" for name in ("passed", "failed", "skipped")))
