"""Times warpscope beside CUPTI's own per-kernel replay, in one run. docs/benchmarks.md gives the method.

python3 bench/run.py BUILD [PART...]
"""

import json
import math
import os
import re
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
BUILD = Path(sys.argv[1]).resolve()
WARPSCOPE = str(BUILD / "bin/warpscope")
QUIET = [WARPSCOPE, "--quiet", "-f", "-o", "report"]
MARKED = [*QUIET, "--profile-from-start", "off"]
EVERY_LAUNCH = [*QUIET, "--all-launches"]
ZOO = str(BUILD / "programs/zoo")
HAZARDS = str(BUILD / "programs/more_hazards")
STRESS = str(BUILD / "programs/stress")
HARM = str(BUILD / "programs/harm")
ON_CUE = [sys.executable, str(ROOT / "bench/on_cue.py")]
GPT2 = [*ON_CUE, str(ROOT / "tests/programs/gpt2_step.py")]


@dataclass
class Run:
    output: str
    seconds: float
    megabytes: float
    ended_at: float

    def after(self, words: str) -> float:
        return float(self.output.split(words, 1)[1].split()[0])


class Process:
    def __init__(self, command: list[str]):
        self.command = command
        self.output = tempfile.TemporaryFile("a+")
        self.start = time.perf_counter()
        self.child = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=self.output, stderr=self.output)

    def last_output(self) -> str:
        size = os.fstat(self.output.fileno()).st_size
        return os.pread(self.output.fileno(), 65536, max(0, size - 65536)).decode(errors="replace")

    def has_ended(self) -> bool:
        return os.waitid(os.P_PID, self.child.pid, os.WEXITED | os.WNOHANG | os.WNOWAIT) is not None

    def finish(self) -> Run:
        assert self.child.stdin is not None
        self.child.stdin.close()
        _, status, usage = os.wait4(self.child.pid, 0)
        if status != 0:
            sys.exit(f"{' '.join(self.command)} failed:\n{self.last_output()[-2000:]}")
        return Run(self.last_output(), time.perf_counter() - self.start, usage.ru_maxrss / 1000, time.time())


def run(command: list[str]) -> Run:
    return Process(command).finish()


def in_turn(commands: list[list[str]]) -> Iterator[Run]:
    """Starts commands that run on_cue.py together, and then lets them have the GPU one at a time."""
    processes = [Process(command) for command in commands]
    for process in processes:
        while "ready" not in process.last_output() and not process.has_ended():
            time.sleep(0.1)
    return (process.finish() for process in processes)


def baseline(command: list[str], launches: int, stride: int = 1) -> list[str]:
    return ["env", f"CUDA_INJECTION64_PATH={BUILD}/bench/libbaseline.so", f"BASELINE_LAUNCHES={launches}",
            f"BASELINE_STRIDE={stride}", *command]


def measured_launches() -> int:
    launches = json.loads(subprocess.check_output([WARPSCOPE, "-i", "report", "--json"]))["launches"]
    return sum(launch["not_measured"] is None for launch in launches)


def fastest(command: list[str]) -> float:
    return min(run(command).seconds for _ in range(3))


def longest_pause() -> float:
    """Between two launches, in the program's own run."""
    run([WARPSCOPE, "-i", "report", "-f", "--trace", "trace.json"])
    events = json.loads(Path("trace.json").read_text())["traceEvents"]
    starts = sorted(event["ts"] for event in events if "dur" in event)
    return float(max(later - earlier for earlier, later in zip(starts, starts[1:]))) / 1e6


def step() -> None:
    sampled, stride = 60, 18
    tops = ("5", "1000")
    runs = in_turn([baseline(GPT2, sampled, stride), [*MARKED, *GPT2], [*MARKED, "--set", "quick", *GPT2],
                    [WARPSCOPE, "advise", "--brief", "--kill", "yes", *GPT2, "1000"],
                    [WARPSCOPE, "survey", *MARKED[1:], "-o", "survey", *GPT2]])
    theirs = next(runs).after("seconds") / sampled
    print(f"GPT-2 step, baseline: {1000 * theirs:.1f} ms per launch")
    for name in ("basic", "quick"):
        ours = next(runs).after("region")
        count = measured_launches()
        print(f"GPT-2 step, {name}: {count} launches in {ours:.2f} s, {1000 * ours / count:.1f} ms each, "
              f"{theirs * count / ours:.1f} times the baseline, longest pause {longest_pause():.1f} s")
    advised = next(runs)
    print(f"GPT-2 step, advise: {advised.ended_at - advised.after('first mark at'):.1f} s from the first step")
    next(runs)

    full = [*MARKED, "--set", "full", "--page", "details", "--log-file", "full.txt"]
    runs = in_turn([*([*MARKED, "--top", most, "-i", "survey", *GPT2] for most in tops),
                    [*full, "--top", "1000", "-i", "survey", *GPT2]])
    for most in tops:
        seconds = next(runs).after("region")
        print(f"GPT-2 step, --top {most}: {measured_launches()} launches in {seconds:.2f} s, "
              f"{theirs * count / seconds:.0f} times the baseline for the whole step")
    result = next(runs)
    print(f"GPT-2 step, --top 1000 --set full: {measured_launches()} launches in {result.after('region'):.1f} s, and "
          f"{result.ended_at - result.after('first mark at'):.1f} s to the end of the output")


