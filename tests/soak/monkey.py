"""Seeded random clicks and keys in every tab: monkey.py [SECONDS] [SEED].

It fails on a crash, a warning or a hang. At intervals it opens the same lab and reads the memory in
use, which must level off.
"""

import random
import shutil
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

from soak.driver import Window, xdotool
from support.cli import ROOT

WIDTH, HEIGHT = 1200, 760
SAMPLES = 6
UNDO_STEPS = 200
MOST_DIALOGS = 50
ALLOWED_GROWTH = 10  # megabytes: the allocator and the glyph cache both wander

KEYS = """Return Return Return Escape Tab Tab Tab shift+Tab ctrl+Tab space space Up Down
    Down Left Right Home End Prior Next Delete BackSpace F1 F2 F3 F4 F5 F9 F10 Menu plus
    minus 0 r c g f d l m x less alt+1 alt+2 alt+3 alt+4 ctrl+Return ctrl+Return ctrl+period
    ctrl+a ctrl+c ctrl+x ctrl+v ctrl+shift+v ctrl+z ctrl+shift+z ctrl+j ctrl+k ctrl+g ctrl+n
    ctrl+r ctrl+plus ctrl+minus ctrl+0 ctrl+o ctrl+s ctrl+shift+s ctrl+shift+o ctrl+shift+c
    shift+Right shift+Down ctrl+Right ctrl+End ctrl+f""".split()
TEXTS = "0 1 2 17 -3 0.1 1,5 1/3 1e40 nan inf x x*x sinf( ) + <b> & %s é B36/S23 64x64 2^12".split()
FILES = ["a.csv", "b.csv", "torus.rle", "nan.cu", "table-cpu.txt", "version-1.lockstep"]
FILES += ["heat.cu"]


class Monkey:
    def __init__(self, home, seed):
        self.home, self.dice, self.counts = home, random.Random(seed), Counter()
        for name in FILES:
            shutil.copy(next(ROOT.glob(f"[dt]*/**/{name}")), home)
        # Freed memory goes straight back to the system, so that the readings show what is in use.
        thrifty = {"MALLOC_MMAP_THRESHOLD_": "65536", "MALLOC_TRIM_THRESHOLD_": "65536"}
        self.window = Window(home, env=thrifty)
        xdotool("windowmove", self.window.main, 0, 0, "windowsize", self.window.main, WIDTH, HEIGHT)
        self.x, self.y = WIDTH // 2, HEIGHT // 2

    def move(self):
        """Often to just below the last place, where a menu would be, and often to the bars."""
        dice, kind = self.dice, self.dice.random()
        if kind < 0.4:
            self.x, self.y = self.x + dice.randint(-110, 50), self.y + dice.randint(-30, 260)
        else:
            self.x, self.y = dice.randrange(WIDTH), dice.randrange(160 if kind < 0.7 else HEIGHT)
        # The rim would resize the window, and the corner close it.
        self.y = min(max(self.y, 15), HEIGHT - 15)
        self.x = min(max(self.x, 15), WIDTH - (60 if self.y < 60 else 15))
        # A slip on the title bar moves the window, and GTK cannot open a menu off the screen.
        return ["windowmove", self.window.main, 0, 0, "mousemove", self.x, self.y]

    def act(self):
        dice = self.dice
        kind = dice.choices(["click", "drag", "scroll", "key", "type"], [42, 5, 5, 36, 12])[0]
        self.counts[kind] += 1
        if kind == "click":
            move = self.move()
            is_secondary = dice.random() < 0.1 and self.y > 60  # the title bar's menu has Close
            xdotool(*move, "click", "--delay", 30, 3 if is_secondary else 1)
        elif kind == "drag":
            xdotool("mousemove", self.x, max(self.y, 60), "mousedown", 1, *self.move())
            xdotool("mouseup", 1)
        elif kind == "scroll":
            xdotool(*self.move(), "click", "--repeat", 3, "--delay", 10, dice.randint(4, 7))
        elif kind == "key":
            xdotool("key", dice.choice(KEYS))
        else:
            xdotool("type", "--", dice.choice(TEXTS))

    def choose(self, dialog, name):
        self.window.send("windowfocus", dialog)
        self.window.send("key", "ctrl+l", "ctrl+a")
        self.window.send("type", self.home / name)
        self.window.let_timers_run()
        self.window.send("key", "Return")
        self.window.let_timers_run()

    def close_dialogs(self):
        """The newest first. Closing one may bring another, as a job that failed meanwhile."""
        for _ in range(MOST_DIALOGS):
            if not (dialogs := self.window.dialogs()):
                return self.window.send("windowfocus", self.window.main)
            self.window.send("windowfocus", max(dialogs.values(), key=int))
            self.window.send("key", "Escape")
        raise AssertionError(f"{dialogs} would not close")

    def answer(self, title, dialog):
        """No random key goes to a file chooser, which could harm files outside the folder."""
        self.counts["dialog"] += 1
        if title.startswith("Open"):
            self.choose(dialog, self.dice.choice(FILES))
        elif title.startswith(("Save", "Export")):
            self.choose(dialog, f"{self.counts.total()}-{self.dice.choice(FILES)}")
        self.close_dialogs()

    def play(self, seconds):
        end = time.monotonic() + seconds
        while time.monotonic() < end:
            self.window.check()
            if dialogs := self.window.dialogs():
                self.answer(*dialogs.popitem())
            else:
                self.act()

    def ask_for_a_lab(self):
        """The chooser. A dialog about an earlier job may come first, and take the keys."""
        for _ in range(MOST_DIALOGS):
            self.close_dialogs()
            for key in ("Escape", "ctrl+period", "ctrl+shift+o"):
                self.window.send("key", key)
            dialogs = self.window.wait_for(self.window.dialogs, "Open a Lab")
            if "Open a Lab" in dialogs:
                return dialogs["Open a Lab"]
        raise AssertionError(f"{dialogs} kept coming")

    def settled_memory(self):
        """Twice, since the first opening keeps what it replaced, for Undo."""
        for _ in range(2):
            self.choose(self.ask_for_a_lab(), "version-1.lockstep")
            self.close_dialogs()
        # Life's undo would hold earlier boards, within its budget. These edits push them out.
        self.window.rest()
        self.window.send("key", "alt+2")
        self.window.rest()
        self.window.send("key", "--delay", 10, *["d"] * UNDO_STEPS)
        for tab in "2341":
            self.window.send("key", f"alt+{tab}")
            self.window.rest()
        return round(self.window.memory())


def main(seconds=600, seed=1):
    with tempfile.TemporaryDirectory() as home:
        monkey, readings = Monkey(Path(home), seed), []
        try:
            for _ in range(SAMPLES):
                monkey.play(seconds / SAMPLES)
                readings.append(monkey.settled_memory())
            monkey.window.close()
        finally:
            monkey.window.process.kill()
            print(f"seed {seed}, {seconds} s: {dict(monkey.counts)}; megabytes: {readings}")
    half = SAMPLES // 2
    assert min(readings[half:]) < max(readings[:half]) + ALLOWED_GROWTH, "memory grew"


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
