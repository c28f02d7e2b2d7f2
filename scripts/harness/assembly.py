"""Counts instructions in assembly text, by the same rules whichever compiler wrote it."""

import re

_INSTRUCTION = re.compile(r"^\t([a-z][^#@\n]*(?:@\w[^#\n]*)?)", re.MULTILINE)
_FUNCTION = re.compile(r"^\t\.type\t.*[@%]function$", re.MULTILINE)
# On x86-64 these only move data, do not access their operand, or have no form without one.
_NEVER_FOLDED = re.compile(r"v?mov|lea|push|pop[qw]|nop|prefetch|lock|xchg|rep|f")


def instructions(assembly: str) -> list[str]:
    return _INSTRUCTION.findall(assembly)


def count_folds(assembly: str) -> int:
    """Counts the x86-64 instructions that compute with the program's memory.

    The stack, the constant pool and the GOT are left out: using them more is no merit.
    """
    folds = 0
    for function in _FUNCTION.split(assembly):
        frame = "%r[sb]p" if "\tmovq\t%rsp, %rbp" in function else "%rsp"
        not_counted = re.compile(rf"\({frame}|\.L(?!\.str|__const|switch)|@GOT")
        folds += sum("(" in text and not _NEVER_FOLDED.match(text) and not not_counted.search(text)
                     for text in instructions(function))
    return folds


def count_marked_spills(assembly: str) -> int:
    """Counts the instructions that llc marks as using a spill slot."""
    return len(re.findall(r"^\t[a-z].*-byte (?:Folded )?(?:Spill|Reload)", assembly, re.MULTILINE))
