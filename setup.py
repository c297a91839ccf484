"""Has CMake build the extension module. All else is in pyproject.toml.

ECHELON_BUILD names a build folder to take the module from, in place of compiling everything anew.
"""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

from setuptools import Extension, setup
from setuptools.command.build_ext import build_ext

ROOT = Path(__file__).resolve().parent
NEEDS = "Echelon needs CMake, pybind11 and the C++ libraries that 'tools/setup build' installs; see docs/python.md"


class BuildWithCMake(build_ext):
    def build_extension(self, extension: Extension) -> None:
        folder = Path(os.environ.get("ECHELON_BUILD") or self.compile())
        target = Path(self.get_ext_fullpath(extension.name))
        module = folder / "python/echelon" / target.name
        if not module.is_file():
            sys.exit(f"error: there is no {module}; ECHELON_BUILD needs the whole path of a build for this Python")
        target.parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(module, target)

    def compile(self) -> str:
        cores = os.environ.get("CMAKE_BUILD_PARALLEL_LEVEL") or str(len(os.sched_getaffinity(0)))
        try:
            subprocess.run(["cmake", "-S", ROOT, "-B", self.build_temp, f"-DPython_EXECUTABLE={sys.executable}",
                            "-DECHELON_NEEDS_PYTHON=ON"], check=True)
            subprocess.run(["cmake", "--build", self.build_temp, "--target", "echelon_python", "--parallel", cores],
                           check=True)
        except (FileNotFoundError, subprocess.CalledProcessError) as error:
            sys.exit(f"error: {error}\n{NEEDS}")
        return self.build_temp


setup(
    version=re.findall(r"project\(echelon VERSION (\S+)", (ROOT / "CMakeLists.txt").read_text())[0],
    ext_modules=[Extension("echelon._core", sources=[])],
    cmdclass={"build_ext": BuildWithCMake},
)
