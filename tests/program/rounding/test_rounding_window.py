"""The Rounding pane: its study, its way to Precision, and its button."""

import unittest

from program.program_window import ProgramWindowTest
from program.programs import HERE, NVCC


@unittest.skipUnless(NVCC, "needs nvcc")
class RoundingTest(ProgramWindowTest):
    def test_from_a_failed_check_to_the_line_and_its_expression(self):
        self.start_on_tab()
        self.open_example("It Has No Bug, and Fails Its Check")
        self.keys("ctrl+Return")
        self.see("The difference is rounding.")
        self.see("The program compares d_result with cpu.")
        self.see("of the error was amplified here")
        self.find("Error From Launch to Launch")
        self.press("Open in Precision")
        self.wait_until(lambda: self.text_in("Expression") == "a + b", "the line’s expression")
        self.assertRegex(self.text_in("Variables"), r"^a = [\d.]+, b = [\d.]+$")

    def test_a_study_on_request(self):
        self.start_on_tab()
        self.keys("ctrl+Return")
        self.see("No fault was found")
        self.press("Rounding")
        self.click(self.find("Study the Rounding", "push button"))  # once its pane is in sight
        self.see("Rounding in what came back")

    def test_a_long_undecided_verdict_keeps_its_next_step(self):
        text = (HERE / "rounding/beginner.cu").read_text()
        self.start(self.write("sizes.cu", text.replace("&in, sizeof host", "&in, 200")))
        self.press("Options")
        self.fill("Time Limit in Seconds", "3000")
        self.fill("Arguments", "sum")
        self.keys("ctrl+Return")
        self.see("… To settle it, print each number")

    def test_a_fix_that_worked_is_in_sight(self):
        self.start(self.write("fixable.cu", (HERE / "fixable.cu").read_text()))
        self.press("Options")
        self.fill("Time Limit in Seconds", "3000")
        self.keys("ctrl+Return")
        self.see("null pointer")
        self.press("Rounding")
        self.fill("Arguments", "wait")
        self.keys("ctrl+Return")
        self.find("Apply the Fix")

        self.fill("Arguments", "reset")
        self.keys("ctrl+Return")
        self.see("Put “cudaMemset")
        texts = "\n".join(self.texts())
        self.assertLess(texts.index("Put “cudaMemset"), texts.rindex("own assertions fails"))
