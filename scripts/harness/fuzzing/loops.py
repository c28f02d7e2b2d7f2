"""Random counted loops, for strength reduction and for accesses that move their pointer.

Counters start anywhere and may wrap around. Each address is arranged to stay within its object
for as many iterations as the loop can have.
"""

import random
from dataclasses import dataclass

from . import ir
from .ir import Type, Value, Writer, integer

_MOST_TRIPS = 8
_LONGEST_STRIDE = 12
_WIDEST = 8
# How far an access may lie from its stream's address.
_SPREAD = 8


@dataclass(frozen=True)
class _Counter:
    phi: Value
    start: Value
    step: int
    next: Value


class _Program(Writer):
    def __init__(self, seed: int, word_bits: int) -> None:
        super().__init__(ir.result_slots())
        self._chance = random.Random(f"loops {seed}")
        self._word = Type(word_bits)
        self._block = "%entry"
        self.lines.append("entry:")
        self.do(f"%own = alloca [{ir.OBJECT_BYTES} x i8], align {ir.MAX_ALIGNMENT}")
        self.copy("%own", "%q", ir.OBJECT_BYTES)
        # What may be used anywhere from here on.
        self._known = [self.convert(Value(Type(bits), name), self._word)
                       for bits, name in ((32, "%x"), (64, "%y"), (8, "%z"))]

    def _number(self, number: int) -> Value:
        return integer(self._word, number)

    def _begin(self, block: str) -> None:
        self.lines.append(f"{block[1:]}:")
        self._block = block

    def _invariant(self) -> Value:
        if self._chance.random() < 0.5:
            return self._chance.choice(self._known)
        return self._number(self._chance.choice([0, 0, 0, 1, -1, -3, 7, 100, -128, 1 << 15]))

    def _scaled(self, value: Value, factor: int) -> Value:
        if factor > 0 and factor.bit_count() == 1:
            return self.binary("shl", value, self._number(factor.bit_length() - 1))
        return self.binary("mul", value, self._number(factor))

    def _at(self, pointer: str, distance: Value) -> str:
        return self.name(f"getelementptr i8, ptr {pointer}, {distance}")

    def _place(self, stride: int) -> tuple[str, int]:
        """Returns an object, and where a stream may begin in it."""
        travel = abs(stride) * (_MOST_TRIPS - 1)
        first = self._chance.randrange(_SPREAD, ir.OBJECT_BYTES - travel - _SPREAD - _WIDEST, 4)
        return (self._chance.choice(["%p", "%q", "%r", "%own", "@first", "@second"]),
                first + (travel if stride < 0 else 0))

    def _access(self, address: str, align: int, total: Value) -> Value:
        chance = self._chance
        distance = chance.choice([0, 0, 0, 4, -4, 8, -8, 1, -2])
        address = self._at(address, self._number(distance)) if distance else address
        type = Type(chance.choice([8, 8, 16, 32, 32, 64]))
        align = min(align, distance & -distance or align, type.size)
        volatile = chance.random() < 0.1 and align == type.size
        if chance.random() < 0.4:
            self.store(self.convert(total, type), address, align, volatile)
            return total
        loaded = self.convert(self.load(type, address, align, volatile), self._word,
                              signed=chance.random() < 0.5)
        return self.binary(chance.choice(["add", "xor", "sub"]), total, loaded)

    def loop(self) -> None:
        chance, word = self._chance, self._word
        header, latch, after = (self.fresh(stem) for stem in ("header", "latch", "after"))
        trips = (self._number(chance.randint(1, _MOST_TRIPS)) if chance.random() < 0.4 else
                 self.binary("add", self.below(chance.choice(self._known), _MOST_TRIPS),
                             self._number(1)))
        counters = [_Counter(Value(word, self.fresh("i")), self._invariant(),
                             chance.choice([1, 1, 1, -1, -1, 2, 3, 4, -4]),
                             Value(word, self.fresh("next"))) for _ in range(chance.randint(1, 3))]
        # A stream is a pointer that steps, or a base and a multiple of a counter.
        pointers: list[tuple[str, str, int]] = []
        indexed: list[tuple[str, Value | None, _Counter, int]] = []
        for _ in range(chance.choice([0, 1, 1, 2, 2, 3, 6])):
            counter = chance.choice(counters)
            most = _LONGEST_STRIDE // abs(counter.step)
            factor = chance.choice([each for each in (1, 1, 2, 4, 4, 8, 3, 12, -1, -4)
                                    if abs(each) <= most])
            base, first = self._place(factor * counter.step)
            if chance.random() < 0.3:
                pointers.append((self.fresh("walker"), self._at(base, self._number(first)),
                                 factor * counter.step))
            else:
                bias = self.binary("sub", self._number(first), self._scaled(counter.start, factor))
                # The reference for 16 bits runs on the host, where only the index wraps around.
                indexed.append((base, bias, counter, factor)
                               if word.bits == 16 or chance.random() < 0.3
                               else (self._at(base, bias), None, counter, factor))
        tested = chance.choice(counters)
        tests_next = chance.random() < 0.7
        steps = trips if tests_next else self.binary("sub", trips, self._number(1))
        limit = self.binary("add", tested.start, self._scaled(steps, tested.step))
        ends = [self._at(start, self._scaled(trips, stride)) for _, start, stride in pointers]
        follows = self.binary("sub", tested.start, self._number(chance.choice([tested.step, 5])))
        factor_of_sum = chance.choice(self._known)

        entry, skipped = self._block, self.fresh("skipped")
        is_guarded = chance.random() < 0.4
        if is_guarded:
            enters = self.compare("ne", self.below(chance.choice(self._known), 8), self._number(0))
            self.do(f"br {enters}, label {header}, label {skipped}")
        else:
            self.do(f"br label {header}")
        self._begin(header)
        total, trailer, last_total = (Value(word, self.fresh()) for _ in range(3))
        for phi, start, again in [*((each.phi, each.start, each.next) for each in counters),
                                  (total, self._number(0), last_total),
                                  (trailer, follows, tested.phi)]:
            self.do(f"{phi.name} = phi {word} [{start.name}, {entry}], [{again.name}, {latch}]")
        for walker, start_of_walk, _ in pointers:
            self.do(f"{walker} = phi ptr [{start_of_walk}, {entry}], [{walker}.next, {latch}]")

        def step() -> None:
            for each in counters:
                self.do(f"{each.next.name} = add {each.phi}, {self._number(each.step).name}")
            for walker, _, stride in pointers:
                self.do(f"{walker}.next = getelementptr i8, ptr {walker}, {word} {stride}")

        def work(total: Value) -> Value:
            for _ in range(chance.randint(0, 4)):
                kind = chance.random()
                if kind < 0.55 and indexed:
                    base, bias, counter, factor = chance.choice(indexed)
                    stride, index = factor * counter.step, self._scaled(counter.phi, factor)
                    address = self._at(base, self.binary("add", index, bias) if bias else index)
                    total = self._access(address, min(stride & -stride, 4), total)
                elif kind < 0.85 and pointers:
                    walker, _, stride = chance.choice(pointers)
                    total = self._access(walker, min(stride & -stride, 4), total)
                elif kind > 0.97:
                    self.call(Type(32), "Disturb", "ptr %q", self.convert(total, Type(32)))
                elif kind > 0.88:
                    moving = chance.choice([trailer, *(each.phi for each in counters)])
                    total = self.binary("add", total, self.binary("mul", moving, factor_of_sum))
            return total

        steps_early = chance.random() < 0.3
        if steps_early:
            step()
        total = work(total)
        results = [total, trailer, *(each.phi for each in counters)]
        shape = chance.random()
        rare = self.compare("eq", self.below(total, 4), self._number(0))
        if shape < 0.3:
            arm, before = self.fresh("arm"), self._block
            self.do(f"br {rare}, label {arm}, label {latch}")
            self._begin(arm)
            changed = work(total)
            self.do(f"br label {latch}")
            self._begin(latch)
            total = self.value(word,
                               f"phi {word} [{total.name}, {before}], [{changed.name}, {arm}]")
        else:
            self.do(f"br {rare}, label {after}, label {latch}" if shape < 0.45
                    else f"br label {latch}")
            self._begin(latch)
        self.do(f"{last_total.name} = add {work(total)}, 1")
        if not steps_early:
            step()
        if pointers and chance.random() < 0.4:
            done = self.value(Type(1), f"icmp eq ptr {pointers[0][0]}.next, {ends[0]}")
        else:
            done = self.compare("eq", tested.next if tests_next else tested.phi, limit)
        self.do(f"br {done}, label {after}, label {header}")

        self._begin(after)
        if not 0.3 <= shape < 0.45:
            results += [last_total, *(each.next for each in counters)]
            self.record(last_total)
        kept = chance.sample(results, chance.randint(1, 3))
        for value in kept:
            self.record(value)
        if is_guarded:
            self.do(f"br label {skipped}")
            self._begin(skipped)
            kept = [self.value(word, f"phi {word} [{kept[0].name}, {after}], [9, {entry}]")]
        self._known += kept

    def nest(self) -> None:
        """The inner loops may start from the outer one's counter."""
        entry, outer, end = self._block, self.fresh("outer"), self.fresh("end")
        self.do(f"br label {outer}")
        self._begin(outer)
        count = self.value(self._word, f"phi {self._word} [0, {entry}], [{outer}.next, {end}]")
        self._known.append(count)
        for _ in range(self._chance.randint(1, 2)):
            self.loop()
        self.do(f"br label {end}")
        self._begin(end)
        self.do(f"{outer}.next = add {count}, 1")
        done = self.compare("eq", count, self._number(2))
        self.do(f"br {done}, label {end}.after, label {outer}")
        self._begin(f"{end}.after")

    def write(self) -> None:
        for _ in range(self._chance.randint(1, 3)):
            self.nest() if self._chance.random() < 0.25 else self.loop()
        self.copy(self.result(ir.OBJECT_BYTES), "%own", ir.OBJECT_BYTES)
        self.do("ret void")


def generate(seed: int, word_bits: int) -> str:
    program = _Program(seed, word_bits)
    program.write()
    size = " optsize" * (seed % 3 == 0)
    return "\n".join([f"define void @program_{seed}({ir.PARAMETERS}) nounwind{size} {{",
                      *program.lines, "}", ""])
