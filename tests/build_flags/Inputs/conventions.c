// Part 1 calls part 2 under preserve_most and preserve_none, with many values live across each
// call.
#include <stdarg.h>
#include <stdio.h>

#define MOST __attribute__((preserve_most))
#define NONE __attribute__((preserve_none))
typedef struct {
  long a, b, c;
} Large;
#define ELEVEN \
  long a, long b, long c, long d, long e, long f, long g, long h, long i, long j, long k
#define TWELVE ELEVEN, long l
#define PASSED a, b, c, d, e, f, g, h, i, j, k, l

MOST void MostVoid(long), MostRoomy(long), MostEndsInCall(void (*)(void));
MOST long MostLong(long), MostVariadic(int, ...);
MOST __int128 MostPair(long);
MOST double MostReal(double);
MOST Large MostLarge(long);
NONE long NoneMany(TWELVE, long, double, __int128), NoneRoomy(TWELVE), NoneSteps(ELEVEN);
NONE long NoneMixed(char, long, short, int, Large, __int128, _Bool);
NONE Large NoneLarge(long);
void Scramble(void);

#if PART == 1
static volatile long source = 1, sink;

#define ACROSS(call)                                                                               \
  {                                                                                                \
    const long a = source++, b = source++, c = source++, d = source++, e = source++, f = source++, \
               g = source++, h = source++, i = source++, j = source++, k = source++, l = source++, \
               m = source++, n = source++;                                                         \
    const double x = source++;                                                                     \
    const long result = (call);                                                                    \
    sink = a, sink += 2 * b, sink += 3 * c, sink += 5 * d, sink += 7 * e, sink += 11 * f;          \
    sink ^= g, sink += h, sink ^= i, sink += j, sink ^= k, sink += l, sink ^= m, sink += n;        \
    printf("%s: %ld, kept %ld %g\n", #call, result, sink, x);                                      \
  }

// Its own caller counts on the usual registers, so this cannot be a jump.
__attribute__((noinline)) long EndsInNone(long a) {
  return NoneSteps(a, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10);
}

int main(void){
    ACROSS((MostVoid(a), 0)) ACROSS((MostRoomy(a), 0)) ACROSS((MostEndsInCall(Scramble), 0))
        ACROSS(MostLong(b)) ACROSS((MostLong(b), 0)) ACROSS((MostPair(c), 0)) ACROSS(MostPair(c) >>
                                                                                     60)
            ACROSS(MostReal(x)) ACROSS(MostLarge(d).c) ACROSS(MostVariadic(1, e, x))
                ACROSS(NoneMany(PASSED, m, x, (__int128)n << 64)) ACROSS(NoneRoomy(PASSED))
                    ACROSS(NoneMixed(-3, b, -300, d, (Large){e, f, g}, (__int128)h << 64 | i, 1))
                        ACROSS(NoneLarge(a).b) ACROSS(EndsInNone(1000000))}
#else
#define ALL_BUT_RBP \
  "rax", "rbx", "rcx", "rdx", "rsi", "rdi", "r8", "r9", "r10", "r11", "r12", "r13", "r14", "r15"
#define SCRAMBLE()                                                                     \
  __asm__ volatile(                                                                    \
      ".irp reg, rax, rbx, rcx, rdx, rsi, rdi, r8, r9, r10, r11, r12, r13, r14, r15\n" \
      "movq $-1, %%\\reg\n.endr\n.irp n, 0, 1, 2, 3\nxorps %%xmm\\n, %%xmm\\n\n.endr"  \
      :                                                                                \
      :                                                                                \
      : ALL_BUT_RBP, "xmm0", "xmm1", "xmm2", "xmm3")
#define WEIGHED \
  (a + 2 * b + 3 * c + 4 * d + 5 * e + 6 * f + 7 * g + 8 * h + 9 * i + 10 * j + 11 * k + 12 * l)

__attribute__((noinline)) void Scramble(void) { SCRAMBLE(); }
MOST void MostVoid(long a) { Scramble(); }
MOST void MostRoomy(long a) {
  volatile char room[100000];
  room[a] = 1;
}
MOST void MostEndsInCall(void (*callee)(void)) { callee(); }
MOST long MostLong(long a) {
  SCRAMBLE();
  return a + 1;
}
MOST __int128 MostPair(long a) {
  Scramble();
  return (__int128)a << 64 | 1;
}
MOST double MostReal(double x) {
  Scramble();
  return 2 * x;
}
MOST Large MostLarge(long a) {
  Scramble();
  return (Large){a, a + 1, a + 2};
}
MOST long MostVariadic(int first, ...) {
  va_list rest;
  va_start(rest, first);
  const long second = va_arg(rest, long);
  return first + second * (long)va_arg(rest, double);
}

NONE long NoneMany(TWELVE, long m, double x, __int128 wide) {
  SCRAMBLE();
  return WEIGHED + 13 * m + (long)x + (long)(wide >> 63);
}
NONE long NoneRoomy(TWELVE) {
  volatile char room[100000];
  room[a] = 1;
  return WEIGHED;
}
NONE long NoneMixed(char a, long b, short c, int d, Large e, __int128 f, _Bool g) {
  Scramble();
  return a + 2 * b + 3 * c + 4 * d + 5 * e.a + 6 * e.c + (long)(f >> 62) + (long)f + g;
}
NONE Large NoneLarge(long a) {
  SCRAMBLE();
  return (Large){a, a + 1, a + 2};
}

// As in an interpreter, each step jumps to the next. Calls would overflow the stack.
static NONE long (*volatile next)(ELEVEN) = NoneSteps;
NONE long NoneSteps(ELEVEN) {
  const long l = 0;
  if (a == 0) return WEIGHED;
  __attribute__((musttail)) return next(a - 1, c, d, e, f, g, h, i, j, k, b + 1);
}
#endif
