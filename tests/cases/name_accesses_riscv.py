"""Rewrites RISC-V assembly as name_accesses.py does Thumb's, so that one check serves both.

    lui   a3, %hi(y+4)
    li    a2, 1
    sb    a2, %lo(y+4)(a3)    =>   store8 y+4 = 1 (access 1)
    fence rw, rw              =>   fence rw, rw (after y)

Objects in the frame are called stack. Saving and restoring a register is left out.
"""

import collections
import re
import sys

BITS = {"b": 8, "h": 16, "w": 32, "d": 64}

holds = {f"a{number}": f"arg{number}" for number in range(8)} | {"sp": "stack", "zero": "0"}
symbols = set()
saves = {}
accesses = collections.Counter()


def place(address):
    """Returns the object and the offset."""
    offset, base = re.fullmatch(r"(.*)\((\w+)\)", address).groups()
    if low := re.fullmatch(r"%lo\((.*)\)", offset):
        name, _, offset = low[1].partition("+")
        symbols.add(name)
        return name, int(offset or 0)
    name, _, start = holds.get(base, "unknown").partition("+")
    return name, int(start or 0) + int(offset)


for line in sys.stdin.read().splitlines():
    instruction = re.fullmatch(r"\t([a-z.]+)\t(.*)", line)
    if not instruction or line.startswith("\t."):
        print(line)
        continue
    mnemonic, (first, *inputs) = instruction[1], instruction[2].split(", ")
    result = None

    if memory := re.fullmatch(r"([ls])([bhwd])u?", mnemonic):
        name, offset = place(inputs[0])
        if name == "stack" and memory[1] == "s" and re.fullmatch(r"ra|s\d+", first):
            saves.setdefault(first, offset)
        if name == "stack" and saves.get(first) == offset:
            continue
        accesses[name] += 1
        where = f"{name}+{offset}" if offset and name != "stack" else name
        if memory[1] == "l":
            line, result = f"\tload{BITS[memory[2]]} {where}", f"value{accesses[name]}"
        else:
            result = holds.get(first)
            line = f"\tstore{BITS[memory[2]]} {where} = {result or 'other'}"
        line += f" (access {accesses[name]})"
    elif mnemonic == "addi" and inputs[1].startswith("%lo"):
        result = "{}+{}".format(*place(f"{inputs[1]}({inputs[0]})"))
    elif mnemonic == "add":
        # An index does not change which object is meant.
        held = (holds.get(each, "") for each in inputs)
        result = next((each for each in held if each.partition("+")[0] in symbols), None)
    elif mnemonic in ("li", "mv"):
        result = inputs[0] if mnemonic == "li" else holds.get(inputs[0])
    elif mnemonic == "call":
        holds = {reg: value for reg, value in holds.items() if reg[0] not in "at"}
    elif mnemonic == "fence":
        line += f" (after {', '.join(sorted(accesses))})"

    if first not in ("sp", "zero") and not mnemonic.startswith("b"):
        holds.pop(first, None)
        holds.update({first: result} if result else {})
    print(line)
