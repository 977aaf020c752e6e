"""Imports PyTorch and Transformers, says so, and runs a script once its input ends.

The imports take far longer than the work that is timed, so run.py lets several processes do them at once.
"""

import importlib
import runpy
import sys

importlib.import_module("transformers.models.gpt2.modeling_gpt2")
print("ready", flush=True)
sys.stdin.read()
del sys.argv[0]
runpy.run_path(sys.argv[0], run_name="__main__")
