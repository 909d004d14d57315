"""What the tests of an installation share."""

import fcntl
import functools
import json
import os
import re
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

from support.cli import CLI

BUILD = Path(CLI).parent
OPTIONS = {
    option["name"]: option["value"]
    for option in json.loads((BUILD / "meson-info/intro-buildoptions.json").read_text())
}
DESTINATION = tempfile.TemporaryDirectory(prefix="lockstep install ")


def needs(program):
    return unittest.skipUnless(shutil.which(program), f"needs {program}")


def run(*command, env=None, cwd=None):
    """Everything that a command says. It must succeed."""
    done = subprocess.run(
        list(map(str, command)),
        cwd=cwd,
        env={**os.environ, "LC_ALL": "C.UTF-8", **(env or {})},
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
    )
    assert done.returncode == 0, f"{command} gave {done.returncode}:\n{done.stdout}"
    return done.stdout


@functools.cache
def prefix():
    """Installs on first use, away from the prefix that the build was made for."""
    log = BUILD / "meson-logs/install-log.txt"
    with (BUILD / "meson-logs/install-test.lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        # `ninja uninstall` goes by this log, which may be that of a real installation.
        kept = log.read_bytes() if log.exists() else b""
        log.unlink(missing_ok=True)
        try:
            run("meson", "install", "-C", BUILD, "--no-rebuild", "--destdir", DESTINATION.name)
        finally:
            log.write_bytes(kept)
    return Path(DESTINATION.name + OPTIONS["prefix"])


def installed(folder_option, path=""):
    return prefix() / OPTIONS[folder_option] / path


@functools.cache
def commands():
    """Each command of `--help`, with its options, each with its description."""
    pattern = r"^  (?:-\w, )?(--[\w-]+)(?:=\S+)? +(.*)"
    return {
        name: dict(re.findall(pattern, run(CLI, name, "--help"), re.MULTILINE))
        for name in re.findall(r"^  (\w+) ", run(CLI, "--help"), re.MULTILINE)
    }
