"""Each slip of the host's is found on its line, once, and its sound twin raises no alarm."""

import json
import os
import subprocess
import unittest

from program.programs import ProgramTest, findings, line_of
from support.cli import CLI, is_sanitized, needs_gpu

FAULT, WARNING, NOTE = "fault", "warning", "note"
MEMORY, ORDER, MISPRINTS = "host/memory.cu", "host/order.cu", "host/misprints.cu"

# A slip's kind, severity and array, and its line's marker unless that is its own name.
OVERRUN, FREED, COPY = "host-overrun", "use-after-free", "bad-copy"
MEMORY_SLIPS = {
    "malloc": (OVERRUN, FAULT, "heap"),
    "before": (OVERRUN, FAULT, "heap"),
    "local": (OVERRUN, FAULT, "local"),
    "global": (OVERRUN, FAULT, "table"),
    "managed": (OVERRUN, FAULT, "managed"),
    "memcpy": (OVERRUN, FAULT, "heap"),
    "new": (OVERRUN, FAULT, "counts"),
    "vector": (OVERRUN, FAULT, "values"),
    "page": (OVERRUN, FAULT, "early"),
    "scoped": (OVERRUN, FAULT, "narrow"),
    "null": (COPY, FAULT, None),
    "sized": (OVERRUN, FAULT, None),
    "long-in": (OVERRUN, FAULT, "heap", "copy in"),
    "long-out": (OVERRUN, FAULT, "got", "copy out"),
    "freed": (FREED, FAULT, "gone"),
    "freed-twice": (FREED, FAULT, "gone"),
    "freed-managed": (FREED, FAULT, "gone"),
    "wrong-free": ("crash", FAULT, "in"),
    "device-memcpy": ("crash", FAULT, "in"),
    "device-printf": ("crash", FAULT, "in"),
    "wild": ("crash", FAULT, None),
    "looped": ("out-of-bounds-write", FAULT, "parts[2]"),
    "short-in": (COPY, FAULT, "in", "copy in"),
    "short-out": (COPY, FAULT, "out", "copy out"),
    "wrong-way": (COPY, FAULT, "out"),
    "kind": (COPY, WARNING, "in"),
    "forgotten": ("never-copied-back", WARNING, "out", "launch"),
    "reset": ("never-copied-back", WARNING, "out", "again"),
    "other-array": ("never-copied-back", NOTE, "out", "launch"),
    "leak": ("leak", NOTE, "in"),
}
UNWAITED, RACE, TIMER = "not-waited-for", "stream-race", "early-timer"
ORDER_SLIPS = {
    "managed": (UNWAITED, FAULT, "managed"),
    "variable": (UNWAITED, FAULT, "total"),
    "fetched": (UNWAITED, FAULT, "pinned"),
    "refilled": (UNWAITED, FAULT, "pinned"),
    "between": (UNWAITED, FAULT, "managed"),
    "repeated": (UNWAITED, FAULT, "managed"),
    "flag": (UNWAITED, FAULT, "pinned"),
    "callback": (UNWAITED, FAULT, "managed"),
    "kernels": (RACE, FAULT, "data"),
    "early-event": (RACE, FAULT, "data"),
    "copies": (RACE, FAULT, "data"),
    "columns": (RACE, FAULT, "data"),
    "non-blocking": (RACE, FAULT, "data"),
    "legacy": (RACE, FAULT, "data"),
    "per-thread": (RACE, FAULT, "data"),
    "freeing": (RACE, FAULT, "data"),
    "pool": (RACE, FAULT, "scratch"),
    "atomics": (RACE, FAULT, "data"),
    "graph": (RACE, FAULT, "data"),
    "same-work": (RACE, WARNING, "data"),
    "clock": (TIMER, WARNING, None),
    "chrono": (TIMER, WARNING, None),
    "helper": (TIMER, WARNING, None),
    "events": (TIMER, WARNING, None),
    "bounds": ("never-launched", FAULT, None),
    "shared": ("too-much-shared", FAULT, None),
    "block": ("never-launched", FAULT, None),
}
ONLY_SOUND = {MEMORY: ["churn", "first-part"], ORDER: ["overlap"]}


