"""The collector, as a library in this process."""

import ctypes
import os
import time

from warpscope_profiler_command import point_to_wheels

from ._command import PREFIX, Error

_PATH = PREFIX / "lib/warpscope/libwarpscope_inject.so"
_library = ctypes.CDLL(str(_PATH))
_library.warpscope_load.restype = ctypes.c_char_p
_library.warpscope_begin.restype = ctypes.c_char_p
_library.warpscope_end.restype = ctypes.c_bool

_obstacle: str | None = None


def load() -> None:
    """A failure waits for the first block, since reports can be read on a machine with no GPU."""
    global _obstacle
    point_to_wheels()
    if os.environ.get("WARPSCOPE_REPORTS_ONLY"):
        _obstacle = "WARPSCOPE_REPORTS_ONLY is set, so nothing can be profiled in this process"
    elif failure := _library.warpscope_load():
        _obstacle = failure.decode(errors="replace")
    else:
        os.environ.setdefault("NVTX_INJECTION64_PATH", str(_PATH))


def check_usable() -> None:
    if _obstacle is not None:
        raise Error(_obstacle)


def begin(folder: bytes) -> None:
    if failure := _library.warpscope_begin(folder):
        raise Error(failure.decode(errors="replace"))


def end(patience_seconds: float) -> bool:
    """Returns False if the GPU is still busy after that long. Each try is short, so Ctrl-C gets through."""
    deadline = time.monotonic() + patience_seconds
    while not _library.warpscope_end():
        if time.monotonic() >= deadline:
            return False
        time.sleep(0.01)
    return True
