"""Prints IR in which a type or a constant is nested to a given depth: nested.py PLACE DEPTH."""

import sys


def module(place: str, depth: int) -> str:
    array = "[1 x " * depth + "i8" + "]" * depth
    # Outermost first: in the other order, reading them takes LLVM quadratic time.
    names = "".join(f"%t{level} = type {{%t{level - 1}}}\n" for level in range(depth, 1, -1))
    address = "getelementptr (i8, ptr " * depth + "@f" + ", i64 1)" * depth
    body = {"alloca": f"%r = alloca {array}",
            "address": f"%r = getelementptr {array}, ptr %p, i64 1",
            "value": f"%v = load {array}, ptr %p\n%r = freeze ptr %p",
            "expression": f"%r = freeze ptr {address}"}
    if place in body:
        return f"define ptr @f(ptr %p) {{\n{body[place]}\nret ptr %r\n}}"
    return {"global": f"@g = global {array} zeroinitializer",
            "declaration": f"@g = external global {array}",
            "byval": f"define void @f(ptr byval({array}) %p) {{\nret void\n}}",
            "sret": f"define void @f(ptr %p) {{\ncall void %p(ptr sret({array}) %p)\nret void\n}}",
            "named": f"{names}%t1 = type {{i8}}\n@g = global %t{depth} zeroinitializer"}[place]


print(module(sys.argv[1], int(sys.argv[2])))
