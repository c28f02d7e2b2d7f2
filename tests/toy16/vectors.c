// The simulator stops at anything in a WHERE block that does not belong there.
// RUN: %agrees

#include "inputs/print.h"

#define APART __attribute__((noinline))

typedef int16_t s8 __attribute__((ext_vector_type(8)));
typedef uint16_t u8 __attribute__((ext_vector_type(8)));
typedef int16_t s4 __attribute__((ext_vector_type(4)));
typedef int16_t s16 __attribute__((ext_vector_type(16)));
typedef int32_t l8 __attribute__((ext_vector_type(8)));
typedef uint8_t b16 __attribute__((ext_vector_type(16)));

APART s8 any(void) {
  s8 v;
  for (int i = 0; i < 8; ++i) v[i] = next() % 2 ? next() % 3 : next();
  return v;
}

APART void keep(s8 v) {
  for (int i = 0; i < 8; ++i) mix(v[i]);
}

APART void conditions(s8 a, s8 b, s8 x, s8 y) {
  const u8 c = (u8)a, d = (u8)b;
  keep(a == b ? x : y);
  keep(a != b ? x : y);
  keep(a < b ? x : y);
  keep(a <= b ? x : y);
  keep(a > b ? x : y);
  keep(a >= b ? x : y);
  keep(c < d ? x : y);
  keep(c <= d ? x : y);
  keep(c > d ? x : y);
  keep(c >= d ? x : y);
  keep(a < b && x != y ? a : x);
  keep(a == b || c > d ? y : b);
  keep(a < b);
  keep(!a);
}

// More values are live than there are registers, and two conditions take turns.
APART s8 crowded(const u8* p, u8* out) {
  u8 v[12];
#pragma unroll
  for (int i = 0; i < 12; ++i) v[i] = p[i];
  const s8 low = v[0] < v[1], same = v[2] == v[3];
#pragma unroll
  for (int i = 0; i < 12; ++i) {
    out[2 * i] = low ? v[i] + v[11 - i] : v[(i + 5) % 12];
    out[2 * i + 1] = (i % 3 ? low : same) ? v[(i + 1) % 12] : v[i] ^ v[4];
  }
  return low;
}

APART s8 across_a_call(s8 a, s8 b, s8 c, s8 d, s8 e, s8 f, int16_t n) {
  const s8 mask = a < b;
  keep(mask ? c : d);
  for (int i = 0; i < n; ++i) e = mask ? e >> 1 : (i & 1 ? e : f);
  return n > 2 ? e : f;
}

APART s8 arithmetic(u8 a, u8 b, int16_t n) {
  const u8 sum = (a * b - (a << (b & 15))) | (a >> 3) | (b / (a | 1));
  const s8 magnitude = __builtin_elementwise_abs((s8)a >> 1);
  return (s8)(sum + (u8)(uint16_t)n) ^ __builtin_elementwise_max((s8)a, (s8)b) ^ magnitude ^
         (s8)__builtin_elementwise_add_sat(a, b) ^ (s8)__builtin_elementwise_min(a, b);
}

APART s8 other_shapes(s8 a, s8 b, const s4* half, s16* twice, int lane) {
  const s4 narrow = *half < a.hi ? *half : b.even;
  *twice = *twice > (s16)5 ? *twice
                           : __builtin_shufflevector(a, b, 0, 8, 1, 9, 2, 10, 3, 11, 4, 5, 6, 7, 15,
                                                     14, 13, 12);
  const l8 product = __builtin_convertvector(a, l8) * __builtin_convertvector(b, l8);
  s8 result = __builtin_convertvector(product >> 9, s8) ^ (s8)((b16)a + (b16)b);
  result.odd ^= narrow;
  result[lane] = __builtin_reduce_xor(a) ^ b[7 - lane];
  return result;
}

volatile s8 device;

int main(void) {
  for (int round = 0; round < 4; ++round) {
    s8 v[12], out[24];
    for (int i = 0; i < 12; ++i) v[i] = any();
    conditions(v[0], v[1], v[2], v[3]);
    show("conditions", digest);
    keep(crowded((u8*)v, (u8*)out));
    for (int i = 0; i < 24; ++i) keep(out[i]);
    show("crowded", digest);
    keep(across_a_call(v[0], v[1], v[2], v[3], v[4], v[5], round + 1));
    keep(arithmetic((u8)v[6], (u8)v[7], round));
    show("arithmetic", digest);
    const s4 half = v[8].lo;
    s16 twice =
        __builtin_shufflevector(v[9], v[10], 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15);
    device = other_shapes(v[0], v[11], &half, &twice, round);
    keep(device ^ twice.lo ^ twice.hi);
    show("shapes", digest);
  }
  return 0;
}
