"""Profiling a block of code in this process."""

import contextlib
import ctypes
import subprocess
import tempfile
import threading
import time
from collections.abc import Callable, Iterator, Sequence

from . import _collector
from ._command import COMMAND, Error, Option, flags_of, messages_in, output_flag, warn_of
from ._reports import Report
from ._scratch import ScratchReport

_SECONDS_FOR_THE_GPU = 60.0
_SECONDS_FOR_ADVICE = 120.0

_one_block_at_a_time = threading.Lock()


class Launcher:
    """The command, following this process's collector for one block. It assembles what that spools."""

    def __init__(self, words: Sequence[str]) -> None:
        self._log = tempfile.TemporaryFile("w+", errors="replace")
        # In a session of its own, Ctrl-C does not reach it.
        self._process = subprocess.Popen([COMMAND, *words, "--for-caller", "--quiet", "--log-file=stderr"], bufsize=0,
                                         stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=self._log,
                                         start_new_session=True)

    def read_folder(self) -> bytes:
        """Empty if it has refused its options."""
        assert self._process.stdout is not None
        folder = b""
        while not folder.endswith(b"\0") and (piece := self._process.stdout.read(4096)):
            folder += piece
        return folder[:-1]

    def has_ended(self) -> bool:
        return self._process.poll() is not None

    def finish(self) -> str:
        """Returns its warnings and errors. Closing its input would not do, since forked children hold that too."""
        with self._log:
            self._process.communicate(b"\n")
            self._log.seek(0)
            return self._log.read()


@contextlib.contextmanager
def collecting(words: Sequence[str], on_finish: Callable[[str], None]) -> Iterator[Launcher]:
    """Collects during the block. However that ends, `on_finish` then gets the launcher's messages."""
    _collector.check_usable()
    if not _one_block_at_a_time.acquire(blocking=False):
        raise Error("a block is being profiled already, and a process can have one at a time")
    with contextlib.ExitStack() as clean_up:
        clean_up.callback(_one_block_at_a_time.release)
        launcher = Launcher(words)
        folder = b""
        try:
            folder = launcher.read_folder()
            if folder:
                _collector.begin(folder)
        except BaseException:
            _collector.end(0)
            launcher.finish()
            raise
        if not folder:
            raise Error(messages_in(launcher.finish()))

        clean_up.callback(lambda: on_finish(launcher.finish()))
        try:
            yield launcher
        except BaseException as failure:
            _collector.end(0 if isinstance(failure, KeyboardInterrupt) else _SECONDS_FOR_THE_GPU)
            raise
        if not _collector.end(_SECONDS_FOR_THE_GPU):
            raise Error(f"the GPU was still busy {_SECONDS_FOR_THE_GPU:.0f} s after the block. Is a kernel stuck?")


class Run:
    """What a `with` statement gives. It has its report once the block has ended."""

    def __init__(self) -> None:
        self._scratch = ScratchReport()
        self._report: Report | None = None
        self._why_none = "the block has not ended yet"

    @property
    def report(self) -> Report:
        if self._report is None:
            raise Error(f"there is no report: {self._why_none}")
        return self._report

    def _collect(self, words: Sequence[str]) -> contextlib.AbstractContextManager[Launcher]:
        return collecting([*words, output_flag("export", self._scratch.path)], self._finish)

    def _finish(self, log: str) -> None:
        if self._scratch.path.exists():
            self._report = Report(self._scratch.path, self._scratch)
        self._why_none = messages_in(log)
        warn_of(log)


@contextlib.contextmanager
def block_with(words: Sequence[str]) -> Iterator[Run]:
    run = Run()
    with run._collect(words):
        yield run


def profile(**options: Option) -> contextlib.AbstractContextManager[Run]:
    """Measures each launch of the block. The options are the command's, such as set, metrics, kernel and count."""
    return block_with(flags_of(options))


def survey(**options: Option) -> contextlib.AbstractContextManager[Run]:
    """Ranks the block's kernels by time, with no replay."""
    return block_with(["survey", *flags_of(options)])


def sample(**options: Option) -> contextlib.AbstractContextManager[Run]:
    """Ranks the block's kernels and lines by PC samples."""
    return block_with(["sample", *flags_of(options)])


def advise(step: Callable[[], object], **options: Option) -> Report:
    """Calls `step` again and again, for a few seconds, and says where its time goes and what to change."""
    run = Run()
    with run._collect(["advise", *flags_of(options)]) as launcher:
        driver = ctypes.CDLL("libcuda.so.1")
        deadline = time.monotonic() + _SECONDS_FOR_ADVICE
        while not launcher.has_ended() and time.monotonic() < deadline:
            driver.cuProfilerStart()
            step()
            driver.cuProfilerStop()
            driver.cuCtxSynchronize()  # Otherwise minutes of work could be queued by the time of the answer.
    return run.report
