"""Fails each CUDA call of each tab in turn, and expects the dialog: faults.py [SCENE...]."""

import sys
import tempfile
from pathlib import Path

from soak.driver import Window
from support.cli import INJECTED

MATRICES = """<matrices><a rows="1" columns="2">1 2</a><b rows="2" columns="1">3\n4</b>
    <kernel>{}</kernel></matrices>"""
OWN = """<kernel><source>__global__ void mm(float *A, float *B, float *C, int M, int N, int K)
    { if (threadIdx.x + threadIdx.y == 0) C[0] = A[0] * B[0] + A[1] * B[1]; }</source></kernel>"""
PRECISION = "<precision><view>{}</view></precision>"
BOARD = "<life><board>x = 3, y = 3, rule = B3/S23:T64,64\nbo$2bo$3o!</board></life>"
SWEEP = "<sweep><expression>x * x</expression><from>1</from><to>1.001</to></sweep>"
SUM = "<sum><source>ones</source><count>1000</count></sum>"

# The tab, what it holds, and the keys to press once it is open.
SCENES = {
    "matrices": ("matrices", MATRICES.format("shared"), []),
    "own-kernel": ("matrices", MATRICES.format("own") + OWN, ["ctrl+Return"]),
    "life": ("life", BOARD, ["space"]),
    "expression": ("precision", PRECISION.format("expression"), []),
    "sum": ("precision", PRECISION.format("sum") + SUM, []),
    "sweep": ("precision", PRECISION.format("sweep") + SWEEP, []),
}


def fail_call(scene, call):
    """The dialog's title, or None if the scene makes fewer calls."""
    # A window that waits for a busy card looks idle too, so the end is confirmed slowly.
    return try_call(scene, call, rests=1) or try_call(scene, call, rests=10)


def try_call(scene, call, rests):
    tab, content, keys = SCENES[scene]
    lab = f'<lockstep-lab version="1"><window><tab>{tab}</tab></window>{content}</lockstep-lab>'
    env = {"LOCKSTEP_FAIL_CALL": str(call), "G_MESSAGES_DEBUG": "Lockstep"}
    with tempfile.TemporaryDirectory() as home:
        window = Window(Path(home), lab, env)

        def has_failed():
            return INJECTED in window.log.read_text() or window.dialogs()

        try:
            for key in [None, *keys]:
                if key and not has_failed():
                    window.send("windowfocus", window.main, "key", key)
                for _ in range(rests):
                    window.wait_for(lambda: has_failed() or window.is_idle(), "it rest")
            if not has_failed():
                return None
            titles = window.wait_for(window.dialogs, f"a dialog for call {call} of {scene}")
            assert [title[:9] for title in titles] == ["Could Not"], (call, titles)
            return titles.popitem()[0]
        finally:
            window.close()


def main(scenes):
    for scene in scenes or SCENES:
        titles = []
        while title := fail_call(scene, len(titles) + 1):
            titles.append(title)
        assert titles, f"{scene} made no call"
        print(f"{scene}: {len(titles)} calls, each a dialog: {', '.join(sorted(set(titles)))}")


if __name__ == "__main__":
    main(sys.argv[1:])
