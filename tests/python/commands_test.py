"""The functions give what the command line gives."""

import csv
import datetime
import html
import json
import os
import pickle
import re
import subprocess
import sys
import tempfile
import warnings
from pathlib import Path
from unittest import mock

import numpy

import echelon
from support import ROOT, TestCase, printed, program

SMALL = {"platform": "clusters:count=2,hosts=4", "workflow": "montage:tasks=100"}
SMALL_FLAGS = [f"--{key}={value}" for key, value in SMALL.items()]
PAPER = "examples/heft-paper.json"
SIZES = {"platform": "clusters:hosts={n}", "workflow": "montage:tasks=30"}
SIZES_FLAGS = [f"--{key}={value}" for key, value in SIZES.items()]


def rows_of(path: Path) -> list[dict[str, str]]:
    with path.open(newline="") as file:
        return list(csv.DictReader(file))


class SameFigures(TestCase):
    def check(self, result: echelon.Result, *words: object) -> None:
        self.assertEqual(result.to_dict(), printed(*words))
        self.assertEqual(f"{result}\n", program(*words).stdout)

    def test_run(self) -> None:
        self.check(echelon.run(**SMALL, mode="flat", seed=7), "run", *SMALL_FLAGS, "--mode=flat", "--seed=7")

    def test_run_under_contention_again_and_again(self) -> None:
        for _ in range(2):
            self.check(echelon.run(**SMALL, transfer="contention"), "run", *SMALL_FLAGS, "--transfer=contention")

    def test_compare(self) -> None:
        self.check(echelon.compare(**SMALL, modes=["flat", "delegated"], replications=2, split=True),
                   "compare", *SMALL_FLAGS, "--modes=flat,delegated", "--replications=2", "--split")
        self.check(echelon.compare(Path(PAPER), schedulers=("heft", "cpop")), "compare", PAPER, "--schedulers=heft,cpop")

    def test_sweep(self) -> None:
        result = echelon.sweep(**SIZES, vary={"n": range(2, 4), "mode": "flat,hierarchical"}, baseline={"n": 3})
        self.assertEqual(result.to_dict(), printed("sweep", *SIZES_FLAGS, "--vary=n=2,3", "--vary=mode=flat,hierarchical",
                                                   "--baseline=n=3", "--out", self.folder))
        for table in ("runs", "summary"):
            self.assertIn(f'to_frame("{table}")', str(result))
            self.assertEqual(list(result.to_frame(table).makespan),
                             [float(row["makespan"]) for row in rows_of(self.folder / f"{table}.csv")])

    def test_capacity(self) -> None:
        result = echelon.capacity(**SIZES, vary={"n": "1..8"}, goals=["makespan<=30h"])
        self.check(result, "capacity", *SIZES_FLAGS, "--vary=n=1..8", "--goal=makespan<=30h")
        self.assertEqual(list(zip(result.to_frame().n, result.to_frame().makespan)),
                         [(point["values"]["n"], point["figures"]["makespan"]["mean"]) for point in result["curve"]])

    def test_backtest(self) -> None:
        self.check(echelon.backtest("examples/slurm/scenario.json"), "backtest", "examples/slurm/scenario.json")
        runs = ["examples/runs/align-4.json", "examples/runs/count-8.json"]
        self.check(echelon.backtest(*runs), "backtest", *runs)
        self.assertEqual(list(echelon.backtest(runs).to_frame().file), runs)

    def test_the_other_commands(self) -> None:
        self.check(echelon.explain(PAPER, task="n9"), "explain", PAPER, "--task=n9")
        self.check(echelon.inspect("platforms/campus.xml"), "inspect", "platforms/campus.xml")
        self.assertEqual(f"{echelon.list()}\n", program("list").stdout)
        self.assertFalse(hasattr(echelon, "simulate"))

    def test_each_key_of_the_schema_is_a_keyword(self) -> None:
        keys = set(json.loads((ROOT / "schemas/scenario.schema.json").read_text())["properties"])
        keywords = set(re.findall(r"^    (\w+)=", f"{echelon.sweep.__doc__}{echelon.capacity.__doc__}", re.MULTILINE))
        self.assertEqual(keys - keywords, {"$schema", "description", "format_version", "goals"} | (keys & {"version"}))

    def test_the_module_is_the_command_line(self) -> None:
        for words in (["run", PAPER], ["run", PAPER, "--mode=falt"], ["--version"]):
            done = subprocess.run([sys.executable, "-B", "-m", "echelon", *words], capture_output=True, encoding="utf-8")
            expected = program(*words)
            self.assertEqual((done.returncode, done.stdout, done.stderr),
                             (expected.returncode, expected.stdout, expected.stderr))


