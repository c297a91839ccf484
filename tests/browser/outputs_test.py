"""What --html and --chrome-trace write, as far as that needs no browser."""

import base64
import collections
import gzip
import itertools
import json
import os
import re
import subprocess
import zlib

from program import FAULTS, PROGRAM, ROOT, SAMPLE_LOG, ProgramTest

SMALL = ("--platform", "clusters:count=2,hosts=3", "--workflow", "epigenomics:tasks=20")
BATCH = ("--platform", "clusters:count=2,hosts=8,cores=8", "--workload", SAMPLE_LOG,
         "--window", "0..4d")
HOLDUPS = ("arrival", "input", "core", "room", "retry", "queue", "maps", "plan", "repair", "order", "files", "lost",
           "straggler")
PARTS = ("arrival", "work", "cores", "transfers", "orders", "trouble", "storage", "slow hosts")


def bars_of(schedule):
    """A dictionary for each, with its times in seconds."""
    columns = {key: values for key, values in schedule["bars"].items() if key != "ranges"}
    bars = [dict(zip(columns, values)) for values in zip(*columns.values())]
    for bar, ticks in zip(bars, itertools.accumulate(columns["endGap"])):
        bar["end"] = schedule["start"] + ticks / schedule["ticksPerSecond"]
        bar["start"] = bar["end"] - bar["length"] / schedule["ticksPerSecond"]
    return bars


def path_of(schedule):
    return [(bar["name"], HOLDUPS[bar["holdup"]]) for bar in bars_of(schedule) if bar["isCritical"]]


def parts_of(schedule):
    """Those that take a millisecond or more."""
    return {name: round(time, 3) for name, time in zip(PARTS, schedule["path"]["parts"], strict=True) if round(time, 3)}


