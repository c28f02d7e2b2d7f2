// Plays the controller, and a stack that forwards each frame behind a new header.

#include "dma.h"
#include "driver.h"

enum { kBudget = 8, kHeaderBytes = 14 };

static DmaRegisters registers;
static DmaDescriptor tx[kDmaRingSize], rx[kDmaRingSize];
static uint8_t buffers[kDmaRingSize][kDmaBufferSize];

static void Receive(uint32_t frames, uint32_t* random) {
  static uint32_t next;
  for (; frames > 0 && (rx[next].status & kDmaOwnedByDevice); --frames) {
    const uint32_t noise = NextRandom(random);
    rx[next].length = 64 + noise % (kDmaBufferSize * 2 / 3);
    rx[next].status = kDmaFirst | kDmaLast | (noise >> 16 == 0 ? kDmaError : 0);
    next = (next + 1) % kDmaRingSize;
  }
  registers.missed = frames;
}

static uint32_t Transmit(uint32_t wire) {
  static uint32_t next;
  for (; tx[next].status & kDmaOwnedByDevice; next = (next + 1) % kDmaRingSize) {
    wire = wire * 33 + tx[next].length + tx[next].status + (tx[next].buffer - (uintptr_t)buffers);
    tx[next].status &= ~kDmaOwnedByDevice;
  }
  return wire;
}

int main(int argc, char** argv) {
  Nic nic = {.registers = &registers, .tx.descriptors = tx, .rx.descriptors = rx};
  NicOpen(&nic, buffers);
  uint32_t random = 1, wire = 0;
  for (int round = Scale(argc, argv); round > 0; --round) {
    for (uint32_t burst = 1; burst <= 40; ++burst) {
      Receive(burst % 8 == 0 ? burst : burst % 8, &random);
      wire = Transmit(wire);
      registers.collisions = burst % 16 == 0;
      registers.causes = kDmaSent | kDmaReceived;
      NicInterrupt(&nic);
      while (nic.needs_poll) {
        Fragment frames[kBudget];
        const uint32_t count = NicPoll(&nic, frames, kBudget);
        for (uint32_t i = 0; i < count; ++i) {
          const Fragment packet[] = {{buffers[0], kHeaderBytes}, frames[i]};
          NicSend(&nic, packet, 2);
        }
        NicRefill(&nic);
      }
    }
  }
  Report("wire", Mix(Mix(wire, registers.tx_tail), registers.rx_tail));
  Report("sent", Mix(Mix(Mix(0, nic.tx.packets), nic.tx.bytes), nic.times_full));
  Report("received", Mix(Mix(Mix(0, nic.rx.packets), nic.rx.bytes), nic.rx.errors));
  Report("events", Mix(Mix(Mix(0, nic.interrupts), nic.missed), nic.collisions));
  return 0;
}
