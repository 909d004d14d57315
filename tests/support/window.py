"""A base for tests of the real window: AT-SPI finds and reads widgets, xdotool types and points.

Each key and click returns once the window has dealt with it. What a worker, a timer or a press()
brings later is waited for with see(), find() or wait_until(). Nothing is ever sent a second time.

Run one file with: tests/support/in-display.sh /usr/bin/python3 tests/support/tap.py FILE [NAME]
"""

import os
import re
import signal
import subprocess
import sys
from pathlib import Path

import pyatspi
from gi.repository import GLib
from PIL import ImageGrab

from support.cli import CLI, CliTest
from support.frames import Frames
from support.waiting import PATIENCE, moments
from support.widget_tree import (
    PAGES,
    descendants,
    forget_widgets,
    last_text_of,
    latest_toast_of,
    role_of,
    text_of,
    toasts_in,
)

PROGRAM = Path(CLI).with_name("lockstep")
NEWER_GTK = {"GIO_EXTRA_MODULES": str(Path(CLI).parent / "tests/support/newer-gtk")}
# GTK does not announce every change, so what is known of the widgets is dropped this often.
LOOKS_BETWEEN_FRESH_STARTS = 15
# Pixels to a toast's middle: its margin of 24 in libadwaita's style sheet, and half its height.
TOAST_ABOVE_BOTTOM = 46
NOT_COPIED = "Nothing has been copied yet."
HOUR_IN_MS = 3_600_000


def xdotool(*arguments):
    command = ["xdotool", *map(str, arguments)]
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout


def is_called(name, wanted):
    """GTK 4.8 leaves a mnemonic's underscore in, and says a label twice if it is set twice."""
    return name == wanted or name.replace("_", "") in (wanted, f"{wanted} {wanted}")


def is_sensitive(node):
    return node.getState().contains(pyatspi.STATE_SENSITIVE)


def has_focus(node):
    return node.getState().contains(pyatspi.STATE_FOCUSED)


def focused_entry_of(window):
    entries = (node for node, _ in descendants(window) if role_of(node) == "text")
    return next(filter(has_focus, entries), None)


def accept_button_of(chooser):
    """Its name is GTK's own, in whatever language: it is the button that ends the dialog."""
    buttons = [node for node, _ in descendants(chooser) if role_of(node) == "push button"]
    return buttons[-1] if buttons else None


