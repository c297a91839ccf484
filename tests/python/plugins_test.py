"""Plugins in Python: how they are found and loaded, their parameters and their faults, and the two worked examples."""

import json
import os
import subprocess
import textwrap

import echelon
from policy_support import EXAMPLES, PolicyTestCase, example
from support import PROGRAM, printed, program

PAPER = "examples/heft-paper.json"
MIXED = "clusters:count=2x2,hosts=3,cores=2,speed=1Gf+2Gf"


class OnTarget(echelon.Scheduler):
    """all on one target"""

    def __init__(self, target: int = 0) -> None:
        self.target = target

    def choose(self, level: echelon.Level, task: int) -> int:
        return self.target


class Examples(PolicyTestCase):
    def test_heft_makes_the_schedule_of_the_paper(self) -> None:
        own = self.attempts(PAPER, scheduler=example("heft").PythonHeft)
        self.assertEqual(self.result.to_dict()["makespan"], 80)
        self.assertEqual(own, self.attempts(PAPER, scheduler="heft"))

    def test_heft_equals_the_built_in_one(self) -> None:
        for workflow in ("random:tasks=60,ccr=1,heterogeneity=0.5", "montage:tasks=60", "workflows/variant-calling.dax"):
            for mode in ("flat", "hierarchical", "hierarchical-eft", "no-slave-info"):
                with self.subTest(workflow=workflow, mode=mode):
                    scenario = dict(platform=MIXED, workflow=workflow, mode=mode)
                    self.assertEqual(self.attempts(**scenario, plugin=EXAMPLES / "heft.py"),
                                     self.attempts(**scenario, scheduler="heft"))

    def test_easy_equals_the_built_in_one(self) -> None:
        base = dict(platform="clusters:hosts=8/6,cores=8,speed=1Gf/2Gf", workload="examples/logs/sample.swf",
                    window="0..2d", speedup=3)
        for extra in ({}, {"mode": "hierarchical"}, {"mode": "delegated"},
                      {"mode": "hierarchical-eft", "control": "costs:decide=1,message=0.5,batch=4"},
                      {"dynamics": "failures:mtbf=5d,mttr=1h;estimates:error=0.5"},
                      {"mode": "hierarchical", "dynamics": "failures:mtbf=5d,mttr=1h", "information": "directory"}):
            with self.subTest(**extra):
                built_in = self.attempts(**base, **extra, scheduler="easy")
                self.assertEqual(self.attempts(**base, **extra, plugin=EXAMPLES / "easy.py"), built_in)
                self.assertNotEqual(self.attempts(**base, **extra, scheduler="fcfs"), built_in)

    def test_the_same_policies_in_cpp_and_in_python_give_the_same_run(self) -> None:
        scenario = dict(platform=MIXED, workflow="montage:tasks=60,min_cost=20,max_cost=200", mode="hierarchical",
                        summary="by-slowest", scheduler="best-of-few:draws=3", speculation="overdue:grace=2s",
                        priority="shortest-first", dynamics="slow:share=0.3;failures:mtbf=2000,mttr=100")
        in_python = self.attempts(**scenario, plugin=EXAMPLES / "policies.py")
        self.assertIn("1", [row["backup"] for row in in_python])
        self.assertEqual(in_python, self.attempts(**scenario, plugin=PROGRAM.parent / "tests/plugins/my_policies.so"))


class Classes(PolicyTestCase):
    def test_objects_and_classes_stand_beside_built_in_names(self) -> None:
        class Heft(OnTarget):
            pass

        ranking = echelon.compare(PAPER, schedulers=["heft", Heft, OnTarget(1), OnTarget(2)], html=False, trace=False)
        # The sums of the paper's columns of costs.
        self.assertEqual({name: own["makespan"] for name, own in ranking["schedulers"].items()},
                         {"heft": 80, "my-heft": 127, "on-target": 130, "on-target-2": 143})

    def test_a_sweep_varies_a_parameter(self) -> None:
        echelon.sweep(PAPER, plugin=OnTarget, scheduler="on-target:target={t}", vary={"t": [0, 1, 2]}, modes="flat",
                      out=self.folder / "out", html=False)
        rows = (self.folder / "out/runs.csv").read_text().splitlines()
        column = rows[0].split(",").index("makespan")
        self.assertEqual([float(row.split(",")[column]) for row in rows[1:]], [127, 130, 143])

    def test_parameters_take_the_types_of_their_defaults(self) -> None:
        class Shows(echelon.Scheduler):
            def __init__(self, count: int = 1, share=1, wait: float = 2.0, is_on: bool = False, word: str = "x") -> None:
                raise Exception(repr((count, share, wait, is_on, word)))

        def given(spec: str) -> str:
            return self.refusal(platform="clusters:hosts=1", workflow="random:tasks=2", plugin=Shows, scheduler=spec)

        self.assertIn("(1, 1, 2.0, False, 'x')", given("shows"))
        self.assertIn("(3, 0.5, 300.0, True, '7')", given("shows:count=3,share=0.5,wait=5m,is_on=YES,word=7"))
        self.assertIn("count must be a whole number, not '1.5'", given("shows:count=1.5"))
        self.assertIn("is_on must be yes or no", given("shows:is_on=2"))
        self.assertIn("unknown parameter 'cuont'", given("shows:cuont=1"))

    def test_a_level_shows_names_requests_and_files(self) -> None:
        class Shows(echelon.Scheduler):
            def begin(self, level: echelon.Level) -> None:
                task = level.task(0)
                raise Exception(repr((task.name, task.estimate, task.work, task.cores, task.inputs, task.children)))

        workflow = self.dax({"a": 3, "b": 1}, "a>b", "<uses file='ref.fa' link='input' size='500'/>")
        self.assertIn("('a', 3.0, 3000000000.0, 1, [('ref.fa', 500.0)], [(<task 'b' of job 1>, 0.0)])",
                      self.refusal(platform="clusters:hosts=1", workflow=workflow, scheduler=Shows))

    def test_a_wrong_return_value_is_named(self) -> None:
        for value, message in ((1.5, "choose() returned 1.5, but it must return a target's number or None"),
                               (-1, "there is no target -1"), (9, "there is no target 9"),
                               (10**30, "but it must return a smaller number")):
            said = self.refusal(platform="clusters:hosts=2", workflow=self.dax({"a": 1}), scheduler=OnTarget(value))
            self.assertIn("the scheduler 'on-target' fails at task 'a' of job 1: ", said)
            self.assertIn(message, said)

    def test_a_level_that_was_kept_is_of_no_use_later(self) -> None:
        kept = []

        class Keeps(echelon.Scheduler):
            def begin(self, level: echelon.Level) -> None:
                kept.append(level)
                kept[0].now

        self.assertIn("works only during a call", self.refusal(platform=MIXED, workflow="random:tasks=3",
                                                               mode="hierarchical", scheduler=Keeps))


