"""Imports PyTorch and Transformers, says so, and runs a script once its input ends.

It prints when that is, and when the script first marks a step.
The imports take far longer than the work that is timed, so run.py lets several processes do them at once.
"""

import importlib
import runpy
import sys
import time

import torch

importlib.import_module("transformers.models.gpt2.modeling_gpt2")
start_region = torch.cuda.profiler.start


def start_first_region() -> None:
    torch.cuda.profiler.start = start_region
    print("first mark at", time.time(), flush=True)
    start_region()


torch.cuda.profiler.start = start_first_region
print("ready", flush=True)
sys.stdin.read()
print("cue at", time.time(), flush=True)
del sys.argv[0]
runpy.run_path(sys.argv[0], run_name="__main__")