class PageData(ProgramTest):
    def data(self, name="page.html"):
        text = (self.folder / name).read_text(encoding="utf-8")
        return json.loads(re.search(r'id="report">([^<]*)</script>', text)[1])

    def schedule(self, *words):
        self.echelon("run", *words, "--html", "page.html", "--trace", "trace.csv")
        packed = self.data()["body"]["variants"][0]["schedule"]
        return json.loads(zlib.decompress(base64.b64decode(packed)))

    def test_critical_path_follows_inputs_and_cores(self):
        schedule = self.schedule(*self.fork_and_join(), "--mode", "flat")
        self.assertEqual(path_of(schedule),
                         [("a", "arrival"), ("d", "input"), ("b", "core"), ("e", "input")])
        self.assertEqual(schedule["path"]["running"], 60)
        # d waits 1 s for its input, and b 26 s for its core.
        self.assertAlmostEqual(sum(schedule["queues"][0]["means"]) * schedule["step"], 27, delta=0.01)
        # Both wait from 10 to 11 s.
        self.assertEqual(max(schedule["queues"][0]["peaks"]), 2)
        # The results of a, b and e are needed, d only holds b's core, and one transfer is on the path.
        self.assertEqual(parts_of(schedule), {"work": 10 + 20 + 5, "cores": 25, "transfers": 1})
        self.assertEqual(schedule["path"]["places"], [["c0-1", 25 + 20 + 5], ["c0-0", 10]])

    def test_critical_path_takes_the_input_that_arrives_last(self):
        # The short task ends first, but on the other host: 8 + 5 is later than 10.
        workflow = self.write_dax({"long": 10, "short": 8, "join": 1}, {"join": ["long", "short"]})
        schedule = self.schedule(*workflow, "--platform", "clusters:hosts=2", "--mode", "flat",
                                 "--transfer", "fixed:5")
        self.assertEqual(path_of(schedule), [("short", "arrival"), ("join", "input")])

    def test_critical_path_leads_through_a_failure(self):
        schedule = self.schedule(*self.write_dax({"only": 100}, {}), "--platform",
                                 "clusters:hosts=2", "--dynamics", "incident:on=c0-0,at=40")
        self.assertEqual(path_of(schedule), [("only", "arrival"), ("only", "retry")])
        self.assertEqual(schedule["slowdowns"], [[0, 1, 40, 170, 0]])
        # 40 s are lost, and it takes 30 s to notice.
        self.assertEqual(parts_of(schedule), {"work": 100, "trouble": 70})

    def test_a_retry_awaits_its_failure_though_its_input_is_sent_again(self):
        # b fails at 40, is missed at 70, and has its input on the other host at 71.
        workflow = self.write_dax({"a": 10, "b": 100}, {"b": "a"})
        schedule = self.schedule(*workflow, "--platform", "clusters:hosts=2", "--transfer", "fixed:1",
                                 "--mode", "flat", "--dynamics", "incident:on=c0-0,at=40")
        self.assertEqual(path_of(schedule), [("a", "arrival"), ("b", "input"), ("b", "retry")])
        self.assertEqual(schedule["end"], 171)

    def test_a_task_that_moves_awaits_the_plan_or_the_repair(self):
        # The second host is down until 50, when c goes there. Its input has been ready since 10.
        scenario = (*self.write_dax({"a": 10, "b": 100, "c": 90}, {"b": "a", "c": "a"}), "--mode",
                    "flat", "--platform", "clusters:hosts=2", "--transfer", "fixed:1",
                    "--dynamics", "incident:on=c0-1,at=1,for=49")
        for scheduler, holdup in (("heft", "plan"), ("fcfs", "repair")):
            schedule = self.schedule(*scenario, "--scheduler", scheduler)
            self.assertEqual(path_of(schedule), [("a", "arrival"), ("c", holdup)])
            self.assertEqual(schedule["end"], 141)

    def test_under_faults_no_task_awaits_what_was_there_long_before(self):
        scenario = ("--platform", "clusters:count=2,hosts=4", "--workflow", "montage:tasks=60",
                    "--transfer", "fixed:5")
        failures = ("--dynamics", "failures:mtbf=20000,mttr=3000")
        spells = ("--dynamics", "slowdowns:every=2h,for=1h", "--refresh", "change=0")
        for words in ((*failures, "--mode", "flat", "--scheduler", "cpop"), failures, spells,
                      (*spells[:3], "period=600")):
            bars = bars_of(self.schedule(*scenario, *words))
            self.assertIn("plan", [HOLDUPS[bar["holdup"]] for bar in bars])
            for place, bar in enumerate(bars):
                # A transfer takes 5 s, and a failure is noticed after 30 s.
                longest = {"arrival": 0, "input": 5, "core": 0, "retry": 35}.get(HOLDUPS[bar["holdup"]])
                since = bars[place - bar["causeBack"]]["end"] if bar["causeBack"] else 0
                if longest is not None:
                    self.assertLessEqual(bar["start"] - since, longest + 0.01, (words, bar))

    def test_critical_path_names_waits_for_memory_files_and_lost_outputs(self):
        big = "<profile namespace='pegasus' key='memory'>6000</profile>"
        (self.folder / "big.dax").write_text(
            f"<adag><job id='a' runtime='20'>{big}</job><job id='b' runtime='10'>{big}</job></adag>")
        schedule = self.schedule("--workflow", "big.dax", "--platform", "clusters:hosts=1,cores=2,memory=8GB")
        self.assertEqual(path_of(schedule), [("a", "arrival"), ("b", "room")])

        (self.folder / "chain.dax").write_text(
            "<adag><job id='a' runtime='10'><uses file='in' link='input' size='125000000'/>"
            "<uses file='x' link='output' size='125000000'/></job>"
            "<job id='b' runtime='10'><uses file='x' link='input'/></job>"
            "<child ref='b'><parent ref='a'/></child></adag>")
        chain = ("--workflow", "chain.dax", "--platform", "clusters:hosts=1", "--storage")
        self.assertEqual(path_of(self.schedule(*chain, "master")), [("a", "files"), ("b", "input")])
        shared = self.schedule(*chain, "shared:bandwidth=125MBps")
        self.assertEqual((shared["path"]["io"], parts_of(shared)), (3, {"work": 20, "storage": 3}))
        schedule = self.schedule(*chain, "local:lose=yes", "--scheduler", "fcfs",
                                 "--dynamics", "incident:on=c0-0,at=15,for=1")
        self.assertEqual([step for step in path_of(schedule) if step[1] == "lost"], [("a", "lost")])

    def test_a_slowed_host_is_a_part_of_its_own(self):
        # From 20 s on, the other 80 s of work take four times as long.
        schedule = self.schedule(*self.write_dax({"only": 100}, {}), "--platform", "clusters:hosts=1",
                                 "--dynamics", "incident:on=c0-0,at=20,speed=0.25")
        self.assertEqual(parts_of(schedule), {"work": 100, "slow hosts": 240})

    def test_critical_path_leads_from_a_backup_to_its_straggler(self):
        # A task may get a backup once it has run for 60 s, though the other core is free from 10 s on.
        schedule = self.schedule(*self.write_dax({"long": 100, "short": 10}, {}), "--platform", "clusters:hosts=2",
                                 "--mode", "flat", "--speculation", "hadoop",
                                 "--dynamics", "incident:on=c0-0,at=1,speed=0.1")
        self.assertEqual(path_of(schedule), [("long", "straggler"), ("long", "arrival")])
        self.assertEqual(parts_of(schedule), {"trouble": 60, "work": 100})

    def test_a_task_that_awaits_its_order_does_not_need_the_one_before_it(self):
        for words in (("--mode", "delegated"), ("--scheduler", "fcfs")):
            parts = parts_of(self.schedule(*self.write_dax(dict.fromkeys("uvw", 10), {}), "--platform", "clusters:hosts=1",
                                           "--control", "costs:decide=1,message=1", *words))
            self.assertEqual((parts.pop("work"), parts.pop("cores"), list(parts)), (10, 20, ["orders"]))

    def test_only_data_counts_as_transfers_and_only_agents_as_orders(self):
        scenario = ("--platform", "clusters:count=2,hosts=3", "--workflow", "montage:tasks=40,bytes=100MB")
        costs = ("--control", "costs:decide=1,message=0.5")
        for way in (("--mode", "flat"), ("--mode", "delegated"), ("--scheduler", "fcfs"), ("--execution", "greedy")):
            for words, absent in ((("--transfer", "fixed:0", *costs), {"transfers"}),
                                  (("--storage", "shared:bandwidth=10MBps", *costs), {"transfers"}),
                                  (("--storage", "shared:bandwidth=10MBps"), {"transfers", "orders"}),
                                  (("--transfer", "contention"), {"orders"})):
                self.assertFalse(absent & set(parts_of(self.schedule(*scenario, *way, *words))), (way, words))
        for scheduler in ("heft", "fcfs"):
            parts = parts_of(self.schedule(*scenario[:3], "mapreduce:maps=40,reduces=6", "--scheduler", scheduler,
                                           "--transfer", "fixed:0", "--information", "polling"))
            self.assertEqual({"transfers", "orders"} & set(parts), {"orders"})

    def test_a_reduce_that_starts_early_awaits_maps_and_is_not_in_the_queue(self):
        schedule = self.schedule(ROOT / "examples/stragglers.json")
        # Of 160 maps, 16 hosts start two each at once.
        self.assertEqual(max(schedule["queues"][0]["peaks"]), 160 - 32)
        self.assertEqual([(name.split("_")[0], holdup) for name, holdup in path_of(schedule)],
                         [("map", "arrival"), ("reduce", "input")])

    def test_critical_path_leads_through_a_queue(self):
        # Under FCFS the third job's core is free all along, but it may not pass the second.
        jobs = [(1, 100, 2), (2, 10, 2), (3, 500, 1)]
        (self.folder / "three.swf").write_text("".join(
            f"{job} 0 0 {time} {cores} -1 -1 {cores} {time} -1 1 1 1 1 1 1 -1 -1\n"
            for job, time, cores in jobs))
        schedule = self.schedule("--workload", "three.swf", "--platform", "clusters:hosts=3",
                                 "--scheduler", "fcfs")
        self.assertEqual(path_of(schedule), [("1", "arrival"), ("3", "queue")])

    def test_critical_path_has_no_gap_where_nothing_else_takes_time(self):
        montage = ("--platform", "clusters:count=3,hosts=5,speed=1Gf/2Gf", "--transfer", "fixed:0",
                   "--workflow", "montage:tasks=300")
        for words in (montage, (*montage, "--scheduler", "fcfs"), BATCH):
            schedule = self.schedule(*words)
            path = [bar for bar in bars_of(schedule) if bar["isCritical"]]
            self.assertGreater(len(path), 2)
            for before, after in itertools.pairwise(path):
                self.assertAlmostEqual(before["end"], after["start"], delta=0.01)
            self.assertAlmostEqual(path[-1]["end"], schedule["end"], delta=0.01)

    def test_bars_and_bands_are_those_of_the_trace(self):
        for words in (FAULTS, BATCH):
            schedule = self.schedule(*words)
            busy = collections.Counter()
            for bar, row in zip(bars_of(schedule), self.rows("trace.csv"), strict=True):
                self.assertEqual(
                    (bar["name"], ("done", "killed", "failed")[bar["outcome"]], bar["isBackup"]),
                    (row["task"], row["outcome"], int(row["backup"])))
                self.assertAlmostEqual(bar["start"], float(row["start"]), delta=0.01)
                self.assertAlmostEqual(bar["end"], float(row["end"]), delta=0.01)
                busy[row["cluster"]] += (bar["end"] - bar["start"]) * int(row["cores"])
            for band in schedule["bands"]:
                area = sum(map(sum, band["busy"])) * schedule["step"]
                self.assertAlmostEqual(area / busy.pop(band["name"]), 1, delta=0.001)
            self.assertFalse(busy)
            self.assertAlmostEqual(sum(schedule["path"]["parts"]), schedule["end"] - schedule["start"], delta=0.01)

    def test_the_peaks_of_a_queue_are_those_of_the_jobs(self):
        schedule = self.schedule(*BATCH)
        waits = [(float(row["ready"]), float(row["start"])) for row in self.rows("trace.csv")]
        self.assertEqual(max(schedule["queues"][0]["peaks"]),
                         max(sum(ready <= time < start for ready, start in waits) for time, _ in waits))

    def test_like_tasks_fold(self):
        graph = self.schedule(*SMALL[:2], "--workflow", "epigenomics:tasks=40,lane=2")["graph"]
        self.assertEqual([(fold["name"], fold["tasks"]) for fold in graph["folds"]],
                         [("split", 1), ("lane", 20), ("lane", 20), ("merge", 1), ("index", 1),
                          ("pileup", 1)])
        self.assertEqual([(arc["from"], arc["to"], arc["edges"]) for arc in graph["arcs"]],
                         [(0, 1, 20), (1, 2, 20), (2, 3, 20), (3, 4, 1), (4, 5, 1)])

    def test_names_that_are_only_numbers_fold_by_level(self):
        leaves = [f"ID{number:05}" for number in range(1, 41)]
        workflow = self.write_dax(dict.fromkeys(["ID00000", *leaves], 1),
                                  dict.fromkeys(leaves, ["ID00000"]))
        folds = self.schedule(*SMALL[:2], *workflow)["graph"]["folds"]
        self.assertEqual([(fold["name"], fold["tasks"]) for fold in folds],
                         [("level 1", 1), ("level 2", 40)])

    def test_names_that_hold_their_samples_fold_by_their_first_word(self):
        names = [f"{step}_s{sample}_reads_{part}" for step in ("trim", "map", "sort")
                 for sample in range(6) for part in range(2)]
        graph = self.schedule(*SMALL[:2], *self.write_dax(dict.fromkeys(names, 1), {}))["graph"]
        self.assertEqual([(fold["name"], fold["tasks"]) for fold in graph["folds"]],
                         [("trim", 12), ("map", 12), ("sort", 12)])

    def test_many_clusters_share_bands(self):
        for count, names in (("5x10", 5), ("1000", 10)):
            bands = self.schedule("--platform", f"clusters:count={count},hosts=2",
                                  *SMALL[2:])["bands"]
            self.assertEqual(len(bands), names)
            self.assertEqual([band["first"] for band in bands],
                             [i * bands[0]["cores"] for i in range(names)])

    def test_fitted_curves_are_as_far_apart_as_the_fit_says(self):
        result = json.loads(
            self.echelon("fit", SAMPLE_LOG, "-o", "model.json", "--html", "page.html", "--json"))
        body = self.data()["body"]
        for part in ("size", "runtime", "gap"):
            for curves, jobs in (("inSample", "in_sample"), ("heldBack", "held_back")):
                widest = max(abs(observed - fitted) for _, observed, fitted in body[curves][part])
                self.assertAlmostEqual(widest, result[jobs][part]["ks"], delta=0.002)
        lines = SAMPLE_LOG.read_text().splitlines()
        cores = [int(line.split()[4]) for line in lines if not line.startswith(";")]
        for value, observed, _ in body["inSample"]["size"]:
            self.assertAlmostEqual(observed, sum(each <= value for each in cores) / len(cores))

    def test_the_command_writes_the_same_bytes_again(self):
        odd = "it's $HOME `x` *\n\udcff.dax"
        (self.folder / odd).write_bytes((ROOT / "workflows" / "variant-calling.dax").read_bytes())
        study = ("--platform", "clusters:hosts={n}", "--vary", "n=1..3", *SMALL[2:],
                 "--goal", "makespan<=9d")
        commands = [("run", *FAULTS), ("compare", *SMALL[:2], "--workflow", odd),
                    ("sweep", *study, "--out", "Bob's sweep"), ("capacity", *study),
                    ("merge", "Bob's sweep"), ("fit", SAMPLE_LOG, "-o", "ü model.json")]
        page = self.folder / "a page.html"
        for words in commands:
            self.echelon(*words, "--html", page.name)
            command, first = self.data(page.name)["command"], page.read_bytes()
            page.unlink()
            subprocess.run(["bash", "-c", command], cwd=self.folder, capture_output=True,
                           env={"PATH": f"{PROGRAM.parent}:{os.environ['PATH']}"}, check=True)
            self.assertTrue(page.read_bytes() == first, command)

    def test_a_sweep_may_put_the_page_in_its_new_folder(self):
        self.echelon("sweep", *SMALL, "--vary", "seed=1,2", "-o", "new", "--html", "new/page.html")
        self.assertEqual(len(self.data("new/page.html")["body"]["points"]), 2)

    def test_bad_outputs_are_refused_before_any_work(self):
        (self.folder / "input").write_bytes(SAMPLE_LOG.read_bytes())
        # Work on this platform would end in an error of its own.
        run = ("run", "--platform", "absent.xml", "--workload", "input")
        study = (*run[1:], "--vary", "seed=1,2")
        fit = ("fit", "input", "-o")
        cases = [
            ((*run, "--html", "absent/page.html"), "cannot write the file"),
            ((*run, "--chrome-trace", "absent/trace.json"), "cannot write the file"),
            ((*run, "--html", "input"), "would overwrite the input"),
            ((*run, "--chrome-trace", "input"), "would overwrite the input"),
            ((*run, "--html", "page.csv"), "a report is written as .html"),
            ((*run, "--html", ""), "needs the name of a file"),
            ((*run, "--html", "same", "--chrome-trace", "./same"), "need different names"),
            (("compare", *run[1:], "--trace", "t", "--html", "t.flat"), "need different names"),
            (("sweep", *study, "-o", "out", "--html", "input"), "would overwrite the input"),
            (("sweep", *study, "-o", "out", "--html", "out/.lock"), "must end in .html"),
            (("sweep", *study, "-o", "out", "--html", "out"), "need different names"),
            (("sweep", *study, "-o", "out", "--shard", "1/2", "--html", "p.html"), "echelon merge"),
            (("capacity", *study, "--html", "absent/page.html"), "cannot write the file"),
            ((*fit, "same", "--html", "same"), "need different names"),
            ((*fit, "fitted.json", "--html", "input"), "would overwrite the input"),
            (("run", *SMALL, "--html", "p.html", "--trace", "ldap://me:hunter2@localhost/"),
             "takes no user, password"),
        ]
        before = set(self.folder.iterdir())
        for words, message in cases:
            done = self.attempt(*words)
            self.assertEqual(done.returncode, 2, words)
            self.assertIn(message, done.stderr)
            self.assertNotIn("hunter2", done.stderr)
        self.assertEqual(set(self.folder.iterdir()), before)
        self.assertEqual((self.folder / "input").read_bytes(), SAMPLE_LOG.read_bytes())


