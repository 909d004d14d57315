"""A kernel of the user's own in the Life tab, from its text to the cell that went wrong."""

from xml.sax.saxutils import escape

from life import test_life_window
from support.cli import needs_compiler

# A blinker that lies across the left and right edges.
BOARD = "#CXRLE Pos=-8,0\nx = 16, y = 1, rule = B3/S23:T16,12\n2o13bo!\n"
KERNEL = """__global__ void step(const int *in, int *out, int n)
{
    __shared__ int row[3][34];
    int x = threadIdx.x, y = blockIdx.x, count = 0;
    for (int dy = 0; dy < 3; dy++) {
        row[dy][x + 1] = in[(y + dy - 1 + n) % n * n + x];
        if (x == 0)
            row[dy][0] = row[dy][n + 1] = 0;
    }
    __syncthreads();
    for (int i = 0; i < 9; i++)
        count += i != 4 && row[i / 3][x + i % 3];
    out[y * n + x] = count == 3 || (count == 2 && row[1][x + 1]);
}
"""
LAB = (
    f"<lockstep-lab version='3'><life><board>{BOARD}</board></life>"
    f"<life-kernel><source>{escape(KERNEL)}</source></life-kernel></lockstep-lab>"
)


@needs_compiler
class OwnKernel(test_life_window.LifeTest):
    def is_fitted(self):
        return self.view()[2] == (min(self.box(self.canvas)[2:]) - 8) // 16

    def test_a_kernel_in_a_lab_waits_and_then_shows_its_mistake(self):
        self.start(self.write("lab.lockstep", LAB), size=(1024, 600))
        self.see("Your kernel has not run on this board yet")
        self.canvas = self.find("CPU Board")
        self.assertGreater(self.box("Life Kernel Source")[3], 350)
        self.press("Run")
        self.see("The kernel takes one size")
        self.press("Resize the Board")
        self.see("16×16")
        self.press("Run")
        self.see("Wrong at generation 1, in 3 cells: the kernel wraps from top to bottom")
        self.assertEqual(self.geometry()[2:], [1024, 600])

        # A click on a marked cell looks into it, and draws nothing.
        self.wait_until(self.is_fitted, "the view follow the panes' size")
        self.drag((0, 7))
        self.see("Cell (0, 7) was dead, with 3 live neighbours")
        self.see("It never read these neighbours: (15, 6), (15, 7), (15, 8)")
        self.see("is cell (1, 8), alive")
        self.assertIn("Wrong at generation 1", self.copy("ctrl+shift+c"))

        # Keys that are typed into the source never reach the board.
        self.click("Life Kernel Source")
        self.keys("ctrl+Home", "Down", "Down", "g", "space")
        self.see("Your kernel has changed since it last ran")
        self.keys("ctrl+Return")
        self.see("Your kernel does not compile")

    def test_a_choice_is_kept_before_the_worker_comes_to_it(self):
        """A compiler that waits holds the worker up, as a card does while it starts."""
        release = self.folder / "release"
        nvcc = self.write("nvcc", f"#!/bin/sh\nuntil [ -e {release} ]; do sleep 0.1; done\nfalse\n")
        nvcc.chmod(0o700)
        self.start(self.write("lab.lockstep", LAB), env={"LOCKSTEP_NVCC": str(nvcc)})
        self.addCleanup(release.touch)
        self.see("Your kernel has not run on this board yet")
        self.press("Run")
        self.find("Pause")
        self.click("Race")
        kept = self.folder / "state/lockstep/window-1.lockstep"
        self.wait_until(lambda: kept.exists() and "<mode>race" in kept.read_text(), "the race kept")

    def test_a_copy_of_the_first_rung_is_right(self):
        self.open(BOARD)
        self.keys("ctrl+u")
        self.see("tiles.cu")
        self.press("Write Your Own")
        self.see("kernel.cu")
        self.press("Next Generation")
        self.see("Identical at generation 1, and on test boards of 8 sizes")
        self.see("wraps=wraps, birth=birth, survival=survival")
