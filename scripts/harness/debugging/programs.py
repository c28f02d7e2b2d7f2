"""Random C programs that can log the true values of their variables.

Built with -DLOG, one prints `name value...` after each assignment, and all that is in scope at each
call of Probe. Built without, it only computes, so nothing keeps a variable alive for the debugger.
"""

import random
from dataclasses import dataclass

_PRELUDE = """\
typedef unsigned char u8; typedef unsigned short u16; typedef unsigned u32; typedef int i32;
typedef unsigned long long u64; typedef struct { u32 a, b; } Pair;
extern volatile u32 input, output;
void Probe(void), Done(void), Fill(u32* array, u32 seed);
#ifdef LOG
int printf(const char*, ...);
#define LOGGED(...) __VA_ARGS__
#else
#define LOGGED(...)
#endif
"""

COMPANION = """\
volatile unsigned input = 0x9e3779b9, output;
void Probe(void) { __asm__ volatile(""); }
void Done(void) { __asm__ volatile(""); }
void Fill(unsigned* array, unsigned seed) { for (int i = 0; i < 3; ++i) array[i] += seed * 77 + i; }
"""

_INTEGERS = ("u8", "u16", "u32", "u32", "u32", "i32", "u64", "u64")
_MAX_DEPTH = 2


@dataclass(frozen=True)
class _Variable:
    # An array's begins with m. It holds rubbish until it is set, as in any compiler's code.
    name: str
    type: str
    is_counter: bool = False

    @property
    def parts(self) -> list[str]:
        if self.type == "Pair":
            return [f"{self.name}.a", f"{self.name}.b"]
        return [f"{self.name}[{i}]" for i in range(3)] if self.type == "array" else [self.name]

    def log(self, prefix: str = "") -> str:
        cast = "(u64)(u32)" if self.type == "i32" else "(u64)"
        return (f'LOGGED(printf("{prefix}{self.name}{" %llx" * len(self.parts)}\\n", '
                f'{", ".join(cast + part for part in self.parts)});)')


