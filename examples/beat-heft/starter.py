"""Copy this file to YOURNAME.py, and change it. docs/lessons/beat-heft.md has the rules."""

import echelon


class Mine(echelon.Scheduler):
    """HEFT, until you change it."""

    def priority(self, level: echelon.Level, task: int) -> float:
        return level.upward_rank(task)

    def choose(self, level: echelon.Level, task: int) -> int:
        # level.offer(task, target) has the start and the finish on any one of level.targets.
        return level.earliest_finish(task).target
