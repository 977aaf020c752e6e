"""The installed wheel, with no GPU. scripts/test-wheel runs this in fresh environments."""

import importlib.metadata
import json
import os
import shutil
import signal
import subprocess
import sys
import tempfile
import textwrap
import unittest
from pathlib import Path

import warpscope_profiler as ws

ROOT = Path(__file__).resolve().parents[2]
FAKES = ROOT / "build/release/tests/fakes"
EXAMPLE = ROOT / "examples/transpose.wsrep"
ON_FAKES = {**os.environ, "WARPSCOPE_CUPTI": "libcuda.so.1", "LD_LIBRARY_PATH": str(FAKES)}
PRELUDE = f"""
import ctypes, os, signal, time, warnings
gpu = ctypes.CDLL("{FAKES}/libcalls_for_python.so")
gpu.first_word.restype = ctypes.c_uint64
METRICS = ["smsp__inst_executed.sum", "dram__bytes_read.sum"]

def failure_of(work):
    try:
        work()
    except ws.Error as error:
        return str(error)

def one_block(**options):
    with ws.profile(metrics=METRICS, **options) as run:
        gpu.launch_kernel()
    return run.report.launches
"""


class InEmptyFolder(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)


class Reports(InEmptyFolder):
    def test_open_with_typed_parts(self):
        report = ws.open(EXAMPLE)
        self.assertEqual([launch.kernel for launch in report.launches], ["naive", "tiled", "padded"])
        naive, tiled, padded = report.launches
        self.assertEqual(naive.block, (32, 8, 1))
        self.assertAlmostEqual(padded.metrics["dram__bytes_read.sum"] / 8192**2, 4, delta=0.1)
        self.assertEqual((tiled.findings[0].rule, tiled.findings[0].file), ("bank-conflicts", "transpose.cu"))
        self.assertEqual(report.kernels[0].name, "naive")
        self.assertIn("naive", str(report))
        self.assertEqual(len(ws.open(EXAMPLE, kernel=["naive", "regex:^pad"]).launches), 2)

    def test_of_advise_have_lines_and_changes(self):
        report = ws.open(ROOT / "tests/fixtures/steps/odd-vocabulary.wsrep")
        self.assertEqual((report.changes[0].rule, report.changes[0].file), ("misaligned-matmul", "model_faults.py"))
        self.assertGreater(report.lines[0].total_ns, 0)

    def test_can_be_compared(self):
        change = ws.diff(EXAMPLE, ws.open(EXAMPLE), pair="naive=padded").kernels[0]
        self.assertTrue(change.real)
        self.assertLess(change.change, -0.5)
        steps = EXAMPLE.parent.parent / "tests/fixtures/steps"
        self.assertLess(ws.diff(steps / "pageable-batch.wsrep", steps / "pageable-batch-fixed.wsrep").step_change, -0.5)

    def test_are_saved_under_any_name_and_replace_nothing_unasked(self):
        path = self.folder / "-100% é.wsrep"
        ws.open(EXAMPLE).save(path)
        self.assertEqual(len(ws.open(path).launches), 3)
        self.assertRaisesRegex(ws.Error, "exists", ws.open(EXAMPLE).save, path)
        ws.open(EXAMPLE, kernel="naive").save(path, overwrite=True)
        self.assertEqual(len(ws.open(path).launches), 1)

    def test_that_are_wrong_say_why(self):
        self.assertRaisesRegex(ws.Error, "absent", ws.open, "absent")
        self.assertRaisesRegex(ws.Error, "Did you mean --kernel-name", ws.open, EXAMPLE, kernel_nme="k")


class Command(InEmptyFolder):
    def test_has_the_version_of_the_wheel(self):
        self.assertEqual(subprocess.check_output(["warpscope", "--version"], text=True).split()[1],
                         importlib.metadata.version("warpscope-profiler"))

    def test_profiles_recorded_launches(self):
        program = ROOT / "build/release/tests/recorded_program"
        output = subprocess.run(["warpscope", "--json", program, EXAMPLE], capture_output=True, check=True).stdout
        self.assertEqual(json.loads(output)["launches"][1]["findings"][0]["rule"], "bank-conflicts")

    def test_leaves_the_programs_signals_as_they_were(self):
        output = subprocess.run(["warpscope", "grep", "SigIgn", "/proc/self/status"], capture_output=True).stdout
        ignored = int(output.split(b"SigIgn:")[1].split()[0], 16)
        self.assertEqual(ignored & (1 << signal.SIGPIPE - 1 | 1 << signal.SIGXFSZ - 1), 0)

    def test_finds_what_other_wheels_bring(self):
        tool = self.folder / "site-packages/triton/backends/nvidia/bin/nvdisasm"
        tool.parent.mkdir(parents=True)
        tool.touch(0o755)
        libraries = self.folder / "site-packages/nvidia/cu13/lib"
        libraries.mkdir(parents=True)
        for name in ("libcupti.so.13", "libnvperf_host.so"):
            shutil.copy(FAKES / "libcuda.so.1", libraries / name)
        variables = {"PATH": os.path.dirname(sys.executable), "PYTHONPATH": str(self.folder / "site-packages"),
                     "LD_LIBRARY_PATH": str(FAKES)}
        output = subprocess.run(["warpscope", "doctor"], env=variables, capture_output=True, text=True).stdout
        self.assertIn(str(libraries), output)
        if not Path("/usr/local/cuda/bin/nvdisasm").exists():
            self.assertIn(str(tool), output)


