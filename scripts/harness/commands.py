"""Runs the compilers, linkers and programs."""

import shlex
import signal
import subprocess
from collections.abc import Sequence
from pathlib import Path

Command = Sequence[str | Path]


def spell(command: Command) -> str:
    """Returns the command as it would be typed."""
    return shlex.join(str(word) for word in command)


class CommandFailed(Exception):
    """A command did not end with status zero."""

    def __init__(self, command: Command, how: str, output: str = "") -> None:
        last_lines = output.splitlines()[-20:]
        self.output = output
        super().__init__("\n".join([f"{how}: {spell(command)}", *last_lines]))


class CommandTimedOut(CommandFailed):
    """A command was stopped because it ran for too long."""


def run(command: Command, timeout: float = 600, cwd: Path | None = None) -> str:
    """Returns what the command prints, on both streams: emulators print on standard error."""
    try:
        result = subprocess.run(
            command, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=subprocess.STDOUT,
            encoding="utf-8", errors="backslashreplace", timeout=timeout, cwd=cwd)
    except subprocess.TimeoutExpired:
        raise CommandTimedOut(command, f"still running after {timeout:g} s") from None
    except OSError as error:
        raise CommandFailed(command, error.strerror) from None
    if result.returncode < 0:
        raise CommandFailed(command, signal.Signals(-result.returncode).name, result.stdout)
    if result.returncode > 0:
        raise CommandFailed(command, f"exit status {result.returncode}", result.stdout)
    return result.stdout
