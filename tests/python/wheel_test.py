"""The package as pip installs it, outside the checkout.

The module comes from the build folder, since compiling it again would take minutes. Under ECHELON_BUILD="" it is
compiled anew, as tools/test-clone does.
"""

import json
import os
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import echelon
from support import PROGRAM, ROOT, TestCase, printed

FLAGS = ["--platform=clusters:count=2,hosts=4", "--workflow=montage:tasks=100", "--mode=flat"]
USE = """
import echelon, json
result = echelon.run(platform="clusters:count=2,hosts=4", workflow="montage:tasks=100", mode="flat")
print(json.dumps([echelon.__file__, result.to_dict(), result.html[:15]]))
"""
OFFLINE = ["--quiet", "--no-index", "--no-deps", "--no-build-isolation", "--no-cache-dir", "--disable-pip-version-check"]


class Installed(TestCase):
    def setUp(self) -> None:
        super().setUp()
        self.environment = {key: value for key, value in os.environ.items() if not key.startswith(("PYTHON", "GIT_"))}
        self.environment.setdefault("ECHELON_BUILD", str(PROGRAM.parent))
        self.source = self.folder / "source"
        ignored = shutil.ignore_patterns(".git", "build", "build-*", "tests", "__pycache__", "*.egg-info")
        shutil.copytree(ROOT, self.source, symlinks=True, ignore=ignored)
        self.do(sys.executable, "-m", "venv", "--system-site-packages", "--without-pip", "venv")
        self.python = self.folder / "venv/bin/python"

    def do(self, *words: object) -> str:
        done = subprocess.run(list(map(str, words)), cwd=self.folder, env=self.environment, capture_output=True, text=True)
        self.assertEqual(done.returncode, 0, done.stdout + done.stderr)
        return done.stdout

    def check_installation(self) -> None:
        shutil.rmtree(self.source)
        file, result, page = json.loads(self.do(self.python, "-c", USE))
        self.assertTrue(Path(file).is_relative_to(self.folder / "venv"), file)
        self.assertEqual(result, printed("run", *FLAGS))
        self.assertEqual(page.lower(), "<!doctype html>")
        self.assertEqual(json.loads(self.do("venv/bin/echelon", "run", *FLAGS, "--json")), result)
        (module,) = Path(file).parent.glob("_core.*.so")
        self.assertNotIn(str(ROOT), self.do("ldd", module))

    def test_from_a_wheel(self) -> None:
        self.do(self.python, "-m", "pip", "wheel", *OFFLINE, self.source)
        (wheel,) = self.folder.glob(f"echelon-{echelon.__version__}-cp*.whl")
        with zipfile.ZipFile(wheel) as archive:
            self.assertLessEqual({"echelon/py.typed", "echelon/_core.pyi"}, set(archive.namelist()))
        self.do(self.python, "-m", "pip", "install", *OFFLINE, wheel)
        self.check_installation()

    def test_from_a_git_url(self) -> None:
        git = ["git", "-C", self.source, "-c", "user.name=test", "-c", "user.email=test@example.org", "-c",
               "commit.gpgsign=no"]
        self.do(*git, "init", "--quiet")
        self.do(*git, "add", "--all")
        self.do(*git, "commit", "--quiet", "--message", "The checkout as it is")
        self.do(self.python, "-m", "pip", "install", *OFFLINE, f"git+{self.source.as_uri()}")
        self.check_installation()
