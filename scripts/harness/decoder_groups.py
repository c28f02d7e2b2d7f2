"""Counts z13's decoder groups in assembly text, whichever compiler wrote it.

The text is read from top to bottom, with every conditional branch not taken. llvm-mca says how
many slots each instruction takes.
"""

import re
from collections.abc import Iterable

_GROUP = 3
_TAKEN = {"j", "jg", "b", "br", "brasl", "basr", "bras"}
_CONDITIONAL = re.compile(r"j.*|brc.*|bc?r|b(n?(e|l|h|o|lh|le|he))r|cl?g?[ri][jb].*")
_ENDS_GROUP = {"brct", "brctg"}
# An index register counts even where the text leaves it out.
_FOUR_REGISTERS = {"madb", "maeb", "msdb", "mseb"}


def count_groups(instructions: Iterable[tuple[int, str]]) -> int:
    """Takes each instruction's slots and text."""
    groups = used = 0
    room = _GROUP
    for slots, text in instructions:
        mnemonic = text.split()[0]
        has_four_registers = text.count("%") >= 4 or mnemonic in _FOUR_REGISTERS
        if slots > 1 or used >= room or (has_four_registers and used == _GROUP - 1):
            used = 0
        if used == 0:
            groups += -(-slots // _GROUP)
            room = _GROUP
        used += slots
        is_second_branch = used == 2 and _CONDITIONAL.fullmatch(mnemonic)
        if has_four_registers:
            room = _GROUP - 1
        if mnemonic in _TAKEN or mnemonic in _ENDS_GROUP or is_second_branch:
            room = 0
    return groups