class WindowTest(CliTest):
    """Each test calls start(). Any warning from the program, or an unclean exit, fails it."""

    font = "Cantarell 11"
    # Whether clicks at one place count as double and triple. Their timing never decides.
    double_clicks = False
    is_waiting = holds_toasts = False

    def start(self, *arguments, is_first=False, **options):
        """Unless this is to be a first start, it finds a kept lab, and so opens on Matrices."""
        kept = self.folder / "state/lockstep"
        if not is_first and not arguments and not kept.exists():
            kept.mkdir(parents=True)
            (kept / "window-1.lockstep").write_text('<lockstep-lab version="1"></lockstep-lab>')
        self.launch(*arguments, **options)

    def launch(self, *arguments, env=None, size=None, dark=False, menu="Main Menu", moves=False):
        settings = Path(os.environ["XDG_CONFIG_HOME"], "gtk-4.0")
        settings.mkdir(parents=True, exist_ok=True)
        (settings / "settings.ini").write_text(
            f"[Settings]\ngtk-font-name={self.font}\n"
            f"gtk-enable-animations={int(moves)}\ngtk-cursor-blink={int(moves)}\n"
            "gtk-recent-files-max-age=-1\n"  # or GTK leaks a date
            # A list drops a click that outlasts this time, so distance keeps clicks single.
            f"gtk-double-click-time={HOUR_IN_MS}\n"
            f"gtk-double-click-distance={5 if self.double_clicks else 0}\n"
        )
        scheme = {"ADW_DEBUG_COLOR_SCHEME": "prefer-dark" if dark else "prefer-light"}
        state = {"XDG_STATE_HOME": str(self.folder / "state")}
        self.log = self.folder / "window.log"
        with self.log.open("a") as log:
            self.process = subprocess.Popen(
                [PROGRAM, *map(str, arguments)],
                cwd=self.folder,
                env={**os.environ, **scheme, **state, **NEWER_GTK, **(env or {})},
                stdout=log,
                stderr=log,
            )
        self.addCleanup(self.stop)
        self.find(menu)
        self.window = self.wait_until(lambda: self.windows_called("Lockstep"), "the window")[0]
        self.frames = Frames(self.window, self.process.pid)
        self.focus("Lockstep")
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
            status = self.exit_status()
        finally:
            self.process.kill()
        output = self.log.read_text()
        self.assertEqual(status, 0, output)
        self.assertNotRegex(output, "WARNING|CRITICAL|ERROR")

    def exit_status(self):
        """Waits for the program to end."""
        self.wait_until(lambda: self.process.poll() is not None, "the program end", may_end=True)
        return self.process.returncode

    def wait_until(self, condition, what, may_end=False):
        """The first true value of `condition`, which may only look: it sends no key or click."""
        for looks, _ in enumerate(moments(), start=1):
            if looks % LOOKS_BETWEEN_FRESH_STARTS == 0:
                forget_widgets()
            has_ended = self.process.poll() is not None
            result = self.look_once(condition)
            if isinstance(result, pyatspi.Accessible) or result:
                return result
            if has_ended and not may_end:
                self.fail(f"ended before {what}: {self.log.read_text()}")
        shown = [t for t in self.look_once(self.texts) or [] if not t.startswith(("Gtk", "Adw"))]
        self.fail(f"never saw {what}. On screen: {shown}")

    def look_once(self, condition):
        while GLib.MainContext.default().iteration(False):
            pass
        was_waiting, self.is_waiting = self.is_waiting, True
        try:
            return condition()
        except (GLib.Error, subprocess.CalledProcessError, NotImplementedError):
            # A widget or a window went away while it was being read. The last is pyatspi's word
            # for an interface that has gone with it.
            forget_widgets()
        finally:
            self.is_waiting = was_waiting

    def catch_up(self):
        """Waits until the window has handled all input so far, and drawn the outcome."""
        self.frames.catch_up()
        if self.holds_toasts:
            # A toast that has come under the pointer does not know it until the pointer moves.
            for step in (1, -1):
                xdotool("mousemove_relative", "--", step, 0)

    def send(self, *command):
        """Gives the window the input of one xdotool command."""
        self.assertFalse(self.is_waiting, "wait for a state, and then send the input once")
        xdotool(*command)
        self.catch_up()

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
            if part in (toast := self.latest_toast()):
                return toast
            return next((text for text in map(text_of, candidates()) if part in text), None)

        return self.wait_until(first_match, repr(part))

    def latest_toast(self):
        """Its words, even if it has gone."""
        return "".join(map(latest_toast_of, self.roots()))

    def see_toast(self, part):
        """Waits for a toast that says `part`. Returns it, or None if it has had its time."""

        def saying_it():
            if part not in self.latest_toast():
                return None
            forget_widgets()  # a toast's coming and going are not announced
            toasts = [toast for root in self.roots() for toast in toasts_in(root)]
            for toast in toasts:
                if any(part in node.name for node, _ in descendants(toast)):
                    return [toast]
            return None if toasts else [None]

        return self.wait_until(saying_it, f"a toast of {part!r}")[0]

    def hold_toasts(self):
        """Rests the pointer where toasts come, since one stays for as long as it is pointed at."""
        self.point("Lockstep", y=self.box("Lockstep")[3] - TOAST_ABOVE_BOTTOM)
        self.holds_toasts = True

    def see_focus(self, name, role=None):
        widget = self.find(name, role)
        self.wait_until(lambda: has_focus(widget), f"{name} take the focus")

    def see_no(self, part):
        self.wait_until(lambda: all(part not in text for text in self.texts()), f"{part!r} go")

    def press(self, name, role=None, within=None):
        """Activates a button or menu item by name, wherever it is.

        A button shows itself pressed before it acts, so wait for what it does before going on.
        """

        def activated():
            for node in self.all_called(name, role, within):
                if role_of(node) != "label" and "Action" in node.get_interfaces():
                    action = node.queryAction()
                    if action.nActions and is_sensitive(node):
                        return action.doAction(0)  # false if the widget refused, and did nothing
            return False

        self.assertFalse(self.is_waiting, "wait for a state, and then press once")
        forget_widgets()  # an item that is remembered from a closed menu would still act
        self.wait_until(activated, f"a way to press {name}")
        self.catch_up()

    def box(self, widget):
        """(x, y, width, height) inside the main window's border, of a widget or its name."""
        node = self.find(widget) if isinstance(widget, str) else widget
        x, y, width, height = node.queryComponent().getExtents(pyatspi.WINDOW_COORDS)
        return x, y, width, height

    def point(self, widget, x=None, y=None):
        """Moves the pointer to a place within a widget: its middle, unless given."""
        node = self.find(widget) if isinstance(widget, str) else widget
        self.holds_toasts = False
        # A widget can be read before it has a place, even on a page that has not been turned to.
        self.wait_until(lambda: min(self.box(node)[2:]) > 0, f"{node.name} take its place")
        self.catch_up()
        left, top, width, height = self.box(node)
        x, y = width / 2 if x is None else x, height / 2 if y is None else y
        place = [int(self.border + left + x), int(self.border + top + y)]
        self.send("mousemove", "--window", self.window, *place)

    def click(self, widget, x=None, y=None, button=1, repeat=1):
        self.assertTrue(self.double_clicks or button > 3 or repeat == 1, "set double_clicks")
        self.point(widget, x, y)
        self.assertFalse(self.is_waiting, "wait for a state, and then click once")
        # A frame drawn between press and release may bring a motion event, at which a list drops
        # the click. A window that is paused finds both waiting, and takes them before it draws.
        self.process.send_signal(signal.SIGSTOP)
        try:
            xdotool("click", "--repeat", repeat, "--delay", 1, button)
        finally:
            self.process.send_signal(signal.SIGCONT)
        self.catch_up()

    def keys(self, *keys):
        for key in keys:
            self.send("key", "--delay", 0, key)

    def type(self, text):
        """A tab or a new line may move the focus, so what follows one waits for that."""
        for piece in re.findall(r"[^\t\r\n]+|[\t\r\n]", text):
            self.send("type", "--delay", 2, "--", piece)

    def windows_called(self, title):
        """Oldest first. Menus and tooltips are called what the main window is."""
        search = ["xdotool", "search", "--onlyvisible", "--name", f"^{title}$"]
        done = subprocess.run(search, capture_output=True, text=True)
        if done.stderr:
            done.check_returncode()  # finding nothing is a failure too, but a silent one
        return sorted(map(int, done.stdout.split()))

    def top_level(self, title):
        windows = (window for root in self.roots() for window in root if window is not None)
        return next((window for window in windows if window.name == title), None)

    def focus(self, title):
        """There is no window manager to hand the focus back when a dialog closes."""
        window = self.wait_until(lambda: self.windows_called(title), title)[0]
        self.catch_up()
        self.send("windowfocus", window)
        return window

    def dismiss(self, title):
        self.focus(title)
        self.keys("Escape")
        self.wait_until(lambda: not self.windows_called(title), f"{title} close")
        self.focus("Lockstep")

    def choose_file(self, title, path, then="Lockstep"):
        """Answers the open or save dialog that has this title."""
        self.focus(title)
        dialog = self.wait_until(lambda: self.top_level(title), title)
        self.keys("ctrl+l")
        # Typed, the path would race with the entry's completion of it.
        entry = self.wait_until(lambda: focused_entry_of(dialog), "the chooser's entry")
        entry.queryEditableText().setTextContents(str(path))
        accept = self.wait_until(lambda: accept_button_of(dialog), "the chooser's button")
        self.wait_until(lambda: is_sensitive(accept), f"{title} take the path")
        self.assertTrue(accept.queryAction().doAction(0))
        self.wait_until(lambda: not self.windows_called(title), f"{title} close", may_end=not then)
        if then:
            self.focus(then)

    def resize(self, width, height):
        xdotool("windowsize", self.window, width, height)
        self.wait_until(lambda: self.box("Lockstep")[2] == width - 2 * self.border, "resize")
        self.catch_up()

    def drop_file(self, path, widget):
        """Drags a file from another program, as from a file manager, onto a widget."""
        said = self.folder / "drag.log"
        with said.open("w") as log:
            command = [sys.executable, Path(__file__).with_name("drag_source.py"), path]
            source = subprocess.Popen(command, stdout=log)
        self.addCleanup(source.wait)
        self.addCleanup(source.kill)
        handle = self.focus("Drag Source")
        xdotool("windowmove", handle, 1240, 20, "mousemove", "--window", handle, 60, 60)
        Frames(handle, source.pid).catch_up()
        self.send("mousedown", 1)
        self.wait_until(lambda: "dragging" in said.read_text(), "the drag begin")
        self.point(widget, 40)
        self.wait_until(lambda: "welcome" in said.read_text(), "a welcome for the file")
        self.send("mouseup", 1)
        self.wait_until(lambda: source.poll() is not None, "the file handed over")
        self.focus("Lockstep")

    def set_clipboard(self, text):
        quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        subprocess.run(["xclip", "-selection", "clipboard"], input=text.encode(), **quiet)
        self.wait_until(lambda: self.clipboard() == text, "the clipboard fill")
        self.catch_up()

    def clipboard(self):
        command = ["xclip", "-selection", "clipboard", "-out"]
        return subprocess.run(command, capture_output=True, timeout=PATIENCE).stdout.decode()

    def copy(self, *keys):
        """Presses keys that copy something, and returns it."""
        self.set_clipboard(NOT_COPIED)
        self.keys(*keys)
        self.wait_until(lambda: self.clipboard() not in ("", NOT_COPIED), f"a copy by {keys}")
        return self.clipboard()

    def geometry(self):
        lines = xdotool("getwindowgeometry", "--shell", self.window).split()
        place = dict(line.split("=") for line in lines)
        return [int(place[key]) for key in ("X", "Y", "WIDTH", "HEIGHT")]

    def screenshot(self, path=None):
        """The main window, dialogs included, as a PIL image with the coordinates of box()."""
        self.catch_up()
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

    def is_selected(self, tab):
        return self.find(tab, "page tab").getState().contains(pyatspi.STATE_SELECTED)

    def open_example(self, title):
        self.keys("alt+Home")
        self.press(title, "push button")
        # Quick to ask, so that a toast is held before it has had its time.
        self.wait_until(lambda: any(map(self.is_selected, PAGES)), "a tab")
        self.catch_up()
