"""Random operations on vectors of the sizes that registers have, and of a few that they lack.

Besides single operations, it writes what a vectoriser makes of C's narrow types: extensions, then
arithmetic, then a truncation. On x86-64 each program is for one of several processors.
"""

import random
from collections.abc import Callable, Sequence

from . import ir
from .ir import Type, Value, Writer, integer

_WIDTHS = (8, 16, 32, 64)
_PREDICATES = "eq ne slt sle sgt sge ult ule ugt uge".split()
_REAL_PREDICATES = "oeq one olt ole ogt oge ord ueq une ult ule ugt uge uno".split()
_SHIFTS = ("shl", "lshr", "ashr")


class _Program(Writer):
    def __init__(self, seed: int) -> None:
        super().__init__(ir.result_slots())
        self._chance = random.Random(f"vectors {seed}")
        self._lanes = self._chance.choice([2, 4, 4, 4, 8, 8, 8, 16, 16, 32, 3, 6, 12])
        self._known: list[Value] = []
        self._block = "%entry"
        self.lines.append("entry:")

    # ---- Operands ----

    def _type(self, widths: Sequence[int] = _WIDTHS, real: bool = False) -> Type:
        fitting = [bits for bits in widths if bits * self._lanes <= 8 * ir.OBJECT_BYTES]
        return Type(self._chance.choice(fitting), self._lanes, real)

    def _real_type(self) -> Type:
        return self._type((32, 64), real=True)

    def _any_type(self) -> Type:
        return self._real_type() if self._chance.random() < 0.3 else self._type()

    def _number(self, bits: int) -> int:
        edge = 1 << self._chance.choice([each
                                         for each in (7, 8, 15, 16, 31, 32, 63) if each < bits])
        return self._chance.choice([0, 1, -1, edge, edge - 1, -edge, self._chance.randrange(-9, 99),
                                    self._chance.getrandbits(bits)])

    def _listed(self, type: Type, numbers: Sequence[int]) -> Value:
        lanes = ", ".join(str(integer(type.lane, number)) for number in numbers)
        return Value(type, f"<{lanes}>")

    def _constant(self, type: Type, draw: Callable[[], int]) -> Value:
        if self._chance.random() < 0.6:
            return integer(type, draw())
        return self._listed(type, [draw() for _ in range(type.lanes)])

    def _address(self, size: int) -> str:
        return self.offset(self._chance.choice(["%p", "%q"]),
                           self._chance.randint(0, ir.OBJECT_BYTES - size))

    def _splat(self, scalar: Value, lanes: int) -> Value:
        type = Type(scalar.type.bits, lanes, scalar.type.real)
        first = self.value(type, f"insertelement {type} poison, {scalar}, i32 0")
        return self._shuffle(first, first, [0] * lanes)

    def _scalar(self, type: Type) -> Value:
        return self.convert(self.load(Type(type.bits), self._address(8), 1), type, signed=True)

    def _variable(self, type: Type) -> Value:
        known = [each for each in self._known if each.type == type]
        if known and self._chance.random() < 0.6:
            return self._chance.choice(known)
        if type.real:
            return self.convert(self._variable(type.integers(self._chance.choice([8, 16, 32]))),
                                type,
                                signed=True)
        return self.load(type, self._address(type.size), 1)

    def _operand(self, type: Type) -> Value:
        kind = self._chance.random()
        if kind < 0.1:
            return self._splat(self._scalar(type.lane), type.lanes)
        if kind < 0.35 and not type.real:
            return self._constant(type, lambda: self._number(type.bits))
        return self._variable(type)

    def _shuffle(self, first: Value, second: Value, lanes: Sequence[int]) -> Value:
        type = Type(first.type.bits, len(lanes), first.type.real)
        return self.value(type, f"shufflevector {first}, {second}, "
                                f"{self._listed(Type(32, len(lanes)), lanes)}")

    def _mask(self, depth: int = 0) -> Value:
        kind, type = self._chance.random(), Type(1, self._lanes)
        if kind < 0.25 and depth < 7:
            return self.binary(self._chance.choice(["and", "or", "xor"]), self._mask(depth + 1),
                               integer(type, 1) if kind < 0.05 else self._mask(depth + 3))
        if kind < 0.3:
            return self.convert(self._variable(self._type()), type)
        if kind < 0.35 and self._lanes % 3 != 0:  # llc loses bits of such a mask.
            return self.bitcast(self.convert(self._scalar(Type(32)), Type(self._lanes)), type)
        if kind < 0.4 and depth == 0:
            return self.select(self._mask(3), self._mask(3), self._mask(3))
        if kind < 0.45 and depth == 0:
            mask = self._mask(3)
            return self._shuffle(mask, mask, range(self._lanes - 1, -1, -1))
        compared = self._any_type()
        return self.compare(self._chance.choice(_REAL_PREDICATES if compared.real else _PREDICATES),
                            self._variable(compared), self._operand(compared))

    # ---- Operations ----

    def arithmetic(self, type: Type | None = None) -> Value:
        type = type or self._type()
        left, right = self._variable(type), self._operand(type)
        name = self._chance.choice(
            "add sub mul mul and or xor smin smax umin umax "
            "sadd.sat uadd.sat ssub.sat usub.sat".split())
        if name in ("add", "sub", "mul", "and", "or", "xor"):
            if self._chance.random() < 0.15:
                left = self.binary("xor", left, integer(type, -1))
            return self.binary(name, left, right)
        return self.call(type, f"llvm.{name}", left, right)

    def shift(self) -> Value:
        type = self._type()
        kind = self._chance.random()
        amounts = (self._constant(type, lambda: self._chance.randrange(type.bits)) if kind < 0.5
                   else self._splat(self.below(self._scalar(type.lane), type.bits), type.lanes)
                   if kind < 0.7 else self.below(self._variable(type), type.bits))
        name, left = self._chance.choice([*_SHIFTS * 2, "fshl", "fshr"]), self._variable(type)
        if name in _SHIFTS:
            return self.binary(name, left, amounts)
        return self.call(type, f"llvm.{name}", left,
                         self._chance.choice([left, self._variable(type)]),
                         amounts)

    def division(self) -> Value:
        type = self._type()
        divisor = integer(type, self._chance.choice([1, 2, 3, 7, 10, 16, 100, -3, -8, -100]))
        return self.binary(self._chance.choice(["udiv", "urem", "sdiv", "srem"]),
                           self._variable(type), divisor)

    def bits(self) -> Value:
        type = self._type()
        name = self._chance.choice(["abs", "ctlz", "cttz", "ctpop", "bitreverse", "bswap"])
        if name == "bswap" and type.bits == 8:
            name = "ctpop"
        flag = ["i1 0"] if name in ("abs", "ctlz", "cttz") else []
        return self.call(type, f"llvm.{name}", self._variable(type), *flag)

    def overflow(self) -> Value:
        type = self._type()
        name = self._chance.choice(["sadd", "uadd", "ssub", "usub"])
        left, right = self._variable(type), self._operand(type)
        pair = f"{{{type}, {type.integers(1)}}}"
        both = self.name(f"call {pair} @llvm.{name}.with.overflow({left}, {right})")
        return self.select(self.value(type.integers(1), f"extractvalue {pair} {both}, 1"), right,
                           self.value(type, f"extractvalue {pair} {both}, 0"))

    def widened(self) -> Value:
        narrow = self._type((8, 16, 32))
        wide = narrow.integers(min(narrow.bits * self._chance.choice([2, 2, 4]), 64))
        signed = self._chance.random() < 0.5
        left, right = (self.convert(self._operand(narrow), wide,
                                    signed != (self._chance.random() < 0.1)) for _ in range(2))
        kind = self._chance.randrange(6)
        if kind == 0:
            return self.binary("mul", left, right)
        if kind == 1:
            result = self.binary(self._chance.choice(_SHIFTS[1:]), self.binary("mul", left, right),
                                 integer(wide, narrow.bits - self._chance.choice([0, 0, 1])))
        elif kind == 2:
            terms = self._chance.sample([left, right, integer(wide, 1)], 3)
            total = self.binary("add", self.binary("add", terms[0], terms[1]), terms[2])
            result = self.binary(self._chance.choice(_SHIFTS[1:]), total, integer(wide, 1))
        elif kind == 3:
            other = self.convert(self._operand(narrow.integers(32)), wide)
            result = self.call(wide, "llvm.usub.sat", left, self._chance.choice([right, other]))
        else:
            result = self.binary(self._chance.choice(["add", "sub", "mul", "xor", "and"]), left,
                                 right)
            low = self._chance.choice([0, -(1 << narrow.bits - 1)])
            high = low + (1 << narrow.bits) - self._chance.choice([1, 1, 1, 0, 2])
            bounds = [("smax", low), (self._chance.choice(["smin", "umin"]), high)]
            for name, bound in self._chance.sample(bounds, self._chance.choice([1, 2, 2])):
                result = self.call(wide, f"llvm.{name}", result, integer(wide, bound))
        return self.convert(result, narrow)

    def real(self) -> Value:
        type = self._real_type()
        left, right = self._variable(type), self._operand(type)
        name = self._chance.choice(
            "fadd fsub fmul fdiv fma fma copysign minimum maximum fabs floor ceil trunc rint sqrt "
            "select".split())
        if name == "select":
            order = self.compare(self._chance.choice(_REAL_PREDICATES), left, right)
            return self.select(order, *self._chance.sample([left, right], 2))
        if name in ("fadd", "fsub", "fmul", "fdiv"):
            return self.binary(name, left, right)
        if name == "fma":
            operands = [self.value(type, f"fneg {each}") if self._chance.random() < 0.3 else each
                        for each in (left, right, self._variable(type))]
            return self.call(type, "llvm.fma", *operands)
        if name in ("copysign", "minimum", "maximum"):
            return self.call(type, f"llvm.{name}", left, self.without_nan(right))
        return self.call(type, f"llvm.{name}", left)

    def conversion(self) -> Value:
        source, type = self._variable(self._any_type()), self._any_type()
        signed = self._chance.random() < 0.5
        if not source.type.real or type.real:
            return self.convert(source, type, signed)
        # The float is made from an integer that the result can hold.
        fitting = self.binary("and", self._variable(type),
                              integer(type, -1 << max(type.bits - 20, 0)))
        real = self.convert(fitting, source.type, signed)
        return self.value(type, f"fpto{'s' if signed else 'u'}i {real} to {type}")

    def selection(self) -> Value:
        type = self._any_type()
        if self._chance.random() < 0.3:
            return self.convert(self._mask(), type, self._chance.random() < 0.5)
        return self.select(self._mask(), self._operand(type), self._operand(type))

    def shuffle(self) -> Value:
        type, count = self._any_type(), self._lanes
        first = self._variable(type)
        second = self._chance.choice([first, self._variable(type), Value(type, "zeroinitializer")])
        start, group = self._chance.randrange(count), self._chance.choice([2, 4, 8])
        pattern: Callable[[int], int] = self._chance.choice([
            lambda i: self._chance.randrange(2 * count),
            lambda i: self._chance.randrange(count),
            lambda i: i + count * self._chance.randrange(2),
            lambda i: i + start,
            lambda i: start,
            lambda i: count - 1 - i,
            lambda i: i ^ (group - 1),
            lambda i: i // group * group + self._chance.randrange(group),
            lambda i: group * i + start % group,
            lambda i: 2 * i + start % 2,
            lambda i: i // 2 + i % 2 * count + start % 2 * count // 2])
        length = self._chance.choice([count, count, count, max(count // 2, 2), 2 * count])
        return self._shuffle(first, second, [pattern(i) % (2 * count) for i in range(length)])

    def lane(self) -> Value:
        vector = self._variable(self._any_type())
        index = self._chance.choice([integer(Type(32), self._chance.randrange(self._lanes)),
                                     self.below(self._scalar(Type(32)), self._lanes)])
        if self._chance.random() < 0.5:
            return self.value(vector.type.lane, f"extractelement {vector}, {index}")
        return self.value(vector.type,
                          f"insertelement {vector}, {self._scalar(vector.type.lane)}, {index}")

    def reduction(self) -> Value:
        vector = self._mask() if self._chance.random() < 0.5 else self._variable(self._type())
        if self._chance.random() < 0.3:
            bits = vector.type.total_bits
            width = self._chance.choice(_WIDTHS)
            return self.bitcast(vector, Type(width, bits // width)
                                if bits % width == 0 and bits > width else Type(bits))
        name = self._chance.choice("add mul and or xor smin smax umin umax".split())
        return self.call(vector.type.lane, f"llvm.vector.reduce.{name}", vector)

    def masked(self) -> Value:
        type = self._type((32, 64))
        if self._chance.random() < 0.5:
            value, mask = self._variable(type), self._mask()
            address = self._address(type.size)
            self.do(f"call void @llvm.masked.store({value}, ptr align 1 {address}, {mask})")
        other, mask = self._chance.choice([self._operand(type), integer(type, 0)]), self._mask()
        return self.call(type, "llvm.masked.load", f"ptr align 1 {self._address(type.size)}", mask,
                         other)

    def loop(self) -> Value:
        """It carries a vector and a mask around, and has operands that do not change."""
        type, entry, head = self._type(), self._block, self.fresh("loop")
        start, mask = self._variable(type), self._mask()
        self.do(f"br label {head}")
        self.lines.append(f"{head[1:]}:")
        trip = self.value(Type(32), f"phi i32 [0, {entry}], [{head}.trip, {head}]")
        total = self.value(type, f"phi {type} [{start.name}, {entry}], [{head}.total, {head}]")
        seen = self.value(mask.type,
                          f"phi {mask.type} [{mask.name}, {entry}], [{head}.seen, {head}]")
        self._known.append(total)
        chosen = self.select(seen, self.arithmetic(type), self.convert(self.widened(), type))
        self.do(f"{head}.total = add {total}, {chosen.name}")
        self.do(f"{head}.seen = xor {seen}, {self._mask().name}")
        self.do(f"{head}.trip = add {trip}, 1")
        again = self.compare("ult", trip, integer(Type(32), 2))
        self.do(f"br {again}, label {head}, label {head}.end")
        self.lines.append(f"{head[1:]}.end:")
        self._block = f"{head}.end"
        self.record(Value(mask.type, f"{head}.seen"))
        return Value(type, f"{head}.total")

    def write(self) -> None:
        common: list[Callable[[], Value]] = [
            self.arithmetic, self.widened, self.shuffle, self.selection]
        operations = [*common, *common, self.shift, self.division, self.bits, self.overflow,
                      self.real, self.conversion, self.lane, self.reduction, self.masked, self.loop]
        for _ in range(8):
            result = self._chance.choice(operations)()
            self._known.append(result)
            self.record(result)
            if self._chance.random() < 0.1:
                self.do("call i32 @Disturb(ptr %p, i32 %x)")
        self.do("ret void")


def generate(seed: int, processors: Sequence[str] = ()) -> str:
    program = _Program(seed)
    program.write()
    processor = f' "target-cpu"="{processors[seed % len(processors)]}"' if processors else ""
    return "\n".join([f"define void @program_{seed}({ir.PARAMETERS}) nounwind{processor} {{",
                      *program.lines, "}", ""])
