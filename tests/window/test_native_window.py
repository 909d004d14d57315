"""A small screen, another language, and what a screen reader or a keyboard can reach."""

import re

import pyatspi

from support.cli import ROOT, decimal_comma_locale
from support.window import WindowTest

EXERCISE = ROOT / "tests/lab/version-1.lockstep"
# GTK calls a widget that has no name after its type.
TYPE_NAME = re.compile(r"([A-Z][a-z]+){2,}")


def is_nameless_control(node, name):
    if not TYPE_NAME.fullmatch(name):
        return False
    if node.getRoleName() == "image":
        return True
    # A drop-down's own parts are spoken by its name.
    is_inner = name == "GtkListItemWidget" or node.parent.getRoleName() == "combo box"
    return node.getState().contains(pyatspi.STATE_FOCUSABLE) and not is_inner


class Native(WindowTest):
    def visit_every_view(self, names):
        """Yields in each, once its result is there. `names` are of what has no key."""
        finding, benchmark, *views = names
        self.keys("ctrl+Return")
        self.see(finding)
        yield "own kernel"
        self.press(benchmark)
        yield "benchmark"
        self.keys("alt+2")
        self.see("40×30")
        yield "life"
        self.keys("alt+3")
        for view in views:
            self.click(self.find(view, "page tab"))
            self.wait_until(lambda: self.is_selected(view), view)
            yield view

    def is_selected(self, tab):
        return self.find(tab, "page tab").getState().contains(pyatspi.STATE_SELECTED)

    def test_french_fits_a_small_screen_and_saves_the_same_file(self):
        env = {**decimal_comma_locale(), "LANGUAGE": "fr", "ADW_DEBUG_HIGH_CONTRAST": "1"}
        self.start(EXERCISE, env=env, dark=True, menu="Menu principal")
        self.see("version-1.lockstep ouvert")
        self.resize(1024, 600)
        names = ["été écrit", "Banc d’essai", "Somme", "Balayage", "Comparaison", "Expression"]
        for view in self.visit_every_view(names):
            self.screenshot()
            self.assertEqual(self.geometry()[2:], [1024, 600], view)

        self.keys("alt+1", "ctrl+shift+s")
        self.choose_file("Enregistrer le labo", self.folder / "again.lockstep")
        self.see("again.lockstep enregistré")
        lines = set((self.folder / "again.lockstep").read_text().splitlines())
        changed = set(EXERCISE.read_text().splitlines()) - lines
        self.assertEqual(changed, {"AACAPwAAAEAAAEBA"} | {c for c in changed if "base64" in c})

    def test_every_control_and_drawn_view_has_a_name(self):
        self.start(EXERCISE)
        self.see("Opened version-1.lockstep")
        nameless = set()
        names = ["never written", "Benchmark", "Sum", "Sweep", "Compare", "Expression"]
        for _ in self.visit_every_view(names):
            for node, name in self.named_widgets():
                if is_nameless_control(node, name):
                    nameless.add((name, node.getRoleName(), node.parent.name))
        self.assertEqual(nameless, set())
