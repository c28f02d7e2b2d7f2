"""Rewrites straight-line s390x assembly so that a check need not know the registers.

This follows what each register holds, and gives each access a line that names its object.

    larl  %r1, y
    mvhi  4(%r1), 1      =>   store32 y+4 = 1
    s     %r0, 0(%r3)    =>   load32 arg1 (by s)
    asi   0(%r1), 5      =>   load32 y (by asi)
                              store32 y = other

Objects in the frame are called stack. Other instructions stay as they are, so an access that this
does not understand still shows.
"""

import re
import sys

# By mnemonic, without the rl of a relative form: the bits that it reads, and those that it writes.
ACCESSES = {
    **dict.fromkeys(["llgf", "a", "s", "al", "n", "o", "x"], (32, 0)),
    **dict.fromkeys(["st", "mvhi"], (0, 32)),
    **dict.fromkeys(["stc", "mvi"], (0, 8)),
    "asi": (32, 32),
}

holds = {f"%r{number + 2}": f"arg{number}" for number in range(5)} | {"%r15": "stack"}


def place(address: str) -> str:
    """An index does not change which object is meant."""
    based = re.fullmatch(r"(-?\d+)\((.*)\)", address)
    if not based:
        return address
    objects = [holds.get(register, "") for register in based[2].split(",")]
    name = next(filter(None, objects), "unknown")
    return name if based[1] == "0" or name == "stack" else f"{name}+{based[1]}"


for line in sys.stdin.read().splitlines():
    instruction = re.fullmatch(r"\t([a-z]+)\t(.*)", line)
    if not instruction or instruction[1] in ("stmg", "lmg"):
        print(line)
        continue
    mnemonic, operands = instruction[1], instruction[2].split(", ")
    first, last = operands[0], operands[-1]
    if last.endswith("@GOT"):
        mnemonic, last = "la", last.removesuffix("@GOT")
    read, written = ACCESSES.get(mnemonic.removesuffix("rl"), (0, 0))
    address, value = (last, holds.get(first)) if first.startswith("%") else (first, last)
    if read:
        print(f"\tload{read} {place(address)} (by {mnemonic})")
    if written:
        print(f"\tstore{written} {place(address)} = {'other' if read or not value else value}")
    if mnemonic == "la":
        print(f"\taddress of {place(last)}")
    elif not read and not written:
        print(line)

    if mnemonic in ("larl", "lghi"):
        holds[first] = last
    elif mnemonic == "lgr":
        holds[first] = holds.get(last, "")
    elif mnemonic == "la":
        holds[first] = place(last)
    elif mnemonic in ("agr", "agrk"):
        holds[first] = next(filter(None, map(holds.get, operands[-2:])), "")
    elif mnemonic == "brasl":
        holds.update({f"%r{number}": "" for number in range(6)})
    elif not written and first != "%r15":
        holds[first] = ""
