// Narrow accesses to adjacent bytes, which may become one, and neighbours that must prevent that.

#include "observe.h"

typedef uint8_t Byte;

OPAQUE uint32_t Big16(const Byte* p) { return p[0] * 256 + p[1]; }
OPAQUE int32_t SignedBig16(const Byte* p) { return (int16_t)(p[0] * 256 + p[1]); }
OPAQUE uint32_t Big24(const Byte* p) { return (int32_t)p[0] << 16 | p[1] << 8 | p[2]; }
OPAQUE uint32_t Big32(const Byte* p) {
  return ((uint32_t)p[0] << 24) + ((int32_t)p[1] << 16) + (p[2] << 8) + p[3];
}
OPAQUE uint32_t Little32(const Byte* p) {
  return (uint32_t)p[3] << 24 | p[0] | (int32_t)p[2] << 16 | p[1] << 8;
}
OPAQUE uint32_t Jumbled32(const Byte* p) {
  return (uint32_t)p[1] << 24 | (int32_t)p[0] << 16 | p[3] << 8 | p[2];
}
OPAQUE uint32_t Raised(const Byte* p) { return p[0] << 13 | p[1] << 5; }
OPAQUE uint32_t Overlapping(const Byte* p) { return (p[0] << 7) + p[1]; }
OPAQUE uint32_t PartlyLost(const Byte* p) { return (uint32_t)p[1] << 28 | (int32_t)p[0] << 20; }
OPAQUE uint64_t Big64(const Byte* p) {
  return (uint64_t)p[0] << 56 | (uint64_t)p[1] << 48 | (uint64_t)p[2] << 40 | (uint64_t)p[3] << 32 |
         (uint64_t)p[4] << 24 | (uint64_t)p[5] << 16 | (uint64_t)p[6] << 8 | p[7];
}
OPAQUE uint32_t Halves(const uint16_t* p) { return (uint32_t)p[0] << 16 | p[1]; }

OPAQUE uint32_t LoadsAroundStore(const Byte* p, Byte* q) {
  const uint32_t high = p[0];
  *q = 0x5a;
  return high << 8 | p[1];
}
OPAQUE uint32_t LoadsBeforeStore(const Byte* p, Byte* q) {
  const uint32_t high = p[0], low = p[1];
  *q = 0xa5;
  return high << 8 | low;
}

OPAQUE void PutBig16(Byte* p, uint64_t x) { p[0] = x >> 8, p[1] = x; }
OPAQUE void PutBig32(Byte* p, uint64_t x) {
  p[0] = x >> 27, p[1] = x >> 19, p[2] = x >> 11, p[3] = x >> 3;
}
OPAQUE void PutLittle32(Byte* p, uint64_t x) {
  p[1] = x >> 40, p[2] = x >> 48, p[0] = x >> 32, p[3] = x >> 56;
}
OPAQUE void PutBig64(Byte* p, uint64_t x) {
  p[0] = x >> 56, p[1] = x >> 48, p[2] = x >> 40, p[3] = x >> 32;
  p[4] = x >> 24, p[5] = x >> 16, p[6] = x >> 8, p[7] = x;
}
OPAQUE void PutBeyondSign(Byte* p, uint64_t x) { p[0] = (int32_t)x >> 20, p[1] = (int32_t)x >> 28; }
OPAQUE void PutConstants(Byte* p, uint64_t x) {
  p[0] = 1, p[2] = 0xfe, p[1] = 0x80, p[3] = 0xff, p[4] = x;
}

OPAQUE uint32_t StoresAroundLoad(const Byte* q, Byte* p) {
  p[0] = 1;
  const uint32_t seen = *q;
  p[1] = 2;
  return seen;
}
OPAQUE uint32_t StoresAroundStore(const Byte* q, Byte* p) {
  p[0] = 3;
  *(Byte*)q = 4;
  p[1] = 5;
  return 0;
}

struct Record {
  Byte kind, flags;
  uint16_t port;
  int32_t count;
  float scale;
  uint32_t mask;
  uint64_t first, last;
};
OPAQUE void Initialise(struct Record* record, volatile uint16_t* device) {
  record->kind = 7;
  record->first = 0;
  record->port = 0x8001;
  record->flags = 0x90;
  record->count = -2;
  record->scale = 0;
  *device = 1;
  record->mask = 0;
  record->last = 0;
}

static _Alignas(8) Byte bytes[24];

// Here the alignment is known, which a machine without unaligned accesses needs.
OPAQUE uint32_t Aligned(uint32_t x) {
  const uint32_t old =
      (uint32_t)bytes[4] << 24 | (int32_t)bytes[5] << 16 | bytes[6] << 8 | bytes[7];
  bytes[4] = x >> 24, bytes[5] = x >> 16, bytes[6] = x >> 8, bytes[7] = x;
  bytes[9] = 1, bytes[10] = 2, bytes[11] = 3, bytes[12] = 4;
  return old;
}

int main(void) {
  uint32_t (*const reads[])(const Byte*) = {Big16,     Big24,  Big32,       Little32,
                                            Jumbled32, Raised, Overlapping, PartlyLost};
  void (*const writes[])(Byte*, uint64_t) = {PutBig16, PutBig32,      PutLittle32,
                                             PutBig64, PutBeyondSign, PutConstants};
  uint32_t (*const pairs[])(const Byte*, Byte*) = {LoadsAroundStore, LoadsBeforeStore,
                                                   StoresAroundLoad, StoresAroundStore};
  for (int at = 0; at < 9; ++at) {
    Randomise(bytes, sizeof bytes);
    for (int i = 0; i < COUNT(reads); ++i) Observe(reads[i](bytes + at));
    Observe(SignedBig16(bytes + at));
    Observe(Big64(bytes + at));
    const uint16_t halves[] = {Random(), Random(), Random()};
    Observe(Halves(halves + at % 2));
    Report("loads");
    for (int i = 0; i < COUNT(writes); ++i) {
      writes[i](bytes + at, Random());
      ObserveBytes(bytes, sizeof bytes);
    }
    Observe(Aligned(Random()));
    ObserveBytes(bytes, sizeof bytes);
    Report("stores");
    for (int i = 0; i < COUNT(pairs); ++i) {
      Randomise(bytes, sizeof bytes);
      Observe(pairs[i](bytes + 3, bytes + at));
      ObserveBytes(bytes, sizeof bytes);
    }
    Report("aliasing");
  }
  struct Record record;
  uint16_t device;
  for (int inside = 0; inside < 2; ++inside) {
    Randomise(&record, sizeof record);
    Initialise(&record, inside ? &record.port : &device);
    ObserveBytes(&record, sizeof record);
  }
  Report("record");
  return 0;
}
