"""Makes programs that can be run and compared out of what llvm-stress writes.

Its functions read memory that was never written, index past the last lane, divide by zero, loop
for ever and return nothing. Each instruction is written again in a defined form, its loops share
a store of fuel, and every result is recorded.
"""

import ctypes
import random
import re
import struct

from ..commands import run
from . import ir
from .ir import Type, Value, Writer

_SIZE = 50
_FUEL = 12
_ARGUMENTS = {"%0": "%p", "%1": "%q", "%2": "%r", "%3": "%x", "%4": "%y", "%5": "%z"}
_TYPED = re.compile(r"(<\d+ x \w+>|\w+) (.*)")
# An operand ends at a comma that is not within a vector.
_OPERAND = re.compile(r"(?:<[^>]*>|[^,<])+")
_CONVERSIONS = {"trunc", "zext", "sext", "fptrunc", "fpext", "fptosi", "fptoui", "sitofp", "uitofp"}


class _Rewriter(Writer):
    def __init__(self, seed: int) -> None:
        super().__init__(ir.result_slots())
        self._random = random.Random(seed)
        self._names = dict(_ARGUMENTS)
        self._allocas: list[str] = []

    def rewrite(self, line: str) -> None:
        if label := re.match(r"(\w+):", line):
            self.lines.append(label[0])
            if label[1] == "BB":
                self.do("%fuel = alloca i32")
                self.do(f"store i32 {_FUEL}, ptr %fuel")
            return
        result, _, instruction = line.strip().rpartition(" = ")
        instruction = re.sub(r"%\w+", lambda name: self._names.get(name[0], name[0]), instruction)
        instruction = re.sub(r"\b(undef|poison)\b", "zeroinitializer", instruction)
        opcode, _, rest = instruction.partition(" ")
        operands = [each.strip() for each in _OPERAND.findall(rest)]
        if not result:
            self._effect(opcode, operands)
        elif opcode == "alloca":
            self.do(f"{result} = alloca [{ir.OBJECT_BYTES} x i8], align {ir.MAX_ALIGNMENT}")
            self.copy(result, self._random.choice(["%p", "%q", "%r"]), ir.OBJECT_BYTES)
            self._allocas.append(result)
        elif opcode in ("select", "bitcast") and operands[-1].startswith("ptr"):
            self.do(f"{result} = {instruction}")
        else:
            value = self._compute(opcode, operands)
            self._names[result] = value.name
            self.record(value)

    def _operand(self, text: str) -> Value:
        """Most of llvm-stress's operands are constants, which would fold. Some become loads."""
        typed = _TYPED.fullmatch(text)
        assert typed, text
        value = Value(Type.parse(typed[1]), typed[2])
        if value.name.startswith("%") or self._random.random() < 0.5:
            return value
        return self.load(value.type, self._random.choice(["%p", "%q", "@second"]), 4)

    def _lane_number(self, text: str, vector: Value) -> Value:
        return self.below(self._operand(text), vector.type.lanes)

    @staticmethod
    def _place(operands: list[str]) -> tuple[str, int]:
        return operands[1].split()[1], min(int(operands[2].split()[1]), ir.MAX_ALIGNMENT)

    def _effect(self, opcode: str, operands: list[str]) -> None:
        if opcode == "store":
            self.store(self._operand(operands[0]), *self._place(operands))
        elif opcode == "ret":
            for alloca in self._allocas:
                self.copy(self.result(ir.OBJECT_BYTES), alloca, ir.OBJECT_BYTES)
            self.do("ret void")
        elif len(operands) == 1:
            self.do(f"br {operands[0]}")
        else:  # Only the first edge of a branch goes backward.
            fuel = self.load(Type(32), "%fuel", 4)
            self.store(self.binary("sub", fuel, ir.integer(fuel.type, 1)), "%fuel", 4)
            again = self.binary("and", self._operand(operands[0]),
                                self.compare("sgt", fuel, ir.integer(fuel.type, 0)))
            self.do(f"br {again}, {operands[1]}, {operands[2]}")

    def _compute(self, opcode: str, operands: list[str]) -> Value:
        if opcode == "load":
            return self.load(Type.parse(operands[0]), *self._place(operands))
        if opcode in _CONVERSIONS or opcode == "bitcast":
            source, type = operands[0].split(" to ")
            value = self._operand(source)
            # The sizes differ where a float has taken the place of a double.
            if opcode == "bitcast" and value.type.total_bits == Type.parse(type).total_bits:
                return self.bitcast(value, Type.parse(type))
            return self.convert(value, Type.parse(type),
                                signed=opcode in ("sext", "fptosi", "sitofp"))
        if opcode in ("icmp", "fcmp"):
            predicate, _, first = operands[0].partition(" ")
            left = self._operand(first)
            return self.compare(predicate, left, self._operand(f"{left.type} {operands[1]}"))
        left = self._operand(operands[0])
        if opcode == "select":
            return self.select(left, self._operand(operands[1]), self._operand(operands[2]))
        if opcode == "extractelement":
            return self.value(left.type.lane,
                              f"{opcode} {left}, {self._lane_number(operands[1], left)}")
        if opcode == "insertelement":
            return self.value(left.type, f"{opcode} {left}, {self._operand(operands[1])}, "
                                         f"{self._lane_number(operands[2], left)}")
        if opcode == "shufflevector":
            return self.value(left.type,
                              f"{opcode} {left}, {self._operand(operands[1])}, {operands[2]}")
        return self.guarded(opcode, left, self._operand(f"{left.type} {operands[1]}"))


def _as_float(constant: re.Match[str]) -> str:
    """The IR writes a float's constant as the double of the same value."""
    value = ctypes.c_float(struct.unpack(">d", bytes.fromhex(constant[1].zfill(16)))[0]).value
    return "0x" + struct.pack(">d", value).hex()


def generate(seed: int, has_double: bool) -> str:
    text = run(["llvm-stress-22", f"-seed={seed}", f"-size={_SIZE}"])
    if not has_double:
        text = re.sub(r"\b0x([0-9A-F]+)", _as_float, text.replace("double", "float"))
    rewriter = _Rewriter(seed)
    for line in text[text.index("{\n") + 2:text.rindex("}")].splitlines():
        if line:
            rewriter.rewrite(line)
    return "\n".join([f"define void @program_{seed}({ir.PARAMETERS}) nounwind {{",
                      *rewriter.lines, "}", ""])
