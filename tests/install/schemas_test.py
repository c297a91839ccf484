"""Holds the JSON Schemas against the shipped files, real outputs and the program's own lists of keys."""

import copy
import json
import os
import re
import tempfile
import unittest
from pathlib import Path

from jsonschema import Draft202012Validator

from program import ROOT, echelon, printed

SMALL = "--platform clusters:count=2,hosts={} --workflow random:tasks=12"
TINY = SMALL.format(2)
STUDY = SMALL.format("{n}") + " --replications 2"
RUNS = "examples/runs/align-24.json examples/runs/count-30.json tests/samples/runs/wfformat-1.2.json"

# Each definition of the result schema, with commands that print one. Together they show every key.
COMMANDS = {
    "run": [
        f"run {TINY} --price 0.1 --watts 60:150",
        "run examples/batch.json --information polling",
        "run --platform clusters:hosts=4 --workflow mapreduce:maps=8,reduces=2 --speculation late",
    ],
    "compare": [f"compare {TINY} --replications 2", f"compare {TINY} --modes hierarchical"],
    "ranking": [
        f"compare {TINY} --schedulers all --replications 2",
        "compare examples/batch.json --mode=flat --schedulers all",
    ],
    "explain": [f"explain {TINY} --scheduler peft", "explain examples/batch.json --job 200"],
    "sweep": [
        f"sweep {STUDY} --vary n=1,2 --goal makespan<1d --out SCRATCH/whole",
        f"sweep {STUDY} --vary n=1,2 --shard 1/2 --out SCRATCH/half",
        "merge SCRATCH/whole",
        "sweep examples/studies/hierarchy-map.json --vary slaves=8 --vary task_length=1s,1h --out SCRATCH/map",
    ],
    "submission": [f"sweep {STUDY} --vary n=1,2 --slurm --shards 2 --out SCRATCH/slurm"],
    "capacity": [
        f"capacity {STUDY} --vary n=1..2 --goal makespan<=1",
        f"capacity {STUDY} --vary n=1..2 --goal makespan<=100d --price 0.1 --find cheapest",
        "capacity --platform clusters:hosts={n},cores=4 --workload examples/logs/sample.swf --window ..8d"
        " --vary n=16,64 --goal p95_wait<=1h --months 10",
        "capacity examples/slurm/scenario.json --add-nodes cpu1:{n} --vary n=2 --goal p95_wait<=1h",
        "capacity --find tree --platform clusters:slaves=8 --workflow random:tasks=12 --replications 2",
    ],
    "options": ["options examples/centre/options.json --months 1 --resample 4d --warmup 0 --budget 40000"],
    "inspect": [
        "inspect workflows/rna-seq.json",
        "inspect workflows/heft-paper.dot",
        "inspect platforms/campus.xml",
        "inspect clusters:count=2 --from c0-0 --to c1-0",
        "inspect examples/logs/sample.swf",
        "inspect examples/logs/sample-model.json",
    ],
    "fit": ["fit examples/logs/sample.swf -o SCRATCH/fitted.json"],
    "calibrate": [f"calibrate {RUNS} -o SCRATCH/system.json", "calibrate examples/runs/align-24.json -o SCRATCH/one.json"],
    "log_backtest": [
        "backtest examples/slurm/scenario.json",
        "backtest --platform clusters:hosts=100 --workload examples/slurm/sacct.txt --outages log",
    ],
    "backtest": ["backtest examples/runs/align-24.json", f"backtest {RUNS} --system SCRATCH/system.json"],
}


def load(path):
    return json.loads(Path(ROOT, path).read_text(encoding="utf-8"))


SCENARIO, MODEL, SYSTEM, OPTIONS, RESULT = (
    Draft202012Validator(load(f"schemas/{name}.schema.json"))
    for name in ("scenario", "model", "system", "options", "result")
)
DEFINITIONS = RESULT.schema["$defs"]


def applicable(schema, value):
    """`schema`, and those parts of the result schema that it applies to the same value."""
    yield schema
    if "$ref" in schema:
        yield from applicable(DEFINITIONS[schema["$ref"].removeprefix("#/$defs/")], value)
    for choice in schema.get("anyOf", []):
        if RESULT.evolve(schema=choice).is_valid(value):
            yield from applicable(choice, value)


