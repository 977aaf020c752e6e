"""Measuring changes by running a program with them."""

import os
from collections.abc import Sequence

from ._command import AnyPath, Error, Option, flags_of, messages_in, output_flag, run, warn_of
from ._reports import Report
from ._scratch import ScratchReport


def try_changes(command: Sequence[AnyPath], **options: Option) -> Report:
    """Runs `warpscope try` on a command such as [sys.executable, "train.py"], in other processes than this one."""
    if isinstance(command, (str, os.PathLike)):
        raise Error('give the command as a list of words, such as ["python", "train.py"]')
    scratch = ScratchReport()
    result = run(["try", "--json", "--quiet", output_flag("export", scratch.path), *flags_of(options), "--", *command])
    if not result.stdout:
        raise Error(messages_in(result.stderr))
    warn_of(result.stderr)
    return Report(scratch.path, scratch)