def whole_run() -> None:
    unmarked = [*GPT2, "200", "12", "unmarked"]
    alone, profiled = (each.ended_at - each.after("cue at") for each in in_turn([unmarked, [*QUIET, *unmarked]]))
    kinds = json.loads(subprocess.check_output([WARPSCOPE, "-i", "report", "--json"]))["kinds"]
    print(f"200 unmarked GPT-2 steps: {profiled:.1f} s against {alone:.1f} s alone, with counters for "
          f"{sum(kind['not_measured'] is None for kind in kinds)} of {len(kinds)} kinds")


def overhead() -> None:
    by_turns = [*ON_CUE, str(ROOT / "bench/on_and_off.py")]
    toggled = ["--quiet", "--toggle-signal", "USR1", "-o", "toggled", "--log-file", "toggled.txt", *by_turns, "signal"]
    tools = {"torch.profiler, CUDA only": [*by_turns, "torch"],
             "survey": [WARPSCOPE, "survey", *toggled],
             "sample": [WARPSCOPE, "sample", *toggled]}
    runs = in_turn([*tools.values(), [WARPSCOPE, "survey", *MARKED[1:], *GPT2, "20"]])
    for name in tools:
        extra = [100 * (float(ratio) - 1) for ratio in re.findall(r"^ratio (\S+)", next(runs).output, re.MULTILINE)]
        students_t = 2.13  # For 95% and 16 rounds.
        print(f"GPT-2 step under {name}: {statistics.mean(extra):+.1f}% "
              f"+- {students_t * statistics.stdev(extra) / math.sqrt(len(extra)):.1f}")
    survey = next(runs)
    listed = survey.after("Survey:")
    print(f"survey of 20 steps: {survey.after('region'):.2f} s, {listed / 20:.0f} launches in each, "
          f"{100 * measured_launches() / listed:.1f}% with counters")


def cliffs() -> None:
    loop = run([*EVERY_LAUNCH, STRESS, "pool-loop", "100"])
    print(f"A free after each launch: {measured_launches()} launches, {loop.after('right'):.1f} ms each")
    many = [STRESS, "many-launches", "1000000"]
    alone, surveyed = run(many), run([WARPSCOPE, "survey", *QUIET[1:], *many])
    print(f"A million launches: {1000 * surveyed.after('right'):.1f} us each under survey, "
          f"{1000 * alone.after('right'):.1f} us alone")


def long_kernel() -> None:
    whole = run([*QUIET, STRESS, "long-kernel", "4600"]).seconds
    launch = json.loads(subprocess.check_output([WARPSCOPE, "-i", "report", "--json"]))["launches"][0]
    seconds = launch["duration_in_program_ns"] / 1e9
    print(f"A kernel of {seconds:.2f} s: {whole:.1f} s, {whole / seconds:.1f} times its duration")


def small() -> None:
    theirs = fastest(baseline([ZOO], 1))
    ours = fastest([*MARKED, "-c", "1", ZOO])
    print(f"zoo, one launch: {ours:.2f} s against the baseline's {theirs:.2f} s, {100 * (ours / theirs - 1):+.0f}%")
    print(f"zoo, --set full: {fastest([*MARKED, '--set', 'full', '--page', 'details', ZOO]):.2f} s")
    plain, ballast = fastest([*MARKED, ZOO]), fastest([*MARKED, ZOO, "30"])
    print(f"zoo: {plain:.2f} s; with 30 GiB of ballast {ballast:.2f} s, {ballast / plain:.2f} times")


def growth() -> None:
    for launches in ("2000", "20000"):
        result = run([*EVERY_LAUNCH, "--set", "quick", HAZARDS, "many-launches", launches])
        megabytes = result.after("VmHWM:") / 1000
        print(f"{launches} launches: {result.seconds:.1f} s, program and collector {megabytes:.0f} MB")