class ChromeTrace(ProgramTest):
    def slices(self, text):
        """As (process, thread, start, end, event), with what viewers ask of the format checked."""
        events = json.loads(text)["traceEvents"]
        names = {(event["pid"], event.get("tid")): event["args"]["name"] for event in events
                 if event["ph"] == "M" and event["name"] in ("process_name", "thread_name")}
        self.assertFalse({pid for pid, _ in names} & {tid for _, tid in names})
        slices = [(names[event["pid"], None], names[event["pid"], event["tid"]], event["ts"],
                   event["ts"] + event["dur"], event) for event in events if event["ph"] == "X"]
        slices.sort(key=lambda each: each[:4])
        for before, after in itertools.pairwise(slices):
            if before[:2] == after[:2]:
                self.assertLessEqual(before[3], after[2], "slices of one thread overlap")
        return slices

    def test_a_worked_schedule_in_microseconds(self):
        self.echelon("compare", *self.fork_and_join(), "--chrome-trace", "t.json.gz")
        slices = self.slices(gzip.decompress((self.folder / "t.flat.json.gz").read_bytes()))
        self.assertEqual([(*each[:4], each[4]["name"]) for each in slices],
                         [("c0", "c0-0", 0, 10e6, "a"), ("c0", "c0-0", 10e6, 40e6, "c"),
                          ("c0", "c0-1", 11e6, 36e6, "d"), ("c0", "c0-1", 36e6, 56e6, "b"),
                          ("c0", "c0-1", 56e6, 61e6, "e")])
        self.assertTrue((self.folder / "t.hierarchical.json.gz").exists())

    def test_backups_failures_and_outages_show(self):
        result = json.loads(self.echelon("run", *FAULTS, "--chrome-trace", "t.json", "--json"))
        slices = self.slices((self.folder / "t.json").read_text())
        for word, figure in (("backup", "backups_started"), ("failed", "attempts_failed")):
            self.assertGreater(result[figure], 0)
            self.assertEqual(sum(word in each[4]["name"] for each in slices), result[figure])
        self.assertEqual([each[:4] for each in slices if each[4]["name"] == "host down"],
                         [("c0", f"c0-1 core {core}", 100e6, 150e6) for core in (0, 1)])

    def test_a_wide_job_is_on_each_of_its_cores(self):
        self.echelon("run", *BATCH, "--chrome-trace", "t.json", "--trace", "trace.csv")
        slices = self.slices((self.folder / "t.json").read_text())
        self.assertEqual(collections.Counter(each[4]["name"] for each in slices),
                         {row["task"]: int(row["cores"]) for row in self.rows("trace.csv")})

    def test_names_stay_text(self):
        workflow = self.write_dax({"&quot;}],\\&#10;é": 1}, {})
        self.echelon("run", *SMALL[:2], *workflow, "--chrome-trace", "t.json")
        self.assertEqual(self.slices((self.folder / "t.json").read_bytes())[0][4]["name"],
                         '"}],\\\né')