def undeclared(schemas, value, path=""):
    """The paths of the keys in `value` of which the result schema says nothing."""
    schemas = [part for schema in schemas for part in applicable(schema, value)]
    if isinstance(value, list):
        for item in value:
            yield from undeclared([schema["items"] for schema in schemas if "items" in schema], item, path + "[]")
    elif isinstance(value, dict):
        for key, member in value.items():
            found = [schema.get("properties", {}).get(key, schema.get("additionalProperties")) for schema in schemas]
            if not any(found):
                yield f"{path}.{key}"
            elif True not in found:
                yield from undeclared(filter(None, found), member, f"{path}.{key}")


def changed(document, path, value):
    """A copy with `value` at `path`. The value ... removes the key."""
    result = parent = copy.deepcopy(document)
    for key in path[:-1]:
        parent = parent[key]
    if value is ...:
        del parent[path[-1]]
    else:
        parent[path[-1]] = value
    return result


def known_names(error):
    return set(re.search(r"\(known: (.*)\)", error)[1].split(", "))


class Schemas(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        folder = tempfile.TemporaryDirectory()
        cls.addClassCleanup(folder.cleanup)
        cls.scratch = Path(folder.name)
        # Takes Slurm's place, and prints a job's id.
        (cls.scratch / "sbatch").write_text("#!/bin/sh\necho 7\n")
        (cls.scratch / "sbatch").chmod(0o755)
        env = {**os.environ, "PATH": f"{cls.scratch}:{os.environ['PATH']}"}
        cls.results = {
            kind: [printed(*(word.replace("SCRATCH", folder.name) for word in line.split()), env=env) for line in lines]
            for kind, lines in COMMANDS.items()
        }

    def write(self, document):
        path = self.scratch / "document.json"
        path.write_text(json.dumps(document))
        return path

    def test_schemas_are_well_formed(self):
        for validator in SCENARIO, MODEL, SYSTEM, OPTIONS, RESULT:
            validator.check_schema(validator.schema)

    def test_shipped_and_written_files_are_valid(self):
        echelon("generate", "genseq:", "-o", self.scratch / "built-in.json")
        models = [self.scratch / "built-in.json", self.scratch / "fitted.json"]
        scenarios = []
        for path in (ROOT / "examples").rglob("*.json"):
            keys = load(path).keys()
            if "today" in keys:
                OPTIONS.validate(load(path))
            elif not {"schemaVersion", "sacctmgr"} & keys:  # A workflow, or a plan for tools/record-slurm.
                (models if "classes" in keys else scenarios).append(path)
        self.assertIn(ROOT / "examples/studies/hierarchy.json", scenarios)
        self.assertIn(ROOT / "examples/logs/sample-model.json", models)
        systems = [self.scratch / "system.json", self.scratch / "one.json", *ROOT.glob("tests/samples/systems/*")]
        for validator, paths in (SCENARIO, scenarios), (MODEL, models), (SYSTEM, systems):
            for path in paths:
                with self.subTest(path):
                    validator.validate(load(path))

    def test_outputs_are_valid_and_all_their_keys_are_declared(self):
        for kind, results in self.results.items():
            for line, result in zip(COMMANDS[kind], results):
                with self.subTest(line):
                    RESULT.evolve(schema=DEFINITIONS[kind]).validate(result)
                    RESULT.validate(result)
                    self.assertEqual(set(undeclared([RESULT.schema], result)), set())
                    if "scenario" in result:
                        SCENARIO.validate(result["scenario"])

    def test_a_later_release_may_add_keys_but_this_one_may_not(self):
        later = changed(self.results["compare"][0], ["modes", "flat", "jobs", "p999_wait"], 1)
        later["novelty"] = {}
        RESULT.validate(later)
        self.assertEqual(set(undeclared([RESULT.schema], later)), {".modes.flat.jobs.p999_wait", ".novelty"})

    def test_scenario_schema_has_the_keys_that_the_program_knows(self):
        known = known_names(echelon("run", self.write({"no such key": 1}), status=2))
        notes = {"$schema", "format_version", "version", "description"}
        self.assertEqual(set(SCENARIO.schema["properties"]), known | notes)

    def test_scenario_may_name_its_schema(self):
        scenario = {"$schema": "scenario.schema.json", "platform": "clusters:", "workflow": "random:tasks=3"}
        SCENARIO.validate(scenario)
        self.assertEqual(printed("run", self.write(scenario))["tasks"], 3)

    def test_result_schema_has_the_figures_that_the_program_knows(self):
        error = echelon("sweep", *TINY.split(), "--show", "no_such_figure", "--out", self.scratch / "no", status=2)
        declared = DEFINITIONS["figures"]["properties"].keys() | DEFINITIONS["job_figures"]["properties"].keys()
        asked = {"started_within_1h", "done_within_24h", "backlog_growth"}
        self.assertEqual(declared - {"jobs"} | asked, known_names(error))

    def test_schema_and_program_refuse_the_same_scenarios(self):
        good = {"platform": "clusters:", "workflow": "random:tasks=3", "goals": ["makespan<100d"], "vary": {"seed": [1]}}
        SCENARIO.validate(good)
        echelon("capacity", self.write(good))
        for key, value in [
            ("platfrom", "clusters:"),
            ("platform", {"hosts": 4}),
            ("format_version", 2),
            ("replications", 0),
            ("max_depth", 1.5),
            ("modes", [["flat"]]),
            ("vary", ["seed"]),
            ("vary", {"seed": []}),
            ("find", "best"),
        ]:
            with self.subTest(key=key, value=value):
                self.assertFalse(SCENARIO.is_valid({**good, key: value}))
                echelon("capacity", self.write({**good, key: value}), status=2)

    def test_schema_and_program_refuse_the_same_models(self):
        good = load("examples/logs/sample-model.json")
        for path, value in [
            (["format_version"], ...),
            (["weekend", 23], ...),
            (["workday", 0, "mean"], -1),
            (["holiday"], []),
            (["classes", 0, "share"], 1.5),
            (["classes", 0, "cores"], {"cells": [[1, 2]]}),
            (["classes", 0, "cores"], {"min": 1, "max": 2, "shape": 1}),
        ]:
            with self.subTest(path=path, value=value):
                self.assertFalse(MODEL.is_valid(changed(good, path, value)))
                echelon("inspect", self.write(changed(good, path, value)), status=2)

    def test_schema_and_program_refuse_the_same_systems(self):
        good = load("tests/samples/systems/calibrated.json")
        for path, value in [
            (["format_version"], 2),
            (["start_up"], ...),
            (["dispatch"], -1),
            (["bandwidth"], 0),
            (["latency"], 1),
            (["calibration", "runs"], []),
            (["calibration", "runs", 0, "tasks"], 1.5),
        ]:
            with self.subTest(path=path, value=value):
                self.assertFalse(SYSTEM.is_valid(changed(good, path, value)))
                echelon("run", *TINY.split(), "--system", self.write(changed(good, path, value)), status=2)

    def test_schema_and_program_refuse_the_same_options(self):
        good = changed(load("examples/centre/options.json"), ["today"], str(ROOT / "examples/centre/today.json"))
        OPTIONS.validate(good)
        self.assertEqual(set(OPTIONS.schema["properties"]), known_names(echelon("options", self.write({"x": 1}), status=2)))
        for path, value in [
            (["format_version"], 2),
            (["today"], ...),
            (["options"], []),
            (["months"], 0),
            (["budget"], -1),
            (["growth", "add_nodes"], "std1:1"),
            (["options", 0, "price"], ...),
            (["options", 0, "seed"], 2),
            (["options", 1, "new_nodes", "cpus"], 0),
            (["options", 1, "new_nodes", "memory"], 512),
        ]:
            with self.subTest(path=path, value=value):
                self.assertFalse(OPTIONS.is_valid(changed(good, path, value)))
                echelon("options", self.write(changed(good, path, value)), status=2)

    def test_wrong_results_fail(self):
        for kind, path, value in [
            ("run", ["makespan"], ...),
            ("run", ["jobs", "mean_wait"], "1h"),
            ("run", ["format_version"], 2),
            ("run", ["warnings"], ...),
            ("compare", ["modes", "flat", "makespan"], -1),
            ("compare", ["modes", "flat", "ci95"], ...),
            ("sweep", ["points", 0, "figures", "makespan"], 5),
            ("sweep", ["points"], ...),
            ("capacity", ["goals", 0, "relation"], "="),
            ("inspect", ["kind"], "platform"),
            ("fit", ["in_sample", "size"], None),
        ]:
            with self.subTest(kind=kind, path=path):
                self.assertFalse(RESULT.is_valid(changed(self.results[kind][0], path, value)))


if __name__ == "__main__":
    unittest.main()
