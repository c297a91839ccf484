"""Online policies, priorities, summaries and speculators. The expected schedules are worked out by hand."""

import random
from collections.abc import Callable

import numpy as np

import echelon
from echelon import Agent, State, Task
from policy_support import PolicyTestCase, example, policy

TWO_HOSTS = dict(platform="clusters:hosts=2", transfer="fixed:0")
TWO_CLUSTERS = dict(platform="clusters:count=2,hosts=1", transfer="fixed:0", mode="hierarchical")
EVENTS = [name for name in vars(echelon.Policy) if not name.startswith("_") and name != "decide"]


def first_fit(agent: Agent) -> None:
    for task in agent.ready():
        if targets := [target for target in agent.targets if agent.fits(task, target)]:
            agent.assign(task, targets[0])


class Events(PolicyTestCase):
    def heard(self, decide: Callable[[Agent], None], base: type = echelon.Policy, **keywords: object) -> list[str]:
        log = self.folder / "events"
        log.write_text("")

        def noting(name: str) -> Callable[..., None]:
            def note(agent: Agent, subject: object = "") -> None:
                with log.open("a") as lines:
                    print(f"{agent.now:g} {agent.name} {name} {getattr(subject, 'name', subject)}".strip(), file=lines)
            return note

        self.attempts(scheduler=policy(base, decide=decide, **{name: noting(name) for name in EVENTS}), **keywords)
        return log.read_text().splitlines()

    def test_a_chain_at_a_flat_master(self) -> None:
        self.assertEqual(self.heard(first_fit, **TWO_HOSTS, workflow=self.dax({"a": 10, "b": 5}, "a>b")), [
            "0 master begin", "0 master job_arrived <job 1>", "0 master task_ready a",
            "10 master task_ended a", "10 master task_ready b", "15 master task_ended b", "15 master job_ended <job 1>"])

    def test_each_kind_of_policy_runs_at_its_own_agents(self) -> None:
        for base, agents in ((echelon.Policy, {"master", "c0"}), (echelon.MasterPolicy, {"master"}),
                             (echelon.QueuePolicy, {"c0"})):
            heard = self.heard(first_fit, base, **TWO_CLUSTERS, workflow=self.dax({"a": 10}))
            self.assertEqual({line.split()[1] for line in heard}, agents)

    def test_a_failure_is_heard_only_when_it_is_noticed(self) -> None:
        heard = self.heard(first_fit, **TWO_HOSTS, workflow=self.dax({"a": 100, "b": 1}),
                           dynamics="incident:on=c0-0,at=10,for=50", recovery="notice=30")
        # b waited in the host's line, and a ran there. They now take the other host in that order.
        self.assertEqual(heard[4:], [
            "40 master target_failed 0", "40 master task_ready b", "40 master task_lost a", "40 master task_ready a",
            "41 master task_ended b", "60 master target_returned 0", "141 master task_ended a",
            "141 master job_ended <job 1>"])

    def test_a_job_that_is_given_up_ends(self) -> None:
        heard = self.heard(first_fit, **TWO_CLUSTERS, workload=self.swf((0, 100, 1), (50, 1, 1)),
                           dynamics="incident:on=c0-0,at=10,for=5", recovery="notice=1,failures=1")
        self.assertIn("11 master job_ended <job 1>", heard)

    def test_a_report_travels_and_costs_a_message(self) -> None:
        def decide(agent: Agent) -> None:
            if agent.is_master and agent.summary(0):
                raise Exception(f"{agent.summary(0)} at {agent.now:g}")
            if agent.ready():
                agent.report([7, agent.now])
            first_fit(agent)

        # The master reads the job and sends the task by 2. It arrives at 12, is read by 13, and the report is sent by
        # 14. That arrives at 24, and is read by 25.
        self.assertIn("[7.0, 13.0] at 25", self.refusal(
            **{**TWO_CLUSTERS, "transfer": "fixed:10"}, workflow=self.dax({"a": 100}), control="costs:message=1",
            scheduler=policy(decide=decide)))


