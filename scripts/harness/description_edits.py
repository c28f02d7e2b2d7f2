"""Makes the kinds of slip that an author might, each one small edit to the text of a description.

Nothing here knows what the self-test looks at. Many edits are refused by the reader or the
assembler, or change nothing.
"""

import random
import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass

# Nodes and conditions that are easily taken for one another.
_FAMILIES = [family.split() for family in [
    "add sub and or xor mul", "shl srl sra rotl rotr", "zext sext anyext", "scmp ucmp",
    "addc subc", "adde sube", "sdiv udiv", "sdivrem udivrem", "mulhs mulhu", "smin smax umin umax",
    "saddsat uaddsat ssubsat usubsat", "fadd fsub fmul fdiv", "fand for fxor", "neg not",
    "ctlz cttz ctpop", "fneg fabs fsqrt ffloor fceil ftrunc frint", "fp_to_sint fp_to_uint",
    "sint_to_fp uint_to_fp", "shl_all srl_all sra_all", "zextloadi8 zextloadi16 sextloadi8",
    "sextloadi16 zextloadi16 zextloadi32", "truncstorei8 truncstorei16 truncstorei32",
    "atomic_add atomic_and atomic_or atomic_xor", "negated inverted", "lo hi", "low high",
    "leading_zeros trailing_zeros set_bits", "eq ne slt sge sle sgt ult uge ule ugt",
    "foeq fune folt fuge fole fugt fogt ford funo"]]

_STRING = r'"(?:\\.|[^"\\])*"'
# At the start of a string, or of a line within one.
_MNEMONIC = re.compile(r'(?:(?<=[<, (]")|(?<=\\n\\t))[A-Za-z]{2,}(?=["$ \\])')

Change = tuple[int, int, str]  # The start, the end, and what replaces that.


@dataclass(frozen=True)
class Edit:
    kind: str
    file: str
    text: str  # The whole file after it.
    line: int
    old: str
    new: str

    def __str__(self) -> str:
        return f"{self.file}:{self.line}: {self.kind}: '{self.old}' to '{self.new}'"


def _blank(pattern: str, text: str) -> str:
    return re.sub(pattern, lambda match: re.sub(".", " ", match[0]), text)


def _nodes(code: str, dice: random.Random) -> Iterator[Change]:
    for word in re.finditer(r"(?<![\w$.!#])[a-z][a-z_0-9]*\b", _blank(_STRING, code)):
        others = [name for family in _FAMILIES if word[0] in family
                  for name in family if name != word[0]]
        if others:
            yield word.start(), word.end(), dice.choice(others)


def _mnemonics(code: str, dice: random.Random) -> Iterator[Change]:
    """Takes one that is written nearby, since those tend to have the same operands."""
    words = list(_MNEMONIC.finditer(code))
    for index, word in enumerate(words):
        others = [each[0] for each in words[max(index - 3, 0):index + 4] if each[0] != word[0]]
        if others:
            yield word.start(), word.end(), dice.choice(others)


def _operands(code: str, _: random.Random) -> Iterator[Change]:
    """Swaps two neighbours on a line: in an assembly string, a pattern or a list of inputs."""
    for pair in re.finditer(r"(?=((\$\w+|\$\{[\w:]+\})(, [\w.:#]*)(\$\w+|\$\{[\w:]+\})))", code):
        if pair[2] != pair[4]:
            yield pair.start(), pair.end(1), pair[4] + pair[3] + pair[2]


def _numbers(code: str, dice: random.Random) -> Iterator[Change]:
    for number in re.finditer(r"(?<![\w.])(0x[0-9a-f]+|\d+)\b", code):
        value = int(number[0], 16 if number[0].startswith("0x") else 10)
        others = sorted({value + 1, abs(value - 1), value * 2, value // 2} - {value})
        yield number.start(), number.end(), str(dice.choice(others))


def _declarations(code: str, _: random.Random) -> Iterator[Change]:
    """Forgets that registers or flags are written, or that operands are tied or must differ."""
    for listed in re.finditer(r"(?<=\bDefs = )\[[^]]+\]", code):
        yield listed.start(), listed.end(), "[]<Register>"
    for constraint in re.finditer(r'(?<=\bConstraints = )"[^"]+"', code):
        yield constraint.start(), constraint.end(), '""'


def _steps(code: str, _: random.Random) -> Iterator[Change]:
    """Leaves out one instruction of several."""
    for step in re.finditer(r'\\n\\t[a-zA-Z]+(?:\\t| )[^"\\]+(?=\\n|")', code):
        yield step.start(), step.end(), ""


_KINDS: dict[str, Callable[[str, random.Random], Iterator[Change]]] = {
    "node": _nodes, "mnemonic": _mnemonics, "operands": _operands, "number": _numbers,
    "declaration": _declarations, "step": _steps}


def all_edits(files: Mapping[str, str], dice: random.Random) -> list[Edit]:
    """Returns an edit for each place where one can be made, in a seeded order."""
    edits = []
    for file, text in files.items():
        code = _blank(r"(?m)//.*|^include .*|def : Meaning<.*", text)
        for kind, find in _KINDS.items():
            edits += [Edit(kind, file, text[:start] + new + text[end:],
                           text.count("\n", 0, start) + 1, text[start:end], new)
                      for start, end, new in find(code, dice)]
    dice.shuffle(edits)
    return edits
