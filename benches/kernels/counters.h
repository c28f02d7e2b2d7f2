// A server's bookkeeping: plain counters for each worker, beside atomics that all share.

#ifndef CHAINDAG_BENCHES_KERNELS_COUNTERS_H_
#define CHAINDAG_BENCHES_KERNELS_COUNTERS_H_

#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>

enum { kLatencyBuckets = 16 };

typedef struct {
  atomic_uint in_flight, limit, peak;
  atomic_uint next_id;
  atomic_uint requests, bytes;
  // A bit for each kind of error that has been seen.
  atomic_uint errors_seen;
  atomic_uint latencies[kLatencyBuckets];
} Server;

typedef struct {
  Server* server;
  uint32_t admitted, refused, failed, retries, closed;
  uint32_t unflushed_requests, unflushed_bytes;
  uint64_t total_latency;
  uint32_t worst_latency;
} Worker;

typedef struct {
  atomic_uint references;
  atomic_uint last_used;
} Connection;

typedef struct {
  Connection* connection;
  uint32_t id, started, bytes, error;
} Request;

bool Admit(Worker* worker, Connection* connection, Request* request, uint32_t now);
void Complete(Worker* worker, const Request* request, uint32_t now);
// Returns the first bucket that has `percent` of all requests at or below it.
uint32_t LatencyPercentile(const Server* server, uint32_t percent);

#endif  // CHAINDAG_BENCHES_KERNELS_COUNTERS_H_
