#!/usr/bin/env python3
"""Measures the tables of a card's special function unit, and prints them as C.

    measure_tables.py > src/device/ptx/instructions/special-tables.c

A row is a quadratic in the 17 bits under its index; special-functions.h has the details. The card
is asked for all 131,072 points of each row. Least squares gives the two upper coefficients, which
are whole numbers. Each answer then confines the constant to an interval, since it was truncated.
The tool fails unless one constant lies in all of a row's intervals.
"""

import itertools
from typing import Any, Iterator, NamedTuple

import numpy as np
from card import Card
from numpy.typing import NDArray

POINT_BITS, DROPPED_BITS, UNIT_BITS = 17, 19, 40
POINTS = 1 << POINT_BITS
FRACTION_BITS, BIAS = 23, 127
TURNS_PER_RADIAN = float(np.float32(1 / (2 * np.pi)))
# The rows of each binade of tanh, by its exponent.
TANH_ROWS = {-8: 1, -7: 1, -6: 1, -5: 2, -4: 2, -3: 4, -2: 4, -1: 4, 0: 8, 1: 16, 2: 8}

Array = NDArray[Any]


class Row(NamedTuple):
    constant: int
    linear: int
    square: int


def truncated_squares() -> Array:
    x = np.arange(POINTS)
    total = np.zeros_like(x)
    for i, j in itertools.combinations_with_replacement(range(POINT_BITS), 2):
        weight = i + j + (i != j)
        if weight >= DROPPED_BITS:
            total += (x >> i & x >> j & 1) << weight - DROPPED_BITS
    return total


SQUARES = truncated_squares()


def fit_row(points: Array, answers: Array, scale: float) -> Row:
    low, high = (bits.view(np.float32).astype(float) * scale for bits in (answers, answers + 1))
    terms = np.stack([np.ones(len(points)), points, SQUARES[points]], axis=1)
    guess = np.linalg.lstsq(terms, (low + high) / 2 - low[0], rcond=None)[0]
    # A row that is nearly flat has few steps, and its guess can be off by one or two.
    for up_linear, up_square in itertools.product([0, 1, -1], [0, 1, -1, 2, -2, 3, -3]):
        linear, square = round(guess[1]) + up_linear, round(guess[2]) + up_square
        rest = linear * points + square * SQUARES[points]
        constant = int(np.ceil((low - rest).max()))
        if constant < (high - rest).min():
            return Row(constant, linear, square)
    raise SystemExit("No quadratic gives this card's answers.")


def fit_binade(
    card: Card, instruction: str, exponent: int, rows: int, power: int = 0
) -> Iterator[Row]:
    """The rows for inputs from 2^exponent to twice that, whose values count in units of 2^power."""
    width = (1 << FRACTION_BITS) // rows
    offsets = np.arange(0, width, max(width // POINTS, 1))
    points = offsets * POINTS // width
    inputs = (BIAS + exponent << FRACTION_BITS) + width * np.arange(rows)[:, None] + offsets
    answers = card.apply(f"{instruction}.f32 %x, %x", inputs.ravel()).reshape(rows, -1)
    for row in range(rows):
        # The unit has exact answers for 1 that are not from its tables.
        start = int(exponent == 0 and row == 0 and instruction.startswith(("rsqrt", "lg2")))
        yield fit_row(points[start:], answers[row, start:], 2.0 ** (UNIT_BITS - power))


def fit_sine(card: Card, rows: int) -> Iterator[Row]:
    """Radians at steps of 2^-23 reach every point of the first quarter of a turn."""
    radians = np.arange(2 << FRACTION_BITS) * 2.0**-FRACTION_BITS
    places = (radians * TURNS_PER_RADIAN * 4 * rows * POINTS).astype(int)
    chosen = radians[np.searchsorted(places, np.arange(rows * POINTS))].astype(np.float32)
    answers = card.apply("sin.approx.ftz.f32 %x, %x", chosen.view(np.uint32))
    for row in answers.reshape(rows, POINTS):
        yield fit_row(np.arange(POINTS), row, 2.0**UNIT_BITS)


def measure(card: Card) -> dict[str, list[Row]]:
    def of_two_binades(instruction: str) -> list[Row]:
        return [row for exponent in (0, 1) for row in fit_binade(card, instruction, exponent, 64)]

    return {
        "reciprocal": list(fit_binade(card, "rcp.approx.ftz", 0, 128)),
        "reciprocal_root": of_two_binades("rsqrt.approx.ftz"),
        "root": of_two_binades("sqrt.approx.ftz"),
        "power": list(fit_binade(card, "ex2.approx.ftz", 0, 64, power=1)),
        "logarithm": list(fit_binade(card, "lg2.approx.ftz", 0, 64)),
        "sine": list(fit_sine(card, 64)),
        "tanh": [
            row
            for exponent, rows in TANH_ROWS.items()
            for row in fit_binade(card, "tanh.approx", exponent, rows, min(exponent + 1, 0))
        ],
    }


def print_tables(card: Card) -> None:
    print(f"/* Written by tools/bits/measure_tables.py from the answers of an {card.name}. */")
    print('#include "device/ptx/instructions/special-functions.h"\n\n// clang-format off')
    for name, rows in measure(card).items():
        print(f"const PtxQuadratic ptx_{name}_rows[{len(rows)}] = {{")
        cells = [f"{{{row.constant:13}, {row.linear:7}, {row.square:7}}}," for row in rows]
        for first in range(0, len(cells), 2):
            print("    " + " ".join(cells[first : first + 2]))
        print("};")
    print("// clang-format on")


if __name__ == "__main__":
    print_tables(Card())
