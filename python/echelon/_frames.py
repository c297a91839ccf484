"""Results as pandas frames. Only these need pandas, and so import it late."""

import io
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    import pandas

Table = list[dict[str, Any]] | dict[str, dict[str, Any]]

_TEXTS_OF_TRACES = ("task", "cluster", "host", "outcome", "core_ids")
_TIMES_OF_TRACES = ("ready", "start", "end")


def tables_in(values: Mapping[str, Any], prefix: str = "") -> dict[str, Table]:
    """The lists of objects and the objects of objects in a result, by their paths."""
    tables: dict[str, Table] = {}
    for key, value in values.items():
        rows = list(value.values()) if isinstance(value, dict) else value
        if isinstance(rows, list) and rows and all(isinstance(row, dict) for row in rows):
            tables[prefix + key] = value
        elif isinstance(value, dict):
            tables.update(tables_in(value, f"{prefix}{key}."))
    return tables


def _flattened(row: Mapping[str, Any], prefix: str = "") -> dict[str, Any]:
    """A point's values and figures get the names that they have in a sweep's summary.csv."""
    cells: dict[str, Any] = {}
    for key, value in row.items():
        if isinstance(value, dict):
            cells.update(_flattened(value, prefix if key in ("values", "figures") else f"{prefix}{key}."))
        elif prefix and key in ("mean", "ci95") and "mean" in row and "ci95" in row:
            cells[prefix[:-1] + ("" if key == "mean" else "_ci95")] = value
        else:
            cells[prefix + key] = value
    return cells


def _frame(rows: list[dict[str, Any]], index: list[str] | None = None) -> "pandas.DataFrame":
    import pandas
    missing = float("nan")
    return pandas.DataFrame([{key: missing if cell is None else cell for key, cell in row.items()} for row in rows], index)


def of_table(table: Table) -> "pandas.DataFrame":
    if isinstance(table, dict):
        return _frame([_flattened(row) for row in table.values()], list(table))
    return _frame([_flattened(row) for row in table])


def of_figures(values: Mapping[str, Any]) -> "pandas.DataFrame":
    figures = {key: value for key, value in values.items() if key not in ("format_version", "scenario")}
    return _frame([{key: cell for key, cell in _flattened(figures).items() if not isinstance(cell, list)}])


def of_csv(content: bytes, types: Mapping[str, type] | None = None) -> "pandas.DataFrame":
    import pandas
    # A task may be called NA, and the default parser loses a number's last digit.
    frame = pandas.read_csv(io.BytesIO(content), dtype=types, keep_default_na=False, na_values=[""],
                            float_precision="round_trip", encoding_errors="replace", low_memory=False)
    if b"'" in content:
        # The apostrophe keeps a spreadsheet from taking a name for a formula.
        for name in frame.select_dtypes(exclude=["number", "bool"]):
            frame[name] = frame[name].map(lambda cell: cell.removeprefix("'") if isinstance(cell, str) else cell)
    return frame


def of_traces(traces: Mapping[str, bytes], heading: str) -> "pandas.DataFrame":
    """The trace of a single run has the label ""."""
    import pandas
    types: dict[str, type] = {**dict.fromkeys(_TEXTS_OF_TRACES, str), **dict.fromkeys(_TIMES_OF_TRACES, float)}
    frames = []
    for label, content in traces.items():
        frames.append(of_csv(content, types))
        if label:
            frames[-1].insert(0, heading, label)
    return pandas.concat(frames, ignore_index=True)
