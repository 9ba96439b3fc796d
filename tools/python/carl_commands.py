"""Starts the commands that the wheel holds. It stands outside the package, so that none waits for NumPy."""

import os
import signal
import sys
from functools import partial


def _run(command: str) -> None:
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)  # Python ignores it, and the command would inherit that
    program = os.path.join(os.path.dirname(__file__), "carl", "bin", command)  # noqa: PTH118, PTH120
    os.execv(program, [program, *sys.argv[1:]])


assign = partial(_run, "carl_assign")
edit = partial(_run, "carl_edit")
eval = partial(_run, "carl_eval")
export = partial(_run, "carl_export")
infer = partial(_run, "carl_infer")
search = partial(_run, "carl_search")
serve = partial(_run, "carl_serve")
synth = partial(_run, "carl_synth")
train = partial(_run, "carl_train")
