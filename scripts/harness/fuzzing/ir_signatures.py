"""Random signatures in LLVM IR, each as a caller and a callee for tests/fuzz/signatures.c."""

import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from ..platforms import S390X, X86_64, Platform

_FLOAT_BITS = {"half": 16, "float": 32, "double": 64, "x86_fp80": 80, "fp128": 128}


@dataclass(frozen=True)
class Leaf:
    """A scalar, or with `lanes` a vector."""

    element: str
    lanes: int = 0

    def __str__(self) -> str:
        return f"<{self.lanes} x {self.element}>" if self.lanes else self.element

    @property
    def is_integer(self) -> bool:
        return self.element.startswith("i")

    @property
    def bits(self) -> int:
        """Of one lane."""
        return int(self.element[1:]) if self.is_integer else _FLOAT_BITS.get(self.element, 64)

    @property
    def stored(self) -> "Leaf":
        """What it is read from. That is wider where there are upper bits to get wrong."""
        if not self.is_integer:
            return self
        if self.lanes:
            return Leaf(f"i{max(8, 1 << (self.bits - 1).bit_length())}", self.lanes)
        return Leaf(f"i{(self.bits + 63) // 64 * 64}")


@dataclass(frozen=True)
class Aggregate:
    spelling: str
    members: Sequence["Type"]

    def __str__(self) -> str:
        return self.spelling


Type = Leaf | Aggregate


def _leaves(type_: Type, path: str = "") -> Iterator[tuple[Leaf, str]]:
    """Yields each with the indices that extractvalue needs."""
    if isinstance(type_, Leaf):
        yield type_, path
    else:
        for index, member in enumerate(type_.members):
            yield from _leaves(member, f"{path}, {index}")


def _slot(leaf: Leaf) -> int:
    """Returns how many bytes of `given` it takes."""
    return (leaf.stored.bits * max(leaf.lanes, 1) + 63) // 64 * 8


@dataclass(frozen=True)
class Parameter:
    type: Type
    offset: int  # In `given`.
    attributes: str = ""
    # For byval and sret, the size of what it points to.
    pointee: int = 0

    def __str__(self) -> str:
        return f"{self.type} {self.attributes}"


class _Body:
    """The instructions of one function."""

    def __init__(self) -> None:
        self.lines: list[str] = []

    def value(self, instruction: str) -> str:
        self.lines.append(f"%v{len(self.lines)} = {instruction}")
        return f"%v{len(self.lines) - 1}"

    def copy(self, to: str, source: str, size: int) -> None:
        self.lines.append(f"call void @llvm.memcpy.p0.p0.i32(ptr {to}, ptr {source}, i32 {size}, "
                          "i1 false)")

    def send(self, parameter: Parameter) -> str:
        """Returns its value, read from `given`."""
        whole, offset = "poison", parameter.offset
        for leaf, path in _leaves(parameter.type):
            value = self._load(leaf.stored, "given", offset)
            if leaf != leaf.stored:
                value = self.value(f"trunc {leaf.stored} {value} to {leaf}")
            whole = (self.value(f"insertvalue {parameter.type} {whole}, {leaf} {value}{path}")
                     if path else value)
            offset += _slot(leaf)
        return whole

    def receive(self, parameter: Parameter, whole: str) -> None:
        """Leaves `seen` as it is if the value is right."""
        offset = parameter.offset
        for leaf, path in _leaves(parameter.type):
            value = self.value(f"extractvalue {parameter.type} {whole}{path}") if path else whole
            if leaf != leaf.stored:
                extend = "sext" if "signext" in parameter.attributes else "zext"
                value = self._restore_upper_bits(leaf, value, extend, offset)
            self._store(leaf.stored, value, offset)
            offset += _slot(leaf)

    def _restore_upper_bits(self, leaf: Leaf, value: str, extend: str, offset: int) -> str:
        # Going through memory shows the bits that the extension took on trust.
        wide = leaf.stored
        self._store(wide, self.value(f"{extend} {leaf} {value} to {wide}"), offset)
        got, given = self._load(wide, "seen", offset), self._load(wide, "given", offset)
        narrow = self.value(f"trunc {wide} {given} to {leaf}")
        expected = self.value(f"{extend} {leaf} {narrow} to {wide}")
        difference = self.value(f"xor {wide} {got}, {expected}")
        return self.value(f"xor {wide} {difference}, {given}")

    def _load(self, leaf: Leaf, array: str, offset: int) -> str:
        return self.value(f"load volatile {leaf}, ptr {_at(array, offset)}, align 8")

    def _store(self, leaf: Leaf, value: str, offset: int) -> None:
        self.lines.append(f"store volatile {leaf} {value}, ptr {_at('seen', offset)}, align 8")

    def define(self, header: str) -> str:
        return "\n  ".join([f"define {header} nounwind {{", *self.lines]) + "\n}\n"


