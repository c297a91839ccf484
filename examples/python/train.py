"""Trains a linear policy by the cross-entropy method, and compares it with `heft` on graphs that it has not seen.

    PYTHONPATH=build/python /usr/bin/python3 examples/python/train.py
"""

import argparse
import time
from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

import echelon
from echelon.gym import Observation, SchedulingEnv

PLATFORM = "clusters:count=2,hosts=2,speed=1Gf+3Gf"
TRAINING = "random:tasks=30,ccr=0.5,heterogeneity=0.5"
UNSEEN = [TRAINING, "random:tasks=120,ccr=0.5,heterogeneity=0.5", "random:tasks=30,ccr=3,heterogeneity=0.5",
          "montage:tasks=60,ccr=0.5"]
FIRST_TEST_SEED = 1_000_000  # Training draws its seeds below this.
FEATURES = ["wait", "transfer", "runtime", "upward rank", "estimate", "starts at once"]

Weights = NDArray[np.float64]
Chooser = Callable[[Observation], int]


def linear(weights: Weights) -> Chooser:
    """Takes the task and the host of the highest score. Times count in mean estimates of the tasks shown."""
    def choose(seen: Observation) -> int:
        tasks, pairs = seen["tasks"], seen["pairs"]
        unit = tasks[:, 0].sum() / np.count_nonzero(tasks[:, 2]) or 1
        scores = (pairs @ weights[:3] + (tasks[:, 1::-1] @ weights[3:5])[:, None]) / unit + weights[5] * (pairs[..., 0] == 0)
        return int(np.where(seen["action_mask"][:-1], scores.ravel(), -np.inf).argmax())

    return choose


def earliest_finish(seen: Observation) -> int:
    """A rule that needs no training: the ready task of the highest rank, where it should finish first."""
    finishes = seen["pairs"][0].sum(axis=1)
    return int(np.where(seen["action_mask"][:finishes.size], finishes, np.inf).argmin())


def makespan(env: SchedulingEnv, choose: Chooser, seed: int) -> float:
    seen, _ = env.reset(seed=seed)
    while True:
        seen, _, is_finished, is_truncated, info = env.step(choose(seen))
        if is_finished or is_truncated:
            return float(info["makespan"])


def train(generations: int, draws: np.random.Generator, candidates: int = 24, graphs: int = 8) -> Weights:
    """Each generation meets new graphs, and moves towards its best quarter."""
    env = SchedulingEnv(platform=PLATFORM, workflow=TRAINING, window=4)
    mean, spread = np.zeros(len(FEATURES)), np.ones(len(FEATURES))
    for _ in range(generations):
        seeds = draws.integers(FIRST_TEST_SEED, size=graphs)
        tried = draws.normal(mean, spread, (candidates, len(FEATURES)))
        costs = [np.log([makespan(env, linear(weights), seed) for seed in seeds]).mean() for weights in tried]
        best = tried[np.argsort(costs)[:candidates // 4]]
        mean, spread = best.mean(axis=0), best.std(axis=0) + 0.05
    return mean


def over_heft(workflow: str, choosers: dict[str, Chooser], graphs: int) -> dict[str, NDArray[np.float64]]:
    """For each graph, by how many percent each policy's makespan exceeds that of `heft`."""
    env = SchedulingEnv(platform=PLATFORM, workflow=workflow, window=4)
    seeds = range(FIRST_TEST_SEED, FIRST_TEST_SEED + graphs)
    heft = np.array([echelon.run(platform=PLATFORM, workflow=workflow, mode="flat", scheduler="heft", seed=seed,
                                 html=False, trace=False)["makespan"] for seed in seeds])
    return {name: 100 * (np.array([makespan(env, choose, seed) for seed in seeds]) / heft - 1)
            for name, choose in choosers.items()}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--generations", type=int, default=20)
    parser.add_argument("--graphs", type=int, default=50, help="unseen graphs of each kind")
    arguments = parser.parse_args()
    draws = np.random.default_rng(1)

    began = time.process_time()
    weights = train(arguments.generations, draws)
    print(f"Trained on {TRAINING} in {time.process_time() - began:.0f} s of processor time.")
    print("Weights:", ", ".join(f"{name} {weight:+.2f}" for name, weight in zip(FEATURES, weights)))

    choosers = {"learned": linear(weights), "earliest finish": earliest_finish,
                "random": lambda seen: int(draws.choice(np.flatnonzero(seen["action_mask"][:-1])))}
    print(f"\nMakespan over heft's, on {arguments.graphs} unseen graphs of each kind: the mean ± twice its standard error")
    print(f"{'workflow':44}", *(f"{name:>16}" for name in choosers), " learned beats heft")
    for workflow in UNSEEN:
        excess = over_heft(workflow, choosers, arguments.graphs)
        cells = [f"{own.mean():+.1f}% ± {2 * own.std(ddof=1) / np.sqrt(own.size):.1f}" for own in excess.values()]
        wins = np.sum(excess["learned"] < -1e-6)
        print(f"{workflow:44}", *(f"{cell:>16}" for cell in cells), f"{wins:13} of {arguments.graphs}")


if __name__ == "__main__":
    main()
