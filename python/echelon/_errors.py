"""What the package raises."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from ._result import Result


class InputError(ValueError):
    """A fault in what the caller gave. The message names the file and line, or the flag, and the cause."""

    __module__ = "echelon"


class SimulationError(RuntimeError):
    """Any other failure. A sweep of which some runs failed leaves what it has in `result`."""

    __module__ = "echelon"
    result: "Result | None" = None


class EchelonWarning(UserWarning):
    """What the command line prints as a warning."""

    __module__ = "echelon"
