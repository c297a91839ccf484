"""The assignment "beat HEFT": ranks students' schedulers on seeded instances.

    python3 -m echelon.assignment FOLDER --seed 4711

Each run is a process of its own, and no student's code is imported here. That contains mistakes, but it is no sandbox.
"""

import argparse
import csv
import json
import math
import os
import statistics
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from . import _values
from ._errors import InputError, SimulationError
from ._limited import Ending, Limits, Work, run_all

__all__ = ["KINDS", "Attempt", "Ranking", "Standing", "main", "rank"]

_EIGHT_HOSTS = "clusters:hosts=8,speed=1Gf+2Gf+4Gf"
#: The keywords of each kind of instance, for `echelon.run(**KINDS[name], seed=...)`.
KINDS = {name: {"platform": platform, "workflow": workflow, "mode": "flat"} for name, platform, workflow in (
    ("layers", _EIGHT_HOSTS, "random:tasks=100,ccr=0.5"),
    ("heavy-data", _EIGHT_HOSTS, "random:tasks=100,ccr=5"),
    ("unequal-hosts", "clusters:hosts=8", "random:tasks=100,ccr=1,heterogeneity=1"),
    ("gaussian", "clusters:hosts=4", "gaussian:size=12,ccr=1,heterogeneity=0.5"),
    ("montage", _EIGHT_HOSTS, "montage:tasks=100,ccr=1"),
    ("two-sites", "clusters:count=2,hosts=4,speed=1Gf/2Gf,uplink_bandwidth=30MBps", "epigenomics:tasks=60,ccr=1"),
)}
_HEFT = "(heft)"
_SCHEDULER_FILE = "scheduler.py"


@dataclass(frozen=True)
class Attempt:
    """One student's run of one instance. It has a makespan, or else a fault."""

    student: str
    kind: str
    seed: int
    heft: float
    makespan: float | None
    fault: str = ""


@dataclass(frozen=True)
class Standing:
    student: str
    attempts: tuple[Attempt, ...]

    @property
    def ratios(self) -> list[float]:
        """Of makespan to HEFT's, where the run ended well."""
        return [attempt.makespan / attempt.heft for attempt in self.attempts if attempt.makespan is not None]

    @property
    def failures(self) -> int:
        return len(self.attempts) - len(self.ratios)

    @property
    def score(self) -> float:
        """The geometric mean of the ratios; infinite without any."""
        return statistics.geometric_mean(self.ratios) if self.ratios else math.inf

    @property
    def merit(self) -> tuple[int, float]:
        """Less is better. Failures come first, or else it would pay to fail where one does badly."""
        return self.failures, round(self.score, 4)


@dataclass(frozen=True)
class Ranking:
    standings: tuple[Standing, ...]  #: The best first, with HEFT among them.
    ignored: tuple[str, ...]  #: What else the folder holds.

    def place(self, standing: Standing) -> int:
        return 1 + sum(other.merit < standing.merit for other in self.standings)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Writes a row of CSV for each run."""
        with open(path, "w", newline="", encoding="utf-8", errors="replace") as file:
            writer = csv.writer(file, lineterminator="\n")
            writer.writerow(["rank", "student", "score", "kind", "seed", "heft", "makespan", "fault"])
            for standing in self.standings:
                writer.writerows([self.place(standing), _cell(standing.student), standing.score if standing.ratios else "",
                                  run.kind, run.seed, run.heft, run.makespan, _cell(run.fault)] for run in standing.attempts)

    def __repr__(self) -> str:
        width = max(len("student"), *(len(standing.student) for standing in self.standings))
        lines = [f"rank  {'student':{width}}   score  better  equal  worse  failed"]
        for standing in self.standings:
            better = sum(ratio < 1 - 1e-9 for ratio in standing.ratios)
            worse = sum(ratio > 1 + 1e-9 for ratio in standing.ratios)
            score = f"{standing.score:.4f}" if standing.ratios else "-"
            lines.append(f"{self.place(standing):<4}  {standing.student:{width}}  {score:>6}  {better:6}  "
                         f"{len(standing.ratios) - better - worse:5}  {worse:5}  {standing.failures:6}")
        lines.append("\nThe score is the geometric mean of makespan ÷ HEFT's. Failures count first, and then the score.")
        for standing in self.standings:
            if failed := next((attempt for attempt in standing.attempts if attempt.fault), None):
                lines.append(f"{standing.student} first fails on {failed.kind} with seed {failed.seed}: {failed.fault}")
        if self.ignored:
            lines.append(f"These are no schedulers, and are left out: {', '.join(self.ignored)}")
        return "\n".join(lines)


def rank(folder: str | os.PathLike[str], *, seed: int = 1, replications: int = 3, kinds: Sequence[str] = tuple(KINDS),
         time_limit: _values.Time = 10, memory_limit: _values.Amount = "2GB", processes: int | None = None) -> Ranking:
    """Runs each scheduler in `folder`, or that one file, on each kind of instance with seeds from `seed` on."""
    limits = Limits(_values.seconds("the time limit", time_limit), _values.size("the memory limit", memory_limit))
    if not 1 <= limits.seconds <= 1e6 or not 500e6 <= limits.memory <= 1e15:
        raise InputError("the time limit must be from 1 s to 1e6 s, and the memory limit from 500MB to 1PB")
    if not kinds or set(kinds) - set(KINDS):
        raise InputError(f"the kinds must be among {', '.join(KINDS)}")
    first = _values.count("the seed", seed, 0)
    instances = [(kind, first + step) for kind in dict.fromkeys(kinds)
                 for step in range(_values.count("the number of replications", replications, 1))]
    processes = len(os.sched_getaffinity(0)) if processes is None else _values.count("the number of processes", processes, 1)
    students, ignored = _submissions(Path(folder))

    references = [_makespan(ending) for ending in run_all([_work(*each, None) for each in instances], Limits(), processes)]
    hefts = []
    for makespan, fault in references:
        if makespan is None:
            raise SimulationError(f"HEFT itself fails: {fault}")
        hefts.append(makespan)
    outcomes = {_HEFT: references}
    runnable = {student: file for student, file in students.items() if file.is_file()}
    endings = iter(run_all([_work(*each, file) for file in runnable.values() for each in instances], limits, processes))
    for student in students:
        outcomes[student] = [_makespan(next(endings)) if student in runnable else
                             (None, f"the folder needs one file of Python, or a {_SCHEDULER_FILE}") for _ in instances]
    standings = [Standing(student, tuple(Attempt(student, kind, seed, heft, *outcome)
                                         for (kind, seed), heft, outcome in zip(instances, hefts, runs)))
                 for student, runs in outcomes.items()]
    return Ranking(tuple(sorted(standings, key=lambda standing: (standing.merit, standing.student))), tuple(ignored))


def _submissions(folder: Path) -> tuple[dict[str, Path], list[str]]:
    """Each student's file by name, and the names of all else."""
    if folder.is_file() and folder.suffix == ".py":
        return {_printable(folder.stem): folder}, []
    if not folder.is_dir():
        raise InputError(f"{folder}: this is neither a folder nor a file of Python")
    students: dict[str, Path] = {}
    ignored = []
    for entry in sorted(folder.iterdir()):
        if entry.name.startswith((".", "__")):
            continue
        if entry.is_dir():
            files = [file for file in entry.glob("*.py") if not file.name.startswith(".")]
            name, file = entry.name, files[0] if len(files) == 1 else entry / _SCHEDULER_FILE
        elif entry.suffix.lower() == ".py" and entry.is_file():
            name, file = entry.stem, entry
        else:
            ignored.append(_printable(entry.name))
            continue
        name = _printable(name)
        while name in students or name == _HEFT:
            name += "'"
        students[name] = file
    if not students:
        raise InputError(f"{folder}: the folder holds no scheduler; each is NAME.py, or a folder NAME")
    return students, ignored


