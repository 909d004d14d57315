"""The window, run from where `meson install` puts it."""

from unittest import mock

from install.installed import installed
from support.window import WindowTest


class InstalledWindow(WindowTest):
    def test_opens_a_file(self):
        with mock.patch("support.window.PROGRAM", installed("bindir", "lockstep")):
            self.start(self.write("a.csv", "42,0,0\n0,1,0\n0,0,1\n"))
        self.see("42 0 0")
