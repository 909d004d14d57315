"""The Diagrams pane: reached from a finding and from the cursor, and worked by keyboard."""

import unittest
from xml.etree import ElementTree

from PIL import Image

from program.program_window import ProgramWindowTest
from program.programs import HERE, NVCC, line_of

LESSONS = "traffic/lessons.cu"


@unittest.skipUnless(NVCC, "needs nvcc")
class DiagramsTest(ProgramWindowTest):
    def see_drawn(self, *parts):
        def is_drawn():
            diagram = self.look("The Diagram")
            return diagram and all(part in diagram.description for part in parts)

        self.wait_until(is_drawn, f"a diagram that says {parts}")

    def put_cursor_on(self, marker):
        self.click(self.find("Program Source", "text"))
        self.keys("ctrl+Home", *["Down"] * (line_of(LESSONS, marker) - 1))

    def export(self, name):
        self.keys("ctrl+e")
        self.choose_file("Export Image", self.folder / name)
        self.see_toast(f"Exported “{name}”")
        return self.folder / name

    def look_at_the_faults(self):
        self.press("Show Diagram")
        self.see_drawn(
            "Two threads race on part[64]",
            f"Thread 64 of block 0 writes part[64]\nLine {line_of(LESSONS, 'race writes')}",
            f"Thread 0 of block 0 reads part[64]\nLine {line_of(LESSONS, 'race reads')}",
        )
        self.assertNotIn("different blocks", self.look("The Diagram").description)
        self.keys("Home", "Right", "Down")
        self.see_drawn("Thread 1 reads part[65]")

        with Image.open(self.export("race.png")) as image:
            reds = [count for count, (r, g, b) in image.getcolors(1 << 20) if r > 2 * g + 60]
            self.assertGreater(sum(reds), 5000)
        drawing = ElementTree.parse(self.export("race.svg"))
        self.assertGreater(len(drawing.findall(".//{http://www.w3.org/2000/svg}path")), 100)

        self.keys("ctrl+d")
        self.see_drawn("past the end of d_short", "Thread 232 of block 3 writes d_short[1000]")
        self.keys("Home")
        self.see_drawn("writes d_short[99")

    def look_at_the_lines(self):
        self.put_cursor_on("conflicts")
        self.see_drawn("A warp writes tile: 31 bank conflicts")
        self.keys("ctrl+d", "BackSpace")
        self.see_drawn("Counted in all 4 blocks of launch 1.", "Counted in only")
        self.keys("Home", "Down", "Return")
        self.see_drawn("A warp reads tile")
        self.keys("ctrl+Next", "Next", "End")
        self.see_drawn("Thread (31, 1) writes d_out[1985]")
        self.keys("Escape")
        self.see_drawn("32 sectors, where 4 would do")
        self.press("Next Warp")
        self.see_drawn("Threads (0, 2) to (31, 2) of block 0")
        self.put_cursor_on("choose")
        self.see_drawn("20 threads go one way")

    def look_at_the_writers(self):
        self.put_cursor_on("large")
        self.see_drawn("A warp writes d_large")
        self.click("The Diagram", 100, 4)
        self.keys("ctrl+Next", "ctrl+Next")
        self.see_drawn("Who wrote d_large", "beginning with d_large[64]")
        self.keys("Next")
        self.see_drawn("The others may have written what is blank")
        self.keys("ctrl+Next")
        self.see_drawn("No thread of this launch wrote 980 of", "beginning with d_short[20]")
        self.keys("Home", "Return", "Home", "Right")
        self.see_drawn("d_short[1]: written by thread 1 of block 0")
        self.keys("End")
        self.see_drawn("d_short[63]: not written")

    def look_at_a_race_between_blocks(self):
        self.fill("Arguments", "meet")
        self.keys("ctrl+Return")
        self.see("race on d_out[0]")
        self.press("Show Diagram")
        self.see_drawn("Thread 0 of block 0", "Thread 0 of block 1", "are in different blocks")

    def test_faults_lines_and_buffers_are_drawn(self):
        path = self.write("lessons.cu", (HERE / LESSONS).read_text())
        self.start(path, env={"CUDA_VISIBLE_DEVICES": ""})
        self.fill("Arguments", "transpose race overrun choose large")
        self.press("Options")
        self.fill("Time Limit in Seconds", "3000")
        self.keys("ctrl+Return")
        self.look_at_the_faults()
        self.look_at_the_lines()
        self.look_at_the_writers()
        self.look_at_a_race_between_blocks()
