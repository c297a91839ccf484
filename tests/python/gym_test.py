"""The environment for learning. Gymnasium's own checker runs where Gymnasium is installed."""

import contextlib
import io
import json
import random
import signal
import sys
import threading
import unittest
import warnings
from collections.abc import Callable
from typing import Any
from unittest import mock

import numpy as np

import echelon
import support
from echelon import gym
from echelon.gym import Observation, SchedulingEnv
from policy_support import PolicyTestCase, example

SMALL = dict(platform="clusters:count=2,hosts=2,speed=1Gf+3Gf", workflow="random:tasks=30,ccr=1")


class ByRank(echelon.MasterPolicy):
    """What taking the first legal action of the least finish in the first row amounts to."""

    def decide(self, agent: echelon.Agent) -> None:
        for task in sorted(agent.ready(), key=lambda each: (each.job.id, -agent.upward_rank(each))):
            if targets := [target for target in agent.targets if agent.fits(task, target)]:
                agent.assign(task, min(targets, key=lambda target: agent.offer(task, target).start))


def earliest_start(seen: Observation) -> int:
    waits = seen["pairs"][0, :, 0]
    return int(np.where(seen["action_mask"][:waits.size], waits, np.inf).argmin())


def play(env: SchedulingEnv, choose: Callable[[Observation], int], seed: int) -> tuple[float, dict[str, Any]]:
    """The sum of the rewards, and the last info."""
    (seen, _), total = env.reset(seed=seed), 0.0
    while True:
        seen, reward, is_finished, is_truncated, info = env.step(choose(seen))
        total += reward
        if is_finished or is_truncated:
            return total, info


