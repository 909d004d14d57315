#!/usr/bin/env python3
"""Holds Lockstep's counts against Nsight Compute's, for the kernels of tests/program/traffic.

compare_nsight.py measure FOLDER   profiles them on a card, and leaves ncu's reports in FOLDER
compare_nsight.py record FOLDER    reads those with ncu, and rewrites nsight-compute.json
compare_nsight.py compare REPORT   takes the JSON of `lockstep-cli run --json --check all`
"""

import csv
import json
import subprocess
import sys
from collections import Counter, defaultdict
from pathlib import Path
from typing import Any, Iterator, NamedTuple

FOLDER = Path(__file__).resolve().parent.parent / "tests/program/traffic"
PROGRAM, FIGURES = FOLDER / "patterns.cu", FOLDER / "nsight-compute.json"
NAMED_LAUNCHES = 81  # the rest are scatters, of which only the banks are of interest

PASSES = "l1tex__data_pipe_lsu_wavefronts_mem_shared"
CONFLICTS = "l1tex__data_bank_conflicts_pipe_lsu_mem_shared"
GLOBAL, SHARED = ("ld", "st", "atom", "red"), ("ld", "st", "atom")
# The hardware's counters that add up to each of Lockstep's counts.
COUNTERS = {
    "global_requests": [f"l1tex__t_requests_pipe_lsu_mem_global_op_{op}.sum" for op in GLOBAL],
    "sectors": [f"l1tex__t_sectors_pipe_lsu_mem_global_op_{op}.sum" for op in GLOBAL],
    "shared_requests": [f"smsp__inst_executed_op_shared_{op}_pred_on_any.sum" for op in SHARED],
    "shared_passes": [f"{PASSES}_op_{op}.sum" for op in SHARED],
    "bank_conflicts": [f"{CONFLICTS}_op_{op}.sum" for op in SHARED],
}
BANK_COUNTERS = {name: COUNTERS[name][:2] for name in ("shared_passes", "bank_conflicts")}
# The source page's columns.
COLUMNS = {
    "sectors": "memory_l2_theoretical_sectors_global",
    "shared_passes": "memory_l1_wavefronts_shared",
    "ideal_passes": "memory_l1_wavefronts_shared_ideal",
    "divergent_branches": "smsp__branch_targets_threads_divergent",
}
BY_LINE = ("sectors", "shared_passes", "bank_conflicts", "divergent_branches")

Counts = dict[str, int]
Json = dict[str, Any]


class Pair(NamedTuple):
    """One count, of a launch or of a kernel's line, where either side has it above 0."""

    kernel: str
    line: int | None
    kind: str
    lockstep: int
    card: int


def measure(folder: Path) -> None:
    binary = folder / "patterns"
    subprocess.run(["nvcc", "-arch=sm_90", "-lineinfo", "-o", binary, PROGRAM], check=True)
    named = ["-c", str(NAMED_LAUNCHES)]
    runs: list[tuple[str, list[str], list[str]]] = [
        ("lines", [*named, "--import-source", "yes"], list(COLUMNS.values())),
        ("kernels", named, sum(COUNTERS.values(), [])),
        ("scatters", ["-s", str(NAMED_LAUNCHES)], sum(BANK_COUNTERS.values(), [])),
    ]
    for name, options, metrics in runs:
        command = ["ncu", "--clock-control", "none", "--cache-control", "none", "-f", *options]
        command += ["-o", str(folder / name), "--metrics", ",".join(metrics), str(binary)]
        subprocess.run(command, check=True)


def read_page(report: Path, *options: str) -> list[str]:
    command = ["ncu", "--import", f"{report}.ncu-rep", "--csv", "--print-units", "base", *options]
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout.splitlines()


def read_launches(report: Path) -> list[dict[str, str]]:
    return list(csv.DictReader(read_page(report, "--page", "raw")))[1:]  # after the units


