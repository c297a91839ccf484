"""One way to beat HEFT. Remove it from a copy for students."""

import bisect
import random

import echelon


class BestOfMany(echelon.Scheduler):
    """Tries HEFT on paper with ranks that are a little off, and takes those with which it ends first."""

    def __init__(self, tries: int = 100) -> None:
        self.tries = tries

    def begin(self, level: echelon.Level) -> None:
        tasks = level.tasks
        self.runtimes = [[level.runtime(task, target) for target in level.targets] for task in tasks]
        self.inputs = [[(parent, level.mean_transfer(size)) for parent, size in level.parents(task)] for task in tasks]
        noise = random.Random(level.random_below(2**32))
        ranks = [level.upward_rank(task) for task in tasks]
        # A parent's rank is above its child's by at least its run time, so it stays ahead.
        others = [[ranks[task] - noise.random() * level.mean_runtime(task) for task in tasks] for _ in range(self.tries)]
        self.ranks = min([ranks, *others], key=self.makespan)

    def makespan(self, ranks: list[float]) -> float:
        """It takes all links for equal, and so can be wrong where they differ."""
        plan: dict[int, int] = {}
        ends: dict[int, float] = {}
        bookings: list[list[tuple[float, float]]] = [[] for _ in self.runtimes[0]]
        for task in sorted(range(len(ranks)), key=lambda task: -ranks[task]):
            offers = []
            for target, runtime in enumerate(self.runtimes[task]):
                start = max((ends[parent] + (plan[parent] != target) * transfer for parent, transfer in self.inputs[task]),
                            default=0.0)
                for begins, ended in bookings[target]:
                    if start + runtime <= begins:
                        break
                    start = max(start, ended)
                offers.append((start + runtime, target, start))
            ends[task], plan[task], start = min(offers)
            bisect.insort(bookings[plan[task]], (start, ends[task]))
        return max(ends.values())

    def priority(self, level: echelon.Level, task: int) -> float:
        return self.ranks[task]
