"""The command line, as `python3 -m echelon`."""

import os
import signal
import sys

from . import _core
from ._commands import this_program


def main(program: str | None = None) -> int:
    """`program` is the command line's own file, where that has handed its work over."""
    # Python would only note these signals, and act on them after the simulation.
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    # What a plugin prints must stay out of the result.
    sys.stdout = sys.stderr
    again = this_program() if program is None else [os.fsencode(program)]
    return _core.run_program(again, [os.fsencode(word) for word in sys.argv[1:]])


if __name__ == "__main__":
    sys.exit(main())
