"""Finds users' policies, in a file or among a call's keywords, and makes their objects for binding/policies.cpp."""

import copy
import difflib
import inspect
import math
import os
import random
import re
import sys
import traceback
import types
import uuid
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

from . import _core
from ._errors import InputError
from ._policies import MasterPolicy, Policy, Priority, QueuePolicy, Scheduler, Speculator, Summary

# In the order of plugin::Kind.
_BASES: tuple[type, ...] = (Scheduler, Policy, MasterPolicy, QueuePolicy, Priority, Summary, Speculator)
_KEYS = ("scheduler",) * 4 + ("priority", "summary", "speculation")
_TRUTHS = {"yes": True, "true": True, "1": True, "no": False, "false": False, "0": False}
_GIVEN_FILE = "classes.py"

Values = dict[str, bytes]
Part = tuple[int, str, str, list[tuple[str, str]], Callable[[Values], list[object]]]

# By the plugin that stands for them, what a call has among its keywords: classes and objects by name, and files.
_stand_ins: dict[str, tuple[dict[str, object], list[str]]] = {}


class _Refusal(Exception):
    """A fault whose message says all, so that it needs no traceback."""


def describe(error: BaseException, trace: types.TracebackType | None) -> bytes:
    """The exception in one line, and then its traceback through the user's code."""
    text = str(error)
    if not isinstance(error, _Refusal):
        while trace is not None and trace.tb_frame.f_code.co_filename == __file__:
            trace = trace.tb_next
        first = text.partition("\n")[0]
        text = f"{type(error).__name__}: {first}".removesuffix(": ")
        if trace is not None or isinstance(error, SyntaxError):
            text += "\n" + "".join(traceback.format_exception(type(error), error, trace)).rstrip()
    return text.encode(errors="backslashreplace")


def seed_generators(seed: int) -> None:
    """For the process of a run, which has inherited the same generators as every other run."""
    random.seed(seed)
    if (numpy := sys.modules.get("numpy")) is not None:
        # It takes words of 32 bits. With just the seed's, it would draw the same numbers as `random`.
        numpy.random.seed([*divmod(seed, 2**32), 0])


def load(path: bytes) -> list[Part]:
    file = os.fsdecode(path)
    if file in _stand_ins:
        given, files = _stand_ins[file]
        found = [part for each in files for part in load(os.fsencode(each))]
        return [_part(name, value) for name, value in given.items()] + found
    classes = _classes_in(Path(file))
    if not classes:
        raise _Refusal("it defines no class that derives from echelon.Scheduler, Policy, Priority, Summary or Speculator")
    return [_part(_name_of(each), each) for each in classes]


def _classes_in(file: Path) -> list[type]:
    """Its own come before those that it imports. A leading underscore keeps one out."""
    module = types.ModuleType(f"echelon_plugin_{len(sys.modules)}")
    module.__file__ = str(file)
    sys.modules[module.__name__] = module
    sys.path.append(str(file.resolve().parent))
    exec(compile(file.read_bytes(), file, "exec"), vars(module))
    found = dict.fromkeys(value for value in vars(module).values()
                          if isinstance(value, type) and _is_policy(value) and not value.__name__.startswith("_"))
    return sorted(found, key=lambda each: each.__module__ != module.__name__)


def _class_of(value: object) -> type:
    return value if isinstance(value, type) else type(value)


def _is_policy(value: object) -> bool:
    return issubclass(_class_of(value), _BASES) and _class_of(value) not in _BASES


def _kind_of(value: object) -> int:
    return next(_BASES.index(base) for base in _class_of(value).__mro__ if base in _BASES)


def _name_of(value: object) -> str:
    own = getattr(value, "__dict__", {}).get("name", vars(_class_of(value)).get("name"))
    if isinstance(own, str):
        return own
    return re.sub(r"(?<=[a-z0-9])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])|_+", "-", _class_of(value).__name__.strip("_")).lower()


def _part(name: str, value: object) -> Part:
    """`value` is a class, or an object that each agent gets a copy of."""
    own, kind = _class_of(value), _kind_of(value)
    base = Policy if issubclass(own, Policy) else _BASES[kind]
    # They are defined in the order in which the binding takes them.
    functions = [each for each in vars(base) if not each.startswith("_")]
    overridden = [each for each in functions if getattr(own, each) is not getattr(base, each)]
    _check_functions(own, base, functions, overridden)
    parameters = _parameters_of(own) if value is own else {}

    def make(values: Values) -> list[object]:
        arguments = {key: _parsed(parameters[key], text.decode(errors="replace")) for key, text in values.items()}
        made = own(**arguments) if value is own else copy.deepcopy(value)
        return [getattr(made, each) if each in overridden else None for each in functions]

    help = (own.__doc__ or "").strip().partition("\n")[0]
    return kind, name, help, [(key, _fallback(each.default)) for key, each in parameters.items()], make


