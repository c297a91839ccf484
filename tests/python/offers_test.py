"""What an online policy is told to expect. The values are worked out by hand, or are what then happens."""

import json
import random
from typing import Any

import echelon
from echelon import Agent, Task
from echelon.gym import SchedulingEnv
from policy_support import PolicyTestCase, policy

# A gigabyte takes 10 s.
NETWORK = "bandwidth=100MBps,latency=0,uplink_latency=0"


def workflow_of(**tasks: dict[str, Any]) -> echelon.Workflow:
    """A task takes 10 s unless it has a `runtime`."""
    workflow = echelon.Workflow("w")
    for name, keywords in tasks.items():
        workflow.add_task(name, **{"runtime": 10, **keywords})
    return workflow


def earliest_finish(agent: Agent) -> None:
    for task in agent.ready():
        agent.assign(task, min(agent.targets, key=lambda target: agent.offer(task, target).finish))


class OfferTestCase(PolicyTestCase):
    def offers(self, targets: dict[str, int], **keywords: Any) -> dict[str, list[float]]:
        """By task, the start, the finish and the transfer time that the master expects at its target."""
        log = self.folder / "offers"
        log.write_text("")

        def task_ready(agent: Agent, task: Task) -> None:
            target = targets[task.name]
            offer = agent.offer(task, target)
            figures = [round(each, 6) for each in (offer.start, offer.finish, agent.transfer_time(task, target))]
            with log.open("a") as lines:
                print(json.dumps([task.name, figures]), file=lines)
            agent.assign(task, target)

        rows = self.attempts(scheduler=policy(echelon.MasterPolicy, task_ready=task_ready), **keywords)
        self.ends = {row["task"]: float(row["end"]) for row in rows}
        return dict(json.loads(line) for line in log.read_text().splitlines())

    def assert_come_true(self, offers: dict[str, list[float]]) -> None:
        for task, (_, finish, _) in offers.items():
            self.assertAlmostEqual(finish, self.ends[task], 4, task)


class Room(OfferTestCase):
    def test_tasks_that_need_a_gpu_or_memory_go_to_idle_hosts(self) -> None:
        for need, has in (({"gpus": 1}, "gpus=1"), ({"memory": "6GB"}, "memory=8GB")):
            for mode in ("flat", "hierarchical"):
                with self.subTest(has, mode=mode):
                    self.attempts(platform=f"clusters:count=2,hosts=2,cores=8,{has}", mode=mode,
                                  workflow=workflow_of(**{name: {"runtime": 100, **need} for name in "abcd"}),
                                  scheduler=policy(decide=earliest_finish))
                    self.assertEqual(self.result["makespan"], 100)

    def test_a_task_waits_for_memory_and_for_those_before_it(self) -> None:
        offers = self.offers(dict(a=0, b=0, c=0), platform="clusters:hosts=1,cores=8,memory=8GB",
                             workflow=workflow_of(a={"runtime": 100, "memory": "6GB"}, b={"memory": "6GB"}, c={}))
        self.assertEqual(offers, dict(a=[0, 100, 0], b=[100, 110, 0], c=[100, 110, 0]))
        self.assert_come_true(offers)

    def test_a_task_that_spreads_waits_for_other_hosts_and_then_holds_them(self) -> None:
        offers = self.offers(dict(long=0, wide=1, late=1), platform="clusters:hosts=2,speed=1Gf+2Gf",
                             workflow=workflow_of(long={"runtime": 100}, wide={"cores": 2, "spans_hosts": True}, late={}))
        self.assertEqual(offers, dict(long=[0, 100, 0], wide=[100, 110, 0], late=[110, 115, 0]))
        self.assert_come_true(offers)

    def test_the_last_offer_comes_true_behind_any_lines(self) -> None:
        draws = random.Random(1)
        for limits in ("", ",memory=8GB,gpus=2") * 10:
            tasks = {f"t{number}": {"runtime": draws.uniform(1, 50), "cores": draws.choice((1, 1, 2, 3, 6)),
                                    "spans_hosts": True} for number in range(12)}
            for task in tasks.values() if limits else ():
                task.update(memory=f"{draws.randrange(1, 8)}GB", gpus=draws.randrange(2) if task["cores"] == 1 else 0)
            offers = self.offers({name: draws.randrange(4) for name in tasks}, workflow=workflow_of(**tasks),
                                 platform=f"clusters:hosts=4,cores=2,speed=1Gf+2Gf{limits}")
            self.assert_come_true({"t11": offers["t11"]})

    def test_a_task_does_not_fit_a_cluster_that_has_lost_the_cores_for_it(self) -> None:
        def task_ready(agent: Agent, task: Task) -> None:
            if task.name == "wide":
                raise Exception(f"it fits {[agent.fits(task, target) for target in agent.targets]}")
            agent.assign(task, 0)

        wide = {"cores": 2, "spans_hosts": True, "memory": "1GB", "after": ["first"]}
        self.assertIn("it fits [True, False]", self.refusal(
            platform="clusters:count=2,hosts=2,memory=8GB", mode="hierarchical", workflow=workflow_of(first={}, wide=wide),
            dynamics="incident:on=c1-0,at=1,for=100", recovery="notice=1",
            scheduler=policy(echelon.MasterPolicy, task_ready=task_ready)))

    def test_an_environment_shows_the_wait_for_a_gpu(self) -> None:
        env = SchedulingEnv(platform="clusters:hosts=2,cores=8,gpus=1",
                            workflow=workflow_of(a={"runtime": 100, "gpus": 1}, b={"gpus": 1}))
        env.reset(seed=1)
        self.assertEqual(env.step(0)[0]["pairs"][0].tolist(), [[100, 0, 10], [0, 0, 10]])

    def test_an_attempt_is_expected_to_end_by_its_hosts_cost(self) -> None:
        def task_ready(agent: Agent, task: Task) -> None:
            agent.start(task, 1)
            raise Exception(f"it ends at {agent.running()[0].expected_end:g}.")

        self.assertIn("it ends at 50.", self.refusal(
            platform="clusters:hosts=2", workflow=workflow_of(a={}), costs={"a": {"c0-0": 5, "c0-1": 50}},
            scheduler=policy(task_ready=task_ready)))


