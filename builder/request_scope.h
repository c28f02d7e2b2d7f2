// Notes what the front end asks for, straight from its arguments, if the function's options say so.
// What lowering asks of the builder meanwhile is part of the same request.

#ifndef CHAINDAG_BUILDER_REQUEST_SCOPE_H_
#define CHAINDAG_BUILDER_REQUEST_SCOPE_H_

#include <algorithm>
#include <bit>
#include <optional>

#include "chaindag/dag/request.h"
#include "dag_writer.h"

namespace chaindag {

class RequestScope {
 public:
  // A block must be open. `describe` gives the Request, and runs only if that is wanted.
  template <typename Describe>
  RequestScope(DagWriter& writer, Describe describe) {
    if (!writer.function.options.record_requests) return;
    Dag& dag = writer.dag;
    if (!dag.requests.empty() && !dag.requests.back().end) return;
    Request& request = dag.requests.emplace_back(describe());
    request.asked.block = dag.block(dag.current_block()).source;
    request.asked.operation = writer.function.operation_number;
    request.first = NodeId(dag.num_nodes());
    dag_ = &dag;
  }
  RequestScope(const RequestScope&) = delete;
  RequestScope& operator=(const RequestScope&) = delete;
  ~RequestScope() {
    if (dag_ != nullptr) dag_->requests.back().end = NodeId(dag_->num_nodes());
  }

 private:
  Dag* dag_ = nullptr;
};

enum class Direction : uint8_t { kRead, kWrite, kBoth };

inline Request AccessRequest(Direction direction, Type type, const Access& access) {
  const uint64_t align = access.align != 0 ? access.align : std::bit_ceil(type.bytes());
  const bool is_update = direction == Direction::kBoth && access.ordering == Ordering::kNotAtomic;
  return {.asked = {.ordering = is_update ? Ordering::kSeqCst : access.ordering,
                    .reads = direction != Direction::kWrite,
                    .writes = direction != Direction::kRead,
                    .is_volatile = access.is_volatile,
                    .log2_align = static_cast<uint8_t>(std::countr_zero(align)),
                    .address_space = access.address_space},
          .type = type,
          .bytes = type.bytes()};
}

// Of a copy that is volatile on one side only, it names just that side. A fill has no `read`.
inline Request BlockRequest(const DagWriter& writer, Value size, const Access& write,
                            const Access* read) {
  const bool is_volatile = write.is_volatile || (read != nullptr && read->is_volatile);
  Request request = {.asked = {.reads = read != nullptr && read->is_volatile == is_volatile,
                               .writes = write.is_volatile == is_volatile,
                               .is_volatile = is_volatile}};
  if (const std::optional<int64_t> constant = writer.AsConstant(size))
    request.bytes = *constant & LowBits(size.type().bits());
  return request;
}

inline Request FenceRequest(Ordering ordering, bool same_thread) {
  return {.asked = {.kind = MemOperand::Kind::kFence, .ordering = ordering},
          .same_thread = same_thread};
}

inline Request CallRequest(const CallEffects& effects) {
  return {.asked = {.kind = MemOperand::Kind::kCall,
                    .reads = effects.reads,
                    .writes = effects.writes,
                    .may_not_return = effects.may_not_return,
                    .synchronizes = effects.synchronizes && (effects.reads || effects.writes),
                    .returns_twice = effects.returns_twice}};
}

inline Request AsmRequest(const AsmStatement& statement) {
  return {.asked = {.kind = MemOperand::Kind::kAsm,
                    .is_volatile = statement.has_side_effects,
                    .synchronizes = std::ranges::count(statement.clobbers, "memory") != 0}};
}

}  // namespace chaindag

#endif  // CHAINDAG_BUILDER_REQUEST_SCOPE_H_
