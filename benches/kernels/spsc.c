#include "spsc.h"

bool Push(Queue* queue, uint16_t kind, uint16_t flags, uint64_t payload) {
  const uint32_t head = atomic_load_explicit(&queue->head, memory_order_relaxed);
  if (head - queue->known_tail == kQueueSize) {
    queue->known_tail = atomic_load_explicit(&queue->tail, memory_order_acquire);
    if (head - queue->known_tail == kQueueSize) {
      queue->times_full++;
      return false;
    }
  }
  queue->slots[head % kQueueSize] = (Message){head, kind, flags, payload};
  atomic_store_explicit(&queue->head, head + 1, memory_order_release);
  const uint32_t depth = head + 1 - queue->known_tail;
  if (depth > queue->deepest) queue->deepest = depth;
  return true;
}

static uint32_t Available(Queue* queue, uint32_t tail) {
  if (queue->known_head == tail) {
    queue->known_head = atomic_load_explicit(&queue->head, memory_order_acquire);
    if (queue->known_head == tail) queue->times_empty++;
  }
  return queue->known_head - tail;
}

bool Pop(Queue* queue, Message* message) {
  const uint32_t tail = atomic_load_explicit(&queue->tail, memory_order_relaxed);
  if (Available(queue, tail) == 0) return false;
  *message = queue->slots[tail % kQueueSize];
  atomic_store_explicit(&queue->tail, tail + 1, memory_order_release);
  return true;
}

uint32_t PopMany(Queue* queue, Message* messages, uint32_t most) {
  const uint32_t tail = atomic_load_explicit(&queue->tail, memory_order_relaxed);
  uint32_t count = Available(queue, tail);
  if (count > most) count = most;
  for (uint32_t i = 0; i < count; ++i) messages[i] = queue->slots[(tail + i) % kQueueSize];
  atomic_store_explicit(&queue->tail, tail + count, memory_order_release);
  queue->batches++;
  return count;
}