def number_in(cell: str) -> int:
    return int(float(cell.replace(",", ""))) if cell[:1].isdigit() else 0


def add_up(launch: dict[str, str], counters: dict[str, list[str]]) -> Counts:
    return {name: sum(number_in(launch[part]) for part in counters[name]) for name in counters}


def read_lines(report: Path) -> list[dict[str, Counts]]:
    """For each launch, its lines. The page lists an inlined instruction under each file."""
    kernels: dict[str, dict[str, Counts]] = defaultdict(dict)
    file, kernel, header = "", "", [""]
    for row in csv.reader(read_page(report, "--page", "source", "--print-source", "cuda,sass")):
        if row[0] == "File Path":
            file = row[1]
        elif row[0] == "Function Name":
            kernel = row[1]
        elif row[0] == "Line No":
            header = row
        elif row[0] and Path(file).name == PROGRAM.name:
            cells = dict(zip(header, row))
            counts = {name: number_in(cells.get(COLUMNS[name], "")) for name in COLUMNS}
            counts["bank_conflicts"] = counts["shared_passes"] - counts["ideal_passes"]
            kernels[kernel][row[0]] = {name: counts[name] for name in BY_LINE if counts[name]}
    return [{line: lines[line] for line in lines if lines[line]} for lines in kernels.values()]


def record(folder: Path) -> None:
    named, scatters = read_launches(folder / "kernels"), read_launches(folder / "scatters")
    launches: list[Json] = [
        {"counters": add_up(launch, COUNTERS), "lines": lines}
        for launch, lines in zip(named, read_lines(folder / "lines"), strict=True)
    ]
    launches += [{"counters": add_up(launch, BANK_COUNTERS)} for launch in scatters]
    rows = ",\n".join(json.dumps(launch) for launch in launches)
    card = json.dumps(named[0]["device__attribute_display_name"])
    FIGURES.write_text(f'{{"card": {card}, "launches": [\n{rows}\n]}}\n')


def pair_up(report: Json) -> Iterator[Pair]:
    figures = json.loads(FIGURES.read_text())["launches"]
    counted = {
        launch["launch"]: (kernel, launch)
        for kernel in report["traffic"]
        for launch in kernel["launches"]
    }
    for number, card in enumerate(figures, 1):
        kernel, launch = counted[number]
        name = kernel["kernel"]
        pairs = [Pair(name, None, key, launch[key], n) for key, n in card["counters"].items()]
        if "lines" in card:
            ours = {line["line"]: line for line in kernel["lines"]}
            for line in sorted(ours.keys() | map(int, card["lines"])):
                own, theirs = ours.get(line, {}), card["lines"].get(str(line), {})
                pairs += [Pair(name, line, k, own.get(k, 0), theirs.get(k, 0)) for k in BY_LINE]
        yield from (pair for pair in pairs if pair.lockstep or pair.card)


def compare(report: Json) -> None:
    compared: Counter[tuple[str, str]] = Counter()
    equal: Counter[tuple[str, str]] = Counter()
    for pair in pair_up(report):
        is_scatter = pair.kernel.startswith("scatter<")
        group = ("lines" if pair.line else "scatters" if is_scatter else "launches", pair.kind)
        compared[group] += 1
        equal[group] += pair.lockstep == pair.card
        if pair.lockstep != pair.card:
            where = f"{pair.kernel}, line {pair.line}" if pair.line else pair.kernel
            print(f"{where}: {pair.kind} {pair.lockstep}, and {pair.card} on the card")
    for group in sorted(compared):
        print(f"{group[1]}: equal in {equal[group]} of {compared[group]} {group[0]}")


def main(arguments: list[str]) -> None:
    match arguments:
        case ["measure", folder]:
            measure(Path(folder))
        case ["record", folder]:
            record(Path(folder))
        case ["compare", report]:
            compare(json.loads(Path(report).read_text()))
        case _:
            sys.exit(__doc__)


if __name__ == "__main__":
    main(sys.argv[1:])
