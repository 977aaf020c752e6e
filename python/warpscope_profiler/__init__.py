"""Profiles CUDA kernels from Python, and reads warpscope's reports. docs/python.md is the manual.

To replay launches, import it before anything uses the GPU:

    import warpscope_profiler as ws

    with ws.profile(set="detailed", kernel="regex:attn") as run:
        step()
    print(run.report)
"""

from . import _collector, _magic
from ._blocks import Run, advise, profile, sample, survey
from ._captures import Rerun, capture, rerun
from ._command import Error, ProfilerWarning
from ._magic import load_ipython_extension
from ._records import Change, Finding, Frame, Hotspot, Kernel, KernelChange, Launch, Line, Trial
from ._reports import Diff, Report, diff, open
from ._trials import try_changes

__all__ = [
    "Change", "Diff", "Error", "Finding", "Frame", "Hotspot", "Kernel", "KernelChange", "Launch", "Line",
    "ProfilerWarning", "Report", "Rerun", "Run", "Trial", "advise", "capture", "diff", "load_ipython_extension", "open",
    "profile", "rerun", "sample", "survey", "try_changes",
]

_collector.load()
_magic.register_if_in_ipython()
