"""The command line, as `python3 -m echelon`."""

import os
import signal
import sys

from . import _core
from ._commands import this_program


def main() -> int:
    # Python would only note these signals, and act on them after the simulation.
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    return _core.run_program(this_program(), [os.fsencode(word) for word in sys.argv[1:]])


if __name__ == "__main__":
    sys.exit(main())
