"""The lessons' own commands give the figures that their text quotes."""

import os
import re
import shlex
from typing import Any

import echelon
from support import ROOT, TestCase, printed, program


class Lesson(TestCase):
    def read(self, name: str) -> None:
        text = (ROOT / "docs/lessons" / name).read_text()
        self.commands = [shlex.split(line)[1:] for line in text.splitlines() if line.startswith("echelon ")]
        self.results: dict[int, Any] = {}
        self.text = " ".join(text.split())
        for folder in ("examples", "platforms", "workflows"):
            (self.folder / folder).symlink_to(ROOT / folder)
        self.addCleanup(os.chdir, ROOT)
        os.chdir(self.folder)

    def result(self, command: int) -> Any:
        """Of a command, counted from one."""
        if command not in self.results:
            self.results[command] = printed(*self.commands[command - 1])
        return self.results[command]

    def means(self, command: int, figure: str) -> dict[Any, float]:
        """By the values of each point of a sweep, less the mode. Its table must have no gap under `change`."""
        if command not in self.results:
            table = program(*self.commands[command - 1]).stdout.partition("\n\n")[0].splitlines()
            end = table[0].index("change") + len("change")
            self.assertEqual([row for row in table[1:] if row[:end].endswith(" -")], [])
        points = {}
        for point in self.result(command)["points"]:
            values = tuple(value for name, value in point["values"].items() if name != "mode")
            points[values if len(values) > 1 else values[0]] = point["figures"].get(figure, {}).get("mean")
        return points

    def quotes(self, sentence: str) -> None:
        self.assertTrue(sentence in self.text, f"the lesson does not say: {sentence}")

    def test_heft(self) -> None:
        self.read("1-heft.md")
        tasks = {task["task"]: task for task in self.result(1)["tasks"]}
        ranks = {name: task["notes"]["upward rank"] for name, task in tasks.items()}
        self.quotes(f"÷ 3 = {ranks['n10']:.2f}.")
        self.quotes(f"and n10's rank: {ranks['n9']:.2f}.")
        (choice,) = tasks["n3"]["choices"]
        first, second, _ = sorted(candidate["finish"] for candidate in choice["candidates"])
        self.quotes(f"n3 goes to {choice['target']}, where")
        self.quotes(f"ends at {first:g} and not at {second:g}.")
        on_p2 = echelon.run("examples/heft-paper.json").trace.query("host == 'P2'").set_index("task")
        self.quotes(f"P2 is idle from {on_p2.end.shift()['n9']:g}, and n9 starts there only at {on_p2.start['n9']:g}.")
        heft, best = (self.result(3)["schedulers"][name] for name in ("heft", "optimal"))
        self.quotes(f"HEFT ends at {heft['makespan']:g} and the best schedule at {best['makespan']:g}.")
        self.quotes(f"The lower bound is {heft['lower_bound']:g}.")

    def test_where_the_time_goes(self) -> None:
        self.read("2-hierarchy.md")
        flat, hierarchical, delegated = self.result(1)["modes"].values()
        self.quotes(f"The work needs {flat['lower_bound']:.1f} s, and `flat` takes {flat['makespan']:.1f} s")
        self.quotes(f"`delegated` takes {delegated['makespan']:.1f} s")
        self.quotes(f"slaves busy: {round(1024 * flat['utilization'], -1):g} with tasks of 0.1 s")
        self.assertGreater(flat["master_busy"], 0.99)
        self.assertGreater(hierarchical["makespan"], flat["makespan"])
        self.assertLessEqual(delegated["overhead_split"]["control_percent"], delegated["overhead_percent"])
        trees = {str(point["values"]["tree"]): {name: figure["mean"] for name, figure in point["figures"].items()}
                 for point in self.result(2)["curve"]}
        self.quotes(f"the busiest of 2 submasters works {trees['2']['submaster_busy']:.0%} of the time")
        self.assertGreater(trees["512"]["master_busy"], 0.99)
        three, four = (min(tree["makespan"] for name, tree in trees.items() if name.count("x") == levels - 2)
                       for levels in (3, 4))
        self.assertTrue(1.01 < three / four < 1.1, "a few percent faster")

    def test_what_a_hierarchy_loses(self) -> None:
        self.read("2-hierarchy.md")
        equal, mixed = self.result(3)["modes"], self.result(4)["modes"]
        for mode in ("hierarchical", "hierarchical-eft", "delegated"):
            cells = [f"+{round(each['overhead_percent'])}% | {round(each['overhead_split']['placement_percent']):+}"
                     for each in (equal[mode], mixed[mode])]
            self.quotes(re.sub(r"\+0 ", "0 ", f"| `{mode}` | {' | '.join(cells)} |"))
        self.quotes(f"`hierarchical` loses {equal['hierarchical']['overhead_percent']:.0f}% even")
        self.assertEqual(round(equal["hierarchical"]["overhead_split"]["knowledge_percent"]), 1, "one point is left")

    def test_queues(self) -> None:
        self.read("3-queues.md")
        waits = self.means(1, "mean_wait")
        # At 59 s, the 200 jobs wait from 0 to 199 s.
        self.assertEqual((waits[61], waits[59]), (0, 199 / 2))
        self.quotes(f"never wait, at {self.means(1, 'utilization')[61]:.0%} load")
        waits, tails, loads = (self.means(2, figure) for figure in ("mean_wait", "p95_wait", "utilization"))
        self.assertGreater(waits[1.25] / waits[0.5], 2 * loads[1.25] / loads[0.5], "much faster than the load")
        self.assertTrue(all(tails[speedup] > 3 * wait for speedup, wait in waits.items()), "several times the mean")
        policies = self.result(3)["schedulers"]
        self.assertGreater(policies["fcfs"]["jobs"]["mean_wait"], 10 * policies["easy"]["jobs"]["mean_wait"])
        self.assertLess(policies["easy"]["utilization"], 1.1 * policies["fcfs"]["utilization"])

    def test_stragglers(self) -> None:
        self.read("4-stragglers.md")
        late = self.result(2)
        self.assertTrue(0 < late["backups_won"] < late["backups_started"], "some backups lose")
        makespans, started, errors = (self.means(3, figure)
                                      for figure in ("makespan", "backups_started", "time_to_end_error"))
        for policy in ("hadoop", "late", "late-learned"):
            self.quotes(f"by some {round(100 - 100 * makespans[0.0625, policy] / makespans[0.0625, 'none'], -1):g}% if")
            self.assertEqual(makespans[0, policy], makespans[0, "none"])
            self.assertEqual(started[0, policy] > 0, policy != "hadoop")
        for slow in (0, 0.0625):
            self.assertLess(errors[slow, "late-learned"], min(errors[slow, "late"], errors[slow, "hadoop"]))
            self.assertLess(started[slow, "late-learned"], started[slow, "late"])

    def test_information(self) -> None:
        self.read("5-information.md")
        self.quotes(f"on `c1`, and the job takes {self.result(1)['end']:,.0f} s.")
        self.quotes(f"has not started. The job takes {self.result(2)['end']:,.0f} s.")
        ages, turnarounds = self.means(3, "mean_information_age"), self.means(3, "mean_turnaround")
        self.assertGreater(ages[2], 0.95 * ages[10], "hardly any fresher")
        self.assertGreater(turnarounds[6000], turnarounds[60], "rare reports send jobs to slow hosts")
        waits = self.means(4, "mean_wait")
        # The baseline waits for no time at all, so a change is in seconds.
        self.assertRegex(program(*self.commands[3]).stdout, r"\n256 +polling +1 +([\d.]+) +\+\1 ")
        self.quotes(f"{waits[16, 'polling']:.0f} s with 16 hosts, and {waits[256, 'polling']:.0f} s with 256.")
        self.quotes(f"they wait {waits[16, 'directory']:.0f} s and {waits[256, 'directory']:.0f} s.")
