"""What a command gives."""

import html
import json
import os
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

from . import _frames
from ._errors import InputError

if TYPE_CHECKING:
    import pandas

# A result's main table is the first of these that it has.
_MAIN_TABLES = ("summary", "modes", "schedulers", "options", "curve", "runs")


class Result:
    """The figures, tables, trace and report of one command.

    `result["makespan"]` and `result.makespan` are values of its JSON. Printed, it is the command line's text, and in
    Jupyter it shows its report.
    """

    __module__ = "echelon"

    def __init__(self, command: str, outputs: Mapping[str, bytes], warnings: list[str], *, has_json: bool) -> None:
        self.command = command
        self.warnings = warnings
        printed = outputs["printed"].decode(errors="replace")
        self._json = printed if has_json and printed else "{}"
        self._text = outputs["tables"].decode(errors="replace") or printed
        self._files = {name: content for name, content in outputs.items() if "." in name}

    def to_dict(self) -> dict[str, Any]:
        """What `--json` prints."""
        values: dict[str, Any] = json.loads(self._json)
        return values

    def __getitem__(self, key: str) -> Any:
        return self.to_dict()[key]

    def __iter__(self) -> Iterator[str]:
        return iter(self.to_dict())

    def __getattr__(self, key: str) -> Any:
        if key.startswith("_") or key not in self:
            raise AttributeError(f"the result has no {key!r}; to_dict() shows what it has")
        return self[key]

    def __dir__(self) -> list[str]:
        return [*super().__dir__(), *self]

    @property
    def tables(self) -> list[str]:
        """The names that to_frame() takes."""
        files = [name.removesuffix(".csv") for name in self._files if name.endswith(".csv") and not _is_trace(name)]
        return files + [name for name in _frames.tables_in(self.to_dict()) if name not in files]

    def to_frame(self, table: str | None = None) -> "pandas.DataFrame":
        """One of `tables`. By default it is the main one, or a single row of the figures."""
        names = self.tables
        if table is None:
            table = next((name for name in _MAIN_TABLES if name in names), None)
            if table is None:
                return _frames.of_figures(self.to_dict())
        if table not in names:
            raise InputError(f"the result has no table {table!r}; it has {', '.join(names) or 'none'}")
        if f"{table}.csv" in self._files:
            return _frames.of_csv(self._files[f"{table}.csv"])
        return _frames.of_table(_frames.tables_in(self.to_dict())[table])

    @property
    def trace(self) -> "pandas.DataFrame":
        """A row for each attempt. After `compare`, a first column has the mode or the scheduler."""
        traces = {name[len("trace."):-len(".csv")]: content for name, content in self._files.items() if _is_trace(name)}
        if not traces:
            raise InputError("the result has no trace: run, compare and the backtest of one run keep one, "
                             "unless trace= is False or a file")
        return _frames.of_traces(traces, "scheduler" if "schedulers" in self else "mode")

    @property
    def html(self) -> str:
        """The report, as one page that works offline."""
        if "report.html" not in self._files:
            raise InputError("the result has no report: its command makes none, or html= was False or a packed file")
        return self._files["report.html"].decode(errors="replace")

    def save_html(self, path: str | os.PathLike[str]) -> None:
        Path(path).write_text(self.html, encoding="utf-8")

    def __repr__(self) -> str:
        return self._text.rstrip("\n")

    def _repr_html_(self) -> str | None:
        if "report.html" not in self._files:
            return None
        # In a frame of its own, the report's styles and scripts stay apart from the notebook's.
        return (f'<iframe title="Echelon {self.command}" srcdoc="{html.escape(self.html)}" '
                'sandbox="allow-scripts allow-downloads" '
                'style="width: 100%; height: 640px; border: 1px solid #8884; resize: vertical"></iframe>')


def _is_trace(name: str) -> bool:
    return name.startswith("trace.")
