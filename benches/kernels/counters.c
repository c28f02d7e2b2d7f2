#include "counters.h"

enum { kFlushEvery = 32 };

static void RaisePeak(Worker* worker, uint32_t level) {
  atomic_uint* peak = &worker->server->peak;
  unsigned seen = atomic_load_explicit(peak, memory_order_relaxed);
  while (seen < level && !atomic_compare_exchange_weak_explicit(
                             peak, &seen, level, memory_order_relaxed, memory_order_relaxed)) {
    worker->retries++;
  }
}

bool Admit(Worker* worker, Connection* connection, Request* request, uint32_t now) {
  Server* server = worker->server;
  const uint32_t level = atomic_fetch_add_explicit(&server->in_flight, 1, memory_order_acquire) + 1;
  if (level > atomic_load_explicit(&server->limit, memory_order_relaxed)) {
    atomic_fetch_sub_explicit(&server->in_flight, 1, memory_order_relaxed);
    worker->refused++;
    return false;
  }
  RaisePeak(worker, level);
  worker->admitted++;
  atomic_fetch_add_explicit(&connection->references, 1, memory_order_relaxed);
  atomic_store_explicit(&connection->last_used, now, memory_order_relaxed);
  *request = (Request){.connection = connection,
                       .id = atomic_fetch_add_explicit(&server->next_id, 1, memory_order_relaxed),
                       .started = now};
  return true;
}

static void RecordLatency(Worker* worker, uint32_t latency) {
  uint32_t bucket = 8 * (int)sizeof(unsigned) - 1 - __builtin_clz(latency | 1);
  if (bucket >= kLatencyBuckets) bucket = kLatencyBuckets - 1;
  atomic_fetch_add_explicit(&worker->server->latencies[bucket], 1, memory_order_relaxed);
  worker->total_latency += latency;
  if (latency > worker->worst_latency) worker->worst_latency = latency;
}

void Complete(Worker* worker, const Request* request, uint32_t now) {
  Server* server = worker->server;
  RecordLatency(worker, now - request->started);
  if (request->error) {
    worker->failed++;
    atomic_fetch_or_explicit(&server->errors_seen, (uint32_t)1 << request->error,
                             memory_order_relaxed);
  }
  worker->unflushed_bytes += request->bytes;
  if (++worker->unflushed_requests == kFlushEvery) {
    atomic_fetch_add_explicit(&server->requests, worker->unflushed_requests, memory_order_relaxed);
    atomic_fetch_add_explicit(&server->bytes, worker->unflushed_bytes, memory_order_relaxed);
    worker->unflushed_requests = worker->unflushed_bytes = 0;
  }
  if (atomic_fetch_sub_explicit(&request->connection->references, 1, memory_order_acq_rel) == 1) {
    worker->closed++;
  }
  atomic_fetch_sub_explicit(&server->in_flight, 1, memory_order_release);
}

uint32_t LatencyPercentile(const Server* server, uint32_t percent) {
  uint32_t counts[kLatencyBuckets];
  uint64_t total = 0;
  for (int i = 0; i < kLatencyBuckets; ++i) {
    counts[i] = atomic_load_explicit(&server->latencies[i], memory_order_relaxed);
    total += counts[i];
  }
  uint64_t below = 0;
  for (int i = 0; i < kLatencyBuckets; ++i) {
    below += counts[i];
    if (below * 100 >= total * percent) return i;
  }
  return kLatencyBuckets - 1;
}
