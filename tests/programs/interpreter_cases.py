"""What the Python package must do at the edges of an interpreter's life.

python interpreter_cases.py CASE
"""

import json
import sys
import time
import unittest
from pathlib import Path

import cupy

expect = unittest.TestCase()
# It ends at once for three seconds after it was first run, and from then on never.
SPINS_LATER = r"""
extern "C" __global__ void spins_later(unsigned long long* first_run) {
  unsigned long long now;
  do {
    asm volatile("mov.u64 %0, %globaltimer;" : "=l"(now));
    if (*first_run == 0) *first_run = now;
  } while (now - *first_run > 3000000000);
}"""


def started_first():
    cupy.cuda.runtime.getDeviceCount()
    import warpscope_profiler as ws

    values = cupy.zeros(1 << 20)
    with ws.profile(set="quick") as run:
        values += 1
    expect.assertIsNone(run.report.launches[0].not_measured)
    expect.assertEqual(values.sum(), 1 << 20)


def used_first():
    values = cupy.zeros(1 << 20)
    import warpscope_profiler as ws

    with expect.assertRaisesRegex(ws.Error, "Import it first"), ws.profile():
        values += 1


def stuck_replay():
    import warpscope_profiler as ws

    kernel = cupy.RawKernel(SPINS_LATER, "spins_later")
    first_run = cupy.zeros(1, dtype=cupy.uint64)
    # Both are in the block, whose start may take seconds. Otherwise the program's own second launch could be too late.
    with expect.assertWarns(ws.ProfilerWarning), ws.profile(set="quick", skip=1) as run:
        kernel((1,), (1,), (first_run,))
        kernel((1,), (1,), (first_run,))
        time.sleep(3.5)
    expect.assertIn("watchdog", " ".join(run.report.json["notices"]))
    expect.assertRaises(cupy.cuda.runtime.CUDARuntimeError, first_run.get)


def notebook():
    import warpscope_profiler as ws

    variables = {"ws": ws}
    for cell in json.loads((Path(__file__).parents[2] / "examples/walkthrough.ipynb").read_text())["cells"]:
        if cell["metadata"].get("tags") == ["needs-gpu"] and not cell["source"][0].startswith("%%"):
            exec("".join(cell["source"][:-1]), variables)
            variables["results"] = [*variables.get("results", []), eval(cell["source"][-1], variables)]
    advice, diff = variables["results"]
    print(advice, diff, sep="\n")
    expect.assertEqual(advice.changes[0].rule, "misaligned-matmul")
    expect.assertTrue(diff.real and diff.change < 0)


globals()[sys.argv[1]]()
