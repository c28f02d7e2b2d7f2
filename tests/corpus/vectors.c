// Loops that clang vectorises, from images, sound, text and linear algebra. Each kernel is a
// function of its own, so that a profile tells them apart.

#include "driver.h"

#define KERNEL __attribute__((noinline))

enum { kCount = 1024, kOrder = 32 };

static uint8_t first[4 * kCount], second[4 * kCount], bytes[4 * kCount];
static int16_t left[kCount], right[kCount], shorts[2 * kCount];
static uint16_t heads[kCount];
static int32_t numbers[kCount], ints[kCount];
static uint64_t words[kCount];
static float xs[kCount], ys[kCount];
static double a[kOrder][kOrder], b[kOrder][kOrder], c[kOrder][kOrder];

static int Clamp(int value, int least, int greatest) {
  return value < least ? least : value > greatest ? greatest : value;
}

// ---- Images ----

KERNEL void Average(uint8_t* restrict out, const uint8_t* x, const uint8_t* y, int count) {
  for (int i = 0; i < count; ++i) out[i] = (uint8_t)((x[i] + y[i] + 1) >> 1);
}

KERNEL void Fade(uint8_t* restrict out, const uint8_t* x, const uint8_t* y, int alpha, int count) {
  for (int i = 0; i < count; ++i) out[i] = (uint8_t)((x[i] * alpha + y[i] * (256 - alpha)) >> 8);
}

KERNEL void Sharpen(uint8_t* restrict out, const uint8_t* in, int count) {
  for (int i = 1; i < count - 1; ++i)
    out[i] = (uint8_t)Clamp(3 * in[i] - in[i - 1] - in[i + 1], 0, 255);
}

KERNEL int Distance(const uint8_t* x, const uint8_t* y, int count) {
  int sum = 0;
  for (int i = 0; i < count; ++i) sum += abs(x[i] - y[i]);
  return sum;
}

KERNEL void ToGrey(uint8_t* restrict out, const uint32_t* restrict pixels, int count) {
  for (int i = 0; i < count; ++i) {
    const uint32_t pixel = pixels[i];
    out[i] =
        (uint8_t)((77 * (pixel & 255) + 150 * (pixel >> 8 & 255) + 29 * (pixel >> 16 & 255)) >> 8);
  }
}

// ---- Sound ----

KERNEL int Correlate(const int16_t* x, const int16_t* y, int count) {
  unsigned sum = 0;
  for (int i = 0; i < count; ++i) sum += (unsigned)(x[i] * y[i]);
  return (int)sum;
}

KERNEL void MixDown(int16_t* restrict out, const int16_t* x, const int16_t* y, int count) {
  for (int i = 0; i < count; ++i)
    out[i] = (int16_t)Clamp(x[i] + (y[i] * 23170 >> 16), -32768, 32767);
}

KERNEL void Interleave(int16_t* restrict out, const int16_t* x, const int16_t* y, int count) {
  for (int i = 0; i < count; ++i) {
    out[2 * i] = x[i];
    out[2 * i + 1] = y[i];
  }
}

KERNEL void Quantise(int16_t* restrict out, const float* in, int count) {
  for (int i = 0; i < count; ++i) out[i] = (int16_t)Clamp((int)(in[i] * 300), -32768, 32767);
}

KERNEL void ToFloats(float* restrict out, const int16_t* in, int count) {
  for (int i = 0; i < count; ++i) out[i] = (float)in[i] * (1.0f / 256);
}

// ---- Text and tables ----

KERNEL void ToUpper(uint8_t* restrict out, const uint8_t* in, int count) {
  for (int i = 0; i < count; ++i) out[i] = in[i] >= 'a' && in[i] <= 'z' ? in[i] - 32 : in[i];
}

KERNEL int CountLines(const uint8_t* text, int count) {
  int lines = 0;
  for (int i = 0; i < count; ++i) lines += text[i] == '\n';
  return lines;
}

KERNEL void Age(uint16_t* end, unsigned count, unsigned by) {
  do {
    const unsigned head = *--end;
    *end = (uint16_t)(head < by ? 0 : head - by);
  } while (--count);
}

