"""The parts of a report. Each has the JSON keys of its name, which docs/output.md lists."""

import dataclasses
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, TypeVar, cast

Json = Mapping[str, Any]


@dataclass(frozen=True)
class Frame:
    """A place in the program. What is not known is None."""

    file: str | None
    line: int | None
    function: str | None
    path: str | None


@dataclass(frozen=True)
class Line(Frame):
    """The GPU time that one of the user's lines launches in a step."""

    total_ns: int
    backward_ns: int
    launches: int
    operator: str


@dataclass(frozen=True)
class Change(Frame):
    """What to write at a line, and the time that it would save in each step."""

    rule: str
    message: str
    saves_ns: int


@dataclass(frozen=True)
class Finding:
    """One thing that limits a kernel."""

    rule: str
    message: str
    file: str | None
    line: int | None
    estimated_speedup_pct: float | None


@dataclass(frozen=True)
class Hotspot:
    """The samples of one of a kernel's lines."""

    file: str | None
    line: int | None
    samples: int
    share: float
    stalls: Mapping[str, int]


@dataclass(frozen=True)
class Launch:
    """A missing metric is None, and `not_measured` says why. `stand_in` is the ID of one measured in its place."""

    id: int
    kernel: str
    demangled: str
    grid: tuple[int, int, int] | None
    block: tuple[int, int, int] | None
    duration_in_program_ns: int | None
    operator: str | None
    backward: bool
    verdict: str | None
    not_measured: str | None
    stand_in: int | None
    metrics: Mapping[str, float | None] = dataclasses.field(repr=False)
    findings: list[Finding] = dataclasses.field(repr=False)
    hotspots: list[Hotspot] = dataclasses.field(repr=False)
    stack: list[Frame] = dataclasses.field(repr=False)


@dataclass(frozen=True)
class Kernel(Launch):
    """All launches of a kernel, or of one kind of launch, with the values of a typical one."""

    name: str
    share: float
    count: int | None
    total_ns: int | None


@dataclass(frozen=True)
class KernelChange:
    """A kind of launch in two reports. A change of 0.2 is 20% slower, and a real one is beyond the noise."""

    kernel: str
    change: float | None
    difference_ns: int
    real: bool
    findings_gone: list[str]
    findings_new: list[str]


@dataclass(frozen=True)
class Trial:
    """A change that `try` ran. A speed-up is over the best version before it, and a real one is beyond the noise."""

    name: str
    outcome: str
    kept: bool
    step_ns: int | None
    speedup: float | None
    real: bool
    alters_numerics: bool
    drift: float | None
    not_measured: str | None
    code: str = dataclasses.field(repr=False)


Record = TypeVar("Record", bound=Frame | Finding | Hotspot | Launch | KernelChange | Trial)


def record_of(kind: type[Record], entry: Json) -> Record:
    values: dict[str, Any] = {field.name: entry.get(field.name) for field in dataclasses.fields(kind)}
    if issubclass(kind, Launch):
        values.update({name: entry[name] and tuple(entry[name]) for name in ("grid", "block")},
                      findings=[record_of(Finding, each) for each in entry["findings"]],
                      hotspots=[record_of(Hotspot, each) for each in entry["hotspots"]],
                      stack=[record_of(Frame, each) for each in entry["stack"]])
    return cast(Record, kind(**values))
