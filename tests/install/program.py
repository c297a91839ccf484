"""Runs the program that the environment variable ECHELON names."""

import json
import os
import subprocess
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
PROGRAM = Path(os.environ["ECHELON"]).resolve()


def echelon(*arguments, status=0, env=None):
    """Standard output, or standard error if `status` is that of a failure."""
    done = subprocess.run([PROGRAM, *map(str, arguments)], cwd=ROOT, env=env, capture_output=True, encoding="utf-8")
    if done.returncode != status:
        raise AssertionError(f"echelon {arguments} gave status {done.returncode}: {done.stderr}")
    return done.stderr if status else done.stdout


def printed(*arguments, env=None):
    return json.loads(echelon(*arguments, "--json", env=env))
