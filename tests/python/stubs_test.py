"""The stubs say what the module holds, and a type checker can use the package."""

import ast
import re
import subprocess
import sys
from pathlib import Path
from typing import Any

from echelon import _core
from support import TestCase

# pybind11 gives each class a metaclass and an __init__ of its own, and stubtest does not take Final for read-only.
FALSE_ALARMS = re.compile(r"metaclass differs|__init__ is inconsistent, stub does not have \*|is read-only at runtime")


class Stubs(TestCase):
    stubs = ast.parse(Path(_core.__file__).with_name("_core.pyi").read_text())

    def members(self, kind: type) -> list[tuple[str, Any]]:
        return [(owner.name, member) for owner in self.stubs.body if isinstance(owner, ast.ClassDef)
                for member in owner.body if isinstance(member, kind)]

    def test_stubtest_finds_no_difference(self) -> None:
        done = subprocess.run([sys.executable, "-B", "-m", "mypy.stubtest", "--concise", "--mypy-config-file",
                               "pyproject.toml", "echelon._core"], capture_output=True, text=True)
        faults = [line for line in (done.stdout + done.stderr).splitlines() if not FALSE_ALARMS.search(line)]
        self.assertEqual(faults, [])

    def test_what_is_final_cannot_be_set(self) -> None:
        for name, member in self.members(ast.AnnAssign):
            if ast.unparse(member.annotation).startswith("Final"):
                self.assertIsNone(getattr(getattr(_core, name), member.target.id).fset, f"{name}.{member.target.id}")

    def test_functions_take_as_many_arguments(self) -> None:
        # stubtest cannot see the parameters of pybind11's functions, but their help gives them.
        functions = [(_core, each) for each in self.stubs.body if isinstance(each, ast.FunctionDef)]
        for owner, stub in functions + [(getattr(_core, name), each) for name, each in self.members(ast.FunctionDef)]:
            signature = (getattr(owner, stub.name).__doc__ or "").partition(") ->")[0]
            if signature.startswith(f"{stub.name}(") and "*args" not in signature:
                parameters = stub.args.posonlyargs + stub.args.args + stub.args.kwonlyargs
                self.assertEqual(len(re.findall(r"\w: ", signature)), len(parameters), signature)
