from diagnosis.kernels import ENDLESS, NAIVE
from support.window import WindowTest


class OwnKernel(WindowTest):
    def turn_to(self, page, widget):
        self.press(page)
        self.wait_until(lambda: self.box(widget)[2] > 0, f"the {page} page")

    def test_examples_show_their_fault_and_their_fix(self):
        self.start()
        self.see("Identical")
        self.open_example("Only the First Row Is Right")
        self.see("Wrong: 6 of 9 entries were never written, because no thread has y > 0.")
        self.turn_to("Coverage", "Blocks Laid Over C")
        self.see("written once: 3; never: 6")
        self.click("Blocks Laid Over C", x=2, y=2)
        self.keys("Right", "Right")
        self.see("C[0][1] is written by thread (1, 0) of block (0, 0).")
        self.press("Apply the Fix")
        self.see("Identical: all 9 entries")

        self.turn_to("Launch", "Time Limit")
        self.click(self.find("Block", "text"))
        self.type("33x33\r")
        self.see("The block has 1089 threads, but this device takes at most 1024")

    def test_a_file_runs_only_when_asked_and_faults_are_survived(self):
        self.start()
        self.see("Identical")
        self.keys("ctrl+k")
        self.click("Kernel Source")
        self.keys("ctrl+o")
        self.choose_file("Open a Kernel", self.write("mine.cu", NAIVE.replace("= sum", "= sun")))
        self.see("Nothing runs until you do")
        self.see("Press Multiply to run these inputs")
        self.click("Kernel Source")
        self.keys("ctrl+Return")
        self.see("The kernel does not compile")
        self.see("Line 10")

        self.set_clipboard(NAIVE.replace("C[row * N", "C[(size_t)row * N * 1000000000"))
        self.keys("ctrl+a", "ctrl+v")
        self.see("1000000000")
        self.keys("ctrl+Return")
        self.see("cudaErrorIllegalAddress")
        self.focus("The Kernel Was Stopped")
        self.keys("Escape")
        self.see_no("cudaErrorIllegalAddress")
        self.focus("Lockstep")

        self.set_clipboard(ENDLESS)
        self.click("Kernel Source")
        self.keys("ctrl+a", "ctrl+v")
        self.see("volatile")
        self.keys("ctrl+Return")
        self.press("Cancel")
        self.see("Cancelled")

        self.set_clipboard(NAIVE)
        self.click("Kernel Source")
        self.keys("ctrl+a", "ctrl+v")
        self.see_no("volatile")
        self.press("Check")
        self.see("It is exact on all")
        self.see("Identical: all 9 entries")
