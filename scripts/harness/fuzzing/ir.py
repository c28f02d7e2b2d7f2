"""Writes LLVM IR whose every result is defined, to run under tests/fuzz/runtime.c.

What LLVM leaves open is closed here: divisors, shift amounts and lane numbers are brought into
range, padding bits never reach memory, and the bits of a NaN are never looked at.
"""

import itertools
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

# These three agree with the runtime.
PARAMETERS = "ptr %p, ptr %q, ptr noalias %r, i32 %x, i64 %y, i8 %z"
OBJECT_BYTES = 128
_RESULT_BYTES = 8192

MAX_ALIGNMENT = 16
_REALS = {32: "float", 64: "double"}
_DECLARATIONS = """\
@first = external dso_local global [256 x i8], align 16
@second = external global [256 x i8], align 16
@results = external global [8192 x i8], align 16
declare void @Run(i32, ptr addrspace("P"), i32)
declare i32 @Disturb(ptr, i32)
; Only programs that throw use the rest.
@_ZTIi = external constant ptr
@_ZTIj = external constant ptr
@_ZTIl = external constant ptr
@may_throw = external global ptr
declare i32 @__gxx_personality_v0(...)
declare i32 @MayThrow(i32)
declare i32 @Take(ptr) nounwind
declare void @Relay(ptr, i32)
"""


