#include "dma.h"

#include <stdatomic.h>

enum { kChecksumBytes = 4 };

static DmaDescriptor* At(const DmaRing* ring, uint32_t index) {
  return &ring->descriptors[index % kDmaRingSize];
}

void NicOpen(Nic* nic, uint8_t (*buffers)[kDmaBufferSize]) {
  for (uint32_t i = 0; i < kDmaRingSize; ++i) {
    At(&nic->tx, i)->status = 0;
    At(&nic->rx, i)->buffer = (uintptr_t)buffers[i];
  }
  NicRefill(nic);
  nic->registers->mask = kDmaSent | kDmaReceived;
}

bool NicSend(Nic* nic, const Fragment* fragments, uint32_t count) {
  DmaRing* ring = &nic->tx;
  if (ring->head - ring->tail + count > kDmaRingSize) {
    nic->times_full++;
    return false;
  }
  DmaDescriptor* first = At(ring, ring->head);
  for (uint32_t i = 0; i < count; ++i) {
    DmaDescriptor* descriptor = At(ring, ring->head++);
    uint32_t status = i == 0 ? kDmaFirst : kDmaOwnedByDevice;
    if (i == count - 1) status |= kDmaLast | kDmaInterrupt;
    descriptor->buffer = (uintptr_t)fragments[i].data;
    descriptor->length = fragments[i].length;
    descriptor->status = status;
  }
  // The device must not see the first descriptor before the rest, and the data, are written.
  atomic_thread_fence(memory_order_release);
  first->status |= kDmaOwnedByDevice;
  nic->registers->tx_tail = ring->head % kDmaRingSize;
  return true;
}

void NicInterrupt(Nic* nic) {
  DmaRegisters* registers = nic->registers;
  const uint32_t causes = registers->causes & registers->mask;
  if (!causes) return;
  registers->acknowledge = causes;
  registers->mask &= ~causes;
  nic->interrupts++;
  nic->missed += registers->missed;
  nic->collisions += registers->collisions;
  nic->needs_poll = true;
}

static void Reclaim(DmaRing* ring) {
  for (; ring->tail != ring->head; ring->tail++) {
    const DmaDescriptor* descriptor = At(ring, ring->tail);
    const uint32_t status = descriptor->status;
    if (status & kDmaOwnedByDevice) break;
    if (status & kDmaError) {
      ring->errors++;
    } else {
      ring->bytes += descriptor->length;
      if (status & kDmaLast) ring->packets++;
    }
  }
}

uint32_t NicPoll(Nic* nic, Fragment* frames, uint32_t budget) {
  Reclaim(&nic->tx);
  DmaRing* ring = &nic->rx;
  uint32_t count = 0;
  for (; count < budget && ring->tail != ring->head; ring->tail++) {
    const DmaDescriptor* descriptor = At(ring, ring->tail);
    const uint32_t status = descriptor->status;
    if (status & kDmaOwnedByDevice) break;
    atomic_thread_fence(memory_order_acquire);
    if (status & kDmaError) {
      ring->errors++;
      continue;
    }
    Fragment* frame = &frames[count++];
    frame->data = (uint8_t*)descriptor->buffer;
    frame->length = descriptor->length - kChecksumBytes;
    ring->packets++;
    ring->bytes += frame->length;
  }
  if (count < budget) {
    nic->needs_poll = false;
    nic->registers->mask |= kDmaSent | kDmaReceived;
  }
  return count;
}

void NicRefill(Nic* nic) {
  DmaRing* ring = &nic->rx;
  while (ring->head - ring->tail < kDmaRingSize) {
    DmaDescriptor* descriptor = At(ring, ring->head++);
    descriptor->length = kDmaBufferSize;
    atomic_thread_fence(memory_order_release);
    descriptor->status = kDmaOwnedByDevice | kDmaInterrupt;
  }
  nic->registers->rx_tail = ring->head % kDmaRingSize;
}
