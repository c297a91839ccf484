"""A scenario as an environment for reinforcement learning. docs/learning.md has the rules.

With Gymnasium installed, it is a `gymnasium.Env`, and `gymnasium.make("echelon.gym:echelon/Scheduling-v0", ...)` makes
one. Without, it has the same functions, but no spaces.
"""

import operator
import os
import re
import shutil
import tempfile
import warnings
import weakref
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, SupportsIndex

import numpy as np
from numpy.typing import NDArray

from . import _core
from ._child import in_child
from ._errors import EchelonWarning, InputError, SimulationError
from ._keywords import with_scenario, words_of
from ._plugins import plugin_files, with_names
from ._remote_episodes import RemoteEpisodes

try:
    import gymnasium
except ImportError:
    gymnasium = None

# The columns of an observation's arrays.
STATE = ("now", "ready", "under_way")
TASK = ("estimate", "upward_rank", "cores", "children", "job_age")
TARGET = ("gigaflops", "cores", "free_cores")
PAIR = ("wait", "transfer", "runtime")

Observation = dict[str, NDArray[Any]]

_MOST_ILLEGAL_IN_A_ROW = 1000
_SEEDS = 2**63
_THE_LEARNERS = ("scheduler", "priority")
_NOT_FOR_EPISODES = ("trace", "html", "json", "jobs_csv", "chrome_trace", "validate")


class _PlainEnv:
    """What SchedulingEnv needs of gymnasium.Env."""

    _np_random: np.random.Generator | None = None

    def reset(self, *, seed: int | None = None) -> Any:
        if seed is not None:
            self._np_random = np.random.default_rng(seed)

    @property
    def np_random(self) -> np.random.Generator:
        self._np_random = self._np_random or np.random.default_rng()
        return self._np_random


if TYPE_CHECKING or gymnasium is None:
    _Env = _PlainEnv
else:
    _Env = gymnasium.Env