class Blocks(InEmptyFolder):
    """Each runs in a process of its own, on the fake driver."""

    def output_of(self, code, before_import="", around=()):
        script = self.folder / "script.py"
        script.write_text(f"{PRELUDE}\n{before_import}\nimport warpscope_profiler as ws\n{textwrap.dedent(code)}")
        result = subprocess.run([*around, sys.executable, script], cwd=self.folder, capture_output=True, text=True,
                                env={**ON_FAKES, "TMPDIR": str(self.folder)}, timeout=200)
        self.assertEqual(result.returncode, 0, result.stderr)
        self.assertEqual(list(self.folder.glob("warpscope-*")), [])
        return result.stdout

    def test_measure_their_own_launches_and_leave_the_results_alone(self):
        self.output_of("""
            expected = 1
            for block in range(30):
                gpu.launch_kernel()
                expected = (4 * expected + 1) % 2**64
                [launch] = one_block()
                assert launch.metrics["dram__bytes_read.sum"] == expected % 1_000_003 + 1
                assert launch.stack[0].function == "one_block"
                expected = (4 * expected + 1) % 2**64
                held = [len(os.listdir("/proc/self/" + each)) for each in ("fd", "task")]
                held_at_first = held if block == 0 else held_at_first
            assert gpu.first_word() == expected
            assert held == held_at_first
            """)

    def test_survive_an_exception_and_ctrl_c(self):
        self.output_of("""
            for fail in (lambda: 1 / 0, lambda: os.killpg(0, signal.SIGINT) or time.sleep(9)):
                try:
                    with ws.profile(metrics=METRICS) as run:
                        gpu.launch_kernel()
                        fail()
                except (ZeroDivisionError, KeyboardInterrupt):
                    assert run.report.launches[0].not_measured is None
                assert len(one_block()) == 1
            """, before_import="os.setpgrp(); signal.signal(signal.SIGINT, signal.default_int_handler)")

    def test_can_be_left_while_a_kernel_is_stuck(self):
        self.output_of("""
            signal.signal(signal.SIGALRM, signal.default_int_handler)
            try:
                with ws.profile(metrics=METRICS):
                    gpu.launch_busy_kernel(9000)
                    signal.alarm(1)
            except KeyboardInterrupt:
                pass
            assert "still busy" in failure_of(one_block)
            """)

    def test_outlive_a_replay_that_never_ends(self):
        self.output_of("""
            with warnings.catch_warnings(record=True), ws.profile(metrics=METRICS) as run:
                gpu.launch_kernel_whose_replay_never_ends()
            assert "watchdog" in " ".join(run.report.json["notices"])
            assert run.report.launches[0].not_measured is not None
            assert ctypes.CDLL("libcuda.so.1").cuCtxSynchronize() != 0  # The rewound memory cannot be used.
            """)

    def test_say_what_is_wrong(self):
        self.output_of("""
            assert "no set 'ful'" in failure_of(lambda: one_block(set="ful"))
            assert "runs once" in failure_of(lambda: one_block(replay_mode="application"))
            assert "save()" in failure_of(lambda: one_block(export="name"))
            with warnings.catch_warnings(record=True) as heard:
                assert "--kernel-name" in failure_of(lambda: one_block(kernel="absent"))
            assert heard[0].category is ws.ProfilerWarning
            with ws.survey() as run:
                assert "one at a time" in failure_of(one_block)
                assert "not ended" in failure_of(lambda: run.report)
                gpu.launch_kernel()
            assert len(run.report.launches) == 1
            """)

    def test_refuse_memory_that_they_have_not_seen(self):
        output = self.output_of("print(failure_of(one_block))", before_import="gpu.launch_kernel()")
        self.assertIn("Import it first", output)

    def test_survey_and_advise_work_after_a_late_import(self):
        self.output_of("""
            for _ in range(2):
                with ws.survey() as run:
                    gpu.launch_kernel()
                assert len(run.report.launches) == 1
            assert ws.advise(lambda: gpu.launch_busy_kernel(1)).json["step"]["launches"] == 1
            """, before_import="gpu.launch_kernel()")

    def test_are_refused_under_the_command(self):
        self.assertIn("plain python", self.output_of("print(failure_of(one_block))", around=["warpscope", "survey"]))

    def test_advise_calls_the_step_until_it_has_an_answer(self):
        self.output_of("""
            report = ws.advise(lambda: (gpu.launch_busy_kernel(5), gpu.wait_for_gpu()))
            assert report.json["step"]["launches"] == 1 and report.json["step"]["repeats"]
            assert len(one_block()) == 1
            """)

    def test_try_changes_times_another_program(self):
        self.output_of(f"""
            import sys
            with open("loop.py", "w") as file:
                file.write("import ctypes\\ngpu = ctypes.CDLL('{FAKES}/libcalls_for_python.so')\\n"
                           "for _ in range(30):\\n gpu.launch_busy_kernel(20)\\n gpu.wait_for_gpu()")
            report = ws.try_changes([sys.executable, "loop.py"], budget=100)
            assert report.json["baseline_ns"] > 19e6 and report.trials == []
            assert "no change to try" in str(report)
            assert "status 1" in failure_of(lambda: ws.try_changes(["false"]))
            """)

    def test_capture_and_rerun(self):
        self.output_of(f"""
            with ws.capture("saved", skip=1):
                gpu.launch_kernel()
                gpu.launch_kernel()
            alone = ws.rerun("saved", metrics=METRICS)
            assert alone.outputs_match and alone.report.launches[0].metrics["dram__bytes_read.sum"] == 5 + 1
            wrong = ws.rerun("saved", "{FAKES}/kernels.cubin", kernel="release", metrics=METRICS)
            assert wrong.outputs_match is False and wrong.time.kernel == "release"
            assert "cannot read" in failure_of(lambda: ws.rerun("absent"))
            """)


if __name__ == "__main__":
    unittest.main()
