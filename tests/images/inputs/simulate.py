"""Runs a binary image of the 32-bit machine in odd.td: simulate.py IMAGE ADDRESS.

`trap 0` ends the run, and `trap 4` prints the character in r0.
"""

import operator
import sys
from collections import defaultdict
from collections.abc import Callable
from pathlib import Path

MASK, NO_REGISTER, LINK = 0xFFFFFFFF, 13, 14


def signed(value: int, bits: int = 32) -> int:
    return (value & (1 << bits) - 1 ^ 1 << bits - 1) - (1 << bits - 1)


ARITHMETIC: list[Callable[[int, int], int]] = [
    operator.add, operator.sub, operator.and_, operator.or_, operator.xor,
    lambda a, b: a << b % 32, lambda a, b: a >> b % 32, lambda a, b: signed(a) >> b % 32,
    operator.mul]


def run(image: bytes, pc: int) -> None:
    memory = defaultdict(lambda: 0xA5, enumerate(image, pc))
    reg = [0] * 16

    def read(address: int, size: int) -> int:
        return int.from_bytes(bytes(memory[address + i & MASK] for i in range(size)), "big")

    while True:
        op, (d, s) = read(pc, 1), divmod(read(pc + 1, 1), 16)
        half, word = read(pc + 2, 2), read(pc + 2, 4)
        here, pc = pc, pc + (6 if op in (3, 4, 5, 6, 7, 0x31)
                             else 4 if op in (0x21, 0x22, 0x23, 0x24, 0x30, 0x33, 0x35) else 2)
        if op == 2:
            reg[d] = reg[s]
        elif 3 <= op <= 7:
            reg[NO_REGISTER] = 0
            address = reg[s] + (reg[word >> 28] << (word >> 24 & 3)) + signed(word, 24) & MASK
            size = 4 if op < 5 else 1
            if op in (4, 6):
                memory.update(enumerate(reg[d].to_bytes(4, "big")[-size:], address))
            else:
                reg[d] = address if op == 7 else read(address, size)
        elif 0x10 <= op <= 0x18:
            reg[d] = ARITHMETIC[op - 0x10](reg[d], reg[s]) & MASK
        elif 0x20 <= op <= 0x24:
            reg[d] = [reg[d] + signed(s, 4), reg[d] + signed(half, 16), signed(half, 16),
                      half << 16, reg[d] | half][op - 0x20] & MASK
        elif op == 0x26:
            if s == 0:
                return
            print(chr(reg[0]), end="")
        elif op in (0x30, 0x31):
            holds = [reg[d] == reg[s], signed(reg[d]) < signed(reg[s]), reg[d] < reg[s]][word >> 29]
            if holds != bool(word >> 28 & 1):
                pc = here + 2 * (signed(half, 6) if op == 0x30 else signed(word, 28))
        elif op == 0x32:
            pc += 2 * signed(d * 16 + s, 8)
        elif 0x33 <= op <= 0x36:
            target = here + 2 * signed(read(here + 1, 3), 24) if op % 2 else reg[s]
            if op >= 0x35:
                reg[LINK] = pc
            pc = target
        elif op == 0x37:
            pc = reg[LINK]
        elif op != 1:
            sys.exit(f"there is no instruction at {here:#x}")


if __name__ == "__main__":
    run(Path(sys.argv[1]).read_bytes(), int(sys.argv[2], 0))
