"""Lifting one launch out of this process, and running it again alone."""

import contextlib
import json
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from ._blocks import collecting
from ._command import AnyPath, Error, Option, flags_of, messages_in, output_flag, run, warn_of
from ._records import KernelChange, record_of
from ._reports import Report
from ._scratch import ScratchReport


@contextlib.contextmanager
def capture(path: AnyPath, *, overwrite: bool = False, **options: Option) -> Iterator[None]:
    """Saves the block's first launch that the options select in `path`, with .wscap added if that lacks it."""
    logs: list[str] = []
    words = ["capture", output_flag("export", path), *flags_of({**options, "force_overwrite": overwrite})]
    with collecting(words, logs.append):
        yield
    if "==ERROR==" in logs[0]:
        raise Error(messages_in(logs[0]))
    warn_of(logs[0])


@dataclass(frozen=True)
class Rerun:
    """`outputs_match` is None if the captured kernel's outputs vary. `time` is None unless a kernel was swapped in."""

    outputs_match: bool | None
    message: str
    time: KernelChange | None
    report: Report


def rerun(path: AnyPath, with_file: AnyPath | None = None, **options: Option) -> Rerun:
    """Profiles a capture, or the kernel of `with_file` in its place. This runs the code that the capture holds."""
    scratch = ScratchReport()
    result = run(["rerun", "--json", "--quiet", output_flag("export", scratch.path),
                  *flags_of({**options, "with": with_file}), Path(path).absolute()])
    if not result.stdout:
        raise Error(messages_in(result.stderr))
    warn_of(result.stderr)
    answer = json.loads(result.stdout)
    time = record_of(KernelChange, answer["diff"]["kernels"][0]) if answer["diff"] else None
    return Rerun(answer["outputs_match"], answer["outputs"]["message"], time, Report(scratch.path, scratch))
