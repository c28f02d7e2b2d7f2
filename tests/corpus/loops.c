// Loops of the kinds that firmware spends its time in. Each kernel is a function of its own, so
// that a profile tells them apart.

#include "driver.h"

#define KERNEL __attribute__((noinline))

enum { kOrder = 20, kSamples = 256, kTaps = 32, kText = 1024, kNodes = 24 };

static int32_t left[kOrder][kOrder], right[kOrder][kOrder], product[kOrder][kOrder];
static int16_t samples[kSamples + kTaps], taps[kTaps], filtered[kSamples];
static int16_t real[kSamples], imaginary[kSamples], sines[kSamples];
static float wave[kSamples + kTaps], weights[kTaps], smoothed[kSamples];
static uint8_t text[kText], packed[2 * kText];
static uint32_t crc_table[256], keys[kSamples];

// ---- Signals ----

KERNEL void MultiplyMatrices(int32_t a[][kOrder], int32_t b[][kOrder], int32_t c[][kOrder]) {
  for (int row = 0; row < kOrder; ++row) {
    for (int column = 0; column < kOrder; ++column) {
      c[row][column] = 0;
      for (int k = 0; k < kOrder; ++k) c[row][column] += a[row][k] * b[k][column];
    }
  }
}

KERNEL void Fir(const int16_t* in, const int16_t* factors, int16_t* out, int count, int length) {
  for (int i = 0; i < count; ++i) {
    int32_t sum = 0;
    for (int k = 0; k < length; ++k) sum += in[i + k] * factors[k];
    out[i] = (int16_t)(sum >> 15);
  }
}

struct Biquad {
  int16_t forward[3], back[2];
  int32_t state[2];
};

KERNEL void Iir(struct Biquad* stages, int num_stages, int16_t* data, int count) {
  for (int i = 0; i < count; ++i) {
    int32_t x = data[i];
    for (int s = 0; s < num_stages; ++s) {
      const int32_t y = (int16_t)((stages[s].forward[0] * x + stages[s].state[0]) >> 14);
      stages[s].state[0] = stages[s].forward[1] * x - stages[s].back[0] * y + stages[s].state[1];
      stages[s].state[1] = stages[s].forward[2] * x - stages[s].back[1] * y;
      x = y;
    }
    data[i] = (int16_t)x;
  }
}

// In place, and with its output in bit-reversed order.
KERNEL void Fft(int16_t* re, int16_t* im, int count) {
  for (int span = count / 2, stride = 1; span > 0; span /= 2, stride *= 2) {
    for (int k = 0; k < span; ++k) {
      const int32_t sine = sines[k * stride], cosine = sines[k * stride + count / 4];
      for (int i = k; i < count; i += 2 * span) {
        const int32_t dr = (re[i] - re[i + span]) >> 1, di = (im[i] - im[i + span]) >> 1;
        re[i] = (int16_t)((re[i] + re[i + span]) >> 1);
        im[i] = (int16_t)((im[i] + im[i + span]) >> 1);
        re[i + span] = (int16_t)((dr * cosine + di * sine) >> 15);
        im[i + span] = (int16_t)((di * cosine - dr * sine) >> 15);
      }
    }
  }
}

KERNEL void BlurRows(const uint8_t* in, uint8_t* out, int width, int height) {
  for (int y = 1; y + 1 < height; ++y) {
    for (int x = 1; x + 1 < width; ++x) {
      const int at = y * width + x;
      out[at] =
          (uint8_t)((in[at - width] + in[at - 1] + 4 * in[at] + in[at + 1] + in[at + width]) / 8);
    }
  }
}

KERNEL void FloatFir(const float* in, const float* factors, float* out, int count, int length) {
  for (int i = 0; i < count; ++i) {
    float sum = 0;
    for (int k = 0; k < length; ++k) sum += in[i + k] * factors[k];
    out[i] = sum;
  }
}

KERNEL void ScaleAndAdd(float* to, const float* from, float factor, int count) {
  for (int i = 0; i < count; ++i) to[i] += factor * from[i];
}

// ---- Bytes ----