class Actions(PolicyTestCase):
    def test_a_host_starts_its_ready_tasks_in_the_order_of_assignment(self) -> None:
        def job_arrived(agent: Agent, job: echelon.Job) -> None:
            for index, host in ((3, 0), (2, 0), (1, 0), (0, 1)):
                agent.assign(job.task(index), host)

        self.assertEqual(self.story(**TWO_HOSTS, workflow=self.dax(dict(a=1, b=2, c=3, d=4), "a>d"),
                                    scheduler=policy(job_arrived=job_arrived)),
                         ["a c0-1 0-1", "b c0-0 7-9", "c c0-0 0-3", "d c0-0 3-7"])

    def test_inputs_travel_while_a_task_waits_in_a_line(self) -> None:
        def job_arrived(agent: Agent, job: echelon.Job) -> None:
            for task, host in zip(job.tasks, (0, 1, 1)):
                agent.assign(task, host)

        # a's output is under way from 2 to 7, and b holds c's host until 4.
        self.assertEqual(self.story(platform="clusters:hosts=2", transfer="fixed:5",
                                    scheduler=policy(job_arrived=job_arrived),
                                    workflow=self.dax(dict(a=2, b=4, c=1), "a>c")),
                         ["a c0-0 0-2", "b c0-1 0-4", "c c0-1 7-8"])

    def test_delegating_costs_one_decision_and_assigning_one_each(self) -> None:
        def start(job_arrived: Callable[[Agent, echelon.Job], object]) -> list[str]:
            return self.story(**TWO_CLUSTERS, workflow=self.dax(dict(a=10, b=10), "a>b"), control="costs:decide=1",
                              scheduler=policy(echelon.MasterPolicy, job_arrived=job_arrived))

        # The submaster pays for each start, too.
        self.assertEqual(start(lambda agent, job: agent.delegate(job.tasks, 1)), ["a c1-0 2-12", "b c1-0 13-23"])
        self.assertEqual(start(lambda agent, job: [agent.assign(task, 1) for task in reversed(job.tasks)]),
                         ["a c1-0 3-13", "b c1-0 14-24"])

    def test_a_timer_and_a_backup(self) -> None:
        mine = policy(task_ready=lambda agent, task: (agent.start(task, 0), agent.set_timer(15, 4)),
                      timer=lambda agent, tag: agent.back_up(agent.running()[0].task, tag - 3),
                      task_lost=lambda agent, task: 1 / 0)
        for extra in ({}, {"speculation": "late:after=1h"}, {"control": "costs:decide=0"}):
            self.assertEqual(self.story(**TWO_HOSTS, **extra, workflow=self.dax({"a": 10}), scheduler=mine,
                                        dynamics="incident:on=c0-0,at=0,speed=0.1"),
                             ["a c0-0 0-25 killed", "a c0-1 15-25"])

    def test_cancelling_preempts(self) -> None:
        def decide(agent: Agent) -> None:
            for task in sorted(agent.ready(), key=lambda each: each.estimate):
                if agent.can_start(task):
                    agent.start(task)
                elif (victim := agent.running()[0].task).estimate > task.estimate:
                    agent.cancel(victim)

        for mode in ("flat", "hierarchical", "delegated"):
            rows = self.attempts(platform="clusters:count=2,hosts=1/1,cores=2/1", mode=mode,
                                 workload=self.swf((0, 100, 2), (10, 5, 2)),
                                 scheduler=policy(echelon.QueuePolicy, decide=decide))
            self.assertEqual([(row["job"], float(row["start"]), float(row["end"]), row["outcome"]) for row in rows],
                             [("1", 0, 10, "killed"), ("2", 10, 15, "done"), ("1", 15, 115, "done")])

    def test_cancelling_takes_a_task_out_of_a_line(self) -> None:
        def job_arrived(agent: Agent, job: echelon.Job) -> None:
            a, b = job.tasks
            agent.assign(a, 0)
            agent.assign(b, 0)
            assert (agent.state(a), agent.state(b), agent.offer(a, 0).start) == (State.RUNNING, State.ASSIGNED, 15)
            agent.cancel(b)
            agent.start(b)

        self.assertEqual(self.story(**TWO_HOSTS, workflow=self.dax(dict(a=10, b=5)),
                                    scheduler=policy(job_arrived=job_arrived)), ["a c0-0 0-10", "b c0-1 0-5"])

    def test_offers_come_true_where_estimates_are_exact(self) -> None:
        promised: dict[Task, float] = {}

        def task_ready(agent: Agent, task: Task) -> None:
            offer = min((agent.offer(task, host) for host in agent.targets), key=lambda each: each.finish)
            promised[task] = offer.finish
            agent.assign(task, offer.target)

        def task_ended(agent: Agent, task: Task) -> None:
            assert abs(promised[task] - agent.now) < 1e-6, (promised[task], agent.now)

        self.assertEqual(len(self.attempts(platform="clusters:count=2,hosts=2,cores=2,speed=1Gf+3Gf",
                                           workflow="random:tasks=80,ccr=1,heterogeneity=0.5",
                                           scheduler=policy(task_ready=task_ready, task_ended=task_ended))), 80)

    def test_a_mode_decides_what_the_master_sees(self) -> None:
        def begin(agent: Agent) -> None:
            raise Exception([(agent.target_name(n), agent.cores(n), agent.speed(n) / 1e9) for n in agent.targets])

        for mode, seen in (("hierarchical", "[('c0', 2, 2.0), ('c1', 4, 2.0)]"),
                           ("sum-only", "[('c0', 1, 4.0), ('c1', 1, 8.0)]"),
                           ("no-slave-info", "[('c0', 1, 1.0), ('c1', 1, 1.0)]")):
            self.assertIn(seen, self.refusal(platform="clusters:hosts=2/4,speed=1Gf+3Gf", workflow="random:tasks=2",
                                             mode=mode, scheduler=policy(begin=begin)))

    def test_a_submaster_that_refuses_no_longer_fits(self) -> None:
        for control in ("free", "costs:decide=0"):
            rows = self.attempts(platform="clusters:hosts=1/2", mode="sum-only", workload=self.swf((0, 5, 2)),
                                 control=control, scheduler=policy(decide=first_fit))
            self.assertEqual([row["cluster"] for row in rows], ["c1"])


