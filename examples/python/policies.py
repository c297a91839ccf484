"""One small policy of each kind. examples/plugin/my_policies.cpp has the same in C++."""

import echelon


class BestOfFew(echelon.Policy):
    """the best of a few targets, drawn at random"""

    def __init__(self, draws: int = 2) -> None:
        self.draws = draws

    def decide(self, agent: echelon.Agent) -> None:
        """A task that fits no target stays ready, and gets another look when something changes."""
        for task in agent.ready():
            left = [target for target in agent.targets if agent.fits(task, target)]
            offers = []
            while left and len(offers) < self.draws:
                drawn = agent.random_below(len(left))
                left[drawn], left[-1] = left[-1], left[drawn]
                offers.append(agent.offer(task, left.pop()))
            if offers:
                agent.assign(task, min(offers, key=lambda offer: offer.finish).target)


class ShortestFirst(echelon.Priority):
    """the task of the least estimate goes first"""

    def priority(self, waiting: echelon.Waiting) -> float:
        return -waiting.task.estimate


class BySlowest(echelon.Summary):
    """as if all cores were as slow as the slowest"""

    def speed(self, core_speeds: list[float]) -> float:
        return min(core_speeds) * len(core_speeds)


class Overdue(echelon.Speculator):
    """backs up a task that has overrun its estimate by `grace` seconds"""

    def __init__(self, grace: float = 60) -> None:
        self.grace = grace

    def speculate(self, heartbeat: echelon.Heartbeat) -> None:
        for progress in heartbeat.running():
            if progress.may_be_backed_up and progress.elapsed > progress.task.estimate + self.grace:
                heartbeat.back_up(progress.task)