KERNEL uint32_t Crc(const uint8_t* data, size_t size) {
  uint32_t crc = ~0u;
  for (size_t i = 0; i < size; ++i) crc = crc_table[(crc ^ data[i]) & 0xff] ^ (crc >> 8);
  return ~crc;
}

// Horspool's search.
KERNEL int CountMatches(const uint8_t* haystack, int size, const uint8_t* needle, int length) {
  uint8_t skips[256];
  for (int i = 0; i < 256; ++i) skips[i] = (uint8_t)length;
  for (int i = 0; i + 1 < length; ++i) skips[needle[i]] = (uint8_t)(length - 1 - i);
  int matches = 0;
  for (int at = 0; at + length <= size; at += skips[haystack[at + length - 1]]) {
    int i = length - 1;
    while (i >= 0 && haystack[at + i] == needle[i]) --i;
    matches += i < 0;
  }
  return matches;
}

KERNEL uint32_t RunMachine(const uint8_t* input, int size) {
  static const struct {
    uint8_t next, action;
  } kMoves[4][4] = {{{0, 0}, {1, 1}, {2, 0}, {0, 2}},
                    {{2, 2}, {1, 0}, {3, 1}, {0, 0}},
                    {{3, 0}, {0, 1}, {2, 2}, {1, 0}},
                    {{0, 1}, {3, 0}, {1, 0}, {2, 2}}};
  uint32_t visits[4] = {0}, total = 0;
  unsigned state = 0;
  for (int i = 0; i < size; ++i) {
    const unsigned kind = input[i] & 3, action = kMoves[state][kind].action;
    state = kMoves[state][kind].next;
    if (action == 1) ++visits[state];
    if (action == 2) total += visits[kind];
  }
  return total;
}

KERNEL int PackRuns(const uint8_t* in, int size, uint8_t* out) {
  int written = 0;
  for (int i = 0; i < size;) {
    int run = 1;
    while (i + run < size && run < 255 && in[i + run] == in[i]) ++run;
    out[written++] = (uint8_t)run;
    out[written++] = in[i];
    i += run;
  }
  return written;
}

// ---- Tables ----

KERNEL void InsertionSort(uint32_t* items, int count) {
  for (int i = 1; i < count; ++i) {
    const uint32_t item = items[i];
    int at = i;
    for (; at > 0 && items[at - 1] > item; --at) items[at] = items[at - 1];
    items[at] = item;
  }
}

// Orders the bytes by how often they occur, in a heap of local arrays.
KERNEL uint32_t RankBytes(const uint8_t* data, int size) {
  uint32_t counts[256] = {0};
  uint8_t heap[256];
  for (int i = 0; i < size; ++i) ++counts[data[i]];
  for (int i = 0; i < 256; ++i) {
    int at = i;
    for (; at > 0 && counts[heap[(at - 1) / 2]] < counts[i]; at = (at - 1) / 2)
      heap[at] = heap[(at - 1) / 2];
    heap[at] = (uint8_t)i;
  }
  uint32_t sum = 0;
  for (int i = 0; i < 256; ++i) sum += counts[heap[i]] * (uint32_t)i;
  return sum;
}

KERNEL int32_t ShortestPaths(const uint8_t* lengths) {
  int32_t distance[kNodes][kNodes];
  for (int i = 0; i < kNodes; ++i) {
    for (int j = 0; j < kNodes; ++j) distance[i][j] = 1 + lengths[i * kNodes + j] * (i ^ j);
  }
  for (int via = 0; via < kNodes; ++via) {
    for (int i = 0; i < kNodes; ++i) {
      for (int j = 0; j < kNodes; ++j) {
        if (distance[i][via] + distance[via][j] < distance[i][j])
          distance[i][j] = distance[i][via] + distance[via][j];
      }
    }
  }
  return distance[0][kNodes - 1] + distance[kNodes / 2][1];
}

struct Timer {
  uint32_t due, period, fired;
  uint16_t owner;
  uint8_t is_armed;
  uint32_t argument;
};

KERNEL int Tick(struct Timer* timers, int count, uint32_t now) {
  int last = -1;
  for (int i = 0; i < count; ++i) {
    if (!timers[i].is_armed || timers[i].due > now) continue;
    timers[i].due += timers[i].period;
    timers[i].fired += timers[i].argument;
    last = i;
  }
  return last;
}

