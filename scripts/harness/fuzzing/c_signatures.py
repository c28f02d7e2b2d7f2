"""Random signatures in C, each as a caller and a callee for tests/fuzz/signatures.c."""

import random
from collections.abc import Sequence
from dataclasses import dataclass, replace

from ..platforms import AVR, X86_64, Platform

_PRELUDE = """\
#include <stdarg.h>
extern unsigned char given[] __attribute__((aligned(64))), seen[] __attribute__((aligned(64)));
typedef void (*Function)(void);
extern Function callee;
#define SEND_BYTES(x, at, size) __builtin_memcpy(&(x), given + (at), size)
#define RECEIVE_BYTES(x, at, size) __builtin_memcpy(seen + (at), &(x), size)
// An integer is cut from a wider one, and widened again where no optimiser can see it.
#define SEND_NUMBER(x, at, Wide) ((x) = *(volatile Wide*)(given + (at)))
#define RECEIVE_NUMBER(x, at, Wide) \\
  do { \\
    volatile Wide got = (x); \\
    SEND_NUMBER(x, at, Wide); \\
    seen[at] ^= got != (Wide)(x); \\
  } while (0)
"""

_LANE_BYTES = {"char": 1, "short": 2, "int": 4, "long long": 8, "float": 4, "double": 8,
               "_Float16": 2, "__int128": 16}


@dataclass(frozen=True)
class Field:
    """Something that holds a value: a variable, or a member however deep."""

    path: str
    size: int
    # For a number, the type that it is cut from. Anything else is copied as `size` bytes.
    wide: str = ""


@dataclass(frozen=True)
class Type:
    name: str
    fields: Sequence[Field]
    # Whether it would become another type as a variable argument.
    is_promoted: bool = False


