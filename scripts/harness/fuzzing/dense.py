"""Writes programs dense in volatile, atomic, aliasing and carry operations.

The seed picks a few types and a weight for each kind of statement, so one program dwells on what
another lacks. Accesses crowd into the first bytes of a few objects, where they often overlap.
"""

import random
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace

from . import ir
from .arithmetic import BOOL, Arithmetic
from .ir import Type, Value, integer

_STATEMENTS = 28
_MAX_DEPTH = 2
_USUAL_WIDTHS = [8, 16, 32, 32, 64, 64]
_ODD_WIDTHS = [1, 3, 7, 12, 17, 24, 31, 33, 40, 48, 63, 65, 96, 128, 128, 130, 192]
_REALS = [Type(32, real=True), Type(64, real=True)]
_VECTORS = [Type(8, 16), Type(16, 8), Type(32, 4), Type(64, 2), Type(32, 4, True),
            Type(64, 2, True)]
_ODD_VECTORS = [Type(8, 4), Type(8, 8), Type(16, 2), Type(16, 4), Type(32, 2), Type(32, 3),
                Type(32, 8), Type(64, 1), Type(64, 4), Type(16, 5), Type(32, 2, True),
                Type(64, 4, True)]
_UPDATES = "xchg add sub and nand or xor min max umin umax".split()
_ORDERINGS = ["monotonic", "acquire", "release", "acq_rel", "seq_cst"]
_LOAD_ORDERINGS = ["monotonic", "acquire", "seq_cst"]


@dataclass(frozen=True)
class _Object:
    """Initialised memory, aligned to ir.MAX_ALIGNMENT."""

    pointer: str
    size: int = ir.OBJECT_BYTES


