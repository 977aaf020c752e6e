"""Times GPT-2 steps with a profiler on and off by turns, in one process, and prints the ratio of each round.

python3 on_and_off.py torch|signal

With `signal`, the parent is warpscope with --toggle-signal USR1, and writes its reports to toggled.wsrep.
"""

import contextlib
import os
import runpy
import signal
import statistics
import sys
import time
from collections.abc import Iterator
from pathlib import Path

import torch

ROUNDS = 16
STEPS = 7

tool = sys.argv.pop()
step = runpy.run_path(str(Path(__file__).parent.parent / "tests/programs/gpt2_step.py"))["step"]
torch.cuda.profiler.start()


def median_step() -> float:
    """The first steps are left out, since a profiler sets itself up in them."""
    seconds = []
    for _ in range(STEPS + 3):
        start = time.perf_counter()
        step()
        seconds.append(time.perf_counter() - start)
    return statistics.median(seconds[-STEPS:])


@contextlib.contextmanager
def toggled() -> Iterator[None]:
    reports = set(Path().glob("toggled*.wsrep"))
    os.kill(os.getppid(), signal.SIGUSR1)
    time.sleep(0.15)
    yield
    os.kill(os.getppid(), signal.SIGUSR1)
    while set(Path().glob("toggled*.wsrep")) == reports:
        time.sleep(0.02)


before = median_step()
for _ in range(ROUNDS):
    with toggled() if tool == "signal" else torch.profiler.profile(activities=[torch.profiler.ProfilerActivity.CUDA]):
        profiled = median_step()
    after = median_step()
    print("ratio", 2 * profiled / (before + after), flush=True)
    before = after