class Environment(PolicyTestCase):
    def worked(self, **keywords: Any) -> SchedulingEnv:
        """a (12 s) comes before c (4 s), and b (6 s) stands alone. The second host is twice as fast as the first."""
        return SchedulingEnv(platform="clusters:hosts=2,speed=1Gf+2Gf", transfer="fixed:3", window=2,
                             workflow=self.dax(dict(b=6, a=12, c=4), "a>c"), **keywords)

    def test_a_worked_episode(self) -> None:
        env = self.worked()
        seen, info = env.reset(seed=5)
        self.assertEqual(info, {"seed": 5})
        # A task takes three quarters of its estimate in the mean, so a's rank is 9 + 3 + 3.
        self.assertEqual(seen["tasks"].tolist(), [[12, 15, 1, 1, 0], [6, 4.5, 1, 0, 0]])
        self.assertEqual(seen["targets"].tolist(), [[1, 1, 1], [2, 1, 1]])
        self.assertEqual(seen["action_mask"].tolist(), [1, 1, 1, 1, 0])

        seen, *rest = env.step(1)  # a runs on the fast host until 6.
        self.assertEqual(rest, [0, False, False, {}])
        self.assertEqual(seen["pairs"][0].tolist(), [[0, 0, 6], [6, 0, 3]])
        self.assertEqual(env.action_masks().tolist(), [True, True, False, False, True])

        seen, reward, *_ = env.step(env.wait_action)
        self.assertEqual((reward, seen["state"].tolist()), (-6, [6, 2, 0]))
        self.assertEqual(seen["pairs"][1].tolist(), [[0, 3, 4], [0, 0, 2]])
        env.step(2)  # c fetches its input to the slow host, and ends at 13.
        _, reward, is_finished, is_truncated, info = env.step(1)
        self.assertEqual((reward, is_finished, is_truncated, info["makespan"]), (-7, True, False, 13))
        with self.assertRaisesRegex(echelon.SimulationError, "call reset"):
            env.step(0)

    def test_an_episode_is_the_run_of_the_same_policy_and_seed(self) -> None:
        jobs = dict(workflow="montage:tasks=20,min_cost=20,max_cost=200", arrivals="every:jobs=4,gap=100")
        for extra in ({}, {"platform": "platforms/campus.xml"}, {"transfer": "contention"}, jobs,
                      {"mode": "hierarchical", "workflow": "fork-join:width=1"},
                      {**jobs, "dynamics": "slow:share=0.3", "speculation": example("policies").Overdue}):
            with self.subTest(**extra):
                scenario: dict[str, Any] = {"mode": "flat", **SMALL, **extra}
                env = SchedulingEnv(**scenario)
                for seed in (3, 4):
                    total, info = play(env, earliest_start, seed)
                    run = echelon.run(**scenario, scheduler=ByRank, seed=seed, html=False, trace=False)
                    self.assertEqual(info["makespan"], run["makespan"])
                    self.assertAlmostEqual(total, -run["jobs"]["mean_turnaround"] * run["jobs"]["completed"], 5)
                env.close()

    def test_random_legal_actions_finish_any_scenario(self) -> None:
        draws = np.random.default_rng(1)
        for extra in ({"control": "costs:decide=1,message=1", "mode": "hierarchical", "dynamics": "failures:mtbf=1d"},
                      {"information": "directory"}, {"dynamics": "failures:mtbf=1d"},
                      {"workflow": None, "workload": "genseq:jobs=50"},
                      {"workflow": "mapreduce:maps=8,reduces=2", "mode": "sum-only"}):
            with self.subTest(**extra):
                env = SchedulingEnv(**{**SMALL, **extra})
                _, info = play(env, lambda seen: draws.choice(np.flatnonzero(seen["action_mask"])), 1)
                self.assertEqual(info["jobs_failed"], 0)
                self.assertGreater(info["jobs_completed"], 0)

    def test_one_seed_fixes_all_later_episodes(self) -> None:
        def seeds(env: SchedulingEnv, **first: int) -> list[int]:
            return [env.reset(**first)[1]["seed"], env.reset()[1]["seed"], env.reset()[1]["seed"]]

        once = seeds(SchedulingEnv(**SMALL), seed=7)
        self.assertEqual(seeds(SchedulingEnv(**SMALL, seed=7)), once)
        self.assertEqual(len(set(once)), 3)

    def test_an_illegal_action_does_nothing_or_raises(self) -> None:
        env = self.worked()
        before, _ = env.reset(seed=1)
        after, *rest = env.step(env.wait_action)
        self.assertEqual(rest, [0, False, False, {"illegal_action": "it cannot wait, since no task is under way"}])
        np.testing.assert_equal(after, before)
        self.assertEqual([env.step(env.wait_action)[3] for _ in range(999)], [False] * 998 + [True])

        env = SchedulingEnv(platform="clusters:hosts=1/2", workload=self.swf((0, 5, 2)), strict=True)
        env.reset()
        with self.assertRaisesRegex(echelon.InputError, "action 0 is illegal: task '1' of job 1 does not fit 'c0-0'"):
            env.step(0)

    def test_a_run_that_cannot_finish_is_truncated(self) -> None:
        _, info = play(SchedulingEnv(platform="clusters:hosts=1", workflow=self.dax({"a": 10}),
                                     dynamics="incident:on=c0-0,at=5"), earliest_start, 1)
        self.assertEqual(info, {"stuck": "task 'a' of job 1: no host is up"})

    def test_bad_input_is_refused(self) -> None:
        for extra, message in (({"mode": "delegated"}, "hands out groups"), ({"scheduler": "heft"}, "the learner decides"),
                               ({"window": 0}, "above zero"), ({"window": 10**9}, "from 1 to"),
                               ({"platform": "README.md"}, "README.md"), ({"platfrom": "x"}, "did you mean")):
            with self.subTest(**extra), self.assertRaisesRegex(echelon.InputError, message):
                SchedulingEnv(**{**SMALL, **extra})

    def test_a_dictionary_is_read_like_a_scenario_file(self) -> None:
        with self.assertRaisesRegex(echelon.InputError, "a scenario cannot load one"):
            SchedulingEnv({**SMALL, "plugin": "examples/python/policies.py"})
        with contextlib.chdir("examples"), open("heft-paper.json") as file:
            loaded = SchedulingEnv({**json.load(file), "scheduler": "heft"})
            self.assertEqual(play(loaded, earliest_start, 1), play(SchedulingEnv("heft-paper.json"), earliest_start, 1))

    def test_a_plugin_that_an_environment_has_loaded_may_be_edited(self) -> None:
        plugin, helper = self.folder / "edited.py", self.folder / "edited_helper.py"

        def write(own: int, imported: str) -> None:
            helper.write_text(f"SHIFT = {imported}\n")
            plugin.write_text("import echelon, edited_helper\n"
                              "class Mine(echelon.Policy):\n"
                              "    def task_ready(self, agent, task):\n"
                              f"        agent.assign(task, task.index * {own} * edited_helper.SHIFT)\n"
                              "class Idle(echelon.Speculator):\n"
                              "    def speculate(self, heartbeat): pass\n")

        scenario: dict[str, Any] = dict(platform="clusters:hosts=2", workflow=self.dax(dict(a=10, b=10)), plugin=plugin)
        write(0, "0")
        env = SchedulingEnv(**scenario, speculation="idle")
        write(1, "+1")
        self.assertEqual(self.story(**scenario), ["a c0-0 0-10", "b c0-1 0-10"])
        self.assertEqual(play(env, earliest_start, 1)[1]["makespan"], 10)

    def test_it_leaves_the_callers_generators_alone(self) -> None:
        before = random.getstate(), np.random.get_state()
        play(self.worked(speculation=example("policies").Overdue), earliest_start, 1)
        np.testing.assert_equal((random.getstate(), np.random.get_state()), before)

    def test_ctrl_c_in_a_speculator_is_an_interrupt(self) -> None:
        class Interrupted(echelon.Speculator):
            def speculate(self, heartbeat: echelon.Heartbeat) -> None:
                signal.default_int_handler(signal.SIGINT, None)

        env = SchedulingEnv(platform="clusters:hosts=2", workflow=self.dax({"a": 100}), speculation=Interrupted)
        self.assertRaises(KeyboardInterrupt, play, env, earliest_start, 1)

    def test_its_process_outlives_the_thread_that_made_it(self) -> None:
        made: list[SchedulingEnv] = []
        scenario: dict[str, Any] = {**SMALL, "platform": "platforms/campus.xml"}
        thread = threading.Thread(target=lambda: made.append(SchedulingEnv(**scenario)))
        thread.start()
        thread.join()
        self.wait_until(lambda: not support.is_running(thread.native_id or 0))
        self.assertEqual(play(made[0], earliest_start, 1), play(SchedulingEnv(**scenario), earliest_start, 1))

    def test_the_process_of_a_threads_environment_ends_with_its_caller(self) -> None:
        with support.python("""
                import os, threading, time, echelon
                from echelon.gym import SchedulingEnv

                class Telling(echelon.Summary):
                    def speed(self, speeds):
                        print(os.getpid())
                        return sum(speeds)

                made = []
                thread = threading.Thread(target=lambda: made.append(SchedulingEnv(
                    platform="platforms/campus.xml", workflow="random:tasks=2", mode="hierarchical", summary=Telling)))
                thread.start()
                thread.join()
                made[0].reset()
                time.sleep(120)""") as caller:
            assert caller.stdout is not None
            worker = int(caller.stdout.readline())
            caller.kill()
            self.wait_until(lambda: not support.is_running(worker))

    @unittest.skipUnless(gym.gymnasium, "Gymnasium is not installed")
    def test_it_passes_gymnasiums_checker(self) -> None:
        from gymnasium.utils.env_checker import check_env
        for extra in ({}, {"mode": "hierarchical"}, {"platform": "platforms/campus.xml"}):
            with warnings.catch_warnings(action="error"):
                warnings.simplefilter("ignore", echelon.EchelonWarning)
                check_env(gym.gymnasium.make("echelon.gym:echelon/Scheduling-v0", **{**SMALL, **extra}).unwrapped)


class Training(PolicyTestCase):
    def test_the_example_learns_and_reports_beside_heft(self) -> None:
        train = example("train")
        learned = train.linear(train.train(3, np.random.default_rng(1), graphs=3))
        excess = train.over_heft(train.TRAINING, {"learned": learned, "untrained": train.linear(np.zeros(6))}, 3)
        self.assertLess(excess["learned"].max(), excess["untrained"].min())

        with (mock.patch.object(sys, "argv", ["train.py", "--generations", "0", "--graphs", "2"]),
              contextlib.redirect_stdout(io.StringIO()) as printed):
            train.main()
        self.assertEqual(printed.getvalue().count(" 0 of 2\n"), len(train.UNSEEN))
