"""Episodes in a process of their own, for the scenarios in which SimGrid or a plugin's file has a part."""

import multiprocessing
from multiprocessing.connection import Connection
from typing import Any

from . import _core
from ._child import leave_caller
from ._errors import InputError, SimulationError
from ._plugins import seed_generators


class RemoteEpisodes:
    """Has the functions of `_core.Episodes`. With `uses_clock`, each episode gets a new process."""

    def __init__(self, words: list[bytes], window: int, uses_clock: bool) -> None:
        self._words, self._window, self._uses_clock = words, window, uses_clock
        self._worker: tuple[_core.IsolatedProcess, Connection] | None = None

    def target_count(self) -> int:
        return int(self._call("target_count"))

    def warnings(self) -> list[bytes]:
        return list(self._call("warnings"))

    def reset(self, seed: int) -> Any:
        if self._uses_clock:
            self._worker = None
        return self._call("reset", seed)

    def step(self, action: int) -> Any:
        return self._call("step", action)

    def _call(self, function: str, *arguments: int) -> Any:
        # A call that is interrupted leaves no worker, and so no late answer.
        (process, pipe), self._worker = self._worker or self._start(), None
        try:
            pipe.send((function, arguments))
            answer = pipe.recv()
        except (EOFError, ConnectionError):
            process.explain_ending()
        self._worker = process, pipe
        if isinstance(answer, Exception):
            raise answer
        return answer

    def _start(self) -> tuple[_core.IsolatedProcess, Connection]:
        ours, theirs = multiprocessing.Pipe()
        with theirs:
            return _core.IsolatedProcess(lambda: self._serve(theirs)), ours

    def _serve(self, pipe: Connection) -> None:
        leave_caller(1, 2)
        episodes = None
        while True:
            function, arguments = pipe.recv()
            try:
                episodes = episodes or _core.Episodes(self._words, self._window)
                if function == "reset":
                    seed_generators(*arguments)
                pipe.send(getattr(episodes, function)(*arguments))
            except (InputError, SimulationError) as error:
                pipe.send(error)