class Host(ProgramTest):
    keeps_leaks = True

    def run_slip(self, program, *arguments, **options):
        return self.run_json(self.bring(program), "--", *arguments, **options)

    def assert_found(self, program, slips, device):
        for name, (kind, severity, array, *marker) in slips.items():
            with self.subTest(name):
                report = self.run_slip(program, name, status=int(severity == FAULT), device=device)
                seen = [
                    (each["kind"], each["severity"], each.get("array"), each.get("line"))
                    for each in report["findings"]
                ]
                line = line_of(program, marker[0] if marker else name)
                self.assertEqual(seen, [(kind, severity, array, line)])

    def assert_quiet(self, program, slips, device):
        for name in [*slips, *ONLY_SOUND[program]]:
            with self.subTest(name):
                report = self.run_slip(program, name, "sound", device=device)
                self.assertEqual((report["verdict"], report["findings"]), ("clean", []))

    def test_slips_with_memory(self):
        self.assert_found(MEMORY, MEMORY_SLIPS, "emulator")

    def test_slips_in_order(self):
        self.assert_found(ORDER, ORDER_SLIPS, "emulator")

    def test_sound_twins_are_quiet(self):
        self.assert_quiet(MEMORY, MEMORY_SLIPS, "emulator")
        self.assert_quiet(ORDER, ORDER_SLIPS, "emulator")

    @needs_gpu
    def test_on_a_card(self):
        # A card's driver may keep freed managed memory within the host's reach.
        on_card = {name: slip for name, slip in MEMORY_SLIPS.items() if name != "freed-managed"}
        for program, slips in ((MEMORY, on_card), (ORDER, ORDER_SLIPS)):
            self.assert_found(program, slips, "gpu")
            self.assert_quiet(program, slips, "gpu")

    def test_a_race_names_both_launches_and_both_accesses(self):
        (race,) = self.run_slip(ORDER, "kernels", status=1)["findings"]
        self.assertEqual(race["title"], "move races with fill on data[0]")
        self.assertEqual(
            [(place["file"], place["line"]) for place in race["also"]],
            [("order.cu", line_of(ORDER, marker)) for marker in ("producer", "fill", "move")],
        )

    def test_an_overrun_has_its_index_and_a_fix_that_fits(self):
        (overrun,) = self.run_slip(MEMORY, "new", status=1)["findings"]
        self.assertEqual(overrun["index"], 5)
        self.assertIn("< in place of <=", overrun["fix"])

    def test_a_null_pointer_is_called_that(self):
        (failure,) = self.run_slip(MEMORY, "null", status=1)["findings"]
        self.assertIn("a null pointer", failure["detail"])

    def test_a_refused_launch_names_its_limit(self):
        for name, words in (("bounds", "allows 32"), ("shared", "49,153"), ("block", "1,056")):
            (refusal,) = self.run_slip(ORDER, name, status=1)["findings"]
            self.assertIn(words, refusal["detail"])
            self.assertIn("never asks cudaGetLastError()", refusal["detail"])

    def test_formats_that_do_not_fit(self):
        report = self.run_json(self.bring(MISPRINTS), status=1)
        faults = ["kernel float", "kernel missing", "host whole", "host float", "host pointer"]
        faults += ["host text", "host missing"]
        for severity, markers in ((FAULT, faults), (WARNING, ["kernel width", "kernel narrow"])):
            wanted = [("printf-format", line_of(MISPRINTS, marker)) for marker in markers]
            self.assertEqual(sorted(findings(report, severity)), wanted)

    @unittest.skipIf(is_sanitized(), "AddressSanitizer itself needs all its addresses")
    def test_a_limit_on_addresses_is_owned_up_to(self):
        limited = ["prlimit", f"--as={16 << 30}", CLI]
        command = [*limited, *self.command("--json", self.bring(MISPRINTS))]
        environment = {**os.environ, **self.environment, "LC_ALL": "C.UTF-8"}
        done = subprocess.run(command, cwd=self.folder, env=environment, capture_output=True)
        report = json.loads(done.stdout)
        self.assertEqual(report["status"], 0)
        self.assertIn("own accesses and timers were not checked", " ".join(report["notes"]))
