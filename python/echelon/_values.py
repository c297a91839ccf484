"""Checks of what is given to workflows and platforms that are built in code. Each raises InputError."""

import datetime
import math
import numbers
import os
import re
from collections.abc import Callable
from pathlib import Path

from . import _core
from ._errors import InputError

Amount = float | str
Time = Amount | datetime.timedelta


def _amount(what: str, value: object, parse: Callable[[str], float | None], example: str, may_be_zero: bool) -> float:
    number = None
    if isinstance(value, str) and value.isascii():
        number = parse(value)
    elif isinstance(value, numbers.Real) and not isinstance(value, bool) and abs(value) < 1e300:
        number = float(value)
    if number is None or not math.isfinite(number) or number < 0 or (number == 0 and not may_be_zero):
        least = "zero or more" if may_be_zero else "above zero"
        raise InputError(f"{what} must be {least}, in {example}, not {value!r:.60}")
    return number


def seconds(what: str, value: object) -> float:
    if isinstance(value, datetime.timedelta):
        value = value.total_seconds()
    return _amount(what, value, _core.parse_time, "seconds or as '5m'", True)


def size(what: str, value: object) -> float:
    return _amount(what, value, _core.parse_size, "bytes or as '2GB'", True)


def speed(what: str, value: object) -> float:
    return _amount(what, value, _core.parse_speed, "flop/s or as '2Gf'", False)


def bandwidth(what: str, value: object) -> float:
    return _amount(what, value, _core.parse_bandwidth, "bytes/s or as '1Gbps'", False)


def count(what: str, value: object, least: int) -> int:
    # A column of pandas with a gap holds its whole numbers as floats.
    if isinstance(value, numbers.Real) and not isinstance(value, bool) and abs(value) < 1e18:
        if (whole := int(float(value))) == value and whole >= least:
            return whole
    raise InputError(f"{what} must be a whole number from {least} on, not {value!r:.60}")


def name(what: str, value: object) -> str:
    text = str(value)
    if not text or text != text.strip() or not text.isprintable():
        raise InputError(f"{what} needs a printable name without blanks at its ends, not {text!r:.60}")
    return text


def saved(folder: str, stem: str, extension: str, text: str) -> str:
    """The path of a file with this text, under a name that no list or spec takes apart."""
    stem = re.sub(r"[^\w.-]", "_", stem)[:60].lstrip(".-") or "_"
    path, number = os.path.join(folder, stem + extension), 1
    while os.path.exists(path) and Path(path).read_text(encoding="utf-8") != text:
        number += 1
        path = os.path.join(folder, f"{stem}-{number}{extension}")
    Path(path).write_text(text, encoding="utf-8")
    return path
