"""Frames and dictionaries where a flag takes the file of a table."""

import csv
import io
from collections.abc import Mapping
from typing import Any

from . import _values
from ._errors import InputError

_KEYS_BY_TASK = ("costs", "runtimes")


def is_table(key: str, value: object) -> bool:
    return hasattr(value, "columns") or (key in _KEYS_BY_TASK and (isinstance(value, Mapping) or hasattr(value, "to_frame")))


def saved(key: str, table: Any, folder: str) -> str:
    """The path of the table as a CSV file."""
    text = _of_mapping(key, table) if isinstance(table, Mapping) else _of_frame(key, table)
    return _values.saved(folder, key, ".csv", text)


def _of_mapping(key: str, table: Mapping[object, Any]) -> str:
    """{task: {column: value}}, or {task: run time}."""
    if key == "costs" and not all(isinstance(row, Mapping) for row in table.values()):
        raise InputError("costs must give each task its seconds by host: {'align': {'P1': 14, 'P2': 16}}")
    rows = {task: row if isinstance(row, Mapping) else {"runtime": row} for task, row in table.items()}
    columns = list(dict.fromkeys(column for row in rows.values() for column in row))
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(["task", *columns])
    writer.writerows([task, *map(row.get, columns)] for task, row in rows.items())
    return text.getvalue()


def _of_frame(key: str, table: Any) -> str:
    import pandas
    frame = table.to_frame("runtime") if isinstance(table, pandas.Series) else table
    if not isinstance(frame, pandas.DataFrame):
        raise InputError(f"{key} takes a pandas frame, not a {type(table).__module__}.{type(table).__name__}")
    frame = frame.copy()
    for column in frame.select_dtypes("timedelta"):
        frame[column] = frame[column].dt.total_seconds()
    if isinstance(frame.index, pandas.TimedeltaIndex):
        frame.index = frame.index.total_seconds()
    # An index of numbers without a name only counts the rows, unless nothing else could name the tasks.
    names_tasks = key in _KEYS_BY_TASK and not {"task", "name", "id", "rule", "process"} & {str(c).lower() for c in frame}
    is_count = frame.index.name is None and frame.index.dtype.kind == "i"
    if is_count and not (names_tasks and frame.dtypes.iloc[0].kind in "if"):
        return str(frame.to_csv(index=False))
    return str(frame.to_csv(index_label=frame.index.name or ("task" if key in _KEYS_BY_TASK else "time")))
