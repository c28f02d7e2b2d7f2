"""Rewrites straight-line Thumb assembly so that a check need not know the registers.

A Thumb access names only a register, which differs from schedule to schedule. This follows what
each register holds, and says so. It also counts the accesses to each object, and names the
objects accessed before a barrier and the instruction whose carry an ADC reads.

    ldr   r3, .Lsym.4
    movs  r2, #1
    strb  r2, [r3, #4]        =>   store8 y+4 = 1 (access 1)
    bl    __atomic_load_4     =>   load32 arg0 (access 2)

Accesses to the stack, and those that it does not understand, stay as they are.
"""

import collections
import re
import sys

BITS = {"": 32, "h": 16, "b": 8}
WRITES_NO_REGISTER = re.compile(r"cmp|cmn|tst|str.*|push|it.*|b|bx|b(eq|ne|cs|cc)|dmb")
SETS_FLAGS = re.compile(r"cmp|cmn|tst|bl|msr|[a-z]{3}s")

text = sys.stdin.read()
literals = dict(re.findall(r"^(\.Lsym\.\d+):\s+\.long\s+(\S+)", text, re.MULTILINE))
# By register or stack slot: a symbol, an argument, a small constant or a loaded value.
holds = {f"r{number}": f"arg{number}" for number in range(4)}
accesses = collections.Counter()
flag_setter = None


def access(kind, bits, base, offset=None, value=None):
    accesses[base] += 1
    place = f"{base}+{offset}" if offset else base
    stored = f" = {value or 'other'}" if kind == "store" else ""
    return f"\t{kind}{bits} {place}{stored} (access {accesses[base]})"


def symbol_among(operands):
    """An index does not change which object is meant."""
    return next((holds[each] for each in operands if holds.get(each) in literals.values()), None)


def one_word_each(line):
    """Spells out a load or a store of several words. A load of the base comes last."""
    several = re.fullmatch(
        r"\t(ld|st)(?:rd\t(\w+, \w+), \[(\w+)(?:, #(\d+))?\]|m\t(\w+)!?, \{(.*)\})", line)
    if not several:
        return [line]
    base, first = several[3] or several[5], int(several[4] or 0)
    words = sorted(enumerate((several[2] or several[6]).split(", ")),
                   key=lambda word: word[1] == base)
    return [f"\t{several[1]}r\t{register}, [{base}{f', #{offset}' if offset else ''}]"
            for index, register in words for offset in [first + 4 * index]]


for line in (each for whole in text.splitlines() for each in one_word_each(whole)):
    instruction = re.fullmatch(r"\t([a-z]+)(?:\.[nw])?\t(.*)", line)
    if not instruction:
        print(line)
        continue
    mnemonic, operands = instruction[1], re.findall(r"[.\w]+", instruction[2])
    first, inputs = operands[0], operands[1:]
    result = None

    if memory := re.fullmatch(r"(ldr|str)([bh]?)", mnemonic):
        is_load = memory[1] == "ldr"
        if inputs[0] in literals:
            result = literals[inputs[0]]
        elif inputs[0] == "sp":
            slot = tuple(inputs)
            result = holds.get(slot)
            if not is_load:
                holds[slot] = holds.get(first)
        else:
            base = symbol_among(inputs) or holds.get(inputs[0])
            offset = inputs[1] if inputs[1:] and inputs[1].isdigit() else None
            line = access("load" if is_load else "store", BITS[memory[2]], base, offset,
                          holds.get(first))
            result = f"value{accesses[base]}"
    elif mnemonic == "bl":
        if atomic := re.fullmatch(r"__atomic_(load|store)_(\d)", first):
            line = access(atomic[1], 8 * int(atomic[2]), holds["r0"], value=holds.get("r1"))
        holds.update(dict.fromkeys(["r0", "r1", "r2", "r3", "r12"]))
    elif mnemonic in ("mov", "movs"):
        result = inputs[0] if inputs[0].isdigit() else holds.get(inputs[0])
    elif mnemonic in ("add", "adds"):
        result = symbol_among(operands[-2:])
    elif mnemonic == "dmb":
        line += f" (after {', '.join(sorted(accesses))})"
    elif mnemonic in ("adc", "adcs"):
        line += f" (carry from {flag_setter})"

    if not WRITES_NO_REGISTER.fullmatch(mnemonic):
        holds[first] = result
    if SETS_FLAGS.fullmatch(mnemonic):
        flag_setter = f"{mnemonic} {instruction[2]}"
    print(line)
