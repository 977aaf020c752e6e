"""The %%warpscope cell magic of IPython and Jupyter."""

import shlex
import sys
from typing import Any

from ._blocks import block_with
from ._reports import Report


def load_ipython_extension(shell: Any) -> None:
    def warpscope(line: str, cell: str) -> Report | None:
        """%%warpscope [survey|sample] [FLAGS] runs the cell under the profiler, and shows its report."""
        with block_with(shlex.split(line)) as run:
            outcome = shell.run_cell(cell)
        return run.report if outcome.success else None

    shell.register_magic_function(warpscope, "cell")


def register_if_in_ipython() -> None:
    shell = sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None
    if shell is not None:
        load_ipython_extension(shell)