KERNEL int Greatest(const int32_t* in, int count) {
  int greatest = INT32_MIN;
  for (int i = 0; i < count; ++i) greatest = in[i] > greatest ? in[i] : greatest;
  return greatest;
}

KERNEL int HasNegative(const int32_t* in, int count) {
  int found = 0;
  for (int i = 0; i < count; ++i) found = in[i] < 0 ? 1 : found;
  return found;
}

KERNEL void CopyPositive(int32_t* restrict out, const int32_t* in, int count) {
  for (int i = 0; i < count; ++i) {
    if (in[i] > 0) out[i] = in[i] / 10;
  }
}

KERNEL void Scramble(uint64_t* data, int count) {
  for (int i = 0; i < count; ++i) data[i] ^= (data[i] << 13 | data[i] >> 51) + (uint64_t)i;
}

// ---- Linear algebra ----

KERNEL void Rectify(float* restrict y, const float* x, float factor, int count) {
  for (int i = 0; i < count; ++i) {
    const float sum = y[i] * 0.5f + x[i] * factor;
    y[i] = sum > 0 ? sum : 0;
  }
}

KERNEL void MultiplyMatrices(int order) {
  for (int row = 0; row < order; ++row) {
    for (int column = 0; column < order; ++column) c[row][column] = 0;
    for (int k = 0; k < order; ++k) {
      for (int column = 0; column < order; ++column) c[row][column] += a[row][k] * b[k][column];
    }
  }
}

static void Fill(void) {
  uint32_t state = 1;
  for (int i = 0; i < 4 * kCount; ++i) {
    first[i] = (uint8_t)NextRandom(&state);
    second[i] = (uint8_t)NextRandom(&state);
  }
  for (int i = 0; i < kCount; ++i) {
    left[i] = (int16_t)NextRandom(&state);
    right[i] = (int16_t)NextRandom(&state);
    heads[i] = (uint16_t)NextRandom(&state);
    numbers[i] = (int32_t)NextRandom(&state) - (1 << 23);
    words[i] = (uint64_t)NextRandom(&state) << 30;
    a[i / kOrder][i % kOrder] = left[i] / 8.0;
    b[i / kOrder][i % kOrder] = right[i] / 8.0;
  }
}

int main(int argc, char** argv) {
  Fill();
  // The compiler must not know the counts.
  const int count = kCount - (argc > 100);
  uint32_t checksum = 0;
  for (int round = Scale(argc, argv); round > 0; --round) {
    const int probe = round % count;
    Average(bytes, first, second, 4 * count);
    checksum = Mix(checksum, bytes[probe]);
    Fade(bytes, first, second, round & 255, 2 * count);
    checksum = Mix(checksum, bytes[probe]);
    Sharpen(bytes, first, 2 * count);
    checksum = Mix(checksum, (uint32_t)Distance(bytes, second, 2 * count));
    ToGrey(bytes, (const uint32_t*)numbers, count);
    checksum = Mix(checksum, bytes[probe] + (uint32_t)Correlate(left, right, count));
    MixDown(shorts, left, right, count);
    ToFloats(xs, shorts, count);
    Rectify(ys, xs, 0.75f, count);
    Quantise(shorts, ys, count);
    checksum = Mix(checksum, (uint32_t)shorts[probe]);
    Interleave(shorts, left, right, count);
    ToUpper(bytes, first, 4 * count);
    checksum = Mix(checksum, (uint32_t)(CountLines(bytes, count) + shorts[probe]));
    Age(heads + count, (unsigned)count, 3);
    CopyPositive(ints, numbers, count);
    checksum = Mix(checksum, (uint32_t)(Greatest(ints, count) + HasNegative(numbers, count)));
    Scramble(words, count);
    if (round % 8 == 1) MultiplyMatrices(count / kOrder);
  }
  Report("rounds", checksum);
  Report("bytes", MixBytes(MixBytes(0, bytes, sizeof bytes), shorts, sizeof shorts));
  Report("tables", MixBytes(MixBytes(0, heads, sizeof heads), words, sizeof words));
  Report("reals", MixBytes(MixBytes(0, ys, sizeof ys), c, sizeof c));
  return 0;
}
