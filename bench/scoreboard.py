"""Holds each rung's first finding against the gain of the rung that fixes it. docs/benchmarks.md gives the method."""

import argparse
import json
import statistics
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

LEAST_GAIN_OF_A_STEP = 0.1
LARGE_PROMISE = 0.3
CLEARLY_FASTER = 1.5


@dataclass
class Rung:
    ladder: str
    name: str
    faults: list[str]
    fixed_in: str
    microseconds: float
    first_finding: str
    estimate: float | None
    largest_promise: float

    def is_called_done(self) -> bool:
        return self.first_finding in ("at-memory-roof", "at-compute-roof")


def record(warpscope: Path, program: Path, metric_set: str, stem: Path) -> None:
    command = [sys.executable, str(program)] if program.suffix == ".py" else [str(program.resolve())]
    stem.with_suffix(".txt").write_bytes(subprocess.check_output(command))
    subprocess.check_call([warpscope, "--quiet", "--set", metric_set, "--profile-from-start", "off", "-f", "-o", stem,
                           *command, "profiled"])


def read_rungs(warpscope: Path, stem: Path) -> list[Rung]:
    lines = [line.split()[1:] for line in stem.with_suffix(".txt").read_text().splitlines() if line.startswith("rung ")]
    launches = json.loads(subprocess.check_output([warpscope, "-i", stem, "--json"]))["launches"]
    rungs = []
    for (ladder, name, faults, fixed_in, microseconds, result), launch in zip(lines, launches, strict=True):
        if result != "right":
            sys.exit(f"{ladder} {name} gives another result than the first rung")
        findings = launch["findings"]
        first = findings[0] if findings else {"rule": "none", "estimated_speedup_pct": None}
        promises = [(finding["estimated_speedup_pct"] or 0) / 100 for finding in findings]
        rungs.append(Rung(ladder, name, faults.split("|"), fixed_in, float(microseconds), first["rule"],
                          promises[0] if first["estimated_speedup_pct"] else None, max(promises, default=0)))
    return rungs


def percent(share: float | None) -> str:
    return "" if share is None else f"{100 * share:.0f}%"


def score(rungs: list[Rung]) -> None:
    by_name = {(rung.ladder, rung.name): rung for rung in rungs}

    def best_time(rung: Rung) -> float:
        following = by_name.get((rung.ladder, rung.fixed_in))
        return min(rung.microseconds, best_time(following)) if following else rung.microseconds

    right = 0
    errors = []
    print(f"{'Rung':32}{'us':>9}  {'Next change':20}{'Gain':>5}  {'First finding':20}{'Estimate':>8}")
    for rung in rungs:
        following = by_name.get((rung.ladder, rung.fixed_in))
        gain = 1 - following.microseconds / rung.microseconds if following else None
        remark = ""
        if gain is not None and gain >= LEAST_GAIN_OF_A_STEP and rung.faults != ["-"]:
            right += rung.first_finding in rung.faults
            remark = "right" if rung.first_finding in rung.faults else "missed"
            errors.append(abs((rung.estimate or 0) - gain))
        print(f"{rung.ladder + ' ' + rung.name:32}{rung.microseconds:9.1f}  {rung.faults[0]:20}{percent(gain):>5}  "
              f"{rung.first_finding:20}{percent(rung.estimate):>8}  {remark}")

    tuned = [rung for rung in rungs if rung.faults == ["tuned"]]
    promised = sum(rung.largest_promise >= LARGE_PROMISE for rung in tuned)
    called_done = sum(rung.is_called_done() and rung.microseconds >= CLEARLY_FASTER * best_time(rung) for rung in rungs)
    print(f"The first finding named the next change on {right} of {len(errors)} steps ({percent(right / len(errors))})")
    print(f"Median error of its estimate: {100 * statistics.median(errors):.1f} points")
    print(f"Tuned kernels that were promised {percent(LARGE_PROMISE)}: {promised} of {len(tuned)}")
    print(f"Kernels that were called done, though a later rung is {CLEARLY_FASTER} times as fast: {called_done}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path)
    parser.add_argument("programs", type=Path, nargs="*", help="other ladders, which print what ladder.cuh does")
    parser.add_argument("--set", default="detailed")
    parser.add_argument("--keep", type=Path, help="a folder for the recordings. Those that it holds need no GPU")
    options = parser.parse_args()
    warpscope = options.build / "bin/warpscope"
    own_ladders = [options.build / "programs/ladders", Path(__file__).parent / "ladders/triton_ladders.py"]
    rungs = []
    with tempfile.TemporaryDirectory() as temporary:
        folder = options.keep or Path(temporary)
        folder.mkdir(exist_ok=True)
        for program in options.programs or own_ladders:
            stem = folder / f"{program.stem}-{options.set}"
            if not stem.with_suffix(".wsrep").exists():
                record(warpscope, program, options.set, stem)
            rungs += read_rungs(warpscope, stem)
    score(rungs)


if __name__ == "__main__":
    main()
