"""Echelon simulates flat and hierarchical scheduling on SimGrid.

Each command of the command line is a function, and each flag is a keyword:

    echelon.run(platform="clusters:count=2,hosts=4", workflow="montage:tasks=100", mode="flat").to_dict()
"""

from collections.abc import Callable

from . import _commands, _core
from ._commands import backtest, capacity, compare, run, sweep
from ._core import Agent, Attempt, Cluster, Heartbeat, Job, Level, Offer, Progress, State, Task, Waiting
from ._errors import EchelonWarning, InputError, SimulationError
from ._platform import Platform
from ._policies import MasterPolicy, Policy, Priority, QueuePolicy, Scheduler, Speculator, Summary
from ._result import Result
from ._workflow import Workflow

__version__ = _core.version
__all__ = [
    "EchelonWarning",
    "InputError",
    "Platform",
    "Result",
    "SimulationError",
    "Workflow",
    "backtest",
    "capacity",
    "compare",
    "run",
    "sweep",
    # For policies of your own.
    "Agent", "Attempt", "Cluster", "Heartbeat", "Job", "Level", "MasterPolicy", "Offer", "Policy", "Priority", "Progress",
    "QueuePolicy", "Scheduler", "Speculator", "State", "Summary", "Task", "Waiting",
]


def __getattr__(name: str) -> Callable[..., Result]:
    """The other commands, such as `explain` and `calibrate`."""
    if name not in _commands.names():
        raise AttributeError(f"module 'echelon' has no attribute {name!r}")
    return _commands.function_of(name)


def __dir__() -> list[str]:
    return sorted({*__all__, *_commands.names()})