def _check_functions(own: type, base: type, functions: list[str], overridden: list[str]) -> None:
    """A misspelt function would never be called, and the run would look like a result."""
    members = {key: each for ancestor in own.__mro__ for key, each in vars(ancestor).items()}
    used = {name for each in members.values() if inspect.isfunction(each) for name in _names_in(each.__code__)}
    for key, member in members.items():
        if inspect.isfunction(member) and key not in functions and key not in used and not key.startswith("_"):
            for close in difflib.get_close_matches(key, set(functions) - set(overridden), 1, 0.8):
                raise _Refusal(f"{own.__name__}.{key}() is never called; did you mean {close}()? "
                               "If not, start its name with an underscore")
    if not overridden and base is not Scheduler:
        raise _Refusal(f"{own.__name__} overrides nothing; it needs {' or '.join(f'{each}()' for each in functions)}")


def _names_in(code: types.CodeType) -> set[str]:
    return set(code.co_names).union(*(_names_in(each) for each in code.co_consts if isinstance(each, types.CodeType)))


def _parameters_of(own: type) -> dict[str, inspect.Parameter]:
    parameters = {}
    for key, each in inspect.signature(own).parameters.items():
        if each.default is each.empty and each.kind not in (each.VAR_POSITIONAL, each.VAR_KEYWORD):
            raise _Refusal(f"the parameter {key} of {own.__name__} needs a default")
        if isinstance(each.default, (int, float, str)):
            parameters[key] = each
    return parameters


def _fallback(default: object) -> str:
    return ("yes" if default else "no") if isinstance(default, bool) else str(default)


def _parsed(parameter: inspect.Parameter, text: str) -> object:
    """By the type of its default. Unless it is annotated as int, a number may have a fraction, or be a time like 5m."""
    if isinstance(parameter.default, str):
        return text
    if isinstance(parameter.default, bool):
        if text.lower() not in _TRUTHS:
            raise _Refusal(f"{parameter.name} must be yes or no, not {text!r}")
        return _TRUTHS[text.lower()]
    try:
        number = float(text)
    except ValueError:
        number = math.nan if (seconds := _core.parse_time(text)) is None else seconds
    must_be_whole = parameter.annotation in (int, "int")
    if math.isnan(number) or (must_be_whole and not number.is_integer()):
        raise _Refusal(f"{parameter.name} must be a {'whole ' * must_be_whole}number, not {text!r}")
    if isinstance(parameter.default, int) and number.is_integer():
        return int(text) if text.isdecimal() else int(number)
    return number


def plugin_files(keywords: Mapping[str, object]) -> list[str]:
    return [os.fsdecode(each) for each in _listed(keywords.get("plugin")) if isinstance(each, (str, bytes, os.PathLike))]


def with_names(keywords: Mapping[str, object], folder: str) -> dict[str, object]:
    """The keywords, with names in place of policies and a plugin in `folder` that stands for those."""
    given: dict[str, object] = {}
    named = {key: _named(key, value, given) for key, value in keywords.items()}
    if not given:
        return named
    files = plugin_files(keywords)
    if not all(file.endswith(".py") for file in files):
        raise InputError("classes of Python do not go with a built plugin in one call")
    if keywords.get("slurm"):
        raise InputError("Slurm's jobs cannot get classes from this process; put them in a file, and pass plugin=")
    stand_in = os.path.join(folder, _GIVEN_FILE)
    _stand_ins[stand_in] = given, files
    # Nothing tells whether a class still does what it did, so a sweep must not resume by this file's hash.
    Path(stand_in).write_text(f"# {uuid.uuid4() if keywords.get('out') else ''}\n")
    return {**named, "plugin": stand_in}


def _listed(value: object) -> list[Any]:
    return list(value) if isinstance(value, (list, tuple)) else [value]


def _named(key: str, value: object, given: dict[str, object]) -> object:
    if isinstance(value, (list, tuple)):
        return [_named(key, each, given) for each in value]
    if key == "vary" and isinstance(value, Mapping):
        return {name: _named(name, each, given) for name, each in value.items()}
    if not _is_policy(value):
        if callable(value) and key in ("plugin", "schedulers", *_KEYS):
            raise InputError(f"{key} takes a name, or a class of your own that derives from echelon.Scheduler, Policy, "
                             f"Priority, Summary or Speculator, not {value!r:.60}")
        return value
    wanted = _KEYS[_kind_of(value)]
    if key in ("schedulers", *_KEYS) and not key.startswith(wanted):
        raise InputError(f"{_class_of(value).__name__} goes with {wanted}=, not with {key}=")
    for name, known in given.items():
        if known is value:
            return name
    # It must not hide the built-in policy that it is compared with.
    name = first = ("my-" if _name_of(value) in _core.built_in_names() else "") + _name_of(value)
    for number in range(2, len(given) + 2):
        name = f"{first}-{number}" if name in given else name
    given[name] = value
    return name