class Faults(PolicyTestCase):
    def test_time_slices_that_never_finish_a_task_stop_the_run(self) -> None:
        def decide(agent: Agent) -> None:
            for task in agent.ready():
                agent.start(task)
                agent.set_timer(agent.now + 10)

        slices = policy(decide=decide, timer=lambda agent, tag: agent.cancel(agent.running()[0].task))
        self.assertRegex(self.refusal(**TWO_HOSTS, workflow=self.dax({"a": 15}), scheduler=slices),
                         "the scheduler 'mine' fails at 100000 s, .* cancelled task 'a' of job 1 10000 times")

    def test_a_target_is_a_whole_number(self) -> None:
        def assigning(target: object) -> dict[str, object]:
            return dict(TWO_HOSTS, workflow=self.dax({"a": 1}),
                        scheduler=policy(task_ready=lambda agent, task: agent.assign(task, target)))

        for target in (np.float32(0.7), 1.0, True, np.True_):
            self.assertIn("TypeError", self.refusal(**assigning(target)))
        self.assertEqual(self.story(**assigning(np.int8(1))), ["a c0-1 0-1"])

    def test_only_echelon_makes_what_a_policy_sees(self) -> None:
        for kind in (Task, Agent, echelon.Job, echelon.Level, echelon.Waiting, echelon.Heartbeat):
            self.assertRaises(TypeError, kind.__new__, kind)
            self.assertRaises(TypeError, type, "Derived", (kind,), {})

    def test_an_illegal_action_names_the_policy_the_task_and_the_rule(self) -> None:
        def twice(action: Callable[[Agent, Task], None]) -> Callable[[Agent, Task, Task, Task], object]:
            return lambda agent, a, b, c: (action(agent, a), action(agent, a))

        cases: list[tuple[dict[str, str], Callable[[Agent, Task, Task, Task], object], str]] = [
            (TWO_HOSTS, lambda agent, a, b, c: agent.start(c), "start task 'c' of job 1: the task is not ready"),
            (TWO_HOSTS, twice(Agent.start), "start task 'a' of job 1: the task runs already"),
            (TWO_HOSTS, lambda agent, a, b, c: (agent.start(a, 0), agent.start(b, 0)),
             "start task 'b' of job 1: 'c0-0' has no room now for its 1 core"),
            (TWO_HOSTS, lambda agent, a, b, c: agent.assign(a, 2), "assign task 'a' of job 1: there is no target 2"),
            (TWO_HOSTS, lambda agent, a, b, c: agent.start(a, cluster=1), "start task 'a' of job 1: there is no cluster 1"),
            (TWO_HOSTS, lambda agent, a, b, c: agent.delegate(a, 0),
             "delegate task 'a' of job 1: this agent's targets are hosts"),
            (TWO_HOSTS, lambda agent, a, b, c: agent.back_up(a, 0), "back up task 'a' of job 1: the task still waits"),
            (TWO_HOSTS, lambda agent, a, b, c: (agent.start(a, 0), agent.back_up(a, 0)),
             "back up task 'a' of job 1: a backup needs another host"),
            (TWO_HOSTS, lambda agent, a, b, c: agent.cancel(a), "cancel task 'a' of job 1: the task still waits"),
            (TWO_HOSTS, lambda agent, a, b, c: agent.set_timer(-1), "set a timer for -1 s"),
            (TWO_CLUSTERS, lambda agent, a, b, c: agent.start(a),
             "start task 'a' of job 1: this agent's targets are submasters"),
            (TWO_CLUSTERS, lambda agent, a, b, c: agent.running(), "call running()"),
            (TWO_CLUSTERS, lambda agent, a, b, c: agent.delegate([a, a], 0),
             "delegate task 'a' of job 1: the task is listed twice"),
            (TWO_CLUSTERS, lambda agent, a, b, c: (agent.assign(a, 0), agent.cancel(a)),
             "cancel task 'a' of job 1: a submaster has the task by now")]
        workflow = self.dax(dict(a=1, b=1, c=1), "a>c")
        for scenario, action, message in cases:
            with self.subTest(message):
                said = self.refusal(**scenario, workflow=workflow,
                                    scheduler=policy(job_arrived=lambda agent, job: action(agent, *job.tasks)))
                self.assertIn(f"the scheduler 'mine' fails at 0 s, at the master: ValueError: it cannot {message}", said)
                self.assertIn("online_test.py", said)

    def test_a_policy_that_starts_nothing_is_named(self) -> None:
        def again(agent: Agent, *_: object) -> None:
            agent.set_timer(agent.now + 1)

        for mine in (policy(begin=lambda agent: None), policy(begin=again, timer=again)):
            with self.assertRaisesRegex(echelon.SimulationError,
                                        "task 'a' of job 1: it is ready, and the scheduler 'mine' does not start it"):
                self.attempts(**TWO_HOSTS, workflow=self.dax({"a": 1}), scheduler=mine)

    def test_a_policy_that_goes_round_in_a_circle_is_stopped(self) -> None:
        self.assertIn("while no time passed", self.refusal(
            **TWO_HOSTS, workflow=self.dax({"a": 1}), scheduler=policy(decide=lambda agent: agent.set_timer(agent.now))))

    def test_what_does_not_compose_is_refused(self) -> None:
        parts = example("policies")
        for keywords, message in ((dict(mode="delegated", scheduler=parts.BestOfFew), "derive from QueuePolicy"),
                                  (dict(priority=parts.ShortestFirst), "makes a plan in an order of its own"),
                                  (dict(mode="hierarchical-eft", summary=parts.BySlowest), "go by free windows"),
                                  (dict(priority="oldest"), "a priority comes from a plugin"),
                                  (dict(scheduler=first_fit), "a class of your own that derives from"),
                                  (dict(scheduler=parts.Overdue), "Overdue goes with speculation=")):
            self.assertIn(message, self.refusal(**{**TWO_CLUSTERS, **keywords}, workflow="random:tasks=2"))


