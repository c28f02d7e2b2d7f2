// Plays the producer and the consumer in turn, so that every run does the same work.

#include "driver.h"
#include "spsc.h"

static uint32_t Consume(uint32_t checksum, const Message* message) {
  return checksum * 33 + message->sequence + message->kind + message->flags + message->payload;
}

int main(int argc, char** argv) {
  static Queue queue;
  uint32_t random = 1, checksum = 0;
  for (int round = Scale(argc, argv); round > 0; --round) {
    // The longest bursts fill the queue.
    for (int burst = 1; burst < kQueueSize + 20; burst += 7) {
      for (int i = 0; i < burst; ++i) Push(&queue, i, burst, NextRandom(&random));
      Message messages[16];
      if (burst % 2) {
        while (Pop(&queue, messages)) checksum = Consume(checksum, messages);
        continue;
      }
      for (uint32_t count; (count = PopMany(&queue, messages, 16)) > 0;) {
        for (uint32_t i = 0; i < count; ++i) checksum = Consume(checksum, &messages[i]);
      }
    }
  }
  Report("messages", checksum);
  Report("counts",
         Mix(Mix(Mix(Mix(0, queue.times_full), queue.deepest), queue.times_empty), queue.batches));
  return 0;
}
