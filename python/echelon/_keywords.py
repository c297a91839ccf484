"""How a call becomes a command line. The program says which commands and flags there are."""

import datetime
import difflib
import functools
import numbers
import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Protocol, runtime_checkable

from . import _core, _tables
from ._errors import InputError
from ._platform import Platform
from ._workflow import Workflow


@runtime_checkable
class Setting(Protocol):
    """An object that stands for a flag's value, such as a workflow that was built in code."""

    def _as_setting(self, key: str, folder: str) -> str:
        """The value for `key`. It is called in the process that simulates, and may put files in `folder`."""


@dataclass(frozen=True)
class Parameter:
    flag: str
    placeholder: str  # Empty for a switch.
    help: str
    is_required: bool
    repeats: bool

    @property
    def key(self) -> str:
        return self.flag.removeprefix("--").replace("-", "_")


@dataclass(frozen=True)
class Command:
    words: tuple[str, ...]
    help: str
    parameters: dict[str, Parameter]  # By keyword.

    def parameter(self, keyword: str) -> Parameter:
        # A scenario file has `goals`, and `from` is a word of Python's.
        key = {"goals": "goal", "from_": "from"}.get(keyword, keyword)
        if key in self.parameters:
            return self.parameters[key]
        close = difflib.get_close_matches(keyword, self.parameters, 1)
        takers = [name for name, command in commands().items() if keyword in command.parameters]
        hint = f"; it is for {', '.join(takers)}" if takers else f"; did you mean {close[0]!r}?" if close else ""
        raise InputError(f"{'_'.join(self.words)}() takes no keyword {keyword!r}{hint}")


@functools.cache
def commands() -> dict[str, Command]:
    """By the names of their functions: `run`, `directory_export`."""
    table = {}
    for name, help, described in _core.describe_commands():
        words = tuple(name.split()[1:])
        flagged = [Parameter(flag, placeholder, meaning, is_required, repeats)
                   for flags, placeholder, meaning, is_required, repeats in described
                   for flag in flags if flag.startswith("--")]
        table["_".join(words)] = Command(words, help, {p.key: p for p in flagged if p.key != "help"})
    return table


def with_scenario(name: str, scenario: Mapping[str, object], keywords: Mapping[str, object]) -> dict[str, object]:
    """A scenario's keys as the keywords of a command. The caller's own override them. Raises InputError."""
    # It may come from someone else's file.
    if scenario.get("plugin") and "plugin" not in keywords:
        raise InputError(f"a plugin is a program, so a scenario cannot load one; if you trust {scenario['plugin']!r}, "
                         "pass it as plugin=")
    # A scenario file has keys that set nothing, and a result's has both those of `run` and those of `compare`.
    idle = {"$schema", "description", "format_version", "version"}
    if "mode" in scenario and "modes" in scenario:
        idle.add("mode" if "modes" in commands()[name].parameters else "modes")
    return {**{key: value for key, value in scenario.items() if key not in idle}, **keywords}


def words_of(name: str, arguments: Sequence[object], keywords: Mapping[str, object], folder: str) -> list[bytes]:
    """The command line of a call, less the program's name. Objects may put files in `folder`. Raises InputError."""
    command = commands()[name]
    words = list(command.words)
    for argument in arguments:
        for item in _items(argument):
            text = _text("an argument", item, folder)
            words.append("./" + text if text.startswith("-") else text)
    for keyword, value in keywords.items():
        if value is not None:
            words += _flags(command.parameter(keyword), value, folder)
    if any("\0" in word for word in words):
        raise InputError("a value holds a zero byte")
    try:
        return [os.fsencode(word) for word in words]
    except UnicodeEncodeError as error:
        raise InputError(f"{error.object!a} is not valid text") from None


def _flags(parameter: Parameter, value: object, folder: str) -> Iterator[str]:
    if not parameter.placeholder:
        if not isinstance(value, numbers.Integral) and type(value).__name__ not in ("bool", "bool_"):
            raise InputError(f"{parameter.key} must be True or False, not {value!r}")
        if value:
            yield parameter.flag
        return
    if _tables.is_table(parameter.key, value):
        texts = [_text(parameter.key, value, folder)]
    elif isinstance(value, Mapping) and not parameter.placeholder.startswith("FILE"):
        texts = [f"{name}={_values(parameter, str(name), item, folder)}" for name, item in value.items()]
    else:
        texts = [_text(parameter.key, item, folder) for item in _items(value)]
    if not parameter.repeats:
        is_list = parameter.placeholder.endswith("...") or "," in parameter.placeholder
        if len(texts) != 1 and not is_list:
            raise InputError(f"{parameter.key} takes one value, not {len(texts)}; sweep(vary=...) tries several")
        texts = [(";" if ";" in parameter.placeholder else ",").join(texts)]
    for text in texts:
        # After '=', a value may start with a hyphen, but may not be empty.
        yield from [f"{parameter.flag}={text}"] if text else [parameter.flag, ""]


def _values(parameter: Parameter, name: str, value: object, folder: str) -> str:
    """What follows `name=`."""
    texts = [_text(name, item, folder) for item in _items(value)]
    if parameter.key != "vary" or not _is_many(value):
        return ",".join(texts)
    if any(";" in text for text in texts):
        raise InputError(f"vary: a value of {name!r} holds a semicolon; vary its parts as {{placeholders}}")
    # With semicolons, each value is taken as it stands.
    return ";".join(texts) + ";" if any("," in text or ".." in text for text in texts) else ",".join(texts)


def _is_many(value: object) -> bool:
    return isinstance(value, Iterable) and not isinstance(value, (str, bytes, Mapping, Setting)) and not _is_graph(value)


def _is_graph(value: object) -> bool:
    return hasattr(value, "is_directed")


def _items(value: object) -> list[object]:
    if isinstance(value, Iterable) and _is_many(value):
        # A set's order differs from one process to the next.
        return sorted(value, key=str) if isinstance(value, (set, frozenset)) else list(value)
    return [value]


def _text(key: str, value: object, folder: str) -> str:
    if _is_graph(value):
        value = Platform.from_networkx(value) if key == "platform" else Workflow.from_networkx(value)
    if _tables.is_table(key, value):
        return _tables.saved(key, value, folder)
    if key == "workflow" and isinstance(value, Mapping) and "workflow" in value:
        options = [f"{name}={_text(name, item, folder)}" for name, item in value.items() if name != "workflow"]
        if any(mark in option for option in options for mark in ",;"):
            raise InputError("a workflow's name and weight may hold no comma or semicolon")
        return ",".join([_text(key, value["workflow"], folder), *options])
    if isinstance(value, Setting):
        return value._as_setting(key, folder)
    if isinstance(value, (str, bytes, os.PathLike)):
        return os.fsdecode(value)
    if isinstance(value, datetime.timedelta):
        value = value.total_seconds()
    if isinstance(value, numbers.Integral) and not isinstance(value, bool):
        return str(int(value))
    if isinstance(value, numbers.Real) and not isinstance(value, bool):
        return repr(float(value)).removesuffix(".0")
    raise InputError(f"{key} must be a text, a path or a number, not {value!r:.60}")
