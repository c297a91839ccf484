"""Workflows, platforms and tables from code."""

import csv
import datetime
from typing import Any

import networkx
import pandas

import echelon
from support import TestCase, printed

PAPER_EDGES = {(1, 2): 18, (1, 3): 12, (1, 4): 9, (1, 5): 11, (1, 6): 14, (2, 8): 19, (2, 9): 16, (3, 7): 23, (4, 8): 27,
               (4, 9): 23, (5, 9): 13, (6, 8): 15, (7, 10): 17, (8, 10): 11, (9, 10): 13}


def figures(result: dict[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in result.items() if key != "scenario"}


def diamond(name: str = "diamond", middle: float = 20) -> echelon.Workflow:
    workflow = echelon.Workflow(name)
    split = workflow.add_task("split", 10)
    workflow.add_task("left", middle, after={split: "3B"})
    workflow.add_task("right", "0.5m", after={split: 4})
    workflow.add_task("join", datetime.timedelta(seconds=5), after=["left", "right"])
    return workflow


def pair() -> echelon.Platform:
    platform = echelon.Platform("pair")
    platform.add_cluster("c", hosts=2, bandwidth=1, latency=0)
    return platform


class Workflows(TestCase):
    def test_a_diamond(self) -> None:
        # `right` stays with `split` from 10 s to 40 s. `left` waits 3 s for its data.
        result = echelon.run(platform=pair(), workflow=diamond(), mode="flat", validate=True)
        self.assertEqual(result.trace.set_index("task").start.to_dict(), {"split": 0, "right": 10, "left": 13, "join": 40})
        self.assertEqual((result["scenario"]["workflow"], result["scenario"]["platform"]), ("diamond.json", "pair.xml"))
        self.assertEqual(result.warnings, [])
        self.assertNotIn("/dev/fd", f"{result}{result.html}")

    def test_the_command_line_reads_what_is_saved(self) -> None:
        diamond().save(self.folder / "w.json")
        pair().save(self.folder / "p.xml")
        self.assertEqual(figures(printed("run", "--platform", self.folder / "p.xml", "--workflow", self.folder / "w.json")),
                         figures(echelon.run(platform=pair(), workflow=diamond()).to_dict()))

    def test_the_heft_paper_from_a_graph_and_a_frame(self) -> None:
        graph = networkx.DiGraph()
        graph.add_nodes_from(f"n{number}" for number in range(1, 11))
        graph.add_edges_from((f"n{a}", f"n{b}", {"size": size}) for (a, b), size in PAPER_EDGES.items())
        with open("workflows/heft-paper-costs.csv", newline="") as file:
            by_task = {row.pop("task"): row for row in csv.DictReader(file)}
        frame = pandas.read_csv("workflows/heft-paper-costs.csv")
        for costs in (by_task, frame, frame.set_index("task"), frame.set_index("task").rename_axis(None)):
            result = echelon.compare(platform="platforms/three-processors.xml", workflow=graph, costs=costs,
                                     schedulers="heft,cpop")
            self.assertEqual(result.to_frame().makespan.to_dict(), {"heft": 80, "cpop": 86})

    def test_run_times_from_tables(self) -> None:
        chain = networkx.path_graph(3, networkx.DiGraph)
        for runtimes in ({0: 1, 1: "2m", 2: 4}, pandas.Series([1, 120, 4]), pandas.DataFrame({"runtime": [1, 120, 4]}),
                         pandas.DataFrame({"task": [2, 1, 0], "runtime": pandas.to_timedelta([4, 120, 1], "s")})):
            trace = echelon.run(platform="clusters:hosts=1", workflow=chain, runtimes=runtimes).trace
            self.assertEqual(list(zip(trace.task, trace.end)), [("0", 1), ("1", 121), ("2", 125)])

    def test_arrivals_from_a_frame(self) -> None:
        arrivals = pandas.DataFrame({"time": [0, 1000, 5000], "workflow": ["short", "long", "short"]})
        trace = echelon.run(platform="clusters:hosts=1", workflow=[diamond("short"), diamond("long", 200)],
                            arrivals=arrivals).trace
        self.assertEqual(list(trace.groupby("job").end.max()), [65, 1245, 5065])

    def test_a_sweep_over_workflows_resumes(self) -> None:
        def sweep(middle: float) -> echelon.Result:
            return echelon.sweep(platform="clusters:hosts=1", vary={"workflow": [diamond(), diamond(middle=middle)]},
                                 out=self.folder)

        for _ in range(2):
            self.assertEqual(sweep(200).to_frame().set_index("workflow").makespan.to_dict(),
                             {"diamond.json": 65, "diamond-2.json": 245})
        self.assertRaisesRegex(echelon.InputError, "input files differ", sweep, 300)

    def test_needs_and_files(self) -> None:
        workflow = echelon.Workflow()
        workflow.add_task("read", 1, inputs={"hits": "2GB"}, cores=2, memory="8GB", gpus=1)
        workflow.add_task("write", 1, inputs={"genome": "3GB"}, outputs={"hits": 2e9})
        platform = echelon.Platform()
        cluster = platform.add_cluster("lab", hosts=1, cores=4, memory="4GB", latency=0)
        cluster.add_host("big", cores=2, memory="16GB", gpus=1)
        result = echelon.run(platform=platform, workflow=workflow, storage="shared:bandwidth=100MBps", validate=True)
        self.assertEqual((result.bytes_read, result.bytes_written, result.warnings), (5e9, 2e9, []))
        self.assertEqual(list(zip(result.trace.task, result.trace.cores)), [("write", 1), ("read", 2)])
        self.assertEqual(result.trace.host.iloc[1], "big")

    def test_names_come_back_as_they_were(self) -> None:
        names = ["NA", "007", "=1+1", "'quoted", 'a,"b";c', "<ü>&", "(0, 1)", "-x"]
        workflow = echelon.Workflow("a/b, c;{d}")
        for number, name in enumerate(names):
            workflow.add_task(name, 1, after=names[:number][-1:])
        self.assertEqual(list(echelon.run(platform=pair(), workflow=workflow).trace.task), names)

    def test_attributes_of_other_names(self) -> None:
        graph = networkx.MultiDiGraph([("a", "b", {"weight": 2}), ("a", "b", {"weight": 3})])
        networkx.set_node_attributes(graph, 7, "cost")
        workflow = echelon.Workflow.from_networkx(graph, runtime="cost", size="weight")
        costs = {"a": {"c-0": 1, "c-1": 99}, "b": {"c-0": 99, "c-1": 1}}
        self.assertEqual(echelon.run(platform=pair(), workflow=workflow, costs=costs, mode="flat").makespan, 1 + 5 + 1)
        self.assertEqual(echelon.run(platform=pair(), workflow=workflow, mode="flat").makespan, 14)
        unread = echelon.run(platform=pair(), workflow=graph, default_runtime=1).warnings
        self.assertRegex("\n".join(unread), "no node has .*: cost; .*\nno edge has .*: weight; ")

    def test_bad_workflows(self) -> None:
        for change, message in ((lambda w: w.add_task("split", 1), "'split' already"),
                                (lambda w: w.add_task("x", -1), "run time of task 'x' must be zero or more"),
                                (lambda w: w.add_task("x", float("nan")), "run time of task 'x'"),
                                (lambda w: w.add_task("x", 10**400), "run time of task 'x'"),
                                (lambda w: w.add_task("x", "2GB"), "run time of task 'x'"),
                                (lambda w: w.add_task("x", 1, cores=1.5), "cores of task 'x' must be a whole"),
                                (lambda w: w.add_task("x", 1, after="nobody"), "no task 'nobody'"),
                                (lambda w: w.add_task("x", 1, inputs=["f"]), "names of files to their sizes"),
                                (lambda w: w.add_task("x", 1, inputs={"f": 1}, outputs={"f": 2}), "'f' 2 bytes"),
                                (lambda w: w.add_task("", 1), "printable name"),
                                (lambda w: w.add_edge("join", "split"), "^diamond.json.*cycle"),
                                (lambda w: w.add_task("untimed"), "untimed")):
            with self.subTest(message), self.assertRaisesRegex(echelon.InputError, message):
                change(workflow := diamond())
                echelon.run(platform=pair(), workflow=workflow)
        for workflow, message in ((echelon.Workflow(), "no task"), (networkx.path_graph(2), "directed"),
                                  (pair(), "Platform"),
                                  (networkx.DiGraph([(1, "1")]), "'1' already")):
            self.assertRaisesRegex(echelon.InputError, message, echelon.run, platform=pair(), workflow=workflow)


class Platforms(TestCase):
    def test_a_tree_equals_its_spec(self) -> None:
        platform = echelon.Platform("grid")
        for name in ("c0", "c1"):
            group = platform.add_group(name)
            group.add_cluster(f"{name}.0", hosts=2, cores=2, properties={"price": 0.5})
            mixed = group.add_cluster(f"{name}.1", hosts=1, cores=2, properties={"price": 0.5})
            mixed.add_host(f"{name}.1-1", "2Gf", cores=2, properties={"price": 0.5})
        for transfer in ("routes", "contention"):
            built = echelon.run(platform=platform, workflow="montage:tasks=60,bytes=1GB", transfer=transfer)
            stated = echelon.run(platform="clusters:count=2x2,hosts=2,cores=2,speed=1Gf/1Gf+2Gf", price=0.5,
                                 workflow="montage:tasks=60,bytes=1GB", transfer=transfer)
            pandas.testing.assert_frame_equal(built.trace, stated.trace)
            self.assertEqual((built.cost, built.warnings), (stated.cost, []))

    def test_a_ring_takes_the_short_way(self) -> None:
        ring = networkx.cycle_graph(5)
        networkx.set_node_attributes(ring, "2Gf", "speed")
        ring.edges[4, 0].update(bandwidth="1MBps", latency=1)
        platform = echelon.Platform.from_networkx(ring, latency=0.25)
        route = echelon.inspect(platform, from_=0, to=3)["route"]
        self.assertEqual((route["bandwidth"], route["latency"], len(route["links"])), (1e6, 1.25, 2))

    def test_clusters_of_a_graph(self) -> None:
        graph = networkx.Graph()
        graph.add_nodes_from(["a1", "a2"], speed=1e9, cluster="A")
        graph.add_nodes_from(["b1", "b2"], speed=2e9, cores=2, cluster="B")
        graph.add_node("switch", cluster="B")
        for latency, edge in enumerate([("a1", "a2"), ("a2", "core"), ("core", "switch"), ("switch", "b1"),
                                        ("switch", "b2")]):
            graph.add_edge(*edge, latency=2**latency)
        shown = echelon.inspect(echelon.Platform.from_networkx(graph), from_="a1", to="b2")
        self.assertEqual(shown["route"]["latency"], 1 + 2 + 4 + 16)
        self.assertEqual([(slave["name"], slave["cluster"], slave["cores"]) for slave in shown["slaves"]],
                         [("a1", "A", 1), ("a2", "A", 1), ("b1", "B", 2), ("b2", "B", 2)])
        for keywords in ({}, {"transfer": "contention"}, {"control": "costs:message=1ms"}, {"storage": "master"}):
            result = echelon.run(platform=graph, workflow="montage:tasks=30", validate=True, **keywords)
            self.assertEqual((result.master_targets, set(result.trace.cluster)), (2, {"A", "B"}))

    def test_bad_platforms(self) -> None:
        def graph(edges: str, **nodes: dict[str, object]) -> networkx.Graph:
            made = networkx.Graph([tuple(edge) for edge in edges.split()])
            made.add_nodes_from(nodes.items())
            return made

        host, in_a, in_b = {"speed": 1e9}, {"speed": 1e9, "cluster": "A"}, {"speed": 1e9, "cluster": "B"}
        empty, twice = echelon.Platform(), pair()
        empty.add_cluster("none")
        twice.add_cluster("c", hosts=1)
        for platform, message in ((echelon.Platform(), "no cluster"), (empty, "'none' has no host"),
                                  (twice, "^pair.xml.*'c"),
                                  (diamond(), "Workflow"), (networkx.DiGraph(), "undirected"), (networkx.Graph(), "no host"),
                                  (graph("ab", a=host, b={"cores": 2}), "'b' has 'cores' but no 'speed'"),
                                  (graph("ab", a={"speed": "fast"}), "speed of host 'a'"),
                                  (graph("ab", a=host, c=host), "not connected"),
                                  (graph("ab", a=in_a, b=host), "'b' has no 'cluster'"),
                                  (graph("as sb", a=in_a, b=in_a), "joined only through others"),
                                  (graph("ab ac bc", a=in_a, b=in_a, c=in_b), "several edges join")):
            with self.subTest(message), self.assertRaisesRegex(echelon.InputError, message):
                echelon.run(platform=platform, workflow=diamond())
