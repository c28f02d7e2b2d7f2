// What is particular to the floating-point unit: its registers and their reach, FPSCR, and the
// hard-float convention's corners.

#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>

#define KEPT __attribute__((noinline))

static void Show(const char* name, float value) {
  uint32_t bits;
  memcpy(&bits, &value, sizeof bits);
  printf("%s %08x\n", name, isnan(value) ? 0 : (unsigned)bits);
}

volatile float values[] = {0, -0.0F, 1, -1.5F, 0.1F, 31, 3e9F, -1e-40F, INFINITY, NAN};
enum { kCount = sizeof values / sizeof *values };

// An integer's carry is live across the compares.
KEPT uint64_t Compares(float a, float b, uint64_t sum) {
  sum += (uint64_t)(a < b) << 31 | (a <= b) << 1 | (a == b) << 2 | (a > 0) << 3;
  sum += __builtin_islessgreater(a, b) ? 0xffffffff : __builtin_isunordered(a, b) ? 5 : 9;
  return sum * 3 + (uint32_t)(a >= b ? 7 : (double)a > 0.3 ? 11 : 13);
}

// More floats than registers are live across a call, and the array lies beyond the reach of vldr.
KEPT float Crowded(int count) {
  volatile float far[2000];
  volatile double wide[300];
  float kept[40];
#pragma unroll
  for (int i = 0; i < 40; ++i) kept[i] = values[i % 6] + (float)i;
  far[1999] = kept[3];
  far[400] = kept[4];
  wide[299] = kept[5];
  Show("inside", far[1999] + far[400]);
  float sum = (float)wide[299];
#pragma unroll
  for (int i = 0; i < 40; ++i) sum = sum * 0.5F + kept[i] * (float)count;
  return sum;
}

typedef struct __attribute__((packed)) {
  char odd;
  float single;
  double wide;
} Packed;
KEPT void Unaligned(Packed* packed) {
  packed->single += 1.25F;
  packed->wide *= packed->single;
}

KEPT float Rounded(float a, float b) {
  const uint32_t before = __builtin_arm_get_fpscr();
  __builtin_arm_set_fpscr(before | 1 << 22);  // Upwards.
  volatile float up = *(volatile float*)&a / b;
  __builtin_arm_set_fpscr(before);
  return up - *(volatile float*)&a / b;
}

KEPT float Assembly(float a, int b) {
  float root, converted;
  __asm__("vsqrt.f32 %0, %1" : "=t"(root) : "t"(a));
  __asm__("vcvt.f32.s32 %0, %1" : "=w"(converted) : "t"(b) : "s16", "d9");
#if __ARM_FP & 8
  double wide = a;
  __asm__("vadd.f64 %P0, %P0, %P0" : "+w"(wide));
  __asm__("eor %R0, %R0, #0x80000000" : "+r"(wide));
  root += (float)wide;
#endif
  return root + converted;
}

typedef struct {
  float x, y, z;
} Three;
typedef struct {
  double a, b;
} Two;
// `e` fills the gap after `a`. `f` does not fit, and so closes the registers to `g`.
KEPT Three Gaps(float a, Two b, Three c, Two d, float e, Three f, float g) {
  return (Three){a + (float)(b.a - b.b), c.x * c.y - c.z + e, (float)(d.a / d.b) + f.x * f.z - g};
}
KEPT __attribute__((pcs("aapcs"))) float Base(float a, double b) { return a - (float)b; }

int main(void) {
  uint64_t sum = 0;
  for (int i = 0; i < kCount * kCount; ++i)
    sum = Compares(values[i / kCount], values[i % kCount], sum);
  printf("%08x%08x\n", (unsigned)(sum >> 32), (unsigned)sum);
  for (int i = 0; i < kCount; ++i) {
    const float value = values[i];
    Show("rounded", floorf(value) + ceilf(value) * 2 + truncf(value) * 4 + rintf(value) * 8);
    Show("extremes", fmaxf(value, 0.25F) - fminf(value, -7.3F));
    Show("fused", fmaf(value, 0.1F, -value) + fmaf(-value, 0.3F, 1));
    Show("not fused", value * 0.1F - value);
  }
  Show("crowded", Crowded((int)values[5]));
  Packed packed[] = {{1, 2, 3}, {4, 5, 6}};
  Unaligned(&packed[0]);
  Unaligned(&packed[1]);
  Show("unaligned", (float)(packed[0].wide + packed[1].wide));
  Show("upwards", Rounded(values[2], values[5]));
  Show("assembly", Assembly(values[5], -4));
  const float one = values[2];
  const Three three = Gaps(one, (Two){2, one}, (Three){4, one, 6}, (Two){one, 8}, 9 * one,
                           (Three){10, 11, one}, 13 * one);
  printf("%g %g %g %g\n", three.x, three.y, three.z, Base(one, 0.25));
  return 0;
}
