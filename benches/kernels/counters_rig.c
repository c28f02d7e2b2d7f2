// Passes batches of requests through one worker. The largest batches exceed the server's limit.

#include "counters.h"
#include "driver.h"

enum { kLargestBatch = 32, kConnections = 4 };

int main(int argc, char** argv) {
  static Server server = {.limit = kLargestBatch - 4};
  static Connection connections[kConnections];
  static Worker worker = {.server = &server};
  uint32_t random = 1, now = 0, checksum = 0;
  for (int round = Scale(argc, argv); round > 0; --round) {
    for (int batch = 1; batch <= kLargestBatch; ++batch) {
      Request requests[kLargestBatch];
      int count = 0;
      for (int i = 0; i < batch; ++i) {
        count += Admit(&worker, &connections[i % kConnections], &requests[count], now++);
      }
      for (int i = 0; i < count; ++i) {
        const uint32_t noise = NextRandom(&random);
        requests[i].bytes = noise % 4096;
        requests[i].error = noise >> 18 == 0 ? noise % 32 : 0;
        checksum += requests[i].id;
        Complete(&worker, &requests[i], now += noise >> 16);
      }
    }
    checksum = Mix(checksum, LatencyPercentile(&server, 90));
  }
  Report("requests", MixBytes(checksum, connections, sizeof connections));
  Report("server", MixBytes(0, &server, sizeof server));
  Report("worker", Mix(Mix(Mix(Mix(0, worker.admitted), worker.refused), worker.failed),
                       worker.closed + worker.total_latency + worker.worst_latency));
  return 0;
}
