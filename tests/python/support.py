"""What the tests of the Python package share. They run in the root of the checkout."""

import json
import os
import subprocess
import sys
import tempfile
import textwrap
import time
import unittest
import warnings
from collections.abc import Callable
from pathlib import Path
from typing import Any

import echelon

ROOT = Path(__file__).resolve().parents[2]
PROGRAM = Path(os.environ.get("ECHELON", ROOT / "build/echelon")).resolve()


def program(*words: object) -> subprocess.CompletedProcess[str]:
    return subprocess.run([PROGRAM, *map(str, words)], capture_output=True, encoding="utf-8")


def printed(*words: object) -> Any:
    """What the command line prints under --json."""
    done = program(*words, "--json")
    if done.returncode != 0:
        raise AssertionError(f"echelon {words} gave status {done.returncode}: {done.stderr}")
    return json.loads(done.stdout)


def python(code: str, **options: Any) -> subprocess.Popen[str]:
    """Starts another interpreter."""
    return subprocess.Popen([sys.executable, "-B", "-c", textwrap.dedent(code)], stdout=subprocess.PIPE,
                            stderr=subprocess.PIPE, encoding="utf-8", **options)


def is_running(pid: int) -> bool:
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[0] != "Z"
    except OSError:
        return False


class TestCase(unittest.TestCase):
    """Has a `folder` of its own, and keeps Echelon's warnings off the screen."""

    def setUp(self) -> None:
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.enterContext(warnings.catch_warnings())
        warnings.simplefilter("ignore", echelon.EchelonWarning)

    def wait_until(self, holds: Callable[[], object]) -> None:
        deadline = time.monotonic() + 120
        while not holds():
            self.assertLess(time.monotonic(), deadline)
            time.sleep(0.02)
