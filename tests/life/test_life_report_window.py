"""Life's Copy Report copies what --markdown prints, and its choices come back from a lab."""

from support.window import WindowTest

# One block holds this board, so even the kernel that races gives the same cells on the emulator.
GLIDER = "x = 3, y = 3, rule = B3/S23:T16,8\nbo$2bo$3o!\n"


class LifeReport(WindowTest):
    def assert_copies_what_is_printed(self, *arguments, **options):
        printed = self.cli("life", "board.rle", *arguments, "--markdown", **options).stdout
        self.assertEqual(self.copy("ctrl+shift+c"), printed)

    def open_lab(self, choices, **options):
        self.write("board.rle", GLIDER)
        life = f"<life><board>{GLIDER}</board>{choices}</life>"
        lab = self.write("lab.lockstep", f"<lockstep-lab version='1'>{life}</lockstep-lab>")
        self.start(lab, **options)

    def test_both_sides_and_then_one(self):
        self.open_lab("<speed>120</speed>")
        self.see_toast("Opened lab.lockstep")
        self.see("Identical at generation 0")
        self.see("120 gen/s")
        self.assert_copies_what_is_printed("-n", 0, "--check")
        self.keys("space", "space", "plus")
        self.see("Identical at generation 2")
        self.see("300 gen/s")
        self.assert_copies_what_is_printed("-n", 2, "--check")
        self.keys("c")
        self.see("Not compared: only the CPU")
        self.assert_copies_what_is_printed("-n", 2, "--device", "cpu")

    def test_a_difference(self):
        no_card = {"CUDA_VISIBLE_DEVICES": ""}  # on one, two runs of the race may differ
        self.open_lab("<kernel>in-place</kernel>", env=no_card)
        self.see_toast("Opened lab.lockstep")
        self.see("Identical at generation 0")
        self.keys("space")
        self.see("A bug: the boards first differ at generation 1")
        arguments = ["-n", 1, "--check", "--kernel", "in-place"]
        self.assert_copies_what_is_printed(*arguments, status=1, env=no_card)
