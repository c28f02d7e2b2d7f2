// A lock-free queue of messages from one producer to one consumer.

#ifndef CHAINDAG_BENCHES_KERNELS_SPSC_H_
#define CHAINDAG_BENCHES_KERNELS_SPSC_H_

#include <stdalign.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>

enum { kQueueSize = 128, kCacheLine = 64 };

typedef struct {
  uint32_t sequence;
  uint16_t kind, flags;
  uint64_t payload;
} Message;

// Each side keeps a copy of the other's index, so that it seldom reads the other's cache line.
typedef struct {
  alignas(kCacheLine) atomic_uint head;
  uint32_t known_tail, times_full, deepest;
  alignas(kCacheLine) atomic_uint tail;
  uint32_t known_head, times_empty, batches;
  alignas(kCacheLine) Message slots[kQueueSize];
} Queue;

bool Push(Queue* queue, uint16_t kind, uint16_t flags, uint64_t payload);
bool Pop(Queue* queue, Message* message);
uint32_t PopMany(Queue* queue, Message* messages, uint32_t most);

#endif  // CHAINDAG_BENCHES_KERNELS_SPSC_H_