class Files(OfferTestCase):
    def test_a_host_fetches_a_file_once(self) -> None:
        reads = {"inputs": {"f": "1GB"}}
        workflow = workflow_of(a={"outputs": {"f": "1GB"}}, b=reads, c={**reads, "after": ["b"]})
        for storage, last in (("local", [30, 40, 0]), ("master", [30, 40, 0]), ("none", [30, 50, 10])):
            offers = self.offers(dict(a=0, b=1, c=1), platform=f"clusters:hosts=2,{NETWORK}", workflow=workflow,
                                 storage=storage)
            self.assertEqual(offers, dict(a=[0, 10, 0], b=[10, 30, 10], c=last))
            self.assert_come_true(offers)

    def test_a_file_on_its_way_costs_the_rest_of_its_time(self) -> None:
        reads = {"inputs": {"f": "1GB"}}
        workflow = workflow_of(a={"outputs": {"f": "1GB"}}, gap={"runtime": 14}, b=reads, c={**reads, "after": ["gap"]})
        offers = self.offers(dict(a=0, gap=1, b=1, c=1), platform=f"clusters:hosts=2,cores=2,{NETWORK}",
                             workflow=workflow, storage="local")
        self.assertEqual(offers["c"], [14, 30, 6])
        self.assert_come_true(offers)

    def test_inputs_come_from_the_master_once(self) -> None:
        reads = {"inputs": {"in": "1GB"}}
        workflow = workflow_of(a=reads, b={**reads, "after": ["a"]}, c={**reads, "after": ["b"]})
        # In a hierarchy they take two hops.
        for mode, storage, times in (("flat", "master", [10, 0, 10]), ("flat", "local", [0, 0, 0]),
                                     ("hierarchical", "master", [20, 0, 20])):
            with self.subTest(storage, mode=mode):
                offers = self.offers(dict(a=0, b=0, c=1), workflow=workflow, mode=mode, storage=storage,
                                     platform=f"clusters:count=2,hosts=1,uplink_bandwidth=100MBps,{NETWORK}")
                self.assertEqual([offers[task][2] for task in "abc"], times)
                self.assert_come_true(offers)
