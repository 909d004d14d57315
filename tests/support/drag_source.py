"""A window from which one file can be dragged: drag_source.py FILE."""

import sys

import gi

gi.require_version("Gdk", "4.0")
gi.require_version("Gtk", "4.0")
from gi.repository import Gdk, Gio, GLib, Gtk  # noqa: E402

uris = GLib.Bytes(Gio.File.new_for_path(sys.argv[1]).get_uri().encode() + b"\r\n")
content = Gdk.ContentProvider.new_for_bytes("text/uri-list", uris)
window = Gtk.Window(title="Drag Source", default_width=150, default_height=150, decorated=False)
window.add_controller(Gtk.DragSource(content=content, actions=Gdk.DragAction.COPY))
window.present()
GLib.MainLoop().run()
