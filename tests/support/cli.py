"""A base for tests that run lockstep-cli in a folder of their own."""

import functools
import json
import os
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
CLI = os.environ.get("LOCKSTEP_CLI") or shutil.which("lockstep-cli") or ROOT / "build/lockstep-cli"
# Only a run that would never end takes this long, even sanitized and on a busy machine.
HUNG_SECONDS = 1200
NO_COMPILER = {"LOCKSTEP_NVRTC": "/missing", "LOCKSTEP_NVCC": "/missing"}
INJECTED = "Injected a failure"


@functools.cache
def has_gpu():
    listing = subprocess.run([CLI, "devices", "--json"], capture_output=True, check=True)
    return json.loads(listing.stdout)["no_gpu_reason"] is None


@functools.cache
def is_sanitized():
    return b"__asan_init" in Path(CLI).read_bytes()


def needs_gpu(test):
    return unittest.skipUnless(has_gpu(), "needs a GPU")(test)


def needs_compiler(test):
    nvcc = shutil.which("nvcc") or shutil.which("/usr/local/cuda/bin/nvcc")
    return unittest.skipUnless(nvcc, "needs nvcc")(test)


@functools.cache
def decimal_comma_locale():
    """The environment for a German locale, built on first use."""
    folder = Path(CLI).parent / "test-locales"
    if not (folder / "de_DE.UTF-8").exists():
        folder.mkdir(exist_ok=True)
        draft = tempfile.mkdtemp(dir=folder)
        subprocess.run(["localedef", "-i", "de_DE", "-f", "UTF-8", draft], check=True)
        subprocess.run(["mv", "-nT", draft, folder / "de_DE.UTF-8"], check=False)
    return {"LOCPATH": str(folder), "LC_ALL": "de_DE.UTF-8"}


class CliTest(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory(prefix="lockstep-test-")
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)

    def write(self, name, content):
        path = self.folder / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    def cli(self, *arguments, status=0, env=None, stdin=None):
        """Runs the program and asserts its exit status, unless that is None."""
        done = subprocess.run(
            [CLI, *map(str, arguments)],
            cwd=self.folder,
            env={**os.environ, "LC_ALL": "C.UTF-8", "G_DEBUG": "fatal-warnings", **(env or {})},
            input=stdin or "",
            capture_output=True,
            encoding="utf-8",
            timeout=HUNG_SECONDS,
        )
        if status is not None:
            self.assertEqual(done.returncode, status, done.stdout + done.stderr)
        return done

    def cli_json(self, *arguments, **options):
        return json.loads(self.cli(*arguments, "--json", **options).stdout)

    def assert_every_call_can_fail(self, *arguments):
        """Fails each device call in turn, until the run no longer reaches the one that fails."""
        for call in range(1, 1000):
            env = {"LOCKSTEP_FAIL_CALL": str(call), "G_MESSAGES_DEBUG": "Lockstep"}
            done = self.cli(*arguments, status=None, env=env)
            if done.returncode == 0:
                self.assertNotIn(INJECTED, done.stdout + done.stderr)
                break
            self.assertEqual(done.returncode, 3, done.stderr)
            self.assertIn("cudaErrorMemoryAllocation", done.stderr)
            self.assertNotIn("Sanitizer", done.stderr)
        self.assertEqual(done.returncode, 0)
        self.assertGreater(call, 3)
