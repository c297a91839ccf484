"""HEFT (Topcuoglu, Hariri and Wu, 2002), written out. It makes the same schedule as the built-in `heft`.

    echelon compare examples/heft-paper.json --plugin examples/python/heft.py --schedulers heft,python-heft
"""

import echelon


class PythonHeft(echelon.Scheduler):
    """by upward rank, each task where it finishes first"""

    def begin(self, level: echelon.Level) -> None:
        """A task's rank is the longest path from its start to the job's end, at mean costs."""
        self.rank: dict[int, float] = {}
        if not level.is_master:
            return
        unranked_children = {task: len(level.children(task)) for task in level.tasks}
        due = [task for task in level.tasks if unranked_children[task] == 0]
        while due:
            task = due.pop()
            rest = [level.mean_transfer(size) + self.rank[child] for child, size in level.children(task)]
            self.rank[task] = level.mean_runtime(task) + max(rest, default=0)
            for parent, _ in level.parents(task):
                unranked_children[parent] -= 1
                if unranked_children[parent] == 0:
                    due.append(parent)

    def priority(self, level: echelon.Level, task: int) -> float:
        # Ranks that are equal on paper must tie, whatever the rounding of their sums.
        return float(f"{self.rank[task]:.12g}")

    def choose(self, level: echelon.Level, task: int) -> int:
        """An offer takes the first gap on its target in which the task has its inputs and fits."""
        offers = [level.offer(task, target) for target in level.targets]
        finish = min(offer.finish for offer in offers)
        best = [offer.target for offer in offers if offer.finish == finish]
        # The paper leaves ties open, so they are broken as the built-in one breaks them.
        return best[0] if len(best) == 1 else level.earliest_finish(task).target
