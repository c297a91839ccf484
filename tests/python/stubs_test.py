"""The stubs say what the module holds, and a type checker can use the package."""

import ast
import re
import subprocess
import sys
from pathlib import Path

from echelon import _core
from support import TestCase


class Stubs(TestCase):
    stubs = Path(_core.__file__).with_name("_core.pyi")

    def test_stubtest_finds_no_difference(self) -> None:
        done = subprocess.run([sys.executable, "-B", "-m", "mypy.stubtest", "--mypy-config-file", "pyproject.toml",
                               "echelon._core"],
                              capture_output=True, text=True)
        self.assertEqual(done.returncode, 0, done.stdout + done.stderr)

    def test_functions_take_as_many_arguments(self) -> None:
        # stubtest cannot see the parameters of pybind11's functions, but their help gives them.
        for function in ast.parse(self.stubs.read_text()).body:
            if isinstance(function, ast.FunctionDef):
                signature = getattr(_core, function.name).__doc__.partition(") ->")[0]
                self.assertEqual(len(re.findall(r"\w: ", signature)), len(function.args.posonlyargs + function.args.args),
                                 signature)
