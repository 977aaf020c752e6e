"""Keeps Python's compiled modules from one run to the next.

The sandbox drops what a run writes. Where packages were installed without their bytecode, each run would then spend
most of its time compiling them again.
"""

from __future__ import annotations

import os
import sys
from importlib.machinery import SourceFileLoader
from typing import Any


def keep_in(folder: str) -> None:
    """Python still checks each file against its source, so one that is out of date is not used."""
    read, write = SourceFileLoader.get_data, SourceFileLoader.set_data

    def kept(path: str) -> str:
        return folder + os.path.abspath(path)

    def get_data(loader: Any, path: Any) -> bytes:
        is_kept = str(path).endswith(".pyc") and os.path.exists(kept(path))
        return read(loader, kept(path) if is_kept else path)

    def set_data(loader: Any, path: str, data: bytes, **options: Any) -> None:
        write(loader, kept(path), data, **options)

    setattr(SourceFileLoader, "get_data", get_data)
    setattr(SourceFileLoader, "set_data", set_data)
    sys.dont_write_bytecode = False
