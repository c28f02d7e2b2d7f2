// Stack frames: dynamic, over-aligned, huge and shared slots, setjmp, and unwinding through them.

#include <execinfo.h>
#include <setjmp.h>

#include "observe.h"

struct Block {
  _Alignas(64) long words[9];
};

OPAQUE void Fill(void* object, size_t size, size_t alignment) {
  Observe((uintptr_t)object % alignment);
  Randomise(object, size);
}

OPAQUE long TakeStackArguments(long a, long b, long c, long d, long e, long f, long g,
                               struct Block block, long h) {
  _Alignas(16) char aligned[16];
  Fill(aligned, sizeof aligned, 16);
  Fill(&block.words[1], 8, 8);
  return a + b + c + d + e + f + 3 * g + 5 * h + block.words[8];
}

static long CallWithStackArguments(long x) {
  return TakeStackArguments(1, 2, 3, 4, 5, 6, x, (struct Block){.words[8] = x}, -x);
}

// Without a stackrestore each turn, this would use 200 MB of stack.
OPAQUE void VariableArrays(int size) {
  for (int turn = 0; turn < 2000; ++turn) {
    char outer[size + turn % 7], large[size * 10000];
    Fill(outer, sizeof outer, 1);
    Fill(large + sizeof large - 4, 4, 1);
    {
      long inner[turn % 3 + 1][size];
      Fill(inner, sizeof inner, _Alignof(long));
      Observe(CallWithStackArguments(turn));
      ObserveBytes(inner, sizeof inner);
    }
    ObserveBytes(outer, sizeof outer);
  }
}

// Incoming arguments, aligned locals and outgoing arguments each need a base of their own.
OPAQUE void AlignedAndDynamic(int size, long b, long c, long d, long e, long f, long g, long h) {
  _Alignas(256) char fixed[40];
  char* pieces[4];
  Fill(fixed, sizeof fixed, 256);
  for (int i = 0; i < COUNT(pieces); ++i) {
    pieces[i] = i % 2 ? __builtin_alloca_with_align(size + i, 128 * 8) : __builtin_alloca(size);
    Fill(pieces[i], size, i % 2 ? 128 : __BIGGEST_ALIGNMENT__);
    Observe(CallWithStackArguments(g + i));
  }
  for (int i = 0; i < COUNT(pieces); ++i) ObserveBytes(pieces[i], size);
  ObserveBytes(fixed, sizeof fixed);
  Observe(b + c + d + e + f + g * h);
}

OPAQUE void HugeFrame(int index) {
  char before = 0, huge[1 << 20], after = 0;
  Fill(&before, 1, 1);
  Fill(&after, 1, 1);
  memset(huge, index, sizeof huge);
  Fill(huge + index, 3, 1);
  Observe(before + huge[0] + huge[index] + huge[sizeof huge - 1] + after);
}

OPAQUE void SharedSlots(int turns) {
  for (int turn = 0; turn < turns; ++turn) {
    uint64_t carried;
    {
      uint64_t first[6];
      Fill(first, sizeof first, 8);
      carried = first[5];
    }
    {
      _Alignas(32) uint32_t second[12] = {[10] = 7};
      Fill(second, 8, 32);
      Observe(carried + second[10] + second[1]);
    }
  }
}

static jmp_buf landing;

OPAQUE void Leap(int depth, int value) {
  char padding[depth + 1];
  Fill(padding, sizeof padding, 1);
  if (depth == 0) longjmp(landing, value);
  Leap(depth - 1, value);
  ObserveBytes(padding, sizeof padding);
}

// The values made before setjmp look dead once Leap's path is taken, but their slots are not free.
OPAQUE void ReturnTwice(void) {
  const uint64_t a = Random(), b = Random(), c = Random(), d = Random(), e = Random(), f = Random(),
                 g = Random();
  const double x = (double)Random();
  volatile int leaps = 0;
  if (setjmp(landing) != 3) {
    const uint64_t p = Random(), q = Random(), r = Random(), s = Random(), t = Random(),
                   u = Random(), v = Random(), w = Random();
    Leap(4, ++leaps);
    Observe(p * q + r * s + t * u + v * w);
    return;
  }
  Observe(a * b + c * d + e * f + g + leaps);
  OBSERVE_REAL(x);
}

OPAQUE int CountFrames(void) {
  void* frames[64];
  return backtrace(frames, COUNT(frames));
}

int UnwindPlain(int depth);

OPAQUE int UnwindAligned(int depth) {
  struct Block block;
  Fill(&block, sizeof block, 64);
  return HIDE(UnwindPlain(depth));
}

OPAQUE int UnwindDynamic(int depth, long b, long c, long d, long e, long f, long g) {
  char bytes[depth + g];
  Fill(bytes, sizeof bytes, 1);
  return HIDE(UnwindAligned(depth));
}

// The early return puts an epilogue before the call, whose unwind state must then be restored.
OPAQUE int UnwindPlain(int depth) {
  const uint64_t kept = Random(), other = Random();
  if (__builtin_expect(depth == 0, 1)) return HIDE(CountFrames());
  const int frames = UnwindDynamic(depth - 1, 2, 3, 4, 5, 6, 7);
  Observe(kept * other);
  return frames;
}

OPAQUE int ReturnAddressIsInTheBacktrace(void) {
  void* frames[2];
  backtrace(frames, COUNT(frames));
  return frames[1] == __builtin_return_address(0) && __builtin_frame_address(0) != NULL;
}

int main(void) {
  VariableArrays(10);
  Report("variable arrays");
  for (int size = 1; size < 200; size += 33) AlignedAndDynamic(size, 2, 3, 4, 5, 6, 7, 8);
  Report("aligned and dynamic");
  HugeFrame(70000);
  Report("huge frame");
  SharedSlots(5);
  Report("shared slots");
  ReturnTwice();
  Report("setjmp");
  const int shallow = UnwindPlain(0);
  printf("unwound %d more frames\n", UnwindPlain(5) - shallow);
  printf("return address %d\n", ReturnAddressIsInTheBacktrace());
  return 0;
}
