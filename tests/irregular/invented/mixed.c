// A little of everything, with the same results whether an int has 16 bits or 32.

#include "show.h"

APART uint16_t Sum(uint16_t a, uint16_t b) { return a + b; }
// The pointer is needed both as an address and as a value.
APART void Link(uint8_t** p, uint8_t* q) {
  *q = 2;
  *p = q;
}
APART uint8_t MixBytes(uint8_t a, uint8_t b, int8_t c) {
  return ((a ^ b) + (b | c)) * a - (c >> 2);
}
APART uint16_t Mix(uint16_t a, uint8_t b, uint16_t c) {
  return ((a ^ b) & (b | c)) ^ (a & c) ^ (c >> (a & 7));
}
APART uint32_t Step(uint32_t x) { return x * 1664525 + 1013904223; }
APART uint64_t Carry(uint64_t a, uint64_t b) { return a < b ? b - a : a + b; }

APART static void Reverse(uint8_t* first, uint8_t* last) {
  for (; first < last; ++first, --last) {
    const uint8_t kept = *first;
    *first = *last;
    *last = kept;
  }
}
APART uint32_t Many(uint8_t a, uint32_t b, int8_t c, uint16_t d, uint8_t e, uint32_t f, int16_t g,
                    int8_t h) {
  return Mix(d, a, Sum(b, f)) + Step(f) * MixBytes(e, a, c) - b + (int32_t)g * h;
}
APART int16_t Classify(int16_t n) {
  switch (n) {
    case -3:
      return 5;
    case 0:
    case 1:
      return Sum(n, 40);
    case 2:
      return 17;
    case 9:
      return -1;
    default:
      return n < 0 ? -n : n * 3;
  }
}
// Its frames are on the data stack, while its return addresses are not.
APART uint16_t Recurse(uint8_t depth, const uint16_t* outer) {
  uint16_t own[3] = {outer[1], outer[2] + depth, outer[0] ^ outer[2]};
  return depth == 0 ? own[1] : Recurse(depth - 1, own) + own[depth & 1];
}
APART uint16_t Dynamic(uint8_t count) {
  volatile uint16_t squares[count];
  for (uint8_t i = 0; i < count; ++i) squares[i] = Sum(i * i, 1);
  return squares[count - 1] - squares[count >> 1];
}

volatile uint32_t seed = 12345;
uint16_t (*volatile indirect)(uint16_t, uint16_t);

int main(void) {
  indirect = Sum;
  uint8_t bytes[37];
  uint32_t hash = seed;
  for (int i = 0; i < 37; ++i) bytes[i] = (hash = Step(hash)) >> 24;
  Reverse(bytes + 3, bytes + 33);
  uint8_t letter, *linked;
  Link(&linked, &letter);
  hash += *linked;
  for (int i = 0; i < 37; ++i) {
    const uint16_t start[3] = {hash, i, bytes[i]};
    hash = Many(bytes[i], hash, bytes[36 - i], indirect(hash, 4321), i, seed, Classify(i - 5),
                hash >> 9);
    hash += Recurse(i, start);
    hash ^= Carry((uint64_t)hash << 32 | seed, (uint64_t)Step(hash) << 32 | hash) >> 16;
    Show(hash + Dynamic(i + 1));
  }
  return 0;
}
