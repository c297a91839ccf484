"""Runs of the command line with code that may hang, crash or flood, each in an interpreter and a folder of its own."""

import contextlib
import math
import os
import re
import shutil
import signal
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

_SECONDS_BETWEEN_LOOKS = 0.005
_MOST_BYTES_WRITTEN = 20_000_000
# A run that sleeps uses no processor time. The wall's limit is wide, so that a busy machine costs nobody a result.
_WALL_FACTOR, _WALL_MARGIN = 5, 10
_START = """
import ctypes, random, resource, signal, sys
ctypes.CDLL(None).prctl(1, ctypes.c_ulong(signal.SIGKILL))  # It ends with its parent.
for name in ("CPU", "AS", "FSIZE", "CORE"):
    kind, limit = getattr(resource, "RLIMIT_" + name), int(sys.argv.pop(1))
    hard = resource.getrlimit(kind)[1]
    if limit >= 0 and (hard < 0 or limit < hard):
        resource.setrlimit(kind, (limit, limit + (name == "CPU")))
signal.signal(signal.SIGXFSZ, signal.SIG_DFL)
random.seed(0)
from echelon.__main__ import main
sys.exit(main())
"""


@dataclass(frozen=True)
class Limits:
    seconds: float = math.inf  # Of processor time.
    memory: float = math.inf

    @property
    def wall(self) -> float:
        return _WALL_FACTOR * self.seconds + _WALL_MARGIN


@dataclass(frozen=True)
class Work:
    words: Sequence[str]
    files: dict[str, Path]  # To copy into its folder, by their names there.


@dataclass(frozen=True)
class Ending:
    output: str
    fault: str  # Empty if it went well.


class _Run:
    def __init__(self, work: Work, limits: Limits) -> None:
        """Raises OSError if a file cannot be read."""
        self._limits = limits
        with contextlib.ExitStack() as cleanup:
            folder = cleanup.enter_context(tempfile.TemporaryDirectory(prefix="echelon-", ignore_cleanup_errors=True))
            self._output, self._errors = (cleanup.enter_context(tempfile.TemporaryFile()) for _ in range(2))
            for name, file in work.files.items():
                shutil.copyfile(file, Path(folder, name))
            paths = [str(Path(__file__).parents[1]), *filter(None, os.environ.get("PYTHONPATH", "").split(os.pathsep))]
            environment = os.environ | {"PYTHONPATH": os.pathsep.join(map(os.path.abspath, paths)), "PYTHONHASHSEED": "0",
                                        "OPENBLAS_NUM_THREADS": "1", "OMP_NUM_THREADS": "1"}
            bounds = [-1 if limit == math.inf else math.ceil(limit)
                      for limit in (limits.seconds, limits.memory, _MOST_BYTES_WRITTEN, 0)]
            self._process = subprocess.Popen(
                [sys.executable, "-P", "-c", _START, *map(str, bounds), *work.words], cwd=folder, env=environment,
                stdin=subprocess.DEVNULL, stdout=self._output, stderr=self._errors, start_new_session=True)
            self._deadline = time.monotonic() + limits.wall
            self._cleanup = cleanup.pop_all()

    def poll(self) -> Ending | None:
        # Until it is reaped, no other process can get its group's number.
        is_over = os.waitid(os.P_PID, self._process.pid, os.WEXITED | os.WNOHANG | os.WNOWAIT) is not None
        if not is_over and time.monotonic() < self._deadline:
            return None
        with self._cleanup:
            status, seconds = self._end()
            self._output.seek(0)
            self._errors.seek(0)
            output, errors = (file.read().decode(errors="replace") for file in (self._output, self._errors))
        # The limit of the system holds for each process, and a run has several.
        if seconds > self._limits.seconds or status == -signal.SIGXCPU or (status and "CPU time limit" in errors[-200:]):
            return Ending("", f"it passed the time limit of {self._limits.seconds:g} s")
        if not is_over:
            return Ending("", f"it had not ended after {self._limits.wall:g} s")
        if status and max(len(output), len(errors)) >= _MOST_BYTES_WRITTEN // 2 and "\nerror: " not in errors[-10_000:]:
            return Ending("", f"it printed more than the limit of {_MOST_BYTES_WRITTEN // 1_000_000} MB")
        if status < 0:
            return Ending("", f"it crashed ({signal.strsignal(-status)})")
        said = re.findall(r"^error: (.*)", errors, re.MULTILINE)
        return Ending(output, "" if status == 0 else said[-1] if said else f"it ended with status {status}")

    def close(self) -> None:
        with self._cleanup:
            if self._process.returncode is None:
                self._end()

    def _end(self) -> tuple[int, float]:
        """Ends all that the run has started. Returns its status and its processor time."""
        with contextlib.suppress(ProcessLookupError):
            os.killpg(self._process.pid, signal.SIGKILL)
        _, status, usage = os.wait4(self._process.pid, 0)
        self._process.returncode = os.waitstatus_to_exitcode(status)
        return self._process.returncode, usage.ru_utime + usage.ru_stime


def run_all(works: Sequence[Work], limits: Limits, processes: int) -> list[Ending]:
    endings: dict[int, Ending] = {}
    running: dict[int, _Run] = {}
    try:
        while len(endings) < len(works):
            if len(running) < processes and (number := len(endings) + len(running)) < len(works):
                if unreadable := [name for name, file in works[number].files.items()
                                  if not (file.is_file() and os.access(file, os.R_OK))]:
                    endings[number] = Ending("", f"{unreadable[0]} cannot be read")
                else:
                    running[number] = _Run(works[number], limits)
                continue
            time.sleep(_SECONDS_BETWEEN_LOOKS)
            for number, run in list(running.items()):
                if (ending := run.poll()) is not None:
                    endings[number] = ending
                    del running[number]
    finally:
        for run in running.values():
            run.close()
    return [endings[number] for number in range(len(works))]
