"""Runs the program in a folder of its own."""

import csv
import os
import pathlib
import subprocess
import tempfile
import unittest

ROOT = pathlib.Path(__file__).resolve().parents[2]
PROGRAM = pathlib.Path(os.environ.get("ECHELON_PROGRAM", ROOT / "build" / "echelon"))
SAMPLE_LOG = ROOT / "examples" / "logs" / "sample.swf"

FAULTS = ("--platform", "clusters:count=2,hosts=4,cores=2", "--scheduler", "pull",
          "--workflow", "mapreduce:maps=80,reduces=8", "--speculation", "late",
          "--dynamics", "slow:share=0.1;incident:on=c0-1,at=100,for=50")


class ProgramTest(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        folder = tempfile.TemporaryDirectory()
        cls.addClassCleanup(folder.cleanup)
        cls.folder = pathlib.Path(folder.name)

    def attempt(self, *words):
        return subprocess.run([PROGRAM, *words], cwd=self.folder, capture_output=True, text=True,
                              errors="replace", check=False)

    def echelon(self, *words, status=0):
        done = self.attempt(*words)
        self.assertEqual(done.returncode, status, done.stderr)
        return done.stdout

    def rows(self, name):
        with open(self.folder / name, encoding="utf-8") as file:
            return list(csv.DictReader(file))

    def write_dax(self, runtimes, parents):
        """Takes names as XML has them."""
        jobs = "".join(f'<job id="{name}" runtime="{time}"/>' for name, time in runtimes.items())
        edges = "".join(f'<child ref="{child}"><parent ref="{parent}"/></child>'
                        for child, names in parents.items() for parent in names)
        (self.folder / "work.dax").write_text(f"<adag>{jobs}{edges}</adag>", encoding="utf-8")
        return "--workflow", "work.dax"

    def fork_and_join(self):
        """HEFT on two hosts, with transfers of 1 s, gives:

            first host   a 0-10   c 10-40
            second host           d 11-36   b 36-56   e 56-61

        So the last finish hangs on a, d, b and e, though the graph's longest chain is a, c, e.
        """
        workflow = self.write_dax({"a": 10, "b": 20, "c": 30, "d": 25, "e": 5},
                                  {"b": "a", "c": "a", "d": "a", "e": "bcd"})
        return *workflow, "--platform", "clusters:hosts=2", "--transfer", "fixed:1"
