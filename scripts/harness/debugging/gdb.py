"""Runs a script of gdb's on a program of any platform."""

import shlex
import subprocess
import time
from collections.abc import Sequence
from pathlib import Path

from ..commands import CommandFailed, run
from ..platforms import Platform

_SETTINGS = ("set debuginfod enabled off", "set auto-load off", "set width 0", "set confirm off",
             "set print repeats unlimited", "set print frame-arguments all")
_START_SECONDS = 60


def _gdb(executable: Path, lines: Sequence[str]) -> str:
    script = executable.with_suffix(".gdb")
    script.write_text("".join(f"{line}\n" for line in lines), encoding="utf-8")
    settings = [word for setting in _SETTINGS for word in ("-iex", setting)]
    # An emulator may hang up before it answers the kill, so gdb ends on a command that cannot fail.
    return run(["gdb-multiarch", "-batch", "-nx", *settings, "-x", script, "-ex", "kill",
                "-ex", "echo", executable])


def debug(platform: Platform, executable: Path, commands: Sequence[str]) -> str:
    """Returns what gdb prints. The commands begin with the program stopped at its start."""
    if platform.board:
        board = shlex.join(map(str, platform.run_command(executable)))
        return _gdb(executable, [f"target remote | {board} -S -gdb stdio", *commands])
    if not platform.emulator:
        return _gdb(executable, ["starti", *commands])

    socket = executable.with_suffix(".socket")
    socket.unlink(missing_ok=True)
    command = [*platform.emulator, "-g", str(socket), str(executable)]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as qemu:
        try:
            deadline = time.monotonic() + _START_SECONDS
            while not socket.exists():
                if qemu.poll() is not None or time.monotonic() > deadline:
                    raise CommandFailed(command, "it did not wait for gdb")
                time.sleep(0.01)
            return _gdb(executable, [f"set sysroot {platform.emulator[-1]}",
                                     f"target remote {socket}", *commands])
        finally:
            qemu.kill()