class Restless(echelon.Policy):
    """Does all that is legal, at random."""

    def job_arrived(self, agent: Agent, job: echelon.Job) -> None:
        for task in job.tasks[::3] if agent.is_master else ():
            self.place(agent, task)

    def place(self, agent: Agent, task: Task) -> None:
        targets = [target for target in agent.targets if agent.fits(task, target)]
        if targets and agent.state(task) in (State.READY, State.AWAY):
            agent.assign(task, targets[agent.random_below(len(targets))])

    def task_ended(self, agent: Agent, task: Task) -> None:
        agent.report([agent.now])
        if not agent.manages_hosts or not (running := agent.running()):
            return
        other, host = running[agent.random_below(len(running))].task, agent.random_below(agent.target_count)
        try:
            agent.cancel(other) if agent.random_below(4) == 0 else agent.back_up(other, host)
        except ValueError:
            pass

    def decide(self, agent: Agent) -> None:
        for task in agent.ready():
            if agent.manages_hosts and agent.random_below(2) and agent.can_start(task):
                agent.start(task)
            else:
                self.place(agent, task)


class Composition(PolicyTestCase):
    def test_any_legal_policy_finishes_all_work_and_passes_the_validator(self) -> None:
        class RestlessQueue(Restless, echelon.QueuePolicy):
            def task_ended(self, agent: Agent, task: Task) -> None:
                pass

        montage = "montage:tasks=40,min_cost=20,max_cost=200,bytes=100MB"
        needy = echelon.Workflow()
        for task in range(40):
            needy.add_task(task, 20 + 3 * task, after=[task - 12] if task >= 12 else [], cores=(1, 3, 6)[task % 3],
                           spans_hosts=task % 3 == 2, memory=f"{1 + task % 11}GB", gpus=int(task % 6 == 0))
        failures = "failures:mtbf=1500,mttr=100;slow:share=0.2"
        extras = [{}, dict(dynamics=failures, refresh="change=0.1"), dict(speculation="late:after=1", dynamics=failures),
                  dict(control="costs:decide=0.1,message=0.05,batch=3",
                       dynamics=failures + ";failures:of=agents,mtbf=500,mttr=20"),
                  dict(information="directory", dynamics="failures:of=clusters,mtbf=3000,mttr=200"),
                  dict(storage="local:lose=yes", dynamics=failures), dict(storage="master:blocking=yes"),
                  dict(storage="shared:bandwidth=100MBps", transfer="contention"),
                  dict(workflow="mapreduce:maps=20,reduces=4", dynamics=failures),
                  dict(workflow=needy, dynamics=failures),
                  dict(workload="genseq:jobs=70,utilization=0.5", priority=example("policies").ShortestFirst,
                       dynamics="failures:mtbf=5d,mttr=1h")]
        for seed, extra in enumerate(extras):
            for mode in ("flat", "hierarchical", "hierarchical-eft", "no-slave-info", "delegated"):
                with self.subTest(mode=mode, **extra):
                    self.attempts(**{"workflow": montage, **extra}, mode=mode, seed=seed,
                                  platform="clusters:count=2x2,hosts=2,cores=4,speed=1Gf+2Gf,memory=16GB,gpus=1",
                                  scheduler=RestlessQueue if mode == "delegated" else Restless)
                    jobs = self.result["jobs"]
                    self.assertEqual(jobs["completed"] + jobs["rejected"], 71 if "workload" in extra else 1)
                    self.assertGreater(jobs["completed"], 0)