def _work(kind: str, seed: int, file: Path | None) -> Work:
    words = ["run", *(f"--{key}={value}" for key, value in KINDS[kind].items()), f"--seed={seed}", "--validate", "--json",
             "--log-level=error"]
    if file is None:
        return Work([*words, "--scheduler=heft"], {})
    # A scheduler.py may import the files beside it, unless it lies among other students'.
    files = {each.name: each for each in file.parent.glob("*.py")} if file.name == _SCHEDULER_FILE else {}
    return Work([*words, f"--plugin={_SCHEDULER_FILE}"], files | {_SCHEDULER_FILE: file})


def _makespan(ending: Ending) -> tuple[float | None, str]:
    if ending.fault:
        return None, _printable(ending.fault)[:300]
    try:
        makespan = float(json.loads(ending.output)["makespan"])
    except (ValueError, TypeError, KeyError):
        makespan = math.nan
    return (makespan, "") if 0 < makespan < math.inf else (None, "it ended without a result")


def _printable(text: str) -> str:
    return "".join(letter if letter.isprintable() else "?" for letter in text)


def _cell(text: str) -> str:
    """A spreadsheet must not take a student's text for a formula."""
    return "'" + text if text.startswith(tuple("=+-@'")) else text


def main(words: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser("python3 -m echelon.assignment", description="Rank schedulers against HEFT.")
    parser.add_argument("folder", help="with a NAME.py or a folder NAME for each student; or one such file")
    parser.add_argument("--seed", type=int, default=1, help="of the first instance of each kind (default: 1)")
    parser.add_argument("--replications", type=int, default=3, metavar="N", help="instances of each kind (default: 3)")
    parser.add_argument("--kinds", default=",".join(KINDS), metavar="KIND,...", help=f"of {', '.join(KINDS)} (default: all)")
    parser.add_argument("--time-limit", default="10", metavar="TIME", help="processor time for each run (default: 10s)")
    parser.add_argument("--memory-limit", default="2GB", metavar="SIZE", help="address space for each run (default: 2GB)")
    parser.add_argument("-j", "--processes", type=int, metavar="N", help="runs at a time (default: one for each core)")
    parser.add_argument("--csv", metavar="FILE", help="write a row for each run")
    given = parser.parse_args(words)
    try:
        ranking = rank(given.folder, seed=given.seed, replications=given.replications, kinds=given.kinds.split(","),
                       time_limit=given.time_limit, memory_limit=given.memory_limit, processes=given.processes)
        print(ranking)
        if given.csv:
            ranking.save(given.csv)
    except (InputError, SimulationError, OSError) as error:
        print(f"error: {error}", file=sys.stderr)
        return 1 if isinstance(error, SimulationError) else 2
    except KeyboardInterrupt:
        return 130
    return 0


if __name__ == "__main__":
    sys.exit(main())
