"""The commands as functions."""

import fcntl
import functools
import os
import re
import sys
import tempfile
import textwrap
import warnings
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TypeVar

from . import _core
from ._child import in_child
from ._errors import EchelonWarning, InputError, SimulationError
from ._keywords import Command, commands, with_scenario, words_of
from ._plugins import with_names
from ._result import Result

Function = TypeVar("Function", bound=Callable[..., Result])

_KEPT_FILES = {"html": "report.html", "trace": "trace.csv"}
_FOLDER_DESCRIPTOR = 200


@dataclass
class Outcome:
    """What comes back from the process of a command."""

    outputs: dict[str, bytes] = field(default_factory=dict)
    warnings: list[bytes] = field(default_factory=list)
    error: InputError | SimulationError | None = None


def this_program() -> list[bytes]:
    return [os.fsencode(sys.executable), b"-m", b"echelon"]


def names() -> list[str]:
    return list(commands())


def execute(name: str, arguments: Sequence[object], keywords: Mapping[str, object], folder: str) -> Outcome:
    """Does a command in this process, which must be a child. Objects among the values are saved in `folder`."""
    # Under this name, the folder is the same in each call. So are the results, and a sweep can resume.
    alias = f"/dev/fd/{fcntl.fcntl(os.open(folder, os.O_RDONLY), fcntl.F_DUPFD, _FOLDER_DESCRIPTOR)}/"
    command = commands()[name]
    keywords = {key: value for key, value in keywords.items() if value is not None}
    implied = _implied_flags(command, arguments, keywords)
    out = command.parameters.get("out")
    has_folder = out is not None and out.placeholder == "DIR"
    if out is not None and has_folder and out.is_required and "out" not in keywords:
        if "slurm" in keywords or "shard" in keywords:
            raise InputError("shards need a folder to meet in: give out=")
        keywords["out"] = alias + name
    outcome = Outcome()
    with warnings.catch_warnings(record=True) as of_values:
        warnings.simplefilter("always")
        words = words_of(name, arguments, with_names(keywords, alias), alias)
    outcome.warnings += [str(warning.message).encode() for warning in of_values if warning.category is EchelonWarning]
    try:
        _core.execute(words, implied, this_program(), outcome.outputs, outcome.warnings)
    except (InputError, SimulationError) as error:
        outcome.error = type(error)(str(error).replace(alias, ""))
    if outcome.outputs["printed"]:
        # Without `out`, a merge writes to its first folder.
        _read_files(keywords, keywords.get("out", os.fsdecode(words[1])) if has_folder else None, outcome.outputs)
    # The text names a sweep's files, which are about to go with the folder.
    outcome.outputs["tables"] = re.sub(rf"{alias}{name}/(\w+)\.csv".encode(), rb'to_frame("\1")', outcome.outputs["tables"])
    outcome.outputs = {key: value.replace(alias.encode(), b"") for key, value in outcome.outputs.items()}
    outcome.warnings = [warning.replace(alias.encode(), b"") for warning in outcome.warnings]
    return outcome


def _implied_flags(command: Command, arguments: Sequence[object], keywords: dict[str, object]) -> dict[str, str]:
    """The flags for all that a Result holds. It takes `json`, and `html` and `trace` unless they are files."""
    implied = {}
    if "json" in command.parameters:
        implied["--json"] = ""
        keywords.pop("json", None)
    # A report needs all shards, and a trace is of a single recorded run.
    is_one = len(arguments) <= 1 and all(isinstance(argument, (str, os.PathLike)) for argument in arguments)
    is_usual = {"html": not keywords.get("slurm") and "shard" not in keywords, "trace": is_one}
    for key, file in _KEPT_FILES.items():
        if key in command.parameters and not isinstance(keywords.get(key), (str, bytes, os.PathLike)):
            if keywords.pop(key, is_usual[key]):
                implied[command.parameters[key].flag] = _core.KEPT_OUTPUT + file
    return implied


def _read_files(keywords: Mapping[str, object], folder: object, outputs: dict[str, bytes]) -> None:
    """Adds the report and a sweep's tables, where the command had to write them."""
    page = keywords.get("html")
    if isinstance(page, (str, os.PathLike)) and Path(page).suffix == ".html" and Path(page).is_file():
        outputs[_KEPT_FILES["html"]] = Path(page).read_bytes()
    if isinstance(folder, (str, os.PathLike)):
        for table in (Path(folder, "summary.csv"), Path(folder, "runs.csv")):
            if table.is_file():
                outputs[table.name] = table.read_bytes()


def call(name: str, arguments: Sequence[object], keywords: Mapping[str, object]) -> Result:
    if arguments and isinstance(scenario := arguments[0], Mapping):
        arguments, keywords = arguments[1:], with_scenario(name, scenario, keywords)
    arguments = [argument for argument in arguments if argument is not None]
    with tempfile.TemporaryDirectory(prefix="echelon-") as folder:
        outcome = in_child(lambda: execute(name, arguments, keywords, folder))
    said = [warning.decode(errors="replace") for warning in outcome.warnings]
    for warning in said:
        warnings.warn(warning, EchelonWarning, stacklevel=3)
    result = Result(name, outcome.outputs, said, has_json="json" in commands()[name].parameters)
    if isinstance(outcome.error, SimulationError) and outcome.outputs["printed"]:
        outcome.error.result = result
    if outcome.error is not None:
        raise outcome.error
    return result


def _with_keywords(function: Function) -> Function:
    """Lists the command's flags in the function's help."""
    command = commands()[function.__name__]
    lines = [function.__doc__ or command.help + ".", "", "Keywords:"]
    for key, parameter in command.parameters.items():
        if key != "json":
            lines.append(f"    {key}={parameter.placeholder or 'True'}")
            lines += textwrap.wrap(parameter.help, 100, initial_indent=" " * 8, subsequent_indent=" " * 8)
    function.__doc__ = "\n".join(lines)
    function.__module__ = "echelon"
    return function


@functools.cache
def function_of(name: str) -> Callable[..., Result]:
    def function(*arguments: object, **keywords: object) -> Result:
        return call(name, arguments, keywords)

    function.__name__ = function.__qualname__ = name
    return _with_keywords(function)


@_with_keywords
def run(scenario: object = None, **keywords: object) -> Result:
    """Runs one simulation. `scenario` is a scenario file or a dictionary, and keywords override it."""
    return call("run", [scenario], keywords)


@_with_keywords
def compare(scenario: object = None, **keywords: object) -> Result:
    """Runs the same instances under several modes, or under several `schedulers`."""
    return call("compare", [scenario], keywords)


@_with_keywords
def sweep(scenario: object = None, **keywords: object) -> Result:
    """Runs a grid of scenarios on all cores: vary={"n": [4, 8]}. With a folder as `out`, the same call resumes it."""
    return call("sweep", [scenario], keywords)


@_with_keywords
def capacity(scenario: object = None, **keywords: object) -> Result:
    """Finds the smallest platform, the largest load, the cheapest mix or the best tree that meets the `goals`."""
    return call("capacity", [scenario], keywords)


@_with_keywords
def backtest(*runs: object, **keywords: object) -> Result:
    """Replays a log, or recorded `runs` of workflows, and shows how close that comes."""
    return call("backtest", runs, keywords)