class _Writer:
    def __init__(self, seed: int) -> None:
        self.random = random.Random(seed)
        self.lines: list[str] = []
        self.count = 0
        self.functions: list[tuple[str, list[_Variable]]] = []
        self.scope: list[_Variable] = []
        self.calls_left = 0

    def variable(self, type: str, is_counter: bool = False) -> _Variable:
        self.count += 1
        return _Variable(f"{'m' if type == 'array' else 'v'}{self.count}", type, is_counter)

    def any_type(self) -> str:
        return self.random.choice((*_INTEGERS, "double", "Pair"))

    def operand(self, type: str) -> str:
        if not self.scope or self.random.random() < 0.1:
            return f"({type}){self.random.choice(('input', str(self.random.getrandbits(31))))}"
        return f"({type}){self.random.choice(self.random.choice(self.scope).parts)}"

    def integer(self, type: str) -> str:
        wide = "u64" if type == "u64" else "u32"
        a, b, c = (self.operand(wide) for _ in range(3))
        small = self.random.randrange(1, 30)
        return self.random.choice((
            f"{a} + {b}", f"{a} - {b} * {c}", f"{a} ^ ({b} >> {small})", f"{a} * {b} + input",
            f"{a} + {small}", f"({a} << {small}) | {b}", f"{a} < {b} ? {c} : {a} * 3", a,
            f"{a} >> {small}", f"({wide})((i32){a} >> {small})", f"{a} / ({b} | 1)", f"~{a}"))

    def value(self, type: str) -> str:
        if type == "Pair":
            return f"(Pair){{{self.integer('u32')}, {self.integer('u32')}}}"
        if type == "double":
            return f"(double)(({self.integer('u32')}) >> 4) + 3.0"
        return f"({type})({self.integer(type)})"

    def declare(self, type: str, value: str) -> None:
        variable = self.variable(type)
        self.lines.append(f"{type} {variable.name} = {value}; {variable.log()}")
        self.scope.append(variable)

    def assign(self) -> None:
        variable = self.random.choice([each for each in self.scope if not each.is_counter])
        if variable.type == "array":
            statement = self.random.choice((
                f"{self.random.choice(variable.parts)} = {self.value('u32')};",
                f"Fill({variable.name}, {self.value('u32')});"))
        else:
            statement = f"{variable.name} = {self.value(variable.type)};"
        self.lines.append(f"{statement} {variable.log()}")

    def array(self) -> None:
        variable = self.variable("array")
        values = ", ".join(self.value("u32") for _ in variable.parts)
        self.lines += [f"u32 {variable.name}[3] = {{{values}}};",
                       f"Fill({variable.name}, {self.value('u32')});"]
        self.scope.append(variable)

    def call(self) -> None:
        name, parameters = self.random.choice(self.functions)
        self.calls_left -= 1
        self.declare("u32", f"{name}({', '.join(self.value(each.type) for each in parameters)})")

    def probe(self) -> None:
        logs = " ".join(each.log("= ") for each in self.scope)
        self.lines.append(f'LOGGED(printf("probe\\n");) {logs} Probe();')

    def block(self, opening: str, depth: int, counter: _Variable | None = None) -> None:
        size = len(self.scope)
        self.lines.append(f"{opening} {{")
        self.scope += [counter] if counter else []
        self.statements(self.random.randrange(1, 6), depth + 1)
        del self.scope[size:]
        self.lines.append("}")

    def control(self, depth: int) -> None:
        kind = self.random.randrange(5)
        if kind < 2:
            self.block(f"if ({self.operand('u32')} & {1 << self.random.randrange(8)})", depth)
            if kind == 1:
                self.block("else", depth)
        elif kind < 4:
            counter = self.variable("u32", is_counter=True)
            name, limit = counter.name, self.variable("u32", is_counter=True)
            self.lines.append(f"u32 {limit.name} = {self.operand('u32')} % 3 + 1; {limit.log()}")
            self.scope.append(limit)
            self.block(f"for (u32 {name} = 0; ({{ {counter.log()} {name} != {limit.name}; }}); "
                       f"++{name})", depth, counter)
        else:
            self.lines.append(f"switch ({self.operand('u32')} % 5) {{")
            for label in ("case 0", "case 1", "case 2", "case 3", "default"):
                self.block(f"break; {label}:", _MAX_DEPTH)
            self.lines.append("}")

    def statements(self, count: int, depth: int) -> None:
        for _ in range(count):
            choice = self.random.random()
            if choice < 0.25:
                type = self.any_type()
                self.declare(type, self.value(type))
            elif choice < 0.5:
                self.assign()
            elif choice < 0.57:
                self.array()
            elif choice < 0.67:
                self.lines.append(f"output = {self.value('u32')};")
            elif choice < 0.75 and self.functions and self.calls_left > 0:
                self.call()
            elif choice < 0.87 and depth < _MAX_DEPTH:
                self.control(depth)
            else:
                self.probe()

    def function(self) -> None:
        name = f"F{len(self.functions)}"
        parameters = [self.variable(self.any_type()) for _ in range(self.random.randrange(1, 8))]
        how = self.random.choice(("noinline", "noinline", "always_inline"))
        linkage = self.random.choice(("static ", ""))
        self.lines += [f"{linkage}__attribute__(({how})) u32 {name}"
                       f"({', '.join(f'{each.type} {each.name}' for each in parameters)}) {{",
                       " ".join(each.log() for each in parameters)]
        self.scope, self.calls_left = list(parameters), 2
        self.statements(self.random.randrange(4, 20), 0)
        self.probe()
        # The more that it adds up, the more is live, and so spilled.
        terms = [self.operand("u32") for _ in range(self.random.choice((1, 3, 20)))]
        self.lines += [f"return {' + '.join(terms)};", "}"]
        self.functions.append((name, parameters))

    def program(self) -> str:
        for _ in range(4):
            self.function()
        self.lines.append("int main(void) {")
        self.scope = []
        self.declare("u32", "input")
        for name, parameters in reversed(self.functions):
            arguments = ", ".join(self.value(each.type) for each in parameters)
            self.lines.append(f"output = {name}({arguments});")
        return _PRELUDE + "\n".join([*self.lines, "Done();", "return 0;", "}", ""])


def program(seed: int) -> str:
    return _Writer(seed).program()
