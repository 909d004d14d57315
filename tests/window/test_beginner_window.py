"""A first start, Help, and the size of text."""

from support.cli import needs_compiler
from support.tutorial import tutorial_program
from support.widget_tree import text_of
from support.window import WindowTest


class Beginner(WindowTest):
    @needs_compiler
    def test_a_faulty_reduction_goes_from_paste_to_fix(self):
        self.start(is_first=True)
        self.see("tells you why the GPU’s answer is not the CPU’s")
        self.keys("Return")
        self.see("Paste or write a whole CUDA program")
        self.set_clipboard(tutorial_program())
        self.keys("ctrl+v", "ctrl+Return")
        self.see("Line 18: two threads race on part[16]")
        self.press("Apply the Fix")
        self.see("The CPU is the less exact side")

        # The way in replaces only an example.
        self.keys("alt+Home")
        self.press("My Program Gives the Wrong Answer")
        self.wait_until(lambda: self.is_selected("Program"), "the tab")
        self.assertIn("add_up", text_of(self.find("Program Source")))

    def test_two_outputs_are_pasted_and_a_term_leads_to_the_glossary(self):
        self.start(is_first=True)
        self.click("My Two Outputs Differ")
        self.see("Paste or open both outputs")
        self.type("1.5")
        self.keys("alt+Home", "alt+Home")
        self.see("1.5")

        self.click("Examples")
        self.press("Fast Maths Turns a Number Into 0")
        lesson = self.find("Fast maths, which --use_fast_math asks for, makes every float below "
                           "2⁻¹²⁶ zero.")
        self.click(lesson, x=20)
        self.focus("Help")
        self.see("makes division, square roots and functions such as sinf quicker")
        self.keys("ctrl+f")
        self.type("seccomp children\r")
        self.see("It cannot")
        self.keys("alt+Left")
        self.see_no("It cannot")

        self.focus("Lockstep")
        self.keys("alt+2", "F1")
        self.see("lockstep-cli life")
        self.focus("Lockstep")
        self.keys("ctrl+q")
        self.assertEqual(self.exit_status(), 0)

        self.start()
        self.assertTrue(self.is_selected("Life"))

    def test_keys_reach_the_tab_and_text_grows_in_every_tab(self):
        lab = "<window><tab>precision</tab></window>"
        path = self.write("other.lockstep", f'<lockstep-lab version="1">{lab}</lockstep-lab>')
        self.start(path, env={"CUDA_VISIBLE_DEVICES": ""})
        self.see_toast("Opened other.lockstep")
        self.click(self.find("Matrices", "page tab"))
        self.click("Matrix A", x=60, y=35)
        self.type("42\r")
        usual = self.box("Multiply")[2]
        self.keys("F10", "Escape")
        self.click("Emulated GPU")
        self.keys("Escape", "ctrl+Return")
        self.see("399 352 305; 84 69 54")

        self.keys("alt+3", "ctrl+plus", "ctrl+plus", "alt+1")
        self.wait_until(lambda: self.box("Multiply")[2] > usual + 8, "larger text")
        self.keys("ctrl+0")
        self.wait_until(lambda: self.box("Multiply")[2] == usual, "the usual size")
