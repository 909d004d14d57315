"""A base for tests of the Program tab."""

from support.widget_tree import role_of
from support.window import WindowTest, has_focus


class ProgramWindowTest(WindowTest):
    def start_on_tab(self, **options):
        self.start(**options)
        self.keys("alt+4")
        self.see("Press Run")

    def fill(self, name, text):
        """Replaces the text of an entry or a text view, through the clipboard."""
        self.set_clipboard(text)
        self.click(self.find(name, "text"))
        self.keys("ctrl+a", "ctrl+v")
        self.wait_until(lambda: self.text_in(name) == text, f"{name} take the text")

    def text_in(self, name):
        node = self.look(name, "text")
        if node is None:
            return None
        return node.queryText().getText(0, node.queryText().characterCount)

    def line_at_cursor(self):
        """The text of that line, in whichever editor has the focus."""
        for node in self.all_called("Program Source"):
            if role_of(node) == "text" and has_focus(node):
                text, offset = node.queryText().getText(0, -1), node.queryText().caretOffset
                return text.split("\n")[text.count("\n", 0, offset)].strip()
        return None

    def see_cursor_on(self, line):
        self.wait_until(lambda: self.line_at_cursor() == line, f"the cursor on {line!r}")

    def from_file_menu(self, item):
        self.press("File Menu")
        self.press(item)