class Keywords(TestCase):
    def test_values_of_python(self) -> None:
        result = echelon.run(platform=Path("platforms/campus.xml"), workflow=["montage:tasks=20", "sipht:tasks=40"],
                             seed=numpy.int64(2**62 + 1), heartbeat=datetime.timedelta(minutes=1), scheduler=None,
                             recovery={"notice": 0.5, "failures": 3}, validate=numpy.True_,
                             dynamics=["slow:share=0.5", "estimates:error=2"])
        self.assertEqual(result.to_dict(), printed(
            "run", "--platform=platforms/campus.xml", "--workflow=montage:tasks=20", "--workflow=sipht:tasks=40",
            f"--seed={2**62 + 1}", "--heartbeat=60", "--recovery=notice=0.5,failures=3",
            "--dynamics=slow:share=0.5;estimates:error=2"))

    def test_a_scenario_file_as_a_dictionary(self) -> None:
        scenario = {"format_version": 1, "platform": "clusters:hosts=4", "arrivals": "poisson:jobs=9,rate=1/h",
                    "workflow": [{"workflow": "montage:tasks=20", "weight": 3, "name": "sky"}, "sipht:tasks=40"]}
        (self.folder / "s.json").write_text(json.dumps(scenario))
        self.assertEqual(echelon.run(scenario, seed=2).to_dict(), printed("run", self.folder / "s.json", "--seed=2"))

    def test_a_varied_value_may_hold_commas(self) -> None:
        for platforms in (["clusters:count=2,hosts=1"], ["clusters:count=2,hosts=1", "clusters:hosts=3"]):
            result = echelon.sweep(workflow="fork-join:width=2", vary={"platform": platforms})
            self.assertEqual(list(result.to_frame().platform), platforms)

    def test_a_results_scenario_runs_again(self) -> None:
        for first in (echelon.run(**SMALL, seed=3), echelon.compare(**SMALL, replications=2)):
            again = getattr(echelon, first.command)(first["scenario"])
            self.assertEqual(again.to_dict(), first.to_dict())

    def test_a_scenario_alone_loads_no_code(self) -> None:
        self.assertRaisesRegex(echelon.InputError, "pass it as plugin=", echelon.run, SMALL | {"plugin": "theirs.so"})

    def test_a_sweep_resumes_in_its_folder(self) -> None:
        echelon.sweep(**SIZES, vary={"n": [2, 3]}, out=self.folder, shard="1/2")
        echelon.sweep(**SIZES, vary={"n": [2, 3]}, out=self.folder, shard="2/2")
        merged = echelon.merge(self.folder)
        self.assertEqual(merged["points"], echelon.sweep(**SIZES, vary={"n": [2, 3]})["points"])
        self.assertEqual(list(merged.to_frame("runs").n), [2, 3])

    def test_bad_input_has_the_command_lines_message(self) -> None:
        for keywords in ({"mode": "falt"}, {"workflow": "missing.dax"}, {"seed": -1},
                         {"platform": "workflows/rna-seq.json"}):
            with self.subTest(keywords), self.assertRaises(echelon.InputError) as caught:
                echelon.run(**SMALL | keywords)
            flags = [f"--{key}={value}" for key, value in (SMALL | keywords).items()]
            self.assertEqual(f"error: {caught.exception}\n", program("run", *flags).stderr)

    def test_bad_keywords(self) -> None:
        for keywords, message in (({"shceduler": "heft"}, "did you mean 'scheduler'"),
                                  ({"vary": {"n": [1]}}, "it is for .*sweep"),
                                  ({"mode": ["flat", "delegated"]}, "one value, not 2"),
                                  ({"platform": {"hosts": 4}}, "a text, a path or a number"),
                                  ({"seed": True}, "a text, a path or a number"),
                                  ({"seed": float("nan")}, "seed"),
                                  ({"seed": object()}, "a text, a path or a number"),
                                  ({"validate": "no"}, "True or False"),
                                  ({"workflow": []}, "workflow"),
                                  ({"workflow": "a\0b"}, "zero byte"),
                                  ({"workflow": "\ud800"}, "not valid text"),
                                  ({"workflow": b"caf\xe9.dax"}, "cannot open")):
            with self.subTest(keywords), self.assertRaisesRegex(echelon.InputError, message):
                echelon.run(**SMALL | keywords)

    def test_warnings_point_to_the_caller(self) -> None:
        with warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always")
            result = echelon.run(**SMALL, replications=2)
        self.assertEqual([(warning.category, warning.filename, str(warning.message)) for warning in caught],
                         [(echelon.EchelonWarning, __file__, text) for text in result["warnings"]])
        self.assertIn("only the first replication", result.warnings[0])

    def test_a_sweep_with_failed_runs_keeps_the_others(self) -> None:
        with self.assertRaisesRegex(echelon.SimulationError, "1 of 2 runs failed") as caught:
            echelon.sweep(**SMALL, mode="flat", control="costs:memory={m}", vary={"m": ["100B", "1GB"]})
        self.assertEqual([status == "ok" for status in caught.exception.result.to_frame("runs").status], [False, True])


