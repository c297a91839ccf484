"""EASY backfilling (Lifka, 1995), written out. Where only cores count, it makes the same schedule as the built-in `easy`.

    echelon compare examples/batch.json --plugin examples/python/easy.py --schedulers easy,python-easy
"""

import math

import echelon
from echelon import Agent, Task


class PythonEasy(echelon.QueuePolicy):
    """backfills if that does not delay the first task that waits"""

    def decide(self, agent: Agent) -> None:
        while (first := agent.ready(1)) and agent.can_start(first[0]):
            agent.start(first[0])
        if first and any(cluster.free_cores for cluster in agent.clusters()):
            backfill(agent, first[0], agent.ready()[1:])


def reservation(agent: Agent, task: Task) -> tuple[float, int, int]:
    """When the task can start at the earliest, in which cluster, and how many cores it then leaves free."""
    best = (math.inf, 0, 0)
    for number, cluster in enumerate(agent.clusters()):
        time, free = agent.now, cluster.free_cores
        for attempt in agent.running():
            if agent.cluster_of(attempt.host) == number and (free < task.cores or attempt.expected_end <= time):
                time, free = max(time, attempt.expected_end), free + attempt.task.cores
        if (extra := min(free, cluster.cores) - task.cores) >= 0:
            best = min(best, (time, number, extra))
    return best


def backfill(agent: Agent, first: Task, others: list[Task]) -> None:
    time, reserved, extra = reservation(agent, first)
    clusters = agent.clusters()
    short_work = (time - agent.now) * clusters[reserved].slowest
    for task in others:
        if not agent.can_start(task):
            continue
        is_short = task.work <= short_work
        allowed = [number for number in range(len(clusters))
                   if (number != reserved or is_short or task.cores <= extra) and agent.can_start(task, cluster=number)]
        if allowed:
            # The fastest cluster, and then the fullest.
            number = min(allowed, key=lambda each: (-clusters[each].slowest, clusters[each].free_cores))
            agent.start(task, cluster=number)
            extra -= task.cores if number == reserved and not is_short else 0
            clusters = agent.clusters()