@dataclass(frozen=True)
class Type:
    bits: int
    # Zero for a scalar.
    lanes: int = 0
    real: bool = False

    @staticmethod
    def parse(text: str) -> "Type":
        if vector := re.fullmatch(r"<(\d+) x (\w+)>", text):
            return replace(Type.parse(vector[2]), lanes=int(vector[1]))
        reals = {name: Type(bits, real=True) for bits, name in _REALS.items()}
        return reals.get(text) or Type(int(text[1:]))

    def __str__(self) -> str:
        lane = _REALS[self.bits] if self.real else f"i{self.bits}"
        return f"<{self.lanes} x {lane}>" if self.lanes else lane

    @property
    def lane(self) -> "Type":
        return replace(self, lanes=0)

    @property
    def total_bits(self) -> int:
        return self.bits * max(self.lanes, 1)

    @property
    def stored(self) -> "Type":
        """The type that stands for this one in memory, with lanes of whole bytes."""
        return replace(self, bits=-(-self.bits // 8) * 8)

    @property
    def size(self) -> int:
        return self.stored.total_bits // 8

    def integers(self, bits: int) -> "Type":
        """Returns the type of the same shape whose lanes are integers of this width."""
        return Type(bits, self.lanes)


@dataclass(frozen=True)
class Value:
    type: Type
    name: str

    def __str__(self) -> str:
        return f"{self.type} {self.name}"


def integer(type: Type, number: int) -> Value:
    text = str(number % (1 << type.bits))
    return Value(type, f"splat ({type.lane} {text})" if type.lanes else text)


def result_slots() -> Iterator[int]:
    """Returns an iterator over the offsets in @results, for the functions of one program."""
    return itertools.cycle(range(0, _RESULT_BYTES - 2 * OBJECT_BYTES, MAX_ALIGNMENT))


def module(programs: Sequence[tuple[int, str]], dump: bool = False) -> str:
    """Takes each program's seed and text. With `dump`, memory is printed and not just summed."""
    calls = [f"  call void @Run(i32 {seed}, ptr addrspace(\"P\") @program_{seed}, i32 {dump:d})"
             for seed, _ in programs]
    return "\n".join([_DECLARATIONS, *(text for _, text in programs),
                      "define i32 @main() nounwind {", *calls, "  ret i32 0", "}", ""])


class Writer:
    """The body of one function."""

    def __init__(self, slots: Iterator[int]) -> None:
        self._slots = slots
        self._numbers = itertools.count()
        self.lines: list[str] = []

    def fresh(self, stem: str = "v") -> str:
        return f"%{stem}{next(self._numbers)}"

    def do(self, instruction: str) -> None:
        self.lines.append(f"  {instruction}")

    def name(self, instruction: str) -> str:
        name = self.fresh()
        self.do(f"{name} = {instruction}")
        return name

    def value(self, type: Type, instruction: str) -> Value:
        return Value(type, self.name(instruction))

    def call(self, type: Type, callee: str, *arguments: Value | str) -> Value:
        return self.value(type, f"call {type} @{callee}({', '.join(map(str, arguments))})")

    def compare(self, predicate: str, left: Value, right: Value) -> Value:
        opcode = "fcmp" if left.type.real else "icmp"
        return self.value(left.type.integers(1), f"{opcode} {predicate} {left}, {right.name}")

    def select(self, condition: Value, yes: Value, no: Value) -> Value:
        return self.value(yes.type, f"select {condition}, {yes}, {no}")

    def binary(self, opcode: str, left: Value, right: Value) -> Value:
        """For operands that are known to be in range."""
        return self.value(left.type, f"{opcode} {left}, {right.name}")

    def below(self, value: Value, limit: int) -> Value:
        if value.name.lstrip("-").isdigit():
            return integer(value.type, int(value.name) % limit)
        if limit.bit_count() == 1:
            return self.binary("and", value, integer(value.type, limit - 1))
        if value.type.bits > 64:  # 32-bit libraries cannot divide these.
            return self.convert(self.below(self.convert(value, value.type.integers(32)), limit),
                                value.type)
        return self.binary("urem", value, integer(value.type, limit))

    def guarded(self, opcode: str, left: Value, right: Value) -> Value:
        """For any operands."""
        type = left.type
        if opcode in ("shl", "lshr", "ashr"):
            right = self.below(right, type.bits)
        elif opcode in ("udiv", "urem", "sdiv", "srem"):
            if type.bits == 1:  # Here 1 is also -1, so no signed divisor is safe.
                return self.binary("u" + opcode[1:], left, integer(type, 1))
            shifted = self.binary("add", right, integer(type, 1))
            unsafe = self.compare("ule", shifted, integer(type, 1))
            right = self.select(unsafe, integer(type, 1), right)
        return self.binary(opcode, left, right)

    def without_nan(self, value: Value) -> Value:
        if not value.type.real:
            return value
        return self.select(self.compare("ord", value, value), value,
                           Value(value.type, "zeroinitializer"))

    def bitcast(self, value: Value, type: Type) -> Value:
        return self.value(type, f"bitcast {self.without_nan(value)} to {type}")

    def convert(self, value: Value, type: Type, signed: bool = False) -> Value:
        """Converts between any two types with the same number of lanes."""
        if value.type == type:
            return value
        sign = "s" if signed else "u"
        narrows = type.bits < value.type.bits
        if value.type.real and not type.real:
            # With FPv5, llc takes a signalling NaN to the greatest integer. So all are made quiet.
            bits = value.type.integers(value.type.bits)
            quiet = self.bitcast(integer(bits, -1), value.type)
            is_nan = self.compare("uno", value, value)
            return self.call(type, f"llvm.fpto{sign}i.sat", self.select(is_nan, quiet, value))
        if value.type.real:
            opcode = "fptrunc" if narrows else "fpext"
        elif type.real:
            opcode = f"{sign}itofp"
        else:
            opcode = "trunc" if narrows else "sext" if signed else "zext"
        return self.value(type, f"{opcode} {value} to {type}")

    def offset(self, pointer: str, distance: Value | int) -> str:
        if distance == 0:
            return pointer
        index = f"i32 {distance}" if isinstance(distance, int) else distance
        return self.name(f"getelementptr inbounds i8, ptr {pointer}, {index}")

    def load(self, type: Type, pointer: str, align: int, volatile: bool = False) -> Value:
        loaded = self.value(type.stored, f"load {'volatile ' * volatile}{type.stored}, "
                                         f"ptr {pointer}, align {align}")
        return self.convert(loaded, type)

    def store(self, value: Value, pointer: str, align: int, volatile: bool = False) -> None:
        stored = self.convert(self.without_nan(value), value.type.stored)
        self.do(f"store {'volatile ' * volatile}{stored}, ptr {pointer}, align {align}")

    def copy(self, to: str, source: str, size: int) -> None:
        self.do(f"call void @llvm.memcpy(ptr align 4 {to}, ptr align 4 {source}, i32 {size}, i1 0)")

    def result(self, size: int) -> str:
        """Returns the address of so many bytes, which will count in what the program prints."""
        offsets = list(itertools.islice(self._slots, -(-size // MAX_ALIGNMENT)))
        return f"getelementptr inbounds (i8, ptr @results, i32 {offsets[0]})"

    def record(self, value: Value) -> None:
        self.store(value, self.result(value.type.size), MAX_ALIGNMENT)