class OtherParts(PolicyTestCase):
    def queue(self) -> dict[str, str]:
        return dict(platform="clusters:hosts=1", workload=self.swf((0, 100, 1), (1, 30, 1), (2, 20, 1), (3, 10, 1)))

    def test_a_priority_orders_the_queue_of_each_policy(self) -> None:
        def decide(agent: Agent) -> None:
            if (ready := agent.ready(1)) and agent.can_start(ready[0]):
                agent.start(ready[0])

        for scheduler in ("fcfs", "easy", "conservative", "pull", policy(decide=decide)):
            self.assertEqual(self.starts(**self.queue(), scheduler=scheduler, priority=example("policies").ShortestFirst),
                             [0, 130, 110, 100])

    def test_a_priority_orders_the_tasks_of_a_master_over_submasters(self) -> None:
        def decide(agent: Agent) -> None:
            raise Exception(f"heard {heard}, ready {[task.name for task in agent.ready()]}")

        heard: list[str] = []
        mine = policy(decide=decide, task_ready=lambda agent, task: heard.append(task.name))
        self.assertIn("heard ['b', 'c', 'a'], ready ['b', 'c', 'a']",
                      self.refusal(**TWO_CLUSTERS, workflow=self.dax(dict(a=3, b=1, c=2)), scheduler=mine,
                                   priority=example("policies").ShortestFirst))

    def test_pythons_generators_follow_the_seed_of_each_run(self) -> None:
        log = self.folder / "draws"

        class Lottery(echelon.Priority):
            def __init__(self) -> None:
                with log.open("a") as lines:
                    print(random.random(), np.random.random(), file=lines)

            def priority(self, waiting: echelon.Waiting) -> float:
                return 0

        echelon.sweep(**TWO_HOSTS, workflow=self.dax({"a": 1}), modes=["flat"], scheduler="fcfs", priority=Lottery,
                      seed=5, replications=3, html=False)
        self.assertEqual(set(log.read_text().splitlines()), {
            f"{random.Random(seed).random()} {np.random.RandomState([0, seed, 0]).random()}" for seed in (5, 6, 7)})

    def test_a_submaster_keeps_its_summary_for_the_whole_run(self) -> None:
        class Remembering(echelon.Summary):
            def __init__(self) -> None:
                self.counts: list[int] = []

            def speed(self, core_speeds: list[float]) -> float:
                self.counts.append(len(core_speeds))
                if len(self.counts) == 3:
                    raise Exception(f"it saw {self.counts}")
                return sum(core_speeds)

        self.assertIn("it saw [2, 1, 2]", self.refusal(
            platform="clusters:count=2,hosts=2", mode="hierarchical", workflow=self.dax({"a": 1000}), summary=Remembering,
            scheduler="fcfs", dynamics="incident:on=c0-1,at=10,for=50", recovery="notice=1"))

    def test_a_priority_may_change_as_a_task_waits(self) -> None:
        class ByUserThenAge(echelon.Priority):
            def priority(self, waiting: echelon.Waiting) -> float:
                return int(waiting.job.user) if waiting.now < 105 else waiting.now - waiting.since

        self.assertEqual(self.starts(**self.queue(), priority=ByUserThenAge), [0, 110, 140, 100])

    def test_an_even_priority_changes_nothing(self) -> None:
        class Even(echelon.Priority):
            def priority(self, waiting: echelon.Waiting) -> float:
                return waiting.standard

        log = dict(platform="clusters:hosts=8,cores=8", workload="examples/logs/sample.swf", window="0..2d", speedup=3)
        for scenario in ({**log, "scheduler": "easy", "dynamics": "failures:mtbf=5d,mttr=1h"},
                         {**log, "scheduler": "conservative"}):
            self.assertEqual(self.attempts(**scenario, priority=Even), self.attempts(**scenario))
        site = "examples/slurm/scenario.json"
        self.assertEqual(self.attempts(site, priority=Even), self.attempts(site))

    def test_a_priority_takes_the_place_of_slurms(self) -> None:
        class Shortest(echelon.Priority):
            def priority(self, waiting: echelon.Waiting) -> float:
                return 1000 - waiting.task.estimate

        starts = self.starts(**self.queue(), scheduler="slurm", priority=Shortest)
        self.assertEqual(sorted(range(4), key=starts.__getitem__), [0, 3, 2, 1])
        self.assertRegex(self.refusal(**self.queue(), scheduler="slurm", priority=example("policies").ShortestFirst),
                         "the priority 'shortest-first' fails at 0 s, at task .* of job 1: .* whole numbers from 1")

    def test_the_master_goes_by_the_summary_that_it_is_given(self) -> None:
        # c0 has cores of 1 and 9 Gf, so 5 in the mean and 1 at worst. c1 has two of 2 Gf.
        scenario = dict(platform="clusters:hosts=2/2,speed=1Gf+9Gf/2Gf", workflow=self.dax({"a": 18}))
        for mode, scheduler in (("hierarchical", "heft"), ("sum-only", "heft"), ("hierarchical", "fcfs"),
                                ("delegated", "heft")):
            self.assertEqual(self.story(**scenario, mode=mode, scheduler=scheduler), ["a c0-1 0-2"])
            self.assertEqual(self.story(**scenario, mode=mode, scheduler=scheduler, summary=example("policies").BySlowest),
                             ["a c1-0 0-9"])

    def test_hadoops_rule_in_python_equals_the_built_in_one(self) -> None:
        class Lagging(echelon.Speculator):
            def speculate(self, heartbeat: echelon.Heartbeat) -> None:
                running = heartbeat.running()
                counted = [each for each in running if not each.is_backup] + heartbeat.finished()
                for own in running:
                    if own.may_be_backed_up and own.elapsed >= 60:
                        alike = [each.done for each in counted if each.is_reduce == own.is_reduce]
                        if sum(alike) / len(alike) - own.done >= 0.2 - 1e-10:
                            heartbeat.back_up(own.task)

        built_in = self.attempts("examples/stragglers.json", speculation="hadoop")
        self.assertIn("1", [row["backup"] for row in built_in])
        self.assertEqual(self.attempts("examples/stragglers.json", speculation=Lagging), built_in)

    def test_a_speculator_serves_a_plan_and_may_avoid_hosts(self) -> None:
        class Eager(echelon.Speculator):
            def speculate(self, heartbeat: echelon.Heartbeat) -> None:
                heartbeat.avoid(1)
                heartbeat.back_up(heartbeat.running()[0].task)

        self.assertEqual(self.story(platform="clusters:hosts=3", workflow=self.dax({"a": 10}), speculation=Eager,
                                    dynamics="incident:on=c0-0,at=0,speed=0.1"), ["a c0-0 0-13 killed", "a c0-2 3-13"])