def one_pass() -> None:
    for metrics in ("gpu__time_duration.sum,dram__bytes_read.sum", "smsp__inst_executed.sum"):
        result = run([*QUIET, "--metrics", metrics, HAZARDS, "many-launches", "20000"])
        print(f"{measured_launches()} launches with {metrics}: {result.seconds:.1f} s")


def copies() -> None:
    loop = run([*EVERY_LAUNCH, STRESS, "managed-loop", "200"])
    print(f"Managed memory: {measured_launches()} launches, {loop.after('right'):.1f} ms each")
    beside = run([*EVERY_LAUNCH, HARM, "beside-pinned", "400"])
    print(f"Beside pinned memory: {1e3 * beside.seconds / measured_launches():.1f} ms for a launch, whole process")
    ballast = run([*QUIET, STRESS, "managed-ballast", "8"])
    print(f"8 GiB of managed ballast: free memory fell by {ballast.after('fell by'):.0f} MiB")


def full_memory() -> None:
    weights = run([*MARKED, HAZARDS, "weights", "60"])
    print(f"60 GiB of random data: {weights.seconds:.1f} s, {measured_launches()} launches measured")
    ours = run([*MARKED, HAZARDS, "unkind", "60"])
    each = 1000 * ours.after("region") / measured_launches()
    print(f"90% full, a boundary every 20 launches: {each:.0f} ms per launch, "
          f"longest pause {ours.after('longest pause'):.1f} s")
    # The baseline copies all memory for each launch, which can take minutes.
    limit = 15 + round(ours.seconds)
    theirs = run(baseline(["sh", "-c", f'timeout -s KILL {limit} "$0" unkind 20 || true', HAZARDS], 1))
    if "seconds" in theirs.output:
        print(f"The same, baseline: {1000 * theirs.after('seconds'):.0f} ms per launch")
    else:
        print(f"The same, baseline: its first launch was unfinished after {limit} s; our run took {ours.seconds:.1f} s")


def reports() -> None:
    def scaled(launches: int, kernels: int, ranks: int, fixture: str = "zoo-basic") -> list[str]:
        model = str(ROOT / f"tests/fixtures/{fixture}.wsrep")
        run([str(BUILD / "bench/scale_report"), model, str(launches), str(kernels), str(ranks), "scaled"])
        return [f"scaled.{rank}.wsrep" for rank in range(ranks)]

    def surveys_of_ranks(ranks: int) -> list[str]:
        names = [f"survey.{rank}.wsrep" for rank in range(ranks)]
        for rank, name in enumerate(names):
            shutil.copyfile(ROOT / "tests/fixtures/gpt2/survey.wsrep", name)
            run(["sqlite3", name, f"UPDATE processes SET rank = {rank}, pid = {rank}"])
        return names

    def show(name: str, result: Run) -> None:
        print(f"{name}: {result.seconds:.2f} s, {result.megabytes:.0f} MB")

    show("merge, 256 ranks of 1000 launches", run([WARPSCOPE, "merge", "-f", "-o", "all", *scaled(1000, 70, 256)]))
    show("-i, 100000 launches of 70 kernels", run([WARPSCOPE, "-i", *scaled(100000, 70, 1)]))
    [survey] = scaled(500000, 70, 1, "gpt2/survey")
    show("--json, a survey of 500000 launches", run([WARPSCOPE, "-i", survey, "--json", "--log-file", "/dev/null"]))
    for launches in (1000, 10000):
        [report] = scaled(launches, launches, 1)
        show(f"-i, {launches} launches", run([WARPSCOPE, "-i", report]))
        show(f"diff, {launches} launches", run([WARPSCOPE, "diff", report, report]))
        show(f"--html, {launches} launches", run([WARPSCOPE, "-i", report, "-f", "--html", "page.html"]))
    print(f"HTML of 10000 launches, all of different kernels: {Path('page.html').stat().st_size / 1e6:.1f} MB")
    print(run(["node", str(ROOT / "bench/open_page.mjs"), "page.html"]).output, end="")
    run([WARPSCOPE, "merge", "-f", "-o", "all", *surveys_of_ranks(4)])
    run([WARPSCOPE, "-i", "all.wsrep", "-f", "--html", "page.html"])
    print("The timeline of four surveys of GPT-2, side by side:")
    print(run(["node", str(ROOT / "bench/open_page.mjs"), "page.html#timeline"]).output, end="")


PARTS = {part.__name__: part
         for part in (step, whole_run, overhead, cliffs, long_kernel, small, growth, one_pass, copies, full_memory,
                      reports)}

with tempfile.TemporaryDirectory() as folder:
    os.chdir(folder)
    for chosen in sys.argv[2:] or PARTS:
        PARTS[chosen]()
