"""A base for tests of the real window: AT-SPI finds and reads widgets, xdotool types and points.

Run one file with: tests/support/in-display.sh /usr/bin/python3 tests/support/tap.py FILE [NAME]
"""

import os
import subprocess
import sys
import time
from pathlib import Path

import pyatspi
from gi.repository import GLib
from PIL import ImageGrab

from support.cli import CLI, CliTest
from support.widget_tree import (
    descendants,
    forget_widgets,
    last_text_of,
    role_of,
    text_of,
    toasts_in,
)

PROGRAM = Path(CLI).with_name("lockstep")
PATIENCE = float(os.environ.get("LOCKSTEP_TEST_PATIENCE", 60))


def xdotool(*arguments):
    command = ["xdotool", *map(str, arguments)]
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout


def is_called(name, wanted):
    """GTK 4.8 leaves a mnemonic's underscore in, and says a label twice if it is set twice."""
    return name == wanted or name.replace("_", "") in (wanted, f"{wanted} {wanted}")


class WindowTest(CliTest):
    """Each test calls start(). Any warning from the program, or an unclean exit, fails it."""

    font = "Cantarell 11"

    def start(self, *arguments, env=None, size=None, dark=False, menu="Main Menu", moves=False):
        settings = Path(os.environ["XDG_CONFIG_HOME"], "gtk-4.0")
        settings.mkdir(parents=True, exist_ok=True)
        (settings / "settings.ini").write_text(
            f"[Settings]\ngtk-font-name={self.font}\n"
            f"gtk-enable-animations={int(moves)}\ngtk-cursor-blink={int(moves)}\n"
            "gtk-recent-files-max-age=-1\n"  # or GTK leaks a date
        )
        scheme = {"ADW_DEBUG_COLOR_SCHEME": "prefer-dark" if dark else "prefer-light"}
        state = {"XDG_STATE_HOME": str(self.folder / "state")}
        self.log = self.folder / "window.log"
        with self.log.open("a") as log:
            self.process = subprocess.Popen(
                [PROGRAM, *map(str, arguments)],
                cwd=self.folder,
                env={**os.environ, **scheme, **state, **(env or {})},
                stdout=log,
                stderr=log,
            )
        self.addCleanup(self.stop)
        self.find(menu)
        self.window = self.focus("Lockstep")
        self.wait_until(self.measure_border, "the window take its size")
        if size:
            self.resize(*size)

    def measure_border(self):
        """X and GTK each learn the size in their own time."""
        width = self.box("Lockstep")[2]
        self.border = (self.geometry()[2] - width) // 2
        return width > 100 and 0 <= self.border < 50

    def stop(self):
        self.process.terminate()
        try:
            status = self.process.wait(PATIENCE)
        finally:
            self.process.kill()
        output = self.log.read_text()
        self.assertEqual(status, 0, output)
        self.assertNotRegex(output, "WARNING|CRITICAL|ERROR")

    def wait_until(self, condition, what, may_end=False):
        deadline = time.monotonic() + PATIENCE
        tries = 0
        while time.monotonic() < deadline:
            tries += 1
            if tries % 20 == 0:
                forget_widgets()  # GTK does not announce every change
            while GLib.MainContext.default().iteration(False):
                pass
            try:
                result = condition()
                if isinstance(result, pyatspi.Accessible) or result:
                    return result
            except GLib.Error:
                forget_widgets()  # a widget went away while it was being read
            if self.process.poll() is not None and not may_end:
                self.fail(f"ended before {what}: {self.log.read_text()}")
            time.sleep(0.05)
        shown = (text for text in self.texts() if not text.startswith(("Gtk", "Adw")))
        self.fail(f"never saw {what}. On screen: {list(shown)}")

    def survey(self, walk):
        """What a walk of the widgets gives. It starts again if one goes away meanwhile."""
        return self.wait_until(lambda: [walk()], "the widgets hold still")[0]

    def roots(self, within=None):
        for root in pyatspi.Registry.getDesktop(0) if within is None else [within]:
            if root is not None and root.get_process_id() == self.process.pid:
                root.clearCache()
                yield root

    def named_widgets(self, within=None):
        for root in self.roots(within):
            yield from descendants(root)

    def all_called(self, wanted, role=None, within=None):
        for node, name in self.named_widgets(within):
            if is_called(name, wanted) and (role is None or role == role_of(node)):
                yield node

    def texts(self):
        return [text for node, _ in self.named_widgets() if (text := last_text_of(node))]

    def look(self, name, role=None, within=None):
        """The widget with exactly this accessible name, if it is there now."""
        return next(self.all_called(name, role, within), None)

    def find(self, name, role=None, within=None):
        return self.wait_until(lambda: self.look(name, role, within), name)

    def see(self, part):
        """Waits until some widget's text contains `part`, and returns all of that text."""

        def candidates():
            yield from (node for node, name in self.named_widgets() if part in name)
            yield from (node for node, _ in self.named_widgets() if part in last_text_of(node))

        def first_match():
            return next((text for text in map(text_of, candidates()) if part in text), None)

        return self.wait_until(first_match, repr(part))

    def see_toast(self, part):
        def saying_it():
            for toast in (toast for root in self.roots() for toast in toasts_in(root)):
                if any(part in node.name for node, _ in descendants(toast)):
                    return toast

        return self.wait_until(saying_it, f"a toast of {part!r}")

    def see_no(self, part):
        self.wait_until(lambda: all(part not in text for text in self.texts()), f"{part!r} go")

    def press(self, name, role=None):
        """Activates a button or menu item by name, wherever it is."""

        def try_it():
            for node in self.all_called(name, role):
                if role_of(node) != "label" and "Action" in node.get_interfaces():
                    action = node.queryAction()
                    if action.nActions and node.getState().contains(pyatspi.STATE_SENSITIVE):
                        return action.doAction(0)
            return False

        self.wait_until(try_it, f"a way to press {name}")
        time.sleep(0.3)  # a button shows itself pressed for a quarter of a second before it acts

    def box(self, widget):
        """(x, y, width, height) inside the main window's border, of a widget or its name."""
        node = self.find(widget) if isinstance(widget, str) else widget
        x, y, width, height = node.queryComponent().getExtents(pyatspi.WINDOW_COORDS)
        return x, y, width, height

    def point(self, widget, x=None, y=None):
        """Moves the pointer to a place within a widget: its middle, unless given."""
        left, top, width, height = self.box(widget)
        x, y = width / 2 if x is None else x, height / 2 if y is None else y
        place = [int(self.border + left + x), int(self.border + top + y)]
        xdotool("mousemove", "--window", self.window, *place)

    def click(self, widget, x=None, y=None, button=1, repeat=1):
        self.point(widget, x, y)
        xdotool("click", "--repeat", repeat, "--delay", 40, button)

    def keys(self, *keys):
        xdotool("key", "--delay", 25, *keys)

    def type(self, text):
        xdotool("type", "--delay", 25, "--", text)

    def windows_called(self, title):
        """Oldest first. Menus and tooltips are called what the main window is."""
        search = ["xdotool", "search", "--onlyvisible", "--name", f"^{title}$"]
        found = subprocess.run(search, capture_output=True, text=True).stdout.split()
        return sorted(map(int, found))

    def focus(self, title):
        """There is no window manager, so a dialog gets keys only once it is given the focus."""
        window = self.wait_until(lambda: self.windows_called(title), title)[0]
        xdotool("windowfocus", "--sync", window)
        return window

    def dismiss(self, title):
        self.focus(title)
        self.keys("Escape")
        self.wait_until(lambda: not self.windows_called(title), f"{title} close")
        self.focus("Lockstep")

    def choose_file(self, title, path, then="Lockstep"):
        """Answers the open or save dialog that has this title."""
        self.focus(title)
        self.keys("ctrl+l", "ctrl+a")
        self.type(str(path))

        def accepted():
            if not self.windows_called(title):
                return True
            self.keys("Return")
            time.sleep(0.4)

        self.wait_until(accepted, f"{title} close", may_end=then is None)
        if then:
            self.focus(then)

    def resize(self, width, height):
        xdotool("windowsize", self.window, width, height)
        self.wait_until(lambda: self.box("Lockstep")[2] == width - 2 * self.border, "resize")

    def drop_file(self, path, widget):
        """Drags a file from another program, as from a file manager, onto a widget."""
        source = subprocess.Popen(
            [sys.executable, Path(__file__).with_name("drag_source.py"), path]
        )
        self.addCleanup(source.wait)
        self.addCleanup(source.kill)
        handle = self.focus("Drag Source")
        xdotool("windowmove", "--sync", handle, 1240, 20)
        xdotool("mousemove", "--window", handle, 60, 60, "sleep", 0.3, "mousedown", 1)
        for offset in range(0, 60, 10):
            xdotool("mousemove", "--window", handle, 50 - offset, 60, "sleep", 0.05)
        for offset in range(4):
            self.point(widget, 40 + offset)
            time.sleep(0.15)
        xdotool("mouseup", 1)
        self.focus("Lockstep")

    def set_clipboard(self, text):
        quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        subprocess.run(["xclip", "-selection", "clipboard"], input=text.encode(), **quiet)
        self.wait_until(lambda: self.clipboard() == text, "the clipboard fill")

    def clipboard(self):
        command = ["xclip", "-selection", "clipboard", "-out"]
        return subprocess.run(command, capture_output=True, timeout=PATIENCE).stdout.decode()

    def geometry(self):
        lines = xdotool("getwindowgeometry", "--shell", self.window).split()
        place = dict(line.split("=") for line in lines)
        return [int(place[key]) for key in ("X", "Y", "WIDTH", "HEIGHT")]

    def screenshot(self, path=None):
        """The main window, dialogs included, as a PIL image with the coordinates of box()."""
        time.sleep(0.3)
        x, y, width, height = self.geometry()
        inside = (
            x + self.border,
            y + self.border,
            x + width - self.border,
            y + height - self.border,
        )
        image = ImageGrab.grab(inside, xdisplay=os.environ["DISPLAY"])
        if path:
            image.save(path)
        return image

    def open_example(self, *menu_path):
        """Goes through the main menu: Examples, any submenus, then the example's title."""
        self.press("Main Menu")
        for title in ("Examples", *menu_path):
            self.press(title)
