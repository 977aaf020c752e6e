"""Reading and comparing reports, which needs no GPU."""

import html
import json
import tempfile
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ._command import AnyPath, Option, flags_of, output_flag, output_of
from ._records import Change, Json, Kernel, KernelChange, Launch, Line, Trial, record_of
from ._scratch import ScratchReport

if TYPE_CHECKING:
    import pandas


def framed_page(words: Sequence[str], flags_before: Sequence[str] = ()) -> str:
    """The command's HTML page in a sandbox, so that it cannot reach the notebook."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "page.html")
        output_of([*flags_before, output_flag("html", path), *words])
        page = path.read_text(encoding="utf-8")
    # Its links are to its own parts, and would otherwise lead to the notebook's address.
    page = page.replace("<title>", '<base href="about:srcdoc"><title>', 1)
    return (f'<iframe title="warpscope" sandbox="allow-scripts" style="width: 100%; height: 700px; border: 0" '
            f'srcdoc="{html.escape(page)}"></iframe>')


class Report:
    """A report. Printing it gives the answer, and a notebook shows its page."""

    def __init__(self, path: Path, scratch: ScratchReport | None = None, flags: Sequence[str] = ()) -> None:
        self.path = path
        self._scratch = scratch  # A block's report lies there for as long as this object lives.
        self._words = [f"--import={path}", *flags]

    @cached_property
    def json(self) -> Json:
        """All that `warpscope --json` prints."""
        data: Json = json.loads(output_of([*self._words, "--json"]))
        return data

    @cached_property
    def launches(self) -> list[Launch]:
        return [record_of(Launch, each) for each in self.json["launches"]]

    @cached_property
    def kernels(self) -> list[Kernel]:
        """The one with the most time first."""
        return [record_of(Kernel, each) for each in self.json["kernels"]]

    @cached_property
    def kinds(self) -> list[Kernel]:
        return [record_of(Kernel, each) for each in self.json["kinds"]]

    @cached_property
    def lines(self) -> list[Line]:
        """From `advise`, the costliest first."""
        return [record_of(Line, each) for each in self.json.get("lines", [])]

    @cached_property
    def changes(self) -> list[Change]:
        """From `advise`, the best first."""
        return [record_of(Change, each) for each in self.json.get("changes", [])]

    @cached_property
    def trials(self) -> list[Trial]:
        """From `try`, in the order in which they ran."""
        return [record_of(Trial, each) for each in self.json.get("trials", [])]

    def to_pandas(self) -> "pandas.DataFrame":
        """A row for each launch, and a column for each metric, in base units."""
        import pandas

        columns = ("id", "kernel", "grid", "block", "duration_in_program_ns", "operator", "verdict", "not_measured")
        rows: list[dict[str, Any]] = [{**{name: getattr(each, name) for name in columns}, **each.metrics}
                                      for each in self.launches]
        return pandas.DataFrame(rows, columns=None if rows else columns).set_index("id")

    def text(self, **options: Option) -> str:
        """What the command prints with these options, such as page="source"."""
        return output_of([*self._words, *flags_of(options)])

    def save(self, path: AnyPath, *, overwrite: bool = False) -> None:
        """Writes it to `path`, with .wsrep added if that lacks it."""
        output_of([*self._words, output_flag("export", path), *flags_of({"force_overwrite": overwrite})])

    def __repr__(self) -> str:
        return self.text(brief=True).rstrip()

    def _repr_html_(self) -> str:
        return framed_page(self._words)


class Diff:
    """What changed between two reports."""

    def __init__(self, old: Report, new: Report, flags: Sequence[str]) -> None:
        self._reports = (old, new)  # Their files must stay.
        self._words = [*flags, str(old.path), str(new.path)]
        self.json: Json = json.loads(output_of(["diff", "--json", *self._words]))
        self.kernels = [record_of(KernelChange, each) for each in self.json["kernels"]]
        total = self.json["total"] or {}
        self.change: float | None = total.get("change")
        self.real: bool = total.get("real", False)
        self.step_change: float | None = (self.json["step"] or {}).get("change")

    def __repr__(self) -> str:
        return output_of(["diff", "--brief", *self._words]).rstrip()

    def _repr_html_(self) -> str:
        return framed_page(self._words, ["diff"])


def open(path: AnyPath, **options: Option) -> Report:
    """Reads a report. The options are the command's filters, such as kernel."""
    report = Report(Path(path).absolute(), flags=flags_of(options))
    report.json  # A file that is wrong fails here, and not at some later use.
    return report


def diff(old: Report | AnyPath, new: Report | AnyPath, **options: Option) -> Diff:
    """Compares two whole reports. Filters among the options apply to both."""
    first, second = (each if isinstance(each, Report) else Report(Path(each).absolute()) for each in (old, new))
    return Diff(first, second, flags_of(options))
