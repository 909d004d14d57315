"""The man pages are well formed, and keep up with `--help`."""

import re
import unittest

from install.installed import commands, needs, run
from support.cli import ROOT

PAGES = ROOT / "data/man"


@needs("groff")
class ManPages(unittest.TestCase):
    def test_no_warnings(self):
        for page in ("lockstep.1", "lockstep-cli.1"):
            self.assertEqual(run("groff", "-man", "-Tutf8", "-ww", "-z", PAGES / page), "")

    def test_each_command_has_exactly_its_options(self):
        text = run("groff", "-man", "-Tascii", "-P-cbou", "-rLL=500n", PAGES / "lockstep-cli.1")
        # Sections start at the margin, commands three columns in, and their options further in.
        parts = re.split(r"^(?: {3})?(\w+).*$", text, flags=re.MULTILINE)
        options = {
            title: set(re.findall(r"--[a-z-]+", body))
            for title, body in zip(parts[1::2], parts[2::2])
        }
        described = {name: options[name] | options["OPTIONS"] for name in options if name.islower()}
        self.assertIn("--kernel", described["matmul"])
        self.assertEqual(described, {name: set(each) for name, each in commands().items()})
