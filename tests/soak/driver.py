"""Drives the window with xdotool alone, so that a soak also runs on a bare GPU server."""

import os
import re
import subprocess
import time
from pathlib import Path

from support.cli import CLI

PROGRAM = Path(CLI).with_name("lockstep")
COMPLAINT = re.compile(r"WARNING|CRITICAL|ERROR|runtime error")
PATIENCE = 60


def xdotool(*arguments):
    """A dialog may close at any moment, so a command that finds no window is no failure."""
    command = ["xdotool", *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, timeout=PATIENCE).stdout


class Window:
    def __init__(self, home, lab=None, env=None):
        state = home / "state/lockstep"
        state.mkdir(parents=True, exist_ok=True)
        if lab:
            (state / "window-1.lockstep").write_text(lab)
        self.log = home / "window.log"
        folders = {f"XDG_{name.upper()}_HOME": home / name for name in ("state", "cache", "data")}
        with self.log.open("w") as log:
            self.process = subprocess.Popen(
                [PROGRAM],
                cwd=home,
                env={**os.environ, "HOME": home, "GTK_A11Y": "none", **folders, **(env or {})},
                stdout=log,
                stderr=log,
            )
        self.main = self.wait_for(lambda: self.titles().get("Lockstep"), "the window")

    def titles(self):
        """The oldest visible window of each title: menus and tooltips have the main window's."""
        search = ["search", "--onlyvisible", "--pid", self.process.pid]
        newest_first = sorted(xdotool(*search).split(), key=int, reverse=True)
        found = {xdotool("getwindowname", each).strip(): each for each in newest_first}
        return {title: each for title, each in found.items() if title}

    def dialogs(self):
        return {title: each for title, each in self.titles().items() if each != self.main}

    def check(self):
        text = self.log.read_text(errors="replace")
        assert self.process.poll() is None, f"it ended with {self.process.returncode}:\n{text}"
        assert not COMPLAINT.search(text), text

    def wait_for(self, condition, what):
        deadline = time.monotonic() + PATIENCE
        while not (result := condition()):
            self.check()
            assert time.monotonic() < deadline, f"never saw {what}"
            time.sleep(0.05)
        return result

    def processor_ticks(self):
        """With those of its children, which compile and run users' kernels."""
        own = Path(f"/proc/{self.process.pid}/stat").read_text().rpartition(")")[2].split()
        tasks = Path(f"/proc/{self.process.pid}/task").glob("*/children")
        has_child = any(task.read_text() for task in tasks if task.exists())
        return sum(map(int, own[11:15])) + (time.monotonic() * 100 if has_child else 0)

    def is_idle(self):
        before = self.processor_ticks()
        time.sleep(0.7)
        return self.processor_ticks() - before < 12

    def memory(self):
        """In megabytes: what it has written to, without the libraries' own pages."""
        status = Path(f"/proc/{self.process.pid}/status").read_text()
        return int(re.search(r"RssAnon:\s*(\d+)", status)[1]) / 1000

    def close(self):
        self.process.terminate()
        status = self.process.wait(PATIENCE)
        text = self.log.read_text(errors="replace")
        assert status == 0 and not COMPLAINT.search(text), f"exit status {status}:\n{text}"
