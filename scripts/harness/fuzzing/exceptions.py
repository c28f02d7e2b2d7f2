"""Programs that throw through random frames, with many values live across each call.

Each function is a nest of branches, loops, try blocks, filters and clean-ups, shaped as in clang's
IR. Its variables are in SSA form, so landing pads have phis, and what a handler sees depends on
which call threw. tests/fuzz/exceptions.cc throws, and supplies frames of another compiler.
"""

import random
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field

from .ir import PARAMETERS, Type, Value, Writer, integer, result_slots

_I32, _I64 = Type(32), Type(64)
_TYPES = [_I32, _I32, _I64, _I64, _I64, Type(8), Type(16), Type(128), Type(32, real=True),
          Type(64, real=True), Type(64, real=True), Type(32, 4), Type(64, 2, real=True)]
_THROWN = ["ptr @_ZTIi", "ptr @_ZTIj", "ptr @_ZTIl"]
_PAIR = "{ ptr, i32 }"
_PERSONALITY = "personality ptr @__gxx_personality_v0"
_ATTRIBUTES = ["", "", "", "optsize", "minsize optsize", '"frame-pointer"="all"', "sspstrong"]
_MOST_THROWS = 40  # In one run of a function, since each takes long under an emulator.
_OBJECT_WORDS = 8

# A block, and the variables as they leave it.
Edge = tuple[str, list[Value]]


@dataclass(frozen=True)
class _Callee:
    name: str
    parameters: Sequence[Type]
    results: Sequence[Type]
    throws: int  # At most.
    convention: str = ""

    @property
    def result(self) -> str:
        return f"{{ {', '.join(map(str, self.results))} }}" if self.results else "void"


_MAY_THROW = _Callee("MayThrow", [_I32], [_I32], 1)


@dataclass
class _Scope:
    """A try block, a filter or, without clauses, a clean-up."""

    clauses: list[str]
    # The invokes that will share its next landing pad.
    pad: str = ""
    invokes: list[Edge] = field(default_factory=list)
    # What reaches its handlers, each with its exception.
    dispatch: str = ""
    arrivals: list[tuple[Edge, str]] = field(default_factory=list)


