#!/usr/bin/env python3
"""Holds the emulator against a card, on the programs of random_kernels.py.

compare_kernels.py record FIRST COUNT    builds these seeds' programs with plain nvcc, runs them on
                                         the card, and prints digests of each kernel's results
compare_kernels.py compare CLI RECORD    runs the same programs with `CLI run` on the emulator,
                                         prints a summary as JSON, and exits with 1 if any differs
compare_kernels.py show SEED             prints a program
"""

import hashlib
import json
import math
import os
import re
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import NamedTuple

from random_kernels import KERNELS, RESULT, options_of, write_program

DIGEST_LENGTH = 6


class Difference(NamedTuple):
    seed: int
    kernel: int
    only_within_nans: bool
    was_guessed: bool


def output_of(command: list[str], folder: str = ".") -> str:
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True)
    if done.returncode != 0:
        raise SystemExit(f"{' '.join(command)} failed:\n{done.stdout[:2000]}{done.stderr[:2000]}")
    return done.stdout


def compiler_version() -> str:
    return output_of(["nvcc", "--version"]).split(", V")[1].split()[0]


def digests_of(output: str) -> list[str]:
    """For each kernel a digest of its bits, a slash, and one to which all NaNs are alike."""
    digests = []
    for line in output.split():
        bits = bytes.fromhex(line)
        values = [value for result in RESULT.iter_unpack(bits) for value in result]
        text = " ".join("nan" if math.isnan(value) else float(value).hex() for value in values)
        hashes = [hashlib.sha256(each).hexdigest() for each in (bits, text.encode())]
        digests.append("/".join(each[:DIGEST_LENGTH] for each in hashes))
    if len(digests) != KERNELS:
        raise SystemExit(f"A program printed {len(digests)} results, and not {KERNELS}.")
    return digests


def record_program(seed: int) -> str:
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "random.cu").write_text(write_program(seed))
        target = "-gencode=arch=compute_90,code=sm_90"
        output_of(["nvcc", target, *options_of(seed), "random.cu", "-o", "random"], folder)
        return " ".join([str(seed), *digests_of(output_of(["./random"], folder))])


def compare_program(cli: str, line: str) -> tuple[list[Difference], int]:
    """The kernels that differ, and for how many kernels the report says that it had to guess."""
    seed, on_card = int(line.split()[0]), line.split()[1:]
    command = [cli, "run", "random.cu", "--json", "--device=emulator", "--check=none", "--no-fixes"]
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "random.cu").write_text(write_program(seed))
        options = [f"--nvcc={option}" for option in options_of(seed)]
        report = json.loads(output_of(command + options, folder))
    guessed = {int(number) for number in re.findall(r"\bkernel(\d+)\b", " ".join(report["notes"]))}
    return [
        Difference(seed, kernel, own.split("/")[1] == real.split("/")[1], kernel in guessed)
        for kernel, (own, real) in enumerate(zip(digests_of(report["output"]), on_card))
        if own != real
    ], len(guessed)


def record(first: int, count: int) -> None:
    card = output_of(["nvidia-smi", "--query-gpu=name", "--format=csv,noheader"]).splitlines()[0]
    print(f"# From tools/bits/compare_kernels.py on an {card}, with nvcc {compiler_version()}")
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        for line in pool.map(record_program, range(first, first + count)):
            print(line)


def compare(cli: str, path: Path) -> bool:
    lines = [line for line in path.read_text().splitlines() if not line.startswith("#")]
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        results = list(pool.map(lambda line: compare_program(cli, line), lines))
    differences = [difference for own, _ in results for difference in own]
    summary = {
        "kernels": KERNELS * len(lines),
        "equal": KERNELS * len(lines) - len(differences),
        "guessed": sum(guessed for _, guessed in results),
        "differences": [difference._asdict() for difference in differences],
    }
    print(json.dumps(summary))
    return not differences


def main() -> None:
    match sys.argv[1:]:
        case ["record", first, count]:
            record(int(first), int(count))
        case ["compare", cli, path]:
            sys.exit(0 if compare(os.path.abspath(cli), Path(path)) else 1)
        case ["show", seed]:
            print(write_program(int(seed)))
        case _:
            raise SystemExit(__doc__)


if __name__ == "__main__":
    main()
