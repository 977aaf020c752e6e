"""The probe's messages to the launcher: one line of JSON each, in a file for each process."""

from __future__ import annotations

import functools
import json
import math
import os
from collections.abc import Callable, Iterable
from typing import Any

_owner = os.getpid()


def is_on() -> bool:
    """A forked child, such as a loader's worker, is not watched."""
    return os.getpid() == _owner


@functools.lru_cache(maxsize=None)
def _file() -> int:
    path = os.path.join(os.environ["WARPSCOPE_PROBE_FOLDER"], f"{_owner}.jsonl")
    return os.open(path, os.O_WRONLY | os.O_CREAT | os.O_APPEND, 0o600)


def send(**message: object) -> None:
    if is_on():
        os.write(_file(), json.dumps(message).encode() + b"\n")


def send_values(values: Iterable[float], *, are_compared: bool = True) -> None:
    """Values that are not compared between runs are only checked for being finite."""
    send(values=[each if math.isfinite(each) else None for each in values], are_compared=are_compared)


def watch(owner: Any, method: str, before: Callable[..., object]) -> None:
    """Calls `before` with the arguments of each call of a method."""
    original = getattr(owner, method)

    @functools.wraps(original)
    def watched(*arguments: Any, **keywords: Any) -> Any:
        before(*arguments)
        return original(*arguments, **keywords)

    setattr(owner, method, watched)
