"""The Python package inside a process that holds GPT-2. It asserts what must hold, and prints the times."""

import gc
import importlib
import os
import runpy
import statistics
import sys
import time
import unittest
from pathlib import Path

import torch
import triton
import warpscope_profiler as ws

COUNTS = ["sm__inst_executed.sum", "l1tex__t_sectors_pipe_lsu_mem_global_op_ld.sum", "dram__bytes_read.sum"]
TRANSPOSE = """
import triton
import triton.language as tl

@triton.jit
def transpose(source, target, SIDE: tl.constexpr):
    rows = tl.program_id(0) * {rows} + tl.arange(0, {rows})[:, None]
    columns = tl.program_id(1) * {columns} + tl.arange(0, {columns})[None, :]
    tl.store(target + columns * SIDE + rows, tl.load(source + rows * SIDE + columns))
"""
SIDE = 4096
RUNS_FOR_A_MEAN = 8  # Reads from DRAM differ by up to 3% between similar runs.

gpt2 = runpy.run_path(str(Path(__file__).with_name("gpt2_step.py")))
step, model, tokens = gpt2["step"], gpt2["model"], gpt2["tokens"]
source = torch.randn(SIDE, SIDE, device="cuda")
target = torch.empty_like(source)
sys.path.append(os.getcwd())


def edited_transpose(rows, columns):
    Path(f"edit_{rows}_{columns}.py").write_text(TRANSPOSE.format(rows=rows, columns=columns))
    importlib.invalidate_caches()
    kernel = importlib.import_module(f"edit_{rows}_{columns}").transpose
    grid = (triton.cdiv(SIDE, rows), triton.cdiv(SIDE, columns))
    kernel[grid](source, target, SIDE)  # Compiles it.
    return lambda: kernel[grid](source, target, SIDE)


def state_of_model():
    with torch.no_grad():
        return [model.eval()(tokens[:1]).logits, *(each.clone() for each in model.train().parameters())]


def megabytes_in_use():
    gc.collect()
    free, total = torch.cuda.mem_get_info()
    return int(Path("/proc/self/statm").read_text().split()[1]) * 4096 / 1e6, (total - free) / 1e6


class InALoadedModel(unittest.TestCase):
    def test_three_edits_get_their_own_verdicts_and_leave_the_model_alone(self):
        before = state_of_model()
        verdicts = []
        for rows, columns in ((1, 128), (4, 8), (64, 64)):
            launch = edited_transpose(rows, columns)
            target.zero_()
            start = time.perf_counter()
            with ws.profile(kernel="transpose") as run:
                launch()
            verdicts.append(run.report.launches[0].verdict)
            print(f"{time.perf_counter() - start:.2f} s to: {verdicts[-1]}")
            self.assertTrue(torch.equal(target, source.T))
        self.assertEqual(len(set(verdicts) - {None}), 3)
        self.assertTrue(all(map(torch.equal, before, state_of_model())))

    def test_a_hundred_blocks_leak_nothing(self):
        launch = edited_transpose(32, 32)
        for block in range(105):
            if block == 5:
                before, files = megabytes_in_use(), len(os.listdir("/proc/self/fd"))
            with ws.profile(set="quick") as run:
                launch()
        self.assertIsNone(run.report.launches[0].not_measured)
        after = megabytes_in_use()
        print(f"100 blocks: {after[0] - before[0]:+.1f} MB on the host, {after[1] - before[1]:+.1f} MB on the GPU")
        self.assertLessEqual(after[1], before[1])
        self.assertLess(after[0] - before[0], 20)  # The allocator's own drift.
        self.assertEqual(len(os.listdir("/proc/self/fd")), files)

    def test_advise_names_the_vocabulary(self):
        start = time.perf_counter()
        report = ws.advise(step)
        print(f"advise: {time.perf_counter() - start:.1f} s, {[change.rule for change in report.changes]}")
        self.assertIn("misaligned-matmul", [change.rule for change in report.changes[:2]])

    def test_captures_rerun_alike(self):
        for name, kernel, work in (("gemm", "regex:nvjet", step), ("attention", "regex:cudnn.*fprop", step),
                                   ("triton", "transpose", edited_transpose(16, 16))):
            with self.subTest(name):
                with ws.capture(name, kernel=kernel):
                    work()
                in_place = []
                for _ in range(RUNS_FOR_A_MEAN):
                    with ws.profile(kernel=kernel, count=1, metrics=COUNTS) as run:
                        work()
                    in_place.append(run.report.launches[0].metrics)
                share = Path(f"{name}.wscap").stat().st_size / torch.cuda.memory_reserved()
                reruns = [ws.rerun(name, metrics=COUNTS) for _ in range(RUNS_FOR_A_MEAN)]
                self.assertLess(share, 0.05)
                self.assertTrue(all(rerun.outputs_match for rerun in reruns))
                print(f"{name}: {share:.2%} of the memory held")
                for metric in COUNTS:
                    value = statistics.mean(metrics[metric] for metrics in in_place)
                    rerun_value = statistics.mean(rerun.report.launches[0].metrics[metric] for rerun in reruns)
                    print(f"  {metric}: {rerun_value} alone, {value} in place")
                    self.assertAlmostEqual(rerun_value, value, delta=0.02 * value, msg=metric)


unittest.main()
