#!/usr/bin/env python3
"""Runs each program of tests/program/rounding/set as written and with its slip.

It fails if any gets a verdict other than its own or undecided, or if more than a fifth are
undecided.
"""

import argparse
import json
import re
import shutil
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

SET = Path(__file__).resolve().parent.parent / "tests/program/rounding/set"
SLIP = re.compile(r"^(.*)// slip: (.+) => (.+)$", re.MULTILINE)
MOST_UNDECIDED = 1 / 5


def plant(text: str) -> str:
    """Makes the change that the program's comment spells out."""
    (found,) = SLIP.finditer(text)
    code, old, new = found.groups()
    if old not in code:
        raise ValueError(f"{old} is not in {code}")
    return text.replace(found[0], code.replace(old, new, 1))


def judge(command: list[str], name: str, text: str) -> tuple[str, str]:
    """The verdict and its sentence."""
    with tempfile.TemporaryDirectory(prefix="lockstep-set-") as folder:
        shutil.copy(SET / "set.h", folder)
        Path(folder, name).write_text(text)
        ran = subprocess.run([*command, name], cwd=folder, capture_output=True, check=False)
    report = json.loads(ran.stdout)
    return str(report["verdict"]), report["sentence"]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", help="only these programs")
    parser.add_argument("--cli", default="build/lockstep-cli")
    parser.add_argument("--device", default="emulator")
    options = parser.parse_args()
    command = [str(Path(options.cli).resolve()), "run", "--json", "--device", options.device]
    paths = [SET / f"{name}.cu" for name in options.names] or sorted(SET.glob("*.cu"))

    counts: Counter[tuple[str, str]] = Counter()
    for path in paths:
        text = path.read_text()
        for truth, source in (("rounding", text), ("wrong", plant(text))):
            verdict, sentence = judge(command, path.name, source)
            counts[truth, verdict] += 1
            mark = " " if verdict == truth else "?" if verdict == "undecided" else "!"
            print(f"{mark} {path.stem:17}{truth:9}{verdict:10}{sentence}", flush=True)
    for (truth, verdict), count in sorted(counts.items()):
        print(f"{count} that are {truth} were called {verdict}")
    undecided = counts["rounding", "undecided"] + counts["wrong", "undecided"]
    right = counts["rounding", "rounding"] + counts["wrong", "wrong"]
    total = 2 * len(paths)
    return int(right + undecided < total or undecided > MOST_UNDECIDED * total)


if __name__ == "__main__":
    sys.exit(main())
