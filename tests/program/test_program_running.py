"""What becomes of a program that goes wrong, and what it is kept from."""

import os
import signal
import subprocess
from pathlib import Path

from program.programs import ProgramTest, findings, line_of
from support.cli import CLI, needs_gpu
from support.waiting import wait_for


def line(marker):
    return line_of("mishaps.cu", marker)


class Mishaps(ProgramTest):
    def mishap(self, *arguments, options=(), **more):
        return self.run_json(self.bring("mishaps.cu"), *options, "--", *arguments, **more)

    def assert_faults(self, device):
        for name, (kind, marker) in {
            "shared": ("out-of-bounds-write", "tile"),
            "null": ("illegal-address", "store"),
            "misaligned": ("misaligned-address", "store"),
            "freed": ("use-after-free", "store"),
            "assertion": ("assert", "insist"),
            "large-block": ("never-launched", "large-block"),
            "long-copy": ("bad-copy", "long-copy"),
            "device-pointer": ("crash", "device-pointer"),
            "crash": ("crash", "crash"),
        }.items():
            with self.subTest(name):
                report = self.mishap(name, status=1, device=device)
                self.assertEqual(report["verdict"], "wrong")
                self.assertEqual(findings(report), [(kind, line(marker))])

    def test_faults(self):
        self.assert_faults("emulator")

    @needs_gpu
    def test_faults_on_a_card(self):
        self.assert_faults("gpu")

    def test_crash_keeps_its_output_and_names_the_last_launch(self):
        report = self.mishap("crash", status=1)
        self.assertEqual((report["output"], report["status"]), ("before\n", None))
        self.assertEqual(report["findings"][0]["also"][0]["line"], line("first launch"))

    def test_warnings_leave_it_clean(self):
        for name, kind in (("second-card", "call-failed"), ("unwaited", "never-printed")):
            report = self.mishap(name)
            self.assertEqual(report["verdict"], "clean")
            self.assertEqual(findings(report, "warning"), [(kind, line(name))])

    def test_own_failure_is_undecided(self):
        for name, at in (("complaint", None), ("own-assertion", line("own-assertion"))):
            report = self.mishap(name, status=1)
            self.assertEqual(report["verdict"], "undecided")
            self.assertEqual(findings(report, "warning")[0], ("reported-failure", at))

    def test_small_emulator_is_not_the_programs_mistake(self):
        report = self.mishap("vast", status=2)
        self.assertEqual((report["verdict"], report["findings"]), (None, []))
        self.assertIn(f"Line {line('vast')}: cudaMalloc", report["sentence"])

    def test_endless_kernel(self):
        # On a busy machine a short limit can end it before it gets there.
        for seconds in (1, 10, 100):
            report = self.mishap("spin", options=["--timeout", seconds], status=3)
            if findings(report, "warning") == [("timeout", line("spin"))]:
                break
        self.assertEqual(findings(report, "warning"), [("timeout", line("spin"))])
        self.assertEqual(report["findings"][0]["also"][0]["line"], line("spin launch"))
        self.assertEqual(report["verdict"], "undecided")

    def test_flood(self):
        report = self.mishap("flood", status=3)
        self.assertEqual(findings(report, "warning"), [("past-limit", line("flood"))])
        self.assertEqual(len(report["output"]), 32 << 20)

    def test_input_and_arguments(self):
        done = self.run_text(self.bring("mishaps.cu"), "--", "echo", "--json", stdin="é $x\n")
        self.assertEqual(done.stdout, "é $x\n--json")
        self.assertTrue(done.stderr.startswith("aside\n"))

    def test_nothing_outlives_lockstep(self):
        for number in (signal.SIGINT, signal.SIGKILL):
            temporary = self.folder / f"tmp-{number}"
            temporary.mkdir()
            with subprocess.Popen(
                [CLI, *self.command(self.bring("mishaps.cu"), "--", "spin")],
                cwd=self.folder,
                env={**os.environ, **self.environment, "TMPDIR": str(temporary)},
                stdout=subprocess.PIPE,
            ) as lockstep:
                program = Path("/proc", str(int(lockstep.stdout.readline())))
                self.assertTrue(program.exists())
                lockstep.send_signal(number)
            self.assertEqual(lockstep.returncode, -number)
            wait_for(lambda: not program.exists(), "the program end")
            if number == signal.SIGINT:
                self.assertEqual(list(temporary.iterdir()), [])

    def skip_unless_confined(self):
        if not any("It was confined" in note for note in self.mishap("nothing")["notes"]):
            self.skipTest("this system cannot confine")

    def test_files_outside_its_folder(self):
        self.skip_unless_confined()
        other = self.write("other.txt", "private")
        self.folder /= "work"
        self.folder.mkdir()
        # The name is in two pieces, since one that an argument gives whole may be read.
        self.mishap("read", "../oth", "er.txt", status=1)
        self.mishap("read", "../other.txt", "")
        self.mishap("write", "../other.txt", status=1)
        self.assertEqual(other.read_text(), "private")
        report = self.mishap("write", "../other.txt", options=["--unconfined"])
        self.assertEqual(other.read_text(), "written")
        self.assertIn("It was not confined, as you asked.", report["notes"])

    def test_program_in_the_home_folder(self):
        self.skip_unless_confined()
        diary = self.write("diary.txt", "private")
        home = {"HOME": str(self.folder)}
        self.mishap("read", diary.with_suffix(""), ".txt", env=home, status=1)
        self.mishap("read", "diary.txt", "", env=home)
        self.assertFalse((self.folder / "mishaps-output").exists())
        report = self.mishap("write", ".profile", env=home)
        self.assertFalse((self.folder / ".profile").exists())
        self.assertEqual((self.folder / "mishaps-output/.profile").read_text(), "written")
        self.assertTrue(any("files that it wrote" in note for note in report["notes"]))
