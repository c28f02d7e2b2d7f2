"""Writes a C program that calls everything in <immintrin.h> up to AVX2, and prints each result.

The functions and macros are read from the header itself. Usage: immintrin.py CLANG_FLAG...
"""

import re
import subprocess
import sys

HEADERS = "xmm emm pmm tmm smm crc32 popcnt lzcnt avx avx2 fma f16c bmi bmi2".split()
PATHS = tuple(f"/{name}intrin.h" for name in HEADERS) + ("_aes.h", "_pclmul.h")
# These have no result to compare, change the machine's state, or are refused.
SKIPPED = re.compile(
    r"undefined|cast\w+128_|setcsr|getcsr|monitor|mwait|maskmove|prefetch|malloc|_mm_free|^_MM_"
)
SOURCES = {"__m128": "floats", "__m256": "floats", "__m128d": "doubles", "__m256d": "doubles"}

PRELUDE = """
#include <immintrin.h>
#include <stdio.h>
#include <string.h>
_Alignas(32) float floats[128];
_Alignas(32) double doubles[128];
_Alignas(32) unsigned char bytes[1024], memory[256];
_Alignas(32) long long indices[4] = {5, 0, 7, 2};
__attribute__((noinline)) void Show(const char* name, const void* result, unsigned size) {
  printf("%s ", name);
  for (unsigned i = 0; i < size; ++i) printf("%02x", ((const unsigned char*)result)[i]);
  unsigned sum = 0;
  for (unsigned i = 0; i < sizeof memory; ++i) sum = sum * 31 + memory[i];
  printf(" %x\\n", sum);
}
"""
MAIN = """
int main(void) {
  unsigned long long state = 1;
  for (int round = 0; round < 6; ++round) {
    for (int i = 0; i < 1024; ++i) {
      state = state * 6364136223846793005 + 1442695040888963407;
      // Small numbers are counts that shift, and strings that match.
      bytes[i] = round < 3 ? state >> 56 : round == 3 ? state >> 62 : i % 8 ? 0 : state >> 60;
      memory[i % 256] = state >> 48 & 0xbf;
      floats[i % 128] = doubles[i % 128] = (short)(state >> 40) / 64.0;
    }
    for (unsigned i = 0; i < sizeof calls / sizeof *calls; ++i) calls[i]();
  }
}
"""


def header_text(flags):
    command = ["clang", "-E", "-dD", "-include", "immintrin.h", "-xc", "/dev/null", *flags]
    text = subprocess.run(command, check=True, capture_output=True, text=True).stdout
    pieces = re.split(r'^# \d+ "(.*)".*\n', text, flags=re.MULTILINE)
    return "".join(body for path, body in zip(pieces[1::2], pieces[2::2]) if path.endswith(PATHS))


def operand(kind, position):
    if "*" in kind:
        return "(void*)(memory + 64)"
    if kind in ("float", "double"):
        return f"{kind}s[{position}]"
    if kind.startswith("__m"):
        return f"(({kind}*){SOURCES.get(kind, 'bytes')})[{position}]"
    return f"(({kind}*)bytes)[{position}]"


def functions(text):
    code = re.sub(r"^#.*", "", text, flags=re.MULTILINE)
    for head, name, parameters in re.findall(r"static([^{};]*?)\b(_\w+)\s*\(([^()]*)\)\s*\{", code):
        if "__m64" in head + parameters:
            continue
        kinds = [re.sub(r"\w+\s*$", "", p).strip() for p in parameters.split(",")]
        yield name, [operand(k, i) for i, k in enumerate(kinds) if k], " void" not in head


def macros(text):
    for name, parameters, body in re.findall(r"^#define (_mm\w+)\((.*?)\) (.*)", text,
                                             re.MULTILINE):
        if "__m64" in body or "_pi" in name:
            continue
        operands = []
        for i, parameter in enumerate(parameters.split(",")):
            cast = re.search(rf"\((__m\w+|[\w ]+\*)\) ?\(?{parameter}\b", body)
            if "gather" in name and parameter == "i":
                operands.append(f"*({cast[1]}*)indices")
            else:
                operands.append(operand(cast[1], i) if cast else "1")
        # One that casts no operand only stands for another.
        if set(operands) != {"1"}:
            yield name, operands, True


def main():
    text = header_text(sys.argv[1:])
    calls = [call for call in (*functions(text), *macros(text)) if not SKIPPED.search(call[0])]
    print(PRELUDE)
    for name, operands, has_result in calls:
        call = f"{name}({', '.join(operands)})"
        if has_result:
            body = f'__auto_type result = {call}; Show("{name}", &result, sizeof result);'
        else:
            body = f'{call}; Show("{name}", 0, 0);'
        print(f"void Call{name}(void) {{ {body} }}")
    print(f"void (*calls[])(void) = {{{', '.join('Call' + call[0] for call in calls)}}};")
    print(MAIN)


main()