// ---- The driver ----

static struct Timer timers[kTaps];
static struct Biquad stages[4];
// The optimiser must not specialise the kernels for their lengths.
static volatile int one = 1;

static void Prepare(uint32_t* random) {
  for (int i = 0; i < kOrder * kOrder; ++i) {
    left[i / kOrder][i % kOrder] = (int32_t)(NextRandom(random) % 2000) - 1000;
    right[i / kOrder][i % kOrder] = (int32_t)(NextRandom(random) % 2000) - 1000;
  }
  for (int i = 0; i < kSamples + kTaps; ++i) wave[i] = samples[i] = (int16_t)NextRandom(random) / 8;
  for (int i = 0; i < kTaps; ++i) {
    weights[i] = taps[i] = (int16_t)NextRandom(random) / 32;
    timers[i] = (struct Timer){.period = 1 + i % 7, .is_armed = i % 5 != 0, .argument = i};
  }
  for (int i = 0; i < kSamples; ++i) {
    sines[i] = (int16_t)((i < 128 ? 7 : -7) * (i % 128) * (128 - i % 128));
    crc_table[i] = i;
    for (int bit = 0; bit < 8; ++bit)
      crc_table[i] = (crc_table[i] >> 1) ^ (crc_table[i] & 1 ? 0xedb88320 : 0);
  }
  for (int i = 0; i < kText; ++i) text[i] = (uint8_t)('a' + NextRandom(random) % 11 / 3);
  for (int s = 0; s < 4; ++s) stages[s] = (struct Biquad){{4000, 8000, 4000}, {-6000, 3000}, {0}};
}

static uint32_t Signals(uint32_t checksum, int round) {
  MultiplyMatrices(left, right, product);
  Fir(samples, taps, filtered, kSamples / 4 * one, kTaps * one);
  Iir(stages, 4 * one, filtered, kSamples * one);
  for (int i = 0; i < kSamples; ++i) real[i] = filtered[i], imaginary[i] = samples[i];
  Fft(real, imaginary, kSamples * one);
  BlurRows(text, packed, 32 * one, 32 * one);
  FloatFir(wave, weights, smoothed, 8 * one, kTaps / 2 * one);
  ScaleAndAdd(smoothed, wave, 0.25f, kTaps * one);
  checksum = Mix(checksum, (uint32_t)product[round % kOrder][7] + packed[33 + round % 30]);
  checksum = Mix(checksum, (uint32_t)(real[round % kSamples] + imaginary[round % 100]));
  return Mix(checksum, (uint32_t)(int32_t)smoothed[round % 8]);
}

static uint32_t Bytes(uint32_t checksum, int round) {
  checksum = Mix(checksum, Crc(text, kText * one));
  checksum = Mix(checksum, (uint32_t)CountMatches(text, kText * one, text + round % 99, 5 * one));
  checksum = Mix(checksum, RunMachine(text, kText * one));
  return Mix(checksum, Crc(packed, (size_t)PackRuns(text, kText * one, packed)));
}

static uint32_t Tables(uint32_t checksum, int round, uint32_t* random) {
  for (int i = 0; i < 100; ++i) keys[i] = NextRandom(random);
  InsertionSort(keys, 100 * one);
  checksum = Mix(Mix(checksum, keys[round % 100]), RankBytes((const uint8_t*)samples, 512 * one));
  if (round % 4 == 1) checksum = Mix(checksum, (uint32_t)ShortestPaths(text + round % 64));
  for (int i = 0; i < 32; ++i)
    checksum += (uint32_t)Tick(timers, kTaps * one, timers[1].due + (uint32_t)i % 2);
  return Mix(checksum, timers[round % kTaps].fired);
}

int main(int argc, char** argv) {
  uint32_t random = 1, signals = 0, bytes = 0, tables = 0;
  Prepare(&random);
  for (int round = 4 * Scale(argc, argv); round > 0; --round) {
    signals = Signals(signals, round);
    bytes = Bytes(bytes, round);
    tables = Tables(tables, round, &random);
  }
  Report("signals", signals);
  Report("bytes", bytes);
  Report("tables", tables);
  return 0;
}
