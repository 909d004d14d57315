"""A window that drags one file when it is pressed: drag_source.py FILE.

It prints "dragging", then "welcome" once the place under the pointer would take the file, and ends
when that place has it.
"""

import sys

import gi

gi.require_version("Gdk", "4.0")
gi.require_version("Gtk", "4.0")
from gi.repository import Gdk, Gio, GLib, Gtk  # noqa: E402

loop = GLib.MainLoop()
drags = []


def on_action(drag, _):
    if drag.get_selected_action():
        print("welcome", flush=True)


def on_pressed(gesture, presses, x, y):
    """Gtk.DragSource would ignore a pointer that moves too soon after the press."""
    uris = GLib.Bytes(Gio.File.new_for_path(sys.argv[1]).get_uri().encode() + b"\r\n")
    content = Gdk.ContentProvider.new_for_bytes("text/uri-list", uris)
    device = gesture.get_current_event_device()
    drag = Gdk.Drag.begin(window.get_surface(), device, content, Gdk.DragAction.COPY, 0, 0)
    drag.connect("notify::selected-action", on_action)
    drag.connect("dnd-finished", lambda drag: loop.quit())
    drags.append(drag)
    print("dragging", flush=True)


window = Gtk.Window(title="Drag Source", default_width=150, default_height=150, decorated=False)
press = Gtk.GestureClick()
press.connect("pressed", on_pressed)
window.add_controller(press)
window.present()
loop.run()