def _at(array: str, offset: int) -> str:
    return f"getelementptr (i8, ptr @{array}, i32 {offset})"


class Signature:
    def __init__(self, seed: int, platform: Platform) -> None:
        self._seed, self._platform = seed, platform
        self._chance = chance = random.Random(f"ir signature {seed}")
        self.bytes = 0
        self._is_vararg = chance.random() < 0.15
        self._convention = "fastcc" if not self._is_vararg and chance.random() < 0.25 else ""
        self._result = self._value(aggregates=0.5) if chance.random() < 0.85 else None
        self._named = [self._pointer("sret")] if not self._result and chance.random() < 0.5 else []
        # A run of simple arguments takes the others to the end of the registers.
        filler = Leaf(chance.choice(["i32", "ptr", "double", "float"]), chance.choice([0, 0, 0, 2]))
        self._named += [self._parameter(filler) for _ in range(chance.choice([0, 0, 1, 3, 5, 7]))]
        if platform.has_homogeneous_aggregates:
            self._named += [self._floats() for _ in range(chance.choice([0, 0, 2, 4, 6, 8]))]
        self._named += [self._pointer("byval") if chance.random() < 0.1 else self._value(0.15)
                        for _ in range(chance.randint(1, 4))]
        # llc has no va_arg instruction for s390x. C's signatures cover that.
        unnamed = chance.randint(0, 4) if self._is_vararg and platform is not S390X else 0
        self._unnamed = [self._parameter(Leaf(chance.choice(["i32", "i64", "double", "ptr"])))
                         for _ in range(unnamed)]
        self._has_tail_call = (chance.random() < 0.2 and not self._is_vararg and
                               not any(parameter.pointee for parameter in self._named))

    def _element(self) -> str:
        chance = self._chance
        if chance.random() < 0.2:
            return f"i{chance.choice([1, 1, 1, 3, 12, 17, 24, 33, 48, 65, 96, 128, 128, 129, 192])}"
        if chance.random() < 0.15 and self._platform is X86_64:
            return chance.choice(["half", "half", "x86_fp80"])
        return chance.choice(["i8", "i16", "i32", "i64", "float", "double"] * 3 + ["ptr", "fp128"])

    def _type(self, aggregates: float) -> Type:
        chance = self._chance
        if chance.random() < aggregates:
            members = [self._type(aggregates / 3) for _ in range(chance.randint(1, 4))]
            if chance.random() < 0.3:
                return Aggregate(f"[{len(members)} x {members[0]}]", members[:1] * len(members))
            spelling = "{" + ", ".join(map(str, members)) + "}"
            return Aggregate(f"<{spelling}>" if chance.random() < 0.1 else spelling, members)
        scalar = Leaf(self._element())
        if chance.random() < 0.7 or scalar.element == "x86_fp80":
            return scalar
        counts = [1, 2, 2, 3, 3, 4, 4, 5, 6, 7, 8, 8, 9, 12, 16, 32]
        return Leaf(scalar.element,
                    chance.choice([count for count in counts if count * scalar.bits <= 512]))

    def _parameter(self, type_: Type, attributes: str = "", pointee: int = 0) -> Parameter:
        parameter = Parameter(type_, self.bytes, attributes, pointee)
        self.bytes += (pointee + 7) // 8 * 8 or sum(_slot(leaf) for leaf, _ in _leaves(type_))
        return parameter

    def _value(self, aggregates: float) -> Parameter:
        type_ = self._type(aggregates)
        attributes = [""]
        if isinstance(type_, Leaf) and type_.is_integer and not type_.lanes:
            attributes += ["signext", "zeroext"]
        # Only parameters may have this, and the result is drawn first.
        if self.bytes and self._chance.random() < 0.1:
            attributes = [f"alignstack({self._chance.choice([4, 8, 16, 32])})"]
        return self._parameter(type_, self._chance.choice(attributes))

    def _floats(self) -> Parameter:
        """Mostly a homogeneous aggregate. An array of integers may come to lie after one."""
        chance = self._chance
        leaf = Leaf(chance.choice(["float", "double"] * 3 + ["i32", "i64"]))
        count = chance.randint(0, 5)
        members: list[Type] = [leaf] * count
        spelling = chance.choice([f"[{count} x {leaf}]", "{" + ", ".join(map(str, members)) + "}"])
        return self._parameter(Aggregate(spelling, members) if count else leaf,
                               chance.choice([""] * 8 + ["alignstack(4)", "alignstack(8)"]))

    def _pointer(self, kind: str) -> Parameter:
        align = self._chance.choice([1, 2, 4, 4, 8, 8, 16, 32])
        size = align * self._chance.randint(1, max(2, 40 // align))
        self.bytes += -self.bytes % align
        return self._parameter(Leaf("ptr"), f"{kind}([{size} x i8]) align {align}", size)

    def text(self) -> str:
        """Returns SIDE_caller_SEED and SIDE_callee_SEED."""
        return self._callee() + self._caller() + (self._forwarder() if self._has_tail_call else "")

    def _returns(self) -> str:
        result = f"{self._result.attributes} {self._result.type}" if self._result else "void"
        return f"{self._convention} {result}"

    def _header(self, role: str) -> str:
        parameters = [f"{parameter} %a{index}" for index, parameter in enumerate(self._named)]
        return (f"{self._returns()} @SIDE_{role}_{self._seed}"
                f"({', '.join(parameters + ['...'] * self._is_vararg)})")

    def _call(self, body: _Body, callee: str, values: Sequence[str], prefix: str = "") -> str:
        types = [str(parameter.type) for parameter in self._named] + ["..."] * self._is_vararg
        arguments = [f"{parameter} {value}"
                     for parameter, value in zip(self._named + self._unnamed, values)]
        call = (f"{prefix}call {self._returns()} ({', '.join(types)}) "
                f"{callee}({', '.join(arguments)})")
        if self._result:
            return body.value(call)
        body.lines.append(call)
        return ""

    def _callee(self) -> str:
        body = _Body()
        for index, parameter in enumerate(self._named):
            if parameter.attributes.startswith("sret"):
                body.copy(f"%a{index}", _at("given", parameter.offset), parameter.pointee)
            elif parameter.pointee:
                body.copy(_at("seen", parameter.offset), f"%a{index}", parameter.pointee)
            else:
                body.receive(parameter, f"%a{index}")
        if self._unnamed:
            va_list = body.value("alloca [4 x i64]")
            body.lines.append(f"call void @llvm.va_start.p0(ptr {va_list})")
            for parameter in self._unnamed:
                body.receive(parameter, body.value(f"va_arg ptr {va_list}, {parameter.type}"))
        body.lines.append(f"ret {self._result.type} {body.send(self._result)}"
                          if self._result else "ret void")
        return body.define(self._header("callee"))

    def _caller(self) -> str:
        body = _Body()
        first = self._named[0]
        has_sret = first.attributes.startswith("sret")
        values = [body.value(f"alloca [{first.pointee} x i8], align 32")] if has_sret else []
        values += [_at("given", parameter.offset) if parameter.pointee else body.send(parameter)
                   for parameter in (self._named + self._unnamed)[len(values):]]
        callee = (f"@SIDE_forwarder_{self._seed}" if self._has_tail_call
                  else body.value("load ptr, ptr @callee"))
        result = self._call(body, callee, values)
        if self._result:
            body.receive(self._result, result)
        if has_sret:
            body.copy(_at("seen", first.offset), values[0], first.pointee)
        body.lines.append("ret void")
        return body.define(f"void @SIDE_caller_{self._seed}()")

    def _forwarder(self) -> str:
        body = _Body()
        result = self._call(body, body.value("load ptr, ptr @callee"),
                            [f"%a{index}" for index in range(len(self._named))], "tail ")
        body.lines.append(f"ret {self._result.type} {result}" if self._result else "ret void")
        return body.define(self._header("forwarder"))


def module(seeds: Sequence[int], platform: Platform) -> str:
    signatures = {seed: Signature(seed, platform) for seed in seeds}
    case = "{ptr, ptr, ptr, ptr}"
    cases = [f"{case} {{ptr inttoptr (i32 {seed} to ptr), ptr inttoptr (i32 {each.bytes} to ptr), "
             f"ptr @SIDE_caller_{seed}, ptr @SIDE_callee_{seed}}}"
             for seed, each in signatures.items()] + [f"{case} zeroinitializer"]
    return "\n".join([
        "@given = external dso_local global [0 x i8], align 64",
        "@seen = external dso_local global [0 x i8], align 64",
        "@callee = external dso_local global ptr",
        f"@SIDE_cases = constant [{len(cases)} x {case}] [{', '.join(cases)}]",
        *(each.text() for each in signatures.values())])
