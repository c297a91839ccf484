from collections.abc import Sequence

version: str

# binding/commands.cpp

KEPT_OUTPUT: str

def describe_commands() -> list[tuple[str, str, list[tuple[list[str], str, str, bool, bool]]]]: ...
def execute(words: Sequence[bytes], implied: dict[str, str], program: Sequence[bytes], outputs: dict[str, bytes],
            warnings: list[bytes], /) -> None: ...
def run_program(program: Sequence[bytes], words: Sequence[bytes], /) -> int: ...