class Files(PolicyTestCase):
    def plugin(self, code: str) -> str:
        (self.folder / "mine.py").write_text("import echelon\n" + textwrap.dedent(code))
        return str(self.folder / "mine.py")

    def test_an_exception_keeps_its_traceback(self) -> None:
        path = self.plugin("""
            def share(task):
                return 1 / 0
            class Mine(echelon.Scheduler):
                def priority(self, level, task):
                    return share(task)
            """)
        done = program("run", PAPER, "--plugin", path)
        self.assertEqual((done.returncode, done.stdout), (2, ""))
        lines = done.stderr.splitlines()
        self.assertEqual(lines[:3], [
            "error: the scheduler 'mine' fails at task 'n1' of job 1: ZeroDivisionError: division by zero",
            "Traceback (most recent call last):", f'  File "{path}", line 7, in priority'])
        self.assertIn(f'  File "{path}", line 4, in share', lines)

    def test_what_it_prints_stays_out_of_the_result(self) -> None:
        done = program("run", PAPER, "--json", "--plugin=" + self.plugin("""
            print("loading")
            class Mine(echelon.Scheduler):
                def begin(self, level):
                    print("planning")
            """))
        self.assertEqual(json.loads(done.stdout)["makespan"], 80)
        self.assertEqual(done.stderr.split(), ["loading", "planning"])

    def test_what_is_no_plugin_is_refused(self) -> None:
        for code, message in (
                ("x = (", "SyntaxError"), ("import absent", "ModuleNotFoundError"), ("raise SystemExit", "SystemExit"),
                ("", "it defines no class"),
                ("class A(echelon.Policy): pass", "A overrides nothing"),
                ("class A(echelon.Scheduler):\n def __init__(self, x): pass", "the parameter x of A needs a default"),
                ("class A(echelon.Scheduler):\n def chose(self, level, task): pass", "did you mean choose()?")):
            with self.subTest(code):
                said = self.refusal(platform="clusters:hosts=1", workflow="random:tasks=2", plugin=self.plugin(code))
                self.assertIn("mine.py: ", said)
                self.assertIn(message, said)

    def test_a_scenario_file_alone_loads_no_code(self) -> None:
        path = self.plugin(f"open({str(self.folder / 'ran')!r}, 'w')\nclass Mine(echelon.Scheduler): pass")
        scenario = self.folder / "s.json"
        scenario.write_text(json.dumps({"platform": "clusters:hosts=2", "workflow": "random:tasks=5", "plugin": path}))
        self.assertIn("pass it with --plugin", program("run", scenario).stderr)
        with self.assertRaisesRegex(echelon.InputError, "pass it with --plugin"):
            echelon.run(scenario)
        self.assertFalse((self.folder / "ran").exists())
        self.assertEqual(program("run", scenario, "--plugin", path).returncode, 0)

    def test_python_starts_only_for_a_plugin_in_python(self) -> None:
        def without_python(*words: object) -> subprocess.CompletedProcess[str]:
            return subprocess.run([PROGRAM, "run", PAPER, *map(str, words)], capture_output=True, encoding="utf-8",
                                  env={**os.environ, "ECHELON_PYTHON": str(self.folder / "absent")})

        self.assertNotIn(b"libpython", PROGRAM.read_bytes())
        self.assertEqual(without_python().returncode, 0)
        refused = without_python("--plugin", EXAMPLES / "heft.py")
        self.assertEqual(refused.returncode, 2)
        self.assertIn("name another Python in ECHELON_PYTHON", refused.stderr)

    def test_the_command_line_lists_and_varies_plugins(self) -> None:
        listed = printed("list", "--plugin", EXAMPLES / "policies.py")
        self.assertIn("best-of-few", json.dumps(listed["schedulers"]))
        self.assertIn("shortest-first", json.dumps(listed["priorities"]))
        swept = printed("sweep", PAPER, "--modes", "flat", "--out", self.folder / "out",
                        "--vary", f"plugin={EXAMPLES / 'heft.py'},{EXAMPLES / 'easy.py'}")
        self.assertEqual(len(swept["points"]), 2)

    def test_a_plugin_of_which_nothing_is_used_gets_a_warning(self) -> None:
        path = self.plugin("class Oldest(echelon.Priority):\n def priority(self, waiting): return 0")
        self.assertIn("nothing of the plugin is used; name it, as in --priority oldest",
                      echelon.run(PAPER, plugin=path, html=False)["warnings"])
