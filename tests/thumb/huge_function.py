"""Writes a program whose branches and literals are out of their short forms' reach.

    huge_function.py [PADDING]

Each loop in `huge` takes a forward branch on one turn and not on the other, around a run of
arithmetic with a literal in every step. The last also spans PADDING bytes of inline assembly.
The program prints "right" if the result is the one worked out here.
"""

import random
import sys

# A step is 8 to 12 bytes with its literal, so these lie on both sides of 256 bytes, 2 KB and 4 KB.
STEPS = [1, 12, 20, 24, 28, 32, 40, 160, 200, 240, 280, 600]
PADDING = int(sys.argv[1]) if sys.argv[1:] else 0
START = 12345

words = random.Random(1)
expected = START
value, previous = "%start", "entry"
print("define i32 @huge(i32 %start, i32 %turns) nounwind {\nentry:\n  br label %loop0")
for n, steps in enumerate(STEPS):
    print(f"""loop{n}:
  %turn{n} = phi i32 [0, %{previous}], [%next{n}, %latch{n}]
  %v{n}.0 = phi i32 [{value}, %{previous}], [%out{n}, %latch{n}]
  %skip{n} = icmp eq i32 %turn{n}, 0
  br i1 %skip{n}, label %latch{n}, label %body{n}
body{n}:""")
    for step in range(steps):
        literal = words.getrandbits(32)
        print(f"  %t{n}.{step} = mul i32 %v{n}.{step}, 3")
        print(f"  %v{n}.{step + 1} = xor i32 %t{n}.{step}, {literal}")
        expected = (expected * 3 ^ literal) % 2**32
    if PADDING and steps == STEPS[-1]:
        # Zeros are `movs r0, r0`.
        print(f'  call void asm sideeffect ".space {PADDING}", "~{{cc}}"()')
    print(f"""  br label %latch{n}
latch{n}:
  %out{n} = phi i32 [%v{n}.0, %loop{n}], [%v{n}.{steps}, %body{n}]
  %next{n} = add i32 %turn{n}, 1
  %again{n} = icmp ult i32 %next{n}, %turns
  br i1 %again{n}, label %loop{n}, label %loop{n + 1}""")
    value, previous = f"%out{n}", f"latch{n}"

print(f"""loop{len(STEPS)}:
  ret i32 {value}
}}

@right = constant [6 x i8] c"right\\00"
@wrong = constant [6 x i8] c"wrong\\00"
declare i32 @puts(ptr)

define i32 @main() nounwind {{
  %result = call i32 @huge(i32 {START}, i32 2)
  %is_right = icmp eq i32 %result, {expected}
  %verdict = select i1 %is_right, ptr @right, ptr @wrong
  call i32 @puts(ptr %verdict)
  ret i32 0
}}""")
