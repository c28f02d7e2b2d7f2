"""Random computation over a pool of values: carries, odd widths, selects, vectors and reals."""

import random
import struct
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from dataclasses import replace

from .ir import Type, Value, Writer, integer

BOOL = Type(1)
_PREDICATES = "eq ne ult ule ugt uge slt sle sgt sge".split()
_REAL_PREDICATES = "oeq one olt ole ogt oge ord ueq une ult ule ugt uge uno".split()
_BINARY = "add add add sub sub and and or or xor xor mul shl lshr ashr".split()
_DIVISIONS = "udiv urem sdiv srem".split()
_INTRINSICS = "smin smax umin umax uadd.sat usub.sat sadd.sat ssub.sat".split()
_REDUCTIONS = "add mul and or xor smin smax umin umax".split()
_REAL_CONSTANTS = [0.0, -0.0, 1.0, -1.0, 0.5, 2.0, 3.25, -1000.0, 2.0**31, 2.0**63, float("inf")]


class Arithmetic(Writer, ABC):
    def __init__(self, slots: Iterator[int], chance: random.Random, types: list[Type]) -> None:
        super().__init__(slots)
        self.random = chance
        self.types = types
        # The values that dominate the next instruction, and the names of those that are used.
        self.pool: list[Value] = []
        self.used: set[str] = set()

    @abstractmethod
    def read(self, type: Type) -> Value:
        """Returns a value from memory."""

    def maybe(self, probability: float) -> bool:
        return self.random.random() < probability

    def any_type(self) -> Type:
        return self.random.choice(self.types)

    def integer_type(self) -> Type:
        return self.random.choice([each for each in self.types if not each.real])

    def scalar_type(self) -> Type:
        return self.integer_type().lane

    def number(self, bits: int) -> int:
        power = 1 << self.random.randrange(bits)
        return self.random.choice([
            0, 1, -1, power, power - 1, -power, ~power, 1 << bits - 1, (1 << bits - 1) - 1,
            self.random.randrange(-300, 300), self.random.randrange(16),
            self.random.getrandbits(8) * power, self.random.getrandbits(bits)])

    def constant(self, type: Type) -> Value:
        if type.lanes and self.maybe(0.5):
            return Value(type, f"splat ({self.constant(type.lane)})")
        if type.lanes:
            lanes = ", ".join(str(self.constant(type.lane)) for _ in range(type.lanes))
            return Value(type, f"<{lanes}>")
        if type.real:
            return Value(type, "0x" + struct.pack(">d", self.random.choice(_REAL_CONSTANTS)).hex())
        return integer(type, self.number(type.bits))

    def operand(self, type: Type) -> Value:
        """Favours the latest values, whose only use this may be, so that patterns can match."""
        alike = [each for each in self.pool if each.type == type]
        if not alike or self.maybe(0.15):
            alike = [each for each in self.pool if each.type.lanes == type.lanes
                     and each.type.real == type.real]
        if not alike or self.maybe(0.25):
            return self.read(type)
        value = alike[-1] if self.maybe(0.4) else self.random.choice(alike)
        self.used.add(value.name)
        return self.convert(value, type, signed=self.maybe(0.5))

    def operand_or_constant(self, type: Type) -> Value:
        return self.constant(type) if self.maybe(0.35) else self.operand(type)

    def comparison(self, type: Type) -> Value:
        predicate = self.random.choice(_REAL_PREDICATES if type.real else _PREDICATES)
        left = self.operand(type)
        if not type.real and self.maybe(0.2):
            tested = self.binary(self.random.choice(["and", "add", "sub"]), left,
                                 self.operand_or_constant(type))
            if self.maybe(0.5):
                self.pool.append(tested)
            return self.compare(predicate, tested, integer(type, 0))
        return self.compare(predicate, left, self.operand_or_constant(type))

    def condition(self) -> Value:
        if self.maybe(0.3):
            return self.operand(BOOL)
        condition = self.comparison(self.any_type().lane)
        if self.maybe(0.15):
            return self.binary(self.random.choice(["and", "or", "xor"]), condition,
                               self.condition())
        return condition

    def compute(self, type: Type, left: Value) -> Value:
        right = self.operand_or_constant(type)
        if self.maybe(0.2):
            left, right = right, left
        opcodes = ["fadd", "fsub", "fmul", "fdiv"] if type.real else _BINARY
        return self.guarded(self.random.choice(opcodes), left, right)

    def add_binary(self) -> None:
        type = self.any_type()
        self.pool.append(self.compute(type, self.operand(type)))

    def add_division(self) -> None:
        type = self.integer_type()
        if type.bits > 64:  # llc writes a long loop for these.
            type = Type(64)
        opcode = self.random.choice(_DIVISIONS)
        divisor = self.number(type.bits)
        if self.maybe(0.6) and (divisor + 1) % (1 << type.bits) > 1:
            self.pool.append(self.binary(opcode, self.operand(type), integer(type, divisor)))
        else:
            self.pool.append(self.guarded(opcode, self.operand(type), self.operand(type)))

    def add_intrinsic(self) -> None:
        type = self.any_type()
        value = self.operand(type)
        arguments: list[Value | str]
        if type.real:
            name, arguments = self.random.choice(["fabs", "sqrt", "floor", "copysign"]), []
            if name == "copysign":
                arguments = [self.without_nan(self.operand(type))]
        elif self.maybe(0.4):
            name, arguments = self.random.choice(_INTRINSICS), [self.operand_or_constant(type)]
        elif self.maybe(0.4):
            name = self.random.choice(["fshl", "fshr"])
            arguments = [value if self.maybe(0.5) else self.operand(type),
                         self.operand_or_constant(type)]
            if type.bits > 128:  # llc crashes on the remainder that this amount implies.
                arguments[1] = self.constant(type)
        else:
            name = self.random.choice(["abs", "ctlz", "cttz", "ctpop",
                                       "bitreverse" if type.bits % 16 else "bswap"])
            arguments = ["i1 false"] if name in ("abs", "ctlz", "cttz") else []
        self.pool.append(self.call(type, f"llvm.{name}", value, *arguments))

    def add_field(self) -> None:
        """Shifts and masks, which become extractions, insertions, rotations and narrow loads."""
        type = self.integer_type()
        value = self.operand(type)
        for _ in range(self.random.randint(1, 3)):
            start, end = sorted(self.random.choices(
                range(0, type.bits, self.random.choice([1, 8])), k=2))
            mask = integer(type, (1 << end + self.random.choice([1, 8])) - (1 << start))
            opcode = self.random.choice(["shl", "lshr", "ashr", "and", "or disjoint"])
            if opcode == "or disjoint":
                rest = self.binary("and", self.operand(type),
                                   self.binary("xor", mask, integer(type, -1)))
                value = self.binary(opcode, self.binary("and", value, mask), rest)
            else:
                value = self.binary(opcode, value,
                                    mask if opcode == "and" else integer(type, start))
        self.pool.append(value)

    def add_select(self) -> None:
        type = self.any_type()
        by_lane = type.lanes and self.maybe(0.7)
        condition = self.comparison(type) if by_lane else self.condition()
        for _ in range(self.random.choice([1, 1, 2])):
            self.pool.append(self.select(condition, self.operand_or_constant(type),
                                         self.operand_or_constant(type)))

    def add_comparison(self) -> None:
        self.pool.append(self.comparison(self.any_type()))

    def add_conversion(self) -> None:
        value = self.operand(self.any_type())
        lanes = value.type.lanes
        type = replace(self.any_type(), lanes=lanes)
        # 32-bit libraries have no conversions between reals and wider integers.
        if type.bits <= 64 and value.type.bits <= 64 or not (type.real or value.type.real or lanes):
            self.pool.append(self.convert(value, type, signed=self.maybe(0.5)))
        else:
            self.pool.append(value)

    def add_bitcast(self) -> None:
        value = self.operand(self.any_type())
        if value.type.lanes and self.maybe(0.3):
            value = self.compare("ugt", value, self.operand(value.type))
        bits = value.type.total_bits
        choices = [Type(bits), *(each for each in self.types if each.total_bits == bits),
                   *(Type(lane, bits // lane) for lane in (8, 16, 32, 64)
                     if value.type.lanes and bits % lane == 0)]
        self.pool.append(self.bitcast(value, self.random.choice(choices)))

    def with_overflow(self, operation: str, left: Value, right: Value) -> tuple[Value, Value]:
        pair = f"{{{left.type}, i1}}"
        both = self.name(f"call {pair} @llvm.{operation}.with.overflow({left}, {right})")
        return (self.value(left.type, f"extractvalue {pair} {both}, 0"),
                self.value(BOOL, f"extractvalue {pair} {both}, 1"))

    def add_overflow(self) -> None:
        type = self.scalar_type()
        operations = ["uadd", "usub", "sadd", "ssub", *["umul", "smul"] * (type.bits <= 64)]
        self.pool += self.with_overflow(self.random.choice(operations), self.operand(type),
                                        self.operand_or_constant(type))

    def add_carry_chain(self) -> None:
        """Each limb's operands may be loads, which then fall between the carry's two ends."""
        type = self.scalar_type()
        opcode = self.random.choice(["add", "sub"])
        carry = self.condition() if self.maybe(0.5) else integer(BOOL, 0)
        by_intrinsic = self.maybe(0.6)
        for _ in range(self.random.randint(1, 3)):
            limb, carries = self.operand(type), []
            for term in self.operand_or_constant(type), self.convert(carry, type):
                if by_intrinsic:
                    limb, out = self.with_overflow(f"u{opcode}", limb, term)
                else:
                    before, limb = limb, self.binary(opcode, limb, term)
                    out = self.compare("ult", limb if opcode == "add" else before, term)
                carries.append(out)
            carry = self.binary("or", *carries)
            self.pool.append(limb)
        self.pool.append(carry)

    def add_wide_product(self) -> None:
        type = self.integer_type()
        if type.bits > (32 if type.lanes else 64):
            type = Type(32)
        wide, signed = type.integers(2 * type.bits), self.maybe(0.5)
        left, right = (self.convert(self.operand(type), wide, signed) for _ in range(2))
        product = self.binary("mul nsw" if signed else "mul nuw", left, right)
        if self.maybe(0.3):
            product = self.binary("add", product, self.operand(wide))
        high = self.binary("lshr", product, integer(wide, type.bits))
        self.pool += [self.convert(half, type) for half in [high, product][:1 + self.maybe(0.5)]]

    def add_lane_operation(self) -> None:
        type = self.any_type()
        if not type.lanes:
            return self.add_binary()
        vector = self.operand(type)
        lane = self.below(self.operand_or_constant(Type(32)), type.lanes)
        kind = self.random.choice(["extract", "insert", "shuffle", "shuffle", "reduce"])
        if kind == "insert":
            scalar = self.operand_or_constant(type.lane)
            result = self.value(type, f"insertelement {vector}, {scalar}, {lane}")
        elif kind == "shuffle":
            mask = self._shuffle_mask(type.lanes)
            result = self.value(replace(type, lanes=len(mask)),
                                f"shufflevector {vector}, {self.operand_or_constant(type)}, "
                                f"<{len(mask)} x i32> <{', '.join(f'i32 {n}' for n in mask)}>")
        elif kind == "reduce" and not type.real:
            result = self.call(type.lane, f"llvm.vector.reduce.{self.random.choice(_REDUCTIONS)}",
                               vector)
        else:
            result = self.value(type.lane, f"extractelement {vector}, {lane}")
        self.pool.append(result)

    def _shuffle_mask(self, lanes: int) -> list[int]:
        start = self.random.randrange(lanes)
        count = self.random.choice([lanes, lanes, lanes, -(-lanes // 2)])
        rules: list[Callable[[int], int]] = [
            lambda n: start, lambda n: start + n, lambda n: lanes - 1 - n, lambda n: n ^ 1,
            lambda n: 2 * n + start % 2, lambda n: n // 2 + n % 2 * lanes + start % 2 * lanes // 2,
            lambda n: n + lanes * self.maybe(0.5), lambda n: self.random.randrange(lanes),
            lambda n: self.random.randrange(2 * lanes)]
        rule = self.random.choice(rules)
        return [rule(n) % (2 * lanes) for n in range(count)]