class Results(TestCase):
    def test_the_trace_is_the_papers_schedule(self) -> None:
        trace = echelon.run(PAPER).trace.set_index("task")
        # Figure 4a of Topcuoglu, Hariri and Wu (2002).
        self.assertEqual([tuple(trace.loc[task, ["host", "start", "end"]]) for task in ("n1", "n2", "n9", "n10")],
                         [("P3", 0, 9), ("P1", 27, 40), ("P2", 56, 68), ("P2", 73, 80)])

    def test_the_trace_equals_the_file_to_the_last_digit(self) -> None:
        printed("compare", *SMALL_FLAGS, "--modes=flat,delegated", "--trace", self.folder / "t.csv")
        trace = echelon.compare(**SMALL, modes="flat,delegated").trace
        self.assertEqual(list(zip(trace["mode"], trace.task, trace.end, trace.core_ids)),
                         [(mode, row["task"], float(row["end"]), row["core_ids"])
                          for mode in ("flat", "delegated") for row in rows_of(self.folder / f"t.{mode}.csv")])

    def test_traces_of_schedulers_have_their_names(self) -> None:
        trace = echelon.compare(PAPER, schedulers=["heft", "cpop"]).trace
        self.assertEqual(trace.groupby("scheduler").end.max().to_dict(), {"heft": 80, "cpop": 86})

    def test_no_file_is_left(self) -> None:
        self.addCleanup(os.chdir, ROOT)
        os.chdir(self.folder)
        with mock.patch.object(tempfile, "tempdir", str(self.folder)):
            self.assertEqual(len(echelon.run(**SMALL).trace), 100)
            self.assertEqual(len(echelon.sweep(**SIZES, vary={"n": [1, 2]}).to_frame()), 2)
        self.assertEqual(os.listdir(), [])

    def test_tables(self) -> None:
        result = echelon.run("examples/batch.json", mode="flat")
        self.assertIn("by_size", result.tables)
        self.assertEqual(list(result.to_frame("by_size").mean_wait), [size["mean_wait"] for size in result["by_size"]])
        self.assertEqual(list(result.to_frame()["jobs.mean_wait"]), [result.jobs["mean_wait"]])
        with self.assertRaisesRegex(echelon.InputError, "it has .*by_size"):
            result.to_frame("sizes")
        self.assertEqual(echelon.compare(PAPER, schedulers="cpop,heft").to_frame().makespan.to_dict(),
                         {"heft": 80, "cpop": 86})

    def test_the_report_is_the_command_lines(self) -> None:
        page = self.folder / "report.html"
        printed("run", PAPER, "--html", page)
        result = echelon.run(PAPER)
        self.assertEqual(result.html, page.read_text().replace(f" --html {page} --json", ""))
        (framed,) = re.findall('^<iframe [^>]*srcdoc="([^"]*)"', result._repr_html_())
        self.assertEqual(html.unescape(framed), result.html)

    def test_outputs_may_go_to_files_or_nowhere(self) -> None:
        result = echelon.run(PAPER, trace=self.folder / "t.csv", html=self.folder / "r.html")
        self.assertEqual(len(rows_of(self.folder / "t.csv")), 10)
        self.assertEqual(result.html, (self.folder / "r.html").read_text())
        bare = echelon.run(PAPER, trace=False, html=numpy.False_)
        self.assertEqual(bare.to_dict(), result.to_dict())
        self.assertIsNone(bare._repr_html_())
        for name in ("trace", "html"):
            self.assertRaisesRegex(echelon.InputError, "False", getattr, bare, name)

    def test_a_result_can_be_stored(self) -> None:
        result = pickle.loads(pickle.dumps(echelon.run(PAPER)))
        self.assertEqual((result.makespan, len(result.trace)), (80, 10))
        self.assertFalse(hasattr(result, "make_span"))
