"""Work in a forked process.

The commands fork for each run, which is safe only in a process with one thread. So a call first forks once, in the way
that Python supports, and the caller waits without the GIL. The child has the caller's classes, and a crash or an
interrupt costs only the child.
"""

import codecs
import contextlib
import ctypes
import faulthandler
import gc
import io
import os
import pickle
import random
import selectors
import signal
import sys
import threading
import traceback
import warnings
from collections.abc import Callable, Iterator
from typing import Any, NoReturn, TypeVar, cast

from ._errors import SimulationError

T = TypeVar("T")

_PR_SET_PDEATHSIG = 1
_SECONDS_BETWEEN_LOOKS = 0.1
_CHUNK = 1 << 20
_prctl = ctypes.CDLL(None).prctl
_inherited_streams: list[object] = []
# While a pipe's writing end is open here, another thread's child must not inherit it.
_forking = threading.Lock()


def _renew_lock() -> None:
    global _forking
    _forking = threading.Lock()


os.register_at_fork(after_in_child=_renew_lock)
# From 3.12, Python warns of any fork beside threads, which Jupyter always has.
warnings.filterwarnings("ignore", ".*multi-threaded", DeprecationWarning, __name__)


def in_child(work: Callable[[], T]) -> T:
    """Returns what `work` returns, or raises what it raises. Either must bear pickling.

    What it prints goes to this process's streams. A crash is a SimulationError.
    """
    answer = bytearray()
    with contextlib.ExitStack() as cleanup:
        child, pipes = _start(work, cleanup)
        _listen(child, dict(zip(pipes, (answer.extend, _relay("stdout"), _relay("stderr")))))
    try:
        succeeded, value = pickle.loads(answer)
    except (EOFError, pickle.UnpicklingError):
        raise SimulationError(f"the simulation process ended: {child.ending()}") from None
    if not succeeded:
        raise value
    return cast(T, value)


class _Process:
    def __init__(self, pid: int) -> None:
        self.pid = pid
        self.is_over = False
        self.status = 0

    def wait(self, options: int = 0) -> None:
        if not self.is_over:
            try:
                pid, self.status = os.waitpid(self.pid, options)
                self.is_over = pid != 0
            except ChildProcessError:  # The caller ignores SIGCHLD.
                self.is_over = True

    def end(self) -> None:
        """Its own children end with it."""
        if not self.is_over:
            with contextlib.suppress(ProcessLookupError):
                os.kill(self.pid, signal.SIGKILL)
            self.wait()

    def ending(self) -> str:
        code = os.waitstatus_to_exitcode(self.status)
        return f"status {code}" if code >= 0 else str(signal.strsignal(-code))


@contextlib.contextmanager
def _no_interrupt() -> Iterator[None]:
    mask = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, mask)


def _start(work: Callable[[], object], cleanup: contextlib.ExitStack) -> tuple[_Process, list[int]]:
    """The child, and the pipes of its answer, its standard output and its standard error."""
    parent, state = os.getpid(), random.getstate()
    reading, writing = [], []
    with _forking, _no_interrupt(), contextlib.ExitStack() as childs_ends:
        for _ in range(3):
            ends = os.pipe()
            cleanup.callback(os.close, ends[0])
            childs_ends.callback(os.close, ends[1])
            reading.append(ends[0])
            writing.append(ends[1])
        if (pid := os.fork()) == 0:
            _serve(work, parent, state, *writing)
        child = _Process(pid)
        cleanup.callback(child.end)
    return child, reading


def _serve(work: Callable[[], object], parent: int, state: tuple[Any, ...], answer: int, output: int,
           errors: int) -> NoReturn:
    try:
        _prctl(_PR_SET_PDEATHSIG, ctypes.c_ulong(signal.SIGKILL))
        if os.getppid() == parent:
            leave_caller(output, errors)
            # The fork has reseeded it, which would undo the caller's random.seed().
            random.setstate(state)
            with open(answer, "wb") as pipe:
                pipe.write(_outcome(work))
    finally:
        # No exit handlers: they belong to the caller.
        os._exit(0)


def leave_caller(output: int, errors: int) -> None:
    """For a forked process, which then prints to these descriptors."""
    # Collecting the caller's garbage would run its finalizers a second time.
    gc.freeze()
    faulthandler.disable()
    signal.set_wakeup_fd(-1)
    for number in signal.valid_signals():
        if number == signal.SIGCHLD or callable(signal.getsignal(number)):
            signal.signal(number, signal.SIG_DFL)
    # The caller decides what Ctrl-C ends.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    # Jupyter's streams need threads that are gone. They stay referenced, since freeing one would flush it.
    _inherited_streams.extend((sys.stdout, sys.stderr))
    os.dup2(output, 1)
    os.dup2(errors, 2)
    sys.stdout, sys.stderr = (
        io.TextIOWrapper(io.FileIO(descriptor, "w", closefd=False), "utf-8", "backslashreplace", write_through=True)
        for descriptor in (1, 2))


def _outcome(work: Callable[[], object]) -> bytes:
    try:
        return pickle.dumps((True, work()))
    except BaseException as error:
        if type(error).__module__ == "echelon":
            return pickle.dumps((False, error))
        # Another exception may not survive pickling, and its traceback never does.
        return pickle.dumps((False, SimulationError("".join(traceback.format_exception(error)).rstrip())))


def _relay(name: str) -> Callable[[bytes], object]:
    decoder = codecs.getincrementaldecoder("utf-8")("replace")

    def write(chunk: bytes) -> None:
        if (stream := getattr(sys, name)) is not None:
            stream.write(decoder.decode(chunk))

    return write


def _listen(child: _Process, takers: dict[int, Callable[[bytes], object]]) -> None:
    with selectors.DefaultSelector() as selector:
        for pipe, taker in takers.items():
            selector.register(pipe, selectors.EVENT_READ, taker)
        while selector.get_map():
            ready = selector.select(0 if child.is_over else _SECONDS_BETWEEN_LOOKS)
            for key, _ in ready:
                if chunk := os.read(key.fd, _CHUNK):
                    key.data(chunk)
                else:
                    selector.unregister(key.fd)
            # A process that the work started may hold the pipes open for longer.
            if not ready and child.is_over:
                return
            child.wait(os.WNOHANG)
    child.wait()