class Signature:
    def __init__(self, seed: int, platform: Platform) -> None:
        self._seed, self._platform = seed, platform
        self._chance = chance = random.Random(f"c signature {seed}")
        self._typedefs: list[str] = []
        self.bytes = 0
        # With most members of one type, structs are often homogeneous.
        self._usual_float = (chance.choice([None, ("float", 4), ("double", 8)])
                             if platform.has_homogeneous_aggregates else None)
        self._result = self._type(0.5) if chance.random() < 0.9 else None
        # A run of simple arguments takes the others to the end of the registers.
        filler = chance.choice([self._number("int", 32),
                                self._bytes("double", 4 if platform is AVR else 8)])
        self._arguments = [filler] * chance.choice([0, 0, 1, 3, 5, 7])
        most = 10 if self._usual_float else 4
        self._arguments += [self._argument() for _ in range(chance.randint(1, most))]
        self._num_named = len(self._arguments)
        self._is_vararg = chance.random() < 0.3
        if self._is_vararg:
            unnamed = [self._unnamed() for _ in range(chance.randint(1, 4))]
            self._arguments += [type_ for type_ in unnamed if not type_.is_promoted]

    def _argument(self) -> Type:
        type_ = self._type(0.3)
        if self._platform is not AVR or [field.path for field in type_.fields] == [""]:
            return type_
        # Unlike avr-gcc, clang passes each member of an AVR struct as an argument of its own. They
        # agree on a struct with one member.
        return Type(self._typedef(f"struct {{ {type_.name} whole; }}"),
                    [replace(field, path=_within(field.path, ".whole")) for field in type_.fields])

    def _unnamed(self) -> Type:
        # On AVR, clang's va_arg takes anything else for a pointer to it.
        return self._avr_scalar() if self._platform is AVR else self._type(0.3)

    def _typedef(self, before: str, after: str = "") -> str:
        name = f"T{self._seed}_{len(self._typedefs)}"
        self._typedefs.append(f"typedef {before} {name}{after};")
        return name

    @staticmethod
    def _number(name: str, bits: int) -> Type:
        words = (bits + 63) // 64
        wide = "long long" if words == 1 else f"_BitInt({64 * words})"
        return Type(name, [Field("", 8 * words, wide)], is_promoted=bits < 32)

    @staticmethod
    def _bytes(name: str, size: int) -> Type:
        return Type(name, [Field("", size)], is_promoted=name in ("float", "_Float16"))

    def _avr_scalar(self) -> Type:
        name, bits = self._chance.choice([("char", 8)] * 3 + [
            ("int", 16), ("long", 32), ("long long", 64), ("_Bool", 1), ("double", 32)])
        if name == "double":
            return self._bytes(name, 4)
        sign = "" if name == "_Bool" else self._chance.choice(["signed ", "unsigned "])
        return Type(sign + name, [Field("", 8, "long long" if bits > 16 else "long")], bits < 16)

    def _scalar(self) -> Type:
        chance = self._chance
        is_x86, is_board = self._platform is X86_64, bool(self._platform.board)
        sign = chance.choice(["signed", "unsigned"])
        kind = chance.random()
        if kind < 0.35:
            name = chance.choice(["char", "short", "int", "long long"])
            return self._number(f"{sign} {name}", 8 * _LANE_BYTES[name])
        if kind < 0.5:
            bits = chance.choice([2, 7, 17, 32, 33, 64, 65, 96, 128] + [129, 200] * is_x86)
            return self._number(f"{sign} _BitInt({bits})", bits)
        if kind < 0.55:
            return self._number("_Bool", 1)
        if kind < 0.6 and not is_board:
            return self._number(f"{sign} __int128", 128)
        # Only x86-64 has _Float16, so elsewhere a few are enough to see it refused.
        if chance.random() < (0.15 if is_x86 else 0.005):
            return self._bytes("_Float16", 2)
        long_double = ("long double", 10 if is_x86 else 8 if is_board else 16)
        name, size = chance.choice([("float", 4), ("double", 8)] * 2 + [long_double] +
                                   [("__float128", 16)] * is_x86)
        if chance.random() < 0.25:
            return Type(f"_Complex {name}", [Field("__real__ ", size), Field("__imag__ ", size)])
        return self._bytes(name, size)

    def _vector(self) -> Type:
        chance = self._chance
        if chance.random() < 0.05:
            lanes = chance.choice([8, 16, 32, 64, 128])
            name = self._typedef("_Bool", f" __attribute__((ext_vector_type({lanes})))")
            return self._bytes(name, lanes // 8)
        absent = {"_Float16": self._platform is not X86_64, "__int128": self._platform.board}
        element = chance.choice([name for name in _LANE_BYTES if not absent.get(name)])
        size = _LANE_BYTES[element]
        counts = [1, 2, 2, 3, 3, 4, 4, 5, 6, 7, 8, 8, 12, 16, 32]
        lanes = chance.choice([count for count in counts if count * size <= 64])
        shape = chance.choice([f"ext_vector_type({lanes})", f"vector_size({lanes * size})"])
        return self._bytes(self._typedef(element, f" __attribute__(({shape}))"), lanes * size)

    def _record(self, records: float) -> Type:
        chance = self._chance
        is_union = chance.random() < 0.15
        members: list[str] = []
        fields: list[Field] = []
        # clang crashes on an empty struct for AVR.
        is_avr = self._platform is AVR
        widest = 15 if is_avr else 31
        for index in range(chance.choice([int(is_avr), 1, 1, 1, 2, 2, 2, 2, 3, 3, 4])):
            member, suffix, places = self._type(records / 3), "", [""]
            if chance.random() < 0.1:
                member, suffix = self._number("int", 32), f" : {chance.randint(2, widest)}"
            elif chance.random() < 0.15:
                places = [f"[{i}]" for i in range(chance.randint(1, 3))]
                suffix = f"[{len(places)}]"
            members.append(f"{member.name} m{index}{suffix};")
            # A union holds its first member.
            if index == 0 or not is_union:
                fields += [Field(_within(field.path, f".m{index}{place}"), field.size, field.wide)
                           for place in places for field in member.fields]
        layout = chance.choice([""] * 12 + ["packed"] +
                               ["aligned(16)", "aligned(32)"] * (not is_avr))
        return Type(self._typedef(f"{'union' if is_union else 'struct'} __attribute__(({layout})) "
                                  f"{{ {' '.join(members)} }}"), fields)

    def _type(self, records: float) -> Type:
        if self._chance.random() < records:
            return self._record(records)
        if self._platform is AVR:
            return self._avr_scalar()
        if self._usual_float and self._chance.random() < 0.8:
            return self._bytes(*self._usual_float)
        return self._vector() if self._chance.random() < 0.3 else self._scalar()

    def _transfer(self, type_: Type, variable: str) -> tuple[str, str]:
        """Returns the statements that send it, and those that receive it."""
        calls = []
        for field in type_.fields:
            self.bytes += -self.bytes % 16
            calls.append(f"{'NUMBER' if field.wide else 'BYTES'}({_within(field.path, variable)}, "
                         f"{self.bytes}, {field.wide or field.size});")
            self.bytes += field.size
        return (" ".join(f"SEND_{call}" for call in calls),
                " ".join(f"RECEIVE_{call}" for call in calls))

    def text(self) -> str:
        """Returns SIDE_caller_SEED and SIDE_callee_SEED."""
        self.bytes = 0
        callee = [f"va_list list; va_start(list, a{self._num_named - 1});"] * self._is_vararg
        caller, parameters = [], []
        for index, type_ in enumerate(self._arguments):
            send, receive = self._transfer(type_, f"a{index}")
            caller.append(f"{type_.name} a{index}; {send}")
            if index < self._num_named:
                parameters.append(f"{type_.name} a{index}")
            else:
                callee.append(f"{type_.name} a{index} = va_arg(list, {type_.name});")
            callee.append(receive)
        name = f"SIDE_callee_{self._seed}"
        arguments = ", ".join(f"a{index}" for index in range(len(self._arguments)))
        call = f"((typeof({name})*)callee)({arguments});"
        if self._result:
            send, receive = self._transfer(self._result, "r")
            callee.append(f"{self._result.name} r; {send} return r;")
            call = f"{self._result.name} r = {call} {receive}"
        header = (f"{self._result.name if self._result else 'void'} "
                  f"{name}({', '.join(parameters + ['...'] * self._is_vararg)}) {{")
        return "\n".join([*self._typedefs, "\n  ".join([header, *callee]), "}",
                          "\n  ".join([f"void SIDE_caller_{self._seed}(void) {{", *caller, call]),
                          "}\n"])


def _within(path: str, outer: str) -> str:
    """Puts `outer` before the members of a path, but after its __real__ or __imag__."""
    part, space, members = path.rpartition(" ")
    return f"{part}{space}{outer}{members}"


def module(seeds: Sequence[int], platform: Platform) -> str:
    signatures = {seed: Signature(seed, platform) for seed in seeds}
    texts = [each.text() for each in signatures.values()]
    cases = [f"  {{{seed}, {each.bytes}, SIDE_caller_{seed}, "
             f"(Function)SIDE_callee_{seed}}},"
             for seed, each in signatures.items()]
    return "\n".join([_PRELUDE, *texts,
                      "const struct { long seed, bytes; Function caller, callee; }",
                      "SIDE_cases[] = {",
                      *cases, "  {0}};\n"])
