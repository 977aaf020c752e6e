"""The `warpscope` command of the wheel. It lies outside the package, whose import would load the collector."""

import os
import signal
import sys
from pathlib import Path


def point_to_wheels() -> None:
    """Lets warpscope find the CUPTI, nvdisasm and ptxas that other wheels bring."""
    folders = [folder for folder in sys.path if folder.endswith("-packages") or Path(folder, "nvidia").is_dir()]
    os.environ["WARPSCOPE_PYTHON_PATH"] = ":".join(folder for folder in folders if os.path.isabs(folder))


def main() -> None:
    point_to_wheels()
    # Python ignores these two, and the profiled program would inherit that.
    for number in (signal.SIGPIPE, signal.SIGXFSZ):
        signal.signal(number, signal.SIG_DFL)
    command = Path(__file__).parent / "warpscope_profiler/bin/warpscope"
    os.execv(command, ["warpscope", *sys.argv[1:]])