class SchedulingEnv(_Env):
    """The learner is the master. It gives one of the first `window` ready tasks to a host or a submaster, or waits.

    The scenario and the keywords are those of `echelon.run`; the mode is flat unless they say otherwise. The action
    `row * target_count + target` assigns, and the last one waits. The reward is minus the seconds that jobs have spent
    in the system, so that it sums to minus the makespan of a single workflow. An action that the mask forbids does
    nothing, or with `strict` raises InputError.
    """

    metadata: dict[str, Any] = {"render_modes": []}

    def __init__(self, scenario: object = None, *, window: int = 8, strict: bool = False, render_mode: None = None,
                 **keywords: object) -> None:
        # A scenario may name a scheduler, for the runs that it is also used for.
        refused = [key for key in _THE_LEARNERS if keywords.get(key) is not None]
        if isinstance(scenario, Mapping):
            keywords, scenario = with_scenario("run", scenario, keywords), None
        for key in refused + [key for key in _NOT_FOR_EPISODES if keywords.get(key) is not None]:
            raise InputError(f"an environment takes no {key}=: the learner decides, and an episode writes no file")
        if not isinstance(window, int) or not 0 < window < _SEEDS:
            raise InputError(f"the window must be a whole number above zero, not {window!r}")
        # Workflows and platforms that were built in code lie here.
        folder = tempfile.mkdtemp(prefix="echelon-")
        self._remove_folder = weakref.finalize(self, shutil.rmtree, folder, ignore_errors=True)
        words = words_of("run", [] if scenario is None else [scenario], with_names(keywords, folder), folder + os.sep)
        if plugin_files(keywords):
            # Loaded code stays, with all that it imports. Later calls would inherit it, and miss an edit of the file.
            is_remote, uses_clock = True, in_child(lambda: _core.needs_process(words))[1]
        else:
            is_remote, uses_clock = _core.needs_process(words)
        self._episodes: _core.Episodes | RemoteEpisodes | None = (
            RemoteEpisodes(words, window, uses_clock) if is_remote else _core.Episodes(words, window))
        self._first_seed = None if keywords.get("seed") is None else int(str(keywords["seed"]))
        self._warned: set[bytes] = set()
        self._illegal_in_a_row = 0

        self.window, self.strict, self.render_mode = window, strict, render_mode
        self.target_count = self._episodes.target_count()
        self.wait_action = window * self.target_count
        self._mask: NDArray[np.int8] = np.zeros(self.wait_action + 1, np.int8)
        shapes = {"state": (len(STATE),), "tasks": (window, len(TASK)), "targets": (self.target_count, len(TARGET)),
                  "pairs": (window, self.target_count, len(PAIR))}
        sizes = [np.dtype(np.float32).itemsize * int(np.prod(shape)) for shape in shapes.values()]
        self._arrays = [(key, shape, sum(sizes[:place])) for place, (key, shape) in enumerate(shapes.items())]
        if gymnasium is not None:
            spaces, most = gymnasium.spaces, np.finfo(np.float32).max
            self.action_space = spaces.Discrete(self._mask.size)
            self.observation_space = spaces.Dict({"action_mask": spaces.MultiBinary(self._mask.size),
                                                  **{key: spaces.Box(0, most, shape) for key, shape in shapes.items()}})

    def reset(self, *, seed: int | None = None, options: Mapping[str, Any] | None = None
              ) -> tuple[Observation, dict[str, Any]]:
        """Begins the instance that `echelon.run(seed=seed)` simulates. Without a seed it draws one. The info has it."""
        if options:
            raise InputError(f"reset() has no options, such as {next(iter(options))!r}")
        seed, self._first_seed = self._first_seed if seed is None else operator.index(seed), None
        if seed is not None and not 0 <= seed < 2 * _SEEDS:
            raise InputError(f"a seed is from 0 to 2**64 - 1, unlike {seed}")
        super().reset(seed=seed)
        seed = int(self.np_random.integers(_SEEDS)) if seed is None else seed
        numbers, mask, *_ = self._open().reset(seed)
        self._illegal_in_a_row = 0
        self._warn()
        return self._observation(numbers, mask), {"seed": seed}

    def step(self, action: SupportsIndex) -> tuple[Observation, float, bool, bool, dict[str, Any]]:
        """Acts, and simulates until there is something to decide again. At the end, the info has the run's figures."""
        number = operator.index(action)
        if isinstance(action, bool) or not 0 <= number <= self.wait_action:
            raise InputError(f"the actions are 0 to {self.wait_action}, unlike {action}")
        numbers, mask, reward, is_finished, is_stuck, info = self._open().step(number)
        self._illegal_in_a_row = self._illegal_in_a_row + 1 if "illegal_action" in info else 0
        if self.strict and self._illegal_in_a_row:
            raise InputError(f"the learner's action {number} is illegal: {info['illegal_action']}")
        if is_finished or is_stuck:
            self._warn()
        is_truncated = is_stuck or self._illegal_in_a_row >= _MOST_ILLEGAL_IN_A_ROW
        return self._observation(numbers, mask), reward, is_finished, is_truncated, info

    def action_masks(self) -> NDArray[np.bool_]:
        """The latest observation's `action_mask`, under the name by which libraries ask for it."""
        return self._mask.astype(np.bool_)

    def close(self) -> None:
        self._episodes = None
        self._remove_folder()

    def _open(self) -> _core.Episodes | RemoteEpisodes:
        if self._episodes is None:
            raise SimulationError("the environment is closed")
        return self._episodes

    def _observation(self, numbers: bytearray, mask: bytearray) -> Observation:
        observation: Observation = {key: np.ndarray(shape, np.float32, numbers, offset)
                                    for key, shape, offset in self._arrays}
        observation["action_mask"] = self._mask = np.frombuffer(mask, np.int8)
        return observation

    def _warn(self) -> None:
        for warning in self._open().warnings():
            # A warning that comes again ends in a count.
            if (kind := re.sub(rb" \(\d+ times\)$", b"", warning)) not in self._warned:
                self._warned.add(kind)
                warnings.warn(warning.decode(errors="replace"), EchelonWarning, stacklevel=3)


if gymnasium is not None:
    gymnasium.register("echelon/Scheduling-v0", "echelon.gym:SchedulingEnv")
