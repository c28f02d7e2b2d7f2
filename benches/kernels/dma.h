// An Ethernet controller's rings of DMA descriptors, for sending and receiving.

#ifndef CHAINDAG_BENCHES_KERNELS_DMA_H_
#define CHAINDAG_BENCHES_KERNELS_DMA_H_

#include <stdbool.h>
#include <stdint.h>

typedef struct {
  volatile uint32_t status;
  volatile uint32_t length;
  volatile uintptr_t buffer;
} DmaDescriptor;

// Bits of a descriptor's `status`.
enum {
  kDmaError = 1L << 15,
  kDmaFirst = 1L << 27,
  kDmaLast = 1L << 28,
  kDmaInterrupt = 1L << 29,
  kDmaOwnedByDevice = 1L << 30,
};

typedef struct {
  volatile uint32_t causes;
  volatile uint32_t acknowledge;
  volatile uint32_t mask;
  volatile uint32_t tx_tail;
  volatile uint32_t rx_tail;
  // These two count from the last time that they were read.
  volatile uint32_t missed;
  volatile uint32_t collisions;
} DmaRegisters;

// Bits of `causes`, `acknowledge` and `mask`.
enum { kDmaSent = 1 << 0, kDmaReceived = 1 << 1 };

// The buffers must fit in a 16-bit machine's memory.
enum { kDmaRingSize = 32, kDmaBufferSize = sizeof(void*) > 2 ? 1536 : 256 };

typedef struct {
  uint8_t* data;
  uint32_t length;
} Fragment;

typedef struct {
  DmaDescriptor* descriptors;
  // They run freely, and are reduced where they are used.
  uint32_t head, tail;
  uint32_t packets, bytes, errors;
} DmaRing;

typedef struct {
  DmaRegisters* registers;
  DmaRing tx, rx;
  uint32_t interrupts, missed, collisions, times_full;
  bool needs_poll;
} Nic;

void NicOpen(Nic* nic, uint8_t (*buffers)[kDmaBufferSize]);
bool NicSend(Nic* nic, const Fragment* fragments, uint32_t count);
void NicInterrupt(Nic* nic);
// Reclaims what was sent, and returns up to `budget` frames. They last until NicRefill.
uint32_t NicPoll(Nic* nic, Fragment* frames, uint32_t budget);
void NicRefill(Nic* nic);

#endif  // CHAINDAG_BENCHES_KERNELS_DMA_H_
