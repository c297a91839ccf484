"""The ranking of students' schedulers, and that a student's fault costs nobody else."""

import contextlib
import csv
import io
import math
import shutil
import textwrap
from pathlib import Path
from unittest import mock

import echelon
from echelon import _limited, assignment
from support import ROOT, TestCase, is_running

EXAMPLES = ROOT / "examples/beat-heft"


def scheduler(choose: str, before: str = "") -> str:
    return (f"import echelon, os, time\n{before}\nclass Mine(echelon.Scheduler):\n    def choose(self, level, task):\n"
            + textwrap.indent(choose, " " * 8))


class Assignment(TestCase):
    def hand_in(self, name: str, text: str) -> None:
        (self.folder / name).parent.mkdir(exist_ok=True)
        (self.folder / name).write_text(text)

    def faults(self, **options: object) -> dict[str, str]:
        """On one instance, beside a student who does all right."""
        self.hand_in("zed.py", scheduler("return None"))
        ranking = assignment.rank(self.folder, kinds=["gaussian"], replications=1, **options)
        standings = {standing.student: standing for standing in ranking.standings}
        self.assertEqual((standings["zed"].score, ranking.place(standings["zed"])), (1, 1))
        return {student: standing.attempts[0].fault for student, standing in standings.items()}

    def test_scores(self) -> None:
        self.hand_in("serial.py", scheduler("return 0"))
        self.hand_in("picky.py", scheduler("assert level.task_count < 100"))
        self.hand_in("ann/scheduler.py", "from helper import Mine")
        shutil.copy(EXAMPLES / "starter.py", self.folder / "ann/helper.py")
        self.hand_in("notes.txt", "")
        ranking = assignment.rank(self.folder, kinds=["gaussian", "layers"], seed=7, replications=1)
        # Though picky equals HEFT where it ends, its failure puts it last.
        self.assertEqual([(ranking.place(standing), standing.student, standing.failures) for standing in ranking.standings],
                         [(1, "(heft)", 0), (1, "ann", 0), (3, "serial", 0), (4, "picky", 1)])
        self.assertEqual(ranking.ignored, ("notes.txt",))
        serial = ranking.standings[2]
        hefts = [echelon.run(**assignment.KINDS[kind], seed=7) for kind in ("gaussian", "layers")]
        self.assertEqual([attempt.heft for attempt in serial.attempts], [heft.makespan for heft in hefts])
        # The first host has the speed 1 Gflop/s, and the others 2, 4, 1 and so on.
        trace = hefts[1].trace
        work = ((trace.end - trace.start) * trace.host.map(lambda host: 2 ** (int(host[-1]) % 3))).sum()
        self.assertAlmostEqual(serial.attempts[1].makespan / work, 1)
        self.assertAlmostEqual(serial.score, math.sqrt(math.prod(run.makespan / run.heft for run in serial.attempts)))

    def test_a_fault_costs_only_its_student(self) -> None:
        expected = {}
        for name, text, fault in (
                ("raises", scheduler("return 1 / 0"), "ZeroDivisionError"),
                ("illegal", scheduler("return 99"), "'mine' fails at task"),
                ("early", "import echelon\nclass Mine(echelon.Scheduler):\n def next(self, level): return 5",
                 "after all its parents"),
                ("crashes", scheduler("os.abort()"), "crashed"),
                ("crashes-on-import", "import os; os.abort()", "crashed"),
                ("exits", "import os; os._exit(0)", "without a result"),
                ("syntax", "def (", "SyntaxError"),
                ("empty", "", "defines no class"),
                ("asks", scheduler("input()"), "EOFError"),
                ("hoards", scheduler("bytearray(10**10)"), "MemoryError"),
                ("floods", scheduler("while True: print('x' * 10**6)"), "more than the limit of 20 MB"),
                ("random", scheduler("print('error: none'); return None", "import random; random.random()"), ""),
                ("two/a", "", "needs one file")):
            self.hand_in(f"{name}.py", text)
            expected[name.partition("/")[0]] = fault
        self.hand_in("two/b.py", "")
        faults = self.faults()
        for student, fault in expected.items():
            with self.subTest(student):
                self.assertRegex(faults[student], fault or "^$")

    def test_the_limit_of_processor_time(self) -> None:
        self.hand_in("spins.py", scheduler("while True: pass"))
        self.hand_in("spins-on-import.py", "while True: pass")
        faults = self.faults(time_limit=1.5)
        self.assertEqual({faults["spins"], faults["spins-on-import"]}, {"it passed the time limit of 1.5 s"})

    def test_a_sleeper_is_ended_with_what_it_started(self) -> None:
        sign = self.folder / "pid"
        self.hand_in("sleeps.py", scheduler(f"open({str(sign)!r}, 'w').write(str(subprocess.Popen(['sleep', '600']).pid))\n"
                                            "time.sleep(600)", "import subprocess"))
        # The wall's clock jumps once the student is asleep.
        with mock.patch.object(_limited, "time", wraps=_limited.time) as clock:
            clock.monotonic = lambda: 1e6 if sign.exists() and sign.read_text() else 0
            (_, sleeper) = assignment.rank(self.folder / "sleeps.py", kinds=["gaussian"], replications=1).standings
        self.assertEqual(sleeper.attempts[0].fault, "it had not ended after 60 s")
        self.wait_until(lambda: not is_running(int(sign.read_text())))

    def test_the_command_with_the_starter_on_every_kind(self) -> None:
        table = self.folder / "runs.csv"
        with contextlib.redirect_stdout(io.StringIO()) as output:
            status = assignment.main([str(EXAMPLES / "starter.py"), "--replications=1", "--seed=5", f"--csv={table}"])
        self.assertEqual((status, output.getvalue().splitlines()[2].split()),
                         (0, ["1", "starter", "1.0000", "0", "6", "0", "0"]))
        with table.open(newline="") as file:
            rows = [row for row in csv.DictReader(file) if row["student"] == "starter"]
        self.assertEqual([(row["kind"], row["seed"], row["makespan"]) for row in rows],
                         [(kind, "5", row["heft"]) for kind, row in zip(assignment.KINDS, rows)])

    def test_the_solution_is_never_behind_where_it_is_exact(self) -> None:
        # It tries HEFT's own ranks too. These kinds have equal links, and no ties between hosts.
        kinds = ["unequal-hosts", "gaussian"]
        best, heft = assignment.rank(EXAMPLES / "best_of_many.py", kinds=kinds, replications=1).standings
        self.assertEqual((best.student, best.failures, heft.score), ("best_of_many", 0, 1))
        self.assertLessEqual(max(best.ratios), 1)

    def test_bad_input(self) -> None:
        for folder, options, message in ((self.folder, {}, "holds no scheduler"), (Path("nowhere"), {}, "neither a folder"),
                                         (EXAMPLES, {"kinds": ["easy"]}, "among layers"),
                                         (EXAMPLES, {"time_limit": 0}, "from 1 s"),
                                         (EXAMPLES, {"replications": 0}, "replications"), (EXAMPLES, {"seed": -1}, "seed")):
            self.assertRaisesRegex(echelon.InputError, message, assignment.rank, folder, **options)
