"""Tells the launcher when steps end, by the GPU's clock, without ever waiting for the GPU."""

from __future__ import annotations

import collections
import resource
import time
from typing import Any

from warpscope_log import send

# An event and a message cost some microseconds, so steps that are shorter than this are timed several at once.
_LEAST_INTERVAL_NS = 2_000_000
_MEMORY_INTERVAL_NS = 500_000_000


class StepClock:
    """The host runs ahead of the GPU, so an event is put into the stream at a step's end, and read once it is done."""

    def __init__(self, torch: Any, unit: str, device: Any) -> None:
        self.unit = unit
        self.steps = 0
        self._cuda = torch.cuda if device.type == "cuda" else None
        self._device = device
        self._pending: collections.deque[tuple[int, Any]] = collections.deque()
        self._last_event: Any = None
        self._time_ns = 0  # Of that event, on the host's clock.
        self._marked_ns = self._measured_memory_ns = 0

    def is_capturing(self) -> bool:
        """Work that goes into a CUDA graph does not run now, and most calls would spoil the capture."""
        return bool(self._cuda and self._cuda.is_current_stream_capturing())

    def end_step(self) -> None:
        if self.is_capturing():
            return
        self.steps += 1
        now = time.monotonic_ns()
        if now - self._marked_ns < _LEAST_INTERVAL_NS:
            return
        self._marked_ns = now
        if now - self._measured_memory_ns > _MEMORY_INTERVAL_NS:
            self._measured_memory_ns = now
            send(memory_bytes=self._cuda.max_memory_reserved(self._device) if self._cuda else
                 1024 * resource.getrusage(resource.RUSAGE_SELF).ru_maxrss)
        if not self._cuda:
            send(unit=self.unit, steps=self.steps, time_ns=now)
            return
        event = self._cuda.Event(enable_timing=True)
        event.record(self._cuda.current_stream(self._device))
        self._pending.append((self.steps, event))
        self._time_ns = self._time_ns or now
        while self._pending and self._pending[0][1].query():
            steps, event = self._pending.popleft()
            if self._last_event is not None:
                self._time_ns += round(1e6 * self._last_event.elapsed_time(event))
            self._last_event = event
            send(unit=self.unit, steps=steps, time_ns=self._time_ns)
