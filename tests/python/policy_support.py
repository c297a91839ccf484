"""What the tests of users' policies share."""

import csv
import importlib
import sys
from collections.abc import Callable, Mapping
from typing import Any

import echelon
import support

EXAMPLES = support.ROOT / "examples/python"


def example(name: str) -> Any:
    if str(EXAMPLES) not in sys.path:
        sys.path.append(str(EXAMPLES))
    return importlib.import_module(name)


def policy(base: type = echelon.Policy, **functions: Callable[..., object]) -> type:
    """A class named Mine. The functions take no `self`, and what they return is dropped."""
    def method(function: Callable[..., object]) -> Callable[..., None]:
        def call(self: object, *arguments: object) -> None:
            function(*arguments)
        return call

    return type("Mine", (base,), {name: method(function) for name, function in functions.items()})


class PolicyTestCase(support.TestCase):
    def dax(self, runtimes: Mapping[str, float], edges: str = "", extra: str = "") -> str:
        """`edges` is like "a>b a>c". Each task has `extra` inside it."""
        jobs = "".join(f"<job id='{name}' runtime='{time}'>{extra}</job>" for name, time in runtimes.items())
        links = "".join("<child ref='{1}'><parent ref='{0}'/></child>".format(*edge.split(">")) for edge in edges.split())
        (self.folder / "w.dax").write_text(f"<adag>{jobs}{links}</adag>")
        return str(self.folder / "w.dax")

    def swf(self, *jobs: tuple[int, int, int]) -> str:
        """Each job is its arrival, its run time and its cores. Users count from 1, one for each job."""
        (self.folder / "log.swf").write_text("".join(
            f"{number} {arrival} -1 {time} {cores} -1 -1 {cores} {time} -1 1 {number} 1 -1 1 -1 -1 -1\n"
            for number, (arrival, time, cores) in enumerate(jobs, 1)))
        return str(self.folder / "log.swf")

    def attempts(self, *scenario: object, **keywords: object) -> list[dict[str, str]]:
        """Runs under the validator."""
        trace = self.folder / "trace.csv"
        self.result = echelon.run(*scenario, **{"mode": "flat", "validate": True, "html": False, "trace": trace, **keywords})
        with trace.open() as rows:
            return list(csv.DictReader(rows))

    def story(self, **keywords: object) -> list[str]:
        """Each attempt as "task host start-end", and its outcome unless it is done. Sorted."""
        return sorted(f"{row['task']} {row['host']} {float(row['start']):g}-{float(row['end']):g} {row['outcome']}"
                      .removesuffix(" done") for row in self.attempts(**keywords))

    def starts(self, **keywords: object) -> list[float]:
        """By job."""
        return [float(row["start"]) for row in sorted(self.attempts(**keywords), key=lambda row: int(row["job"]))]

    def refusal(self, **keywords: object) -> str:
        with self.assertRaises(echelon.InputError) as caught:
            self.attempts(**keywords)
        return str(caught.exception)
