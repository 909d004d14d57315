"""Tells when a window has dealt with all the input that it was sent, from the frames that it draws.

GTK takes input before it draws, and counts its frames in an X11 counter for the window manager's
sake (_NET_WM_SYNC_REQUEST_COUNTER). So a frame that began after a key was sent shows that key's
effect, however busy the machine. xdotool cannot read the counter, hence Xlib.
"""

import ctypes
import functools
from ctypes import POINTER, Structure, byref, c_int, c_long, c_uint, c_ulong, c_void_p
from pathlib import Path

from support.waiting import is_running, wait_for

# From X11/X.h and X11/Xatom.h.
EXPOSE, EXPOSURE_MASK, CARDINAL = 12, 1 << 15, 6
# The first may have begun before the input arrived.
FRAMES_TO_CATCH_UP = 2
# A window that goes on drawing by itself may never rest.
FRAMES_OF_AN_ANIMATION = 3

xlib, xext = ctypes.CDLL("libX11.so.6"), ctypes.CDLL("libXext.so.6")
xlib.XOpenDisplay.restype = c_void_p
# By default Xlib ends the process when asked about a window that has just closed.
ignore_error = ctypes.CFUNCTYPE(c_int, c_void_p, c_void_p)(lambda display, error: 0)


class ExposeEvent(Structure):
    _fields_ = [
        ("type", c_int),
        ("serial", c_ulong),
        ("send_event", c_int),
        ("display", c_void_p),
        ("window", c_ulong),
        *((name, c_int) for name in ("x", "y", "width", "height", "count")),
        ("rest_of_the_union", c_long * 24),
    ]


class CounterValue(Structure):
    _fields_ = [("high", c_int), ("low", c_uint)]


@functools.cache
def display():
    connection = c_void_p(xlib.XOpenDisplay(None))
    assert connection, "there is no display"
    xlib.XSetErrorHandler(ignore_error)
    xext.XSyncInitialize(connection, byref(c_int()), byref(c_int()))
    return connection


def frame_counter_of(window):
    """The second of the two counters that the window names."""
    name = c_ulong(xlib.XInternAtom(display(), b"_NET_WM_SYNC_REQUEST_COUNTER", False))
    count, counters = c_ulong(), POINTER(c_ulong)()
    wanted = c_ulong(window), name, c_long(0), c_long(2), False, c_ulong(CARDINAL)
    answer = c_ulong(), c_int(), count, c_ulong(), counters
    xlib.XGetWindowProperty(display(), *wanted, *map(byref, answer))
    assert count.value == 2, "the window does not count its frames"
    counter = c_ulong(counters[1])
    xlib.XFree(counters)
    return counter


class Frames:
    """Those of one window, given by its X11 id and its process's id."""

    def __init__(self, window, process):
        self.window, self.counter = int(window), frame_counter_of(int(window))
        self.main_thread = Path(f"/proc/{process}/task/{process}")

    def count(self):
        """Odd during a frame, and even after it. None once the window is gone."""
        value = CounterValue()
        return value.low if xext.XSyncQueryCounter(display(), self.counter, byref(value)) else None

    def has_drawn_since(self, earlier):
        now = self.count()
        return now is None or now >= (earlier | 1) + 1

    def draw_one(self):
        """Asks for one pixel to be drawn again, as if it had been uncovered."""
        if (earlier := self.count()) is None:
            return
        event = ExposeEvent(type=EXPOSE, window=self.window, width=1, height=1)
        xlib.XSendEvent(display(), c_ulong(self.window), False, c_long(EXPOSURE_MASK), byref(event))
        wait_for(lambda: self.has_drawn_since(earlier), "the window draw")

    def catch_up(self):
        """Until all input is handled and drawn, and what it left for an idle moment is done."""
        for _ in range(FRAMES_TO_CATCH_UP):
            self.draw_one()
        drawn = self.count() or 0

        def rests_or_moves():
            animated = drawn + 4 * FRAMES_OF_AN_ANIMATION  # a frame adds 2 or 4
            return not is_running(self.main_thread) or self.has_drawn_since(animated)

        wait_for(rests_or_moves, "the window rest")
