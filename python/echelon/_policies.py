"""The classes that users derive their policies from. docs/plugins.md and docs/online.md have the rules.

The first line of a class's docstring is its help. Its name for the flags is that of the class, as `stay-close` for
StayClose, unless it sets `name`. The arguments of its constructor are its parameters, and each needs a default.
"""

from ._core import Agent, Heartbeat, Job, Level, Task, Waiting


class Scheduler:
    """A list scheduler, which plans a whole job ahead. With nothing overridden it is HEFT."""

    def begin(self, level: Level) -> None:
        """Is called first."""

    def priority(self, level: Level, task: int) -> float:
        """The master asks once for each task, when its parents are placed. The highest goes first."""
        return level.upward_rank(task)

    def next(self, level: Level) -> int | None:
        """The master asks before each step. A task from `level.ready()` goes ahead of all priorities."""
        return None

    def choose(self, level: Level, task: int) -> int | None:
        """A target for a task of one core, or None for the earliest finish."""
        return None


class Policy:
    """An online policy. The master and each submaster get one object for the whole run."""

    def begin(self, agent: Agent) -> None:
        """Comes before the agent's first other event."""

    def job_arrived(self, agent: Agent, job: Job) -> None:
        """The agent has got its first task of the job."""

    def job_ended(self, agent: Agent, job: Job) -> None:
        """At the master: the job is done, or is given up."""

    def task_ready(self, agent: Agent, task: Task) -> None:
        """The task waits for this agent's decision."""

    def task_ended(self, agent: Agent, task: Task) -> None:
        """The task is done."""

    def task_lost(self, agent: Agent, task: Task) -> None:
        """It stopped without a result, or was taken from this agent. It may become ready here again."""

    def target_failed(self, agent: Agent, target: int) -> None:
        """The tasks that waited for this target have lost their assignments."""

    def target_returned(self, agent: Agent, target: int) -> None:
        """The target is up again."""

    def summary_changed(self, agent: Agent, target: int) -> None:
        """A submaster has reported, or a target's cores or speed have changed."""

    def timer(self, agent: Agent, tag: int) -> None:
        """A time from `agent.set_timer()` has come."""

    def decide(self, agent: Agent) -> None:
        """Comes after all events that the agent has learnt of together."""


class MasterPolicy(Policy):
    """A Policy for the master alone. Submasters route as they always do, and start tasks by `easy`."""


class QueuePolicy(Policy):
    """A Policy for the agents that manage hosts. Those above them work as they always do."""


class Priority:
    """An order for queues."""

    def priority(self, waiting: Waiting) -> float:
        """The highest goes first, and ties go by arrival."""
        raise NotImplementedError


class Summary:
    """What a cluster's submaster tells the built-in schedulers above it."""

    def speed(self, core_speeds: list[float]) -> float:
        """What to report as the cluster's summed speed, given the speed of each core that is up."""
        raise NotImplementedError


class Speculator:
    """Picks the tasks to back up."""

    def speculate(self, heartbeat: Heartbeat) -> None:
        """Is called at each heartbeat, for each job that has a task which a spare core could back up."""
        raise NotImplementedError
