"""Watches a program's accesses to device registers from outside the program."""

import re
import tempfile
from pathlib import Path

from .commands import Command, CommandFailed, run
from .platforms import Platform

_DEVICE_SIZE = 4096

_QEMU_ACCESS = re.compile(r"unimplemented device (read|write) +\((.*)\)")
_LACKEY_ACCESS = re.compile(r"^ ([LSM]) ([0-9a-f]+),(\d+)$", re.MULTILINE)
# One instruction that modifies memory makes the same two accesses as a load and a store.
_LACKEY_KINDS = {"L": ["read"], "S": ["write"], "M": ["read", "write"]}


def _qemu_accesses(log: str) -> list[str]:
    return [f"{kind} {details}" for kind, details in _QEMU_ACCESS.findall(log)]


def _lackey_accesses(log: str, device_address: int) -> list[str]:
    return [f"{kind} size {size}, offset {offset:#x}"
            for letter, address, size in _LACKEY_ACCESS.findall(log)
            if 0 <= (offset := int(address, 16) - device_address) < _DEVICE_SIZE
            for kind in _LACKEY_KINDS[letter]]


def trace(platform: Platform, command: Command, timeout: float) -> str:
    """Returns a line for each access, followed by what the program prints."""
    with tempfile.TemporaryDirectory() as scratch:
        log = Path(scratch) / "log"
        if platform.board:
            output = run([*command, "-d", "unimp", "-D", log], timeout)
            accesses = _qemu_accesses(log.read_text())
        else:
            # Without exact registers, valgrind itself drops loads whose values are unused.
            output = run(["valgrind", "--tool=lackey", "--trace-mem=yes", f"--log-file={log}",
                          "--px-default=allregs-at-each-insn", *command], timeout)
            accesses = _lackey_accesses(log.read_text(), platform.device_address)
    if not accesses:
        raise CommandFailed(command, "no access reached the device")
    return "\n".join([*accesses, output])