class _Function(Arithmetic):
    def __init__(self, name: str, slots: Iterator[int], chance: random.Random, types: list[Type],
                 depth: int = 0) -> None:
        super().__init__(slots, chance, types)
        self._name = name
        self._depth = depth
        self._objects = [_Object(pointer) for pointer in ("%p", "%q", "@first", "@second")]
        self._allocas: list[str] = []
        self._callees: list[str] = []
        self._block = "%entry"
        self._volatility = chance.choice([0.05, 0.3, 0.6])
        self._budget = 0
        kinds: dict[Callable[[], None], int] = {
            self.add_load: 3, self.add_store: 5, self.add_update: 5, self.add_atomic: 5,
            self.add_pointer: 1, self.add_transfer: 2, self.add_call: 1, self.add_local: 2,
            self.add_branch: 2, self.add_loop: 1, self.add_binary: 4, self.add_division: 1,
            self.add_intrinsic: 2, self.add_field: 2, self.add_select: 3, self.add_comparison: 1,
            self.add_conversion: 2, self.add_bitcast: 1, self.add_overflow: 2,
            self.add_carry_chain: 3, self.add_wide_product: 1, self.add_split_store: 3,
            self.add_joined_load: 3,
            self.add_lane_operation: 5 * any(each.lanes for each in types)}
        self._kinds = list(kinds)
        self._weights = [weight * chance.choice([0.1, 1, 1, 3]) for weight in kinds.values()]

    def program(self) -> str:
        self._objects.append(_Object("%r"))
        self.pool += [Value(Type(32), "%x"), Value(Type(64), "%y"), Value(Type(8), "%z")]
        self._budget = _STATEMENTS
        self._scope(_STATEMENTS, [])
        self.do("ret void")
        return self._text(f"void @{self._name}({ir.PARAMETERS})")

    def callee(self, result: Type, parameters: Sequence[Type]) -> str:
        self.pool += [Value(type, self.fresh()) for type in parameters]
        listed = ", ".join(["ptr %p", "ptr %q", *map(str, self.pool)])
        for parameter in self.pool:
            self.record(parameter)
        self._budget = 2
        self.do(f"ret {self._scope(2, [result])[0]}")
        return self._text(f"internal {result} @{self._name}({listed})")

    def _text(self, signature: str) -> str:
        attributes = " optsize" * self.maybe(0.3) + ' "frame-pointer"="all"' * self.maybe(0.15)
        return "\n".join([*self._callees, f"define {signature} nounwind{attributes} {{", "entry:",
                          *self._allocas, *self.lines, "}", ""])

    def _scope(self, statements: int, yields: Sequence[Type]) -> list[Value]:
        """Writes statements, records what they leave unused, and returns values of these types."""
        values, objects = len(self.pool), len(self._objects)
        self._depth += 1
        for _ in range(statements):
            if self._budget > 0:
                self._budget -= 1
                self.random.choices(self._kinds, self._weights)[0]()
        self._depth -= 1
        results = [self.operand_or_constant(type) for type in yields]
        for value in self.pool[values:]:
            if value.name not in self.used or self.maybe(0.1):
                self.record(value)
        del self.pool[values:], self._objects[objects:]
        return results

    # Memory.

    def _address(self, size: int, aligned: bool = False) -> tuple[str, int]:
        """Returns a pointer to so many bytes, and its alignment."""
        roomy = [each for each in self._objects if each.size >= size]
        target = roomy[-1] if self.maybe(0.3) else self.random.choice(roomy)
        natural = min(size & -size, ir.MAX_ALIGNMENT)
        align = natural if aligned or self.maybe(0.85) else 1
        room = target.size - size
        pointer = target.pointer
        if room >= 3 * align and self.maybe(0.15):
            index = self.below(self.operand(Type(self.random.choice([8, 32, 64]))), 4)
            pointer = self.name(f"getelementptr inbounds [{align} x i8], ptr {pointer}, {index}")
            room -= 3 * align
        reach = min(room, self.random.choice([8, 24, room]))
        return self.offset(pointer, self.random.randrange(0, reach + 1, align)), align

    def _volatile(self) -> bool:
        return self.maybe(self._volatility)

    def read(self, type: Type) -> Value:
        return self.load(type, *self._address(type.size), self._volatile())

    def add_load(self) -> None:
        self.pool.append(self.read(self.any_type()))

    def add_store(self) -> None:
        value = self.operand_or_constant(self.any_type())
        self.store(value, *self._address(value.type.size), self._volatile())

    def add_update(self) -> None:
        """A load, an operation and a store, which other statements may come between."""
        type = self.any_type()
        place, volatile = self._address(type.size), self._volatile()
        old = self.load(type, *place, volatile)
        if self.maybe(0.4):
            self.random.choice([self.add_load, self.add_store, self.add_atomic])()
        new = self.compute(type, old)
        if self.maybe(0.2):
            self.random.choice([self.add_load, self.add_store])()
        self.store(new, *place, volatile if self.maybe(0.8) else not volatile)
        if self.maybe(0.25):
            self.pool.append(self.random.choice([old, new]))

    def _pieces(self) -> tuple[Type, list[tuple[Type, str, int, int]]]:
        """Divides some memory into adjacent pieces of an integer, in either byte order.

        Returns its type, and each piece's type, pointer, alignment and place in the integer. Now
        and then a piece is out of place, missing or repeated.
        """
        size = self.random.choice([2, 2, 4, 4, 8, 8, 16])
        pointer, align = self._address(size)
        widths = self.random.choice([[1], [1], [2], [4], [8], [1, 2, 4]])
        descends, pieces, offset = self.maybe(0.5), [], 0
        while offset < size:
            width = min(self.random.choice(widths), size // 2, size - offset & offset - size)
            place = size - offset - width if descends else offset
            if self.maybe(0.03):
                place = self.random.randrange(size)
            pieces += [(Type(8 * width), self.offset(pointer, offset),
                        min(align, offset & -offset or align), 8 * place)
                       ] * self.random.choices([0, 1, 2], [bool(offset), 40, 1])[0]
            offset += width
        if self.maybe(0.4):
            self.random.shuffle(pieces)
        return Type(8 * size), pieces

    def _intrude(self, pointers: Sequence[str]) -> None:
        """May touch a byte at one of these places, or do anything else to memory."""
        if self.maybe(0.06):
            self.store(self.operand_or_constant(Type(8)), self.random.choice(pointers), 1)
        elif self.maybe(0.06):
            self.pool.append(self.load(Type(8), self.random.choice(pointers), 1, self._volatile()))
        elif self.maybe(0.15):
            self.random.choice([self.add_load, self.add_store, self.add_atomic])()

    def add_split_store(self) -> None:
        """Narrow stores that could be one: of zeros, other constants, or one value's pieces."""
        whole, pieces = self._pieces()
        kind = self.random.choice(["zeros", "constants", "value", "value"])
        value = self.operand(whole) if kind == "value" else None
        shift = self.random.choice(["lshr", "ashr"])
        for type, pointer, align, place in pieces:
            if value:
                piece = self.convert(self.binary(shift, value, integer(whole, place)), type)
            else:
                piece = integer(type, 0 if kind == "zeros" else self.number(type.bits))
            self.store(piece, pointer, align, self.maybe(0.03))
            self._intrude([each[1] for each in pieces])

    def add_joined_load(self) -> None:
        """Narrow loads that could be one, shifted into place and joined."""
        whole, pieces = self._pieces()
        wide = Type(whole.bits * self.random.choice([1, 1, 2]))
        raised = self.random.choice([0, 0, 0, 3, 8])
        terms = []
        for type, pointer, align, place in pieces:
            piece = self.load(type, pointer, align, self.maybe(0.03))
            self.pool += [piece] * self.maybe(0.1)
            terms.append(self.binary("shl", self.convert(piece, wide, signed=self.maybe(0.03)),
                                     integer(wide, place + raised if place + raised < wide.bits
                                             else place)))
            self._intrude([each[1] for each in pieces])
        while len(terms) > 1:
            at = 0 if self.maybe(0.7) else self.random.randrange(len(terms) - 1)
            terms[at:at + 2] = [self.binary(self.random.choice(["or", "add"]), *terms[at:at + 2])]
        self.pool += terms

    def add_atomic(self) -> None:
        scope = 'syncscope("singlethread") ' * self.maybe(0.15)
        kind = self.random.choice(["load", "store", "update", "update", "exchange", "fence"])
        if kind == "fence":
            return self.do(f"fence {scope}{self.random.choice(_ORDERINGS[1:])}")
        type = Type(self.random.choice(_USUAL_WIDTHS))
        pointer, align = self._address(type.size, aligned=True)
        volatile = "volatile " * self._volatile()

        def order(orderings: Sequence[str], suffix: str = "") -> str:
            return f"{scope}{self.random.choice(orderings)}{suffix}, align {align}"

        if kind == "load":
            self.pool.append(self.value(type, f"load atomic {volatile}{type}, ptr {pointer} "
                                              f"{order(['unordered', *_LOAD_ORDERINGS])}"))
        elif kind == "store":
            self.do(f"store atomic {volatile}{self.operand_or_constant(type)}, ptr {pointer} "
                    f"{order(['unordered', 'monotonic', 'release', 'seq_cst'])}")
        elif kind == "update":
            old = self.value(type, f"atomicrmw {volatile}{self.random.choice(_UPDATES)} ptr "
                                   f"{pointer}, {self.operand_or_constant(type)} "
                                   f"{order(_ORDERINGS)}")
            self.pool += [old] * self.maybe(0.6)
        else:
            expected = self.load(type, pointer, align) if self.maybe(0.6) else self.operand(type)
            both = self.name(f"cmpxchg {volatile}ptr {pointer}, {expected}, "
                             f"{self.operand_or_constant(type)} "
                             f"{order(_ORDERINGS, ' ' + self.random.choice(_LOAD_ORDERINGS))}")
            self.pool += [self.value(part, f"extractvalue {{{type}, i1}} {both}, {index}")
                          for index, part in enumerate([type, BOOL]) if self.maybe(0.7)]

    def add_pointer(self) -> None:
        """Reaches an object by a route that hides which one it is."""
        one, other = self.random.choice(self._objects), self._objects[-1]
        if self.maybe(0.6):
            pointer = self.name(f"select {self.condition()}, ptr {one.pointer}, "
                                f"ptr {other.pointer}")
        else:
            cell = self._alloca("ptr")
            self.do(f"store ptr {other.pointer}, ptr {cell}")
            pointer = self.name(f"load {'volatile ' * self._volatile()}ptr, ptr {cell}")
        self._objects.append(_Object(pointer, min(one.size, other.size)))

    def add_transfer(self) -> None:
        size = self.random.choice([1, 2, 3, 4, 7, 8, 12, 16, 24, 31, 32, 40])
        to, align = self._address(size)
        if self.maybe(0.3):
            name, source = "memset", str(self.operand_or_constant(Type(8)))
        elif self.maybe(0.6):  # Within one object, so that the two sides are known not to overlap.
            name, align = "memcpy", ir.MAX_ALIGNMENT
            base = self.random.choice(["%p", "%q", "@first"])
            to, other = self.random.sample([base, self.offset(base, 48)], 2)
            source = f"ptr align {align} {other}"
        else:
            name, source = "memmove", "ptr align {1} {0}".format(*self._address(size))
        self.do(f"call void @llvm.{name}(ptr align {align} {to}, {source}, i32 {size}, "
                f"i1 {self._volatile():d})")

    def _alloca(self, type: str) -> str:
        name = self.fresh("local")
        self._allocas.append(f"  {name} = alloca {type}")
        return name

    def add_local(self) -> None:
        """An object with a short life, whose stack slot a later one may take."""
        if self._depth > _MAX_DEPTH:
            return self.add_store()
        size = self.random.choice([8, 16, 16, 32])
        local = self._alloca(f"[{size} x i8], align {self.random.choice([16, 16, 32])}")
        self.do(f"call void @llvm.lifetime.start(ptr {local})")
        self.copy(local, self.random.choice(["%p", "%q", "@second"]), size)
        self._objects.append(_Object(local, size))
        results = self._scope(self.random.randint(1, 5), [self.any_type()])
        self._objects.pop()
        word = Type(8 * min(size, 8))
        results.append(self.load(word, self.offset(local, self.random.randrange(0, size, 8)), 8))
        if self.maybe(0.5):
            self.copy(self.result(size), local, size)
        self.do(f"call void @llvm.lifetime.end(ptr {local})")
        self.pool += results

    # Calls and control flow.

    def add_call(self) -> None:
        if self._depth > _MAX_DEPTH or self.maybe(0.6):
            self.pool.append(self.call(Type(32), "Disturb", f"ptr {self._address(4)[0]}",
                                       self.operand_or_constant(Type(32))))
            return
        name, result = f"{self._name}_{len(self._callees)}", self.any_type()
        parameters = [self.any_type() for _ in range(self.random.randrange(9))]
        callee = _Function(name, self._slots, self.random, self.types, _MAX_DEPTH)
        self._callees.append(callee.callee(result, parameters))
        self.pool.append(self.call(result, name, "ptr %q", "ptr %p",
                                   *map(self.operand_or_constant, parameters)))

    def _start(self, block: str) -> None:
        self.lines.append(f"{block[1:]}:")
        self._block = block

    def add_branch(self) -> None:
        if self._depth > _MAX_DEPTH:
            return self.add_select()
        types = [self.any_type() for _ in range(self.random.randrange(3))]
        join = self.fresh("join")
        arms = [self.fresh("arm") for _ in range(self.random.choice([1, 1, 2, 2, 4]))]
        edges = []
        if len(arms) == 1:
            skipped = [self.operand_or_constant(type) for type in types]
            self.do(f"br {self.condition()}, label {arms[0]}, label {join}")
            edges.append((self._block, skipped))
        elif len(arms) == 2:
            self.do(f"br {self.condition()}, label {arms[0]}, label {arms[1]}")
        else:
            self._switch(arms)
        for arm in arms:
            self._start(arm)
            results = self._scope(self.random.randrange(3), types)
            edges.append((self._block, results))
            self.do(f"br label {join}")
        self._start(join)
        for index, type in enumerate(types):
            incoming = ", ".join(f"[{values[index].name}, {block}]" for block, values in edges)
            self.pool.append(self.value(type, f"phi {type} {incoming}"))

    def _switch(self, arms: Sequence[str]) -> None:
        type = Type(self.random.choice([8, 13, 32, 64, 72]))
        base = self.number(type.bits)
        key = self.binary("add", self.below(self.operand(type), 16), integer(type, base))
        cases = " ".join(f"{integer(type, base + case)}, label {self.random.choice(arms)}"
                         for case in self.random.sample(range(12), self.random.randrange(10)))
        rest = " ".join(f"{integer(type, base + 12 + n)}, label {arm}"
                        for n, arm in enumerate(arms[1:]))
        self.do(f"switch {key}, label {arms[0]} [{cases} {rest}]")

    def add_loop(self) -> None:
        if self._depth > _MAX_DEPTH:
            return self.add_update()
        types = [self.any_type() for _ in range(self.random.randint(1, 3))]
        counter = Type(self.random.choice(_USUAL_WIDTHS))
        initial = [integer(counter, self.random.randint(2, 4)),
                   *map(self.operand_or_constant, types)]
        before, head, after = self._block, self.fresh("loop"), self.fresh("after")
        self.do(f"br label {head}")
        self._start(head)
        top = len(self.lines)
        phis = [Value(each.type, self.fresh()) for each in initial]
        self.pool += phis
        results = self._scope(self.random.randint(1, 5), types)
        following = [self.binary("add", phis[0], integer(counter, -1)), *results]
        self.lines[top:top] = [
            f"  {phi.name} = phi {phi.type} [{first.name}, {before}], [{then.name}, {self._block}]"
            for phi, first, then in zip(phis, initial, following)]
        self.do(f"br {self.compare('ne', following[0], integer(counter, 0))}, label {head}, "
                f"label {after}")
        self._start(after)
        self.pool += results


def generate(seed: int, has_double: bool) -> str:
    chance = random.Random(seed)
    types = [Type(bits) for bits in chance.sample(_USUAL_WIDTHS, 2)]
    if chance.random() < 0.5:
        types.append(Type(chance.choice(_ODD_WIDTHS)))
    if chance.random() < 0.2:
        types.append(chance.choice(_REALS))
    if chance.random() < 0.3:
        types += [chance.choice(_VECTORS), chance.choice(_VECTORS + _ODD_VECTORS)]
    if not has_double:
        types = [replace(each, bits=32) if each.real else each for each in types]
    return _Function(f"program_{seed}", ir.result_slots(), chance, types).program()
