"""Runs the warpscope command, which does all the analysis."""

import os
import subprocess
import warnings
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

PREFIX = Path(__file__).parent
COMMAND = PREFIX / "bin/warpscope"

AnyPath = str | os.PathLike[str]
Option = str | int | float | bool | os.PathLike[str] | Sequence[str | int] | None

_SHORT_NAMES = {"kernel": "kernel-name", "count": "launch-count", "skip": "launch-skip"}
# The package uses these itself, to get its results.
_OWN_FLAGS = {"export", "json", "csv", "log-file", "watch"}


class Error(Exception):
    """Profiling failed, or an option or a file is wrong. The message says what to do."""


class ProfilerWarning(UserWarning):
    """There is a result, and something that its reader should know."""


def flags_of(options: Mapping[str, Option]) -> list[str]:
    """Turns cache_control="none" into --cache-control=none, and a list into a repeated flag."""
    flags = []
    for keyword, given in options.items():
        name = _SHORT_NAMES.get(keyword, keyword.replace("_", "-"))
        if name in _OWN_FLAGS:
            raise Error(f"{keyword} is an option of the command only. To keep a report, call its save()")
        values: Sequence[object] = [given]
        if isinstance(given, Sequence) and not isinstance(given, str):
            values = given
        for value in values:
            if value is not None:
                flags.append(f"--{name}={('yes' if value else 'no') if isinstance(value, bool) else value}")
    return flags


def output_flag(name: str, path: AnyPath) -> str:
    """The command would take a % in the path for a macro."""
    return f"--{name}={os.fspath(path).replace('%', '%%')}"


def messages_in(log: str) -> str:
    """The command's warnings and errors, and whatever a compiler said before them."""
    return "\n".join(line.removeprefix("==ERROR== ").removeprefix("==WARNING== ") for line in log.splitlines())


def warn_of(log: str) -> None:
    for message in messages_in(log).splitlines():
        warnings.warn(message, ProfilerWarning, stacklevel=4)


def run(words: Iterable[AnyPath]) -> subprocess.CompletedProcess[str]:
    return subprocess.run([COMMAND, *words], stdin=subprocess.DEVNULL, capture_output=True, encoding="utf-8",
                          errors="replace", check=False)


def output_of(words: Iterable[AnyPath]) -> str:
    result = run(words)
    if result.returncode != 0:
        raise Error(messages_in(result.stderr))
    return result.stdout