class _Function(Writer):
    def __init__(self, chance: random.Random, slots: Iterator[int],
                 callees: Sequence[_Callee], types: Sequence[Type]) -> None:
        super().__init__(slots)
        self._chance, self._callees, self._types = chance, callees, types
        self._block = "%entry"
        self._variables: list[Value] = []
        self._scopes: list[_Scope] = []
        self._objects = ["@first", "@second"]
        self._allocas: list[str] = []
        self._trips = 1
        self.throws = 0

    def body(self, arguments: Sequence[Value], results: Sequence[Type], catches_all: bool) -> str:
        self._variables = [*arguments, self.load(_I32, "@second", 4)]
        for _ in range(self._chance.choice([2, 6, 12, 24])):
            self._variables.append(self._computed(self._chance.choice(self._types)))
        if catches_all:
            self._catch_all()
        else:
            self._statements(3)
        self._record(len(self._variables) // 2)
        aggregate, kind = "zeroinitializer", _Callee("", [], results, 0).result
        for index, type in enumerate(results):
            aggregate = self.name(f"insertvalue {kind} {aggregate}, {self._any(type)}, {index}")
        self.do(f"ret {kind} {aggregate}" if results else "ret void")
        return "\n".join(["entry:", *self._allocas, *self.lines])

    # ---- Values ----

    def _any(self, type: Type) -> Value:
        value = self._chance.choice(self._variables)
        if value.type == type:
            return value
        if value.type.lanes:
            value = self.value(value.type.lane, f"extractelement {value}, i32 1")
        value = self.convert(value, type.lane, signed=True)
        if not type.lanes:
            return value
        return self.value(type, f"insertelement {type} zeroinitializer, {value}, i32 1")

    def _computed(self, type: Type) -> Value:
        opcodes = ["fadd", "fsub"] if type.real else ["add", "sub", "xor", "mul"]
        value = self.binary(self._chance.choice(opcodes), self._any(type), self._any(type))
        if type.real:
            return value
        return self.binary("add", value, integer(type, self._chance.getrandbits(20)))

    def _assign(self, value: Value) -> None:
        index = self._chance.randrange(len(self._variables))
        old = self._variables[index]
        self._variables, kept = [value], self._variables
        mixed = self.binary("fadd" if old.type.real else "xor", old, self._any(old.type))
        self._variables = [*kept[:index], mixed, *kept[index + 1:]]

    def _record(self, count: int) -> None:
        for value in self._chance.sample(self._variables, min(count, len(self._variables))):
            self.record(value)
        for pointer in self._objects[2:]:
            self.record(self.load(_I32, self._word(pointer), 4))

    def _word(self, pointer: str) -> str:
        return self.offset(pointer, 4 * self._chance.randrange(_OBJECT_WORDS))

    # ---- Blocks ----

    def _begin(self, block: str) -> None:
        self._block = block
        self.lines.append(f"{block[1:]}:")

    def _here(self) -> Edge:
        return self._block, list(self._variables)

    def _jump(self, block: str) -> Edge:
        self.do(f"br label {block}")
        return self._here()

    def _fork(self, condition: Value) -> str:
        """Goes on where the condition holds, and returns the other block."""
        yes, no = self.fresh("b"), self.fresh("b")
        self.do(f"br {condition}, label {yes}, label {no}")
        self._begin(yes)
        return no

    def _join(self, block: str, edges: Sequence[Edge]) -> None:
        self._begin(block)
        self._variables = []
        for values in zip(*(variables for _, variables in edges)):
            inputs = ", ".join(f"[{value.name}, {edge[0]}]" for value, edge in zip(values, edges))
            self._variables.append(values[0] if len(set(values)) == 1 else
                                   self.value(values[0].type, f"phi {values[0].type} {inputs}"))

    # ---- Statements ----

    def _statements(self, depth: int) -> None:
        simple = [self._compute, self._compute, self._set, self._access, self._call, self._call]
        nested: list[Callable[[int], None]] = [self._branch, self._loop, self._try, self._try,
                                               self._clean_up, self._with_object]
        for _ in range(self._chance.randint(2, 4)):
            if depth and self._chance.random() < 0.45:
                self._chance.choice(nested)(depth - 1)
            else:
                self._chance.choice(simple)()

    def _compute(self) -> None:
        for _ in range(self._chance.randint(1, 4)):
            self._assign(self._computed(self._chance.choice(self._types)))

    def _set(self) -> None:
        index = self._chance.randrange(len(self._variables))
        type = self._variables[index].type
        self._variables[index] = (self._any(type) if type.real or self._chance.random() < 0.5
                                  else integer(type, self._chance.getrandbits(7)))

    def _access(self) -> None:
        self._assign(self.load(_I32, self._word(self._chance.choice(self._objects)), 4))
        self.store(self._any(_I32), self._word(self._chance.choice(self._objects)), 4)

    def _branch(self, depth: int) -> None:
        bit = self.binary("and", self._any(_I32), integer(_I32, 1 << self._chance.randrange(6)))
        before, after, edges = list(self._variables), self.fresh("b"), []
        otherwise = self._fork(self.compare("eq", bit, integer(_I32, 0)))
        self._statements(depth)
        edges.append(self._jump(after))
        self._join(otherwise, [("", before)])
        self._statements(0)
        self._join(after, [*edges, self._jump(after)])

    def _loop(self, depth: int) -> None:
        trips, header = self._chance.randint(2, 3), self.fresh("b")
        entry, initial = self._jump(header)
        self._begin(header)
        place, counter = len(self.lines), Value(_I32, self.fresh())
        phis = [Value(value.type, self.fresh()) for value in initial]
        self._variables = list(phis)
        self._trips *= trips
        self._statements(depth)
        self._trips //= trips
        count, after = self.binary("add", counter, integer(_I32, 1)), self.fresh("b")
        self.do(f"br {self.compare('ult', count, integer(_I32, trips))}, "
                f"label {header}, label {after}")
        self.lines[place:place] = [
            f"  {phi.name} = phi {phi.type} [{first.name}, {entry}], [{last.name}, {self._block}]"
            for phi, first, last in zip([counter, *phis], [integer(_I32, 0), *initial],
                                        [count, *self._variables])]
        self._begin(after)

    def _with_object(self, depth: int) -> None:
        """An exception ends a fixed object's life in a clean-up, and leaves a dynamic one be."""
        size, is_dynamic = 4 * _OBJECT_WORDS, self._chance.random() < 0.3
        if is_dynamic:
            spare = self.binary("and", self._any(_I32), integer(_I32, 0x70))
            total = self.binary("add", spare, integer(_I32, size))
            pointer = self.name(f"alloca i8, {total}, align 16")
        else:
            pointer = self.fresh()
            self._allocas.append(f"  {pointer} = alloca [{size} x i8], align 16")
            self.do(f"call void @llvm.lifetime.start.p0(ptr {pointer})")
        self.do(f"call void @llvm.memset(ptr {pointer}, {self._any(Type(8))}, i32 {size}, i1 0)")
        self._objects.append(pointer)
        self._clean_up(depth, "" if is_dynamic else
                       f"call void @llvm.lifetime.end.p0(ptr {pointer})")
        self._objects.pop()

    # ---- Exceptions ----

    def _call(self) -> None:
        room = (_MOST_THROWS - self.throws) // self._trips
        affordable = [each for each in [_MAY_THROW, *self._callees] if each.throws <= room]
        if not affordable:
            return
        callee = self._chance.choice(affordable)
        self.throws += callee.throws * self._trips
        kind, target = callee.result, f"@{callee.name}"
        arguments = [str(self._any(type)) for type in callee.parameters]
        if callee is _MAY_THROW:
            kind = "i32"
            if self._chance.random() < 0.3:
                target = self.name("load volatile ptr, ptr @may_throw")
        elif list(callee.parameters) == [_I32] and not callee.results and not callee.convention:
            target, arguments = "@Relay", [f"ptr {target}", *arguments]
        result = self.fresh()
        start = f"{result} = " if callee.results else ""
        self._call_or_invoke(start, f"{callee.convention} {kind} {target}({', '.join(arguments)})")
        for index, type in enumerate(callee.results):
            self._assign(Value(type, result) if callee is _MAY_THROW else
                         self.value(type, f"extractvalue {kind} {result}, {index}"))

    def _call_or_invoke(self, start: str, call: str) -> None:
        if not self._scopes:
            return self.do(f"{start}call {call}")
        scope, normal = self._scopes[-1], self.fresh("b")
        scope.pad = scope.pad or self.fresh("pad")
        scope.invokes.append(self._here())
        self.do(f"{start}invoke {call} to label {normal} unwind label {scope.pad}")
        if self._chance.random() < 0.3:
            self._write_pad()
        self._begin(normal)

    def _write_pad(self) -> None:
        """For the innermost scope. A pad has the clauses of all the scopes around it."""
        scope, variables = self._scopes[-1], self._variables
        if not scope.invokes:
            return
        clauses = list(dict.fromkeys(clause for each in reversed(self._scopes)
                                     for clause in each.clauses))
        if "catch ptr null" in clauses:
            del clauses[clauses.index("catch ptr null") + 1:]
        if not all(each.clauses for each in self._scopes):
            clauses.insert(0, "cleanup")
        self._join(scope.pad, scope.invokes)
        self._pass_on(self.name(f"landingpad {_PAIR} {' '.join(clauses)}"))
        scope.pad, scope.invokes, self._variables = "", [], variables

    def _pass_on(self, exception: str) -> None:
        if not self._scopes:
            return self.do(f"resume {_PAIR} {exception}")
        scope = self._scopes[-1]
        scope.dispatch = scope.dispatch or self.fresh("dispatch")
        scope.arrivals.append((self._jump(scope.dispatch), exception))

    def _guard(self, depth: int, clauses: list[str], after: str) -> tuple[Edge, str | None]:
        """Returns the edge to `after`, and the exception in the block that it begins, if any."""
        self._scopes.append(scope := _Scope(clauses))
        self._statements(depth)
        self._call()
        done = self._jump(after)
        self._write_pad()
        self._scopes.pop()
        if not scope.arrivals:
            return done, None
        self._join(scope.dispatch, [edge for edge, _ in scope.arrivals])
        inputs = ", ".join(f"[{exception}, {edge[0]}]" for edge, exception in scope.arrivals)
        return done, self.name(f"phi {_PAIR} {inputs}")

    def _clean_up(self, depth: int, last_words: str = "") -> None:
        after = self.fresh("b")
        done, exception = self._guard(depth, [], after)
        if exception:
            self._record(8)
            self._assign(self.call(_I32, "Disturb", f"ptr {self._objects[-1]}", self._any(_I32)))
            self._record(4)
            self.do(last_words)
            self._pass_on(exception)
        self._join(after, [done])
        self.do(last_words)

    def _clauses(self) -> list[str]:
        types = self._chance.sample(_THROWN, self._chance.randint(0, 2))
        if self._chance.random() < 0.2:
            listed = f"[{', '.join(types)}]" if types else "zeroinitializer"
            return [f"filter [{len(types)} x ptr] {listed}"]
        return [f"catch {type}" for type in types or ["ptr null"]]

    def _catch_all(self) -> None:
        """Lets nothing out, so its handler makes no call that may throw."""
        after = self.fresh("b")
        done, exception = self._guard(3, ["catch ptr null"], after)
        if exception:
            self._take(exception)
        self._join(after, [done, self._jump(after)] if exception else [done])

    def _take(self, exception: str) -> None:
        pointer = self.name(f"extractvalue {_PAIR} {exception}, 0")
        self._record(8)
        self._assign(self.call(_I32, "Take", f"ptr {pointer}"))

    def _try(self, depth: int) -> None:
        clauses, after = self._clauses(), self.fresh("b")
        done, exception = self._guard(depth, clauses, after)
        edges = [done]
        if exception:
            for clause in clauses:
                before = list(self._variables)
                otherwise = self._fork(self._applies(clause, exception))
                self._take(exception)
                self._statements(0)
                edges.append(self._jump(after))
                self._join(otherwise, [("", before)])
            self._pass_on(exception)
        self._join(after, edges)

    def _applies(self, clause: str, exception: str) -> Value:
        if clause == "catch ptr null":
            return integer(Type(1), 1)
        selector = self.value(_I32, f"extractvalue {_PAIR} {exception}, 1")
        if clause.startswith("filter"):
            return self.compare("slt", selector, integer(_I32, 0))
        return self.compare("eq", selector,
                            self.call(_I32, "llvm.eh.typeid.for", clause.removeprefix("catch ")))


def generate(seed: int, has_int128: bool) -> str:
    types = [each for each in _TYPES if has_int128 or each.bits != 128]
    chance, slots = random.Random(f"exceptions {seed}"), result_slots()
    callees: list[_Callee] = []
    texts = []
    for number in range(chance.randint(1, 4)):
        name, is_relayed = f"program_{seed}_{number}", chance.random() < 0.25
        parameters = [_I32] if is_relayed else chance.choices(types, k=chance.choice([1, 3, 12]))
        results = [] if is_relayed else chance.choices(types, k=chance.choice([0, 1, 1, 2, 5]))
        linkage = chance.choice(["", "internal", "linkonce_odr"])
        convention = "fastcc" if linkage == "internal" and not is_relayed else ""
        function = _Function(chance, slots, callees, types)
        arguments = [Value(type, f"%a{index}") for index, type in enumerate(parameters)]
        body = function.body(arguments, results, catches_all=False)
        callees.append(_Callee(name, parameters, results, function.throws, convention))
        comdat = "comdat" if linkage == "linkonce_odr" else ""
        texts += [f"${name} = comdat any" if comdat else "",
                  f"define {linkage} {convention} {callees[-1].result} "
                  f"@{name}({', '.join(map(str, arguments))}) {chance.choice(_ATTRIBUTES)} "
                  f"{comdat} {_PERSONALITY} {{", body, "}"]
    arguments = [Value(_I32, "%x"), Value(_I64, "%y"), Value(Type(8), "%z")]
    body = _Function(chance, slots, callees, types).body(arguments, [], catches_all=True)
    return "\n".join([*texts, f"define void @program_{seed}({PARAMETERS}) {_PERSONALITY} {{", body,
                      "}", ""])
