"""A temporary place for a report."""

import os
import shutil
import tempfile
import weakref
from pathlib import Path


def _remove(folder: str, owner: int) -> None:
    if os.getpid() == owner:  # A forked child has the object too.
        shutil.rmtree(folder, ignore_errors=True)


class ScratchReport:
    """The file is gone once nothing holds this object."""

    def __init__(self) -> None:
        folder = tempfile.mkdtemp(prefix="warpscope-")
        weakref.finalize(self, _remove, folder, os.getpid())
        self.path = Path(folder, "report.wsrep")
