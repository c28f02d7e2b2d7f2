#include "requests.h"

#include <algorithm>
#include <bit>
#include <functional>
#include <utility>

#include "absl/container/inlined_vector.h"
#include "chaindag/dag/status.h"

namespace chaindag::check {
namespace {

using Kind = MemOperand::Kind;
using Pieces = absl::InlinedVector<const Operation*, 8>;

// The orderings are in order of strength, except that release does not include acquire.
bool IsAtLeast(Ordering made, Ordering asked) {
  return made >= asked && (made != Ordering::kRelease || asked != Ordering::kAcquire);
}

// Whether `made` has all the effects of `asked`, and so is ordered at least as strictly.
bool Covers(const MemOperand& made, const MemOperand& asked) {
  if (made.kind == Kind::kAccess && made.address_space != asked.address_space) return false;
  if (made.invariant) return asked.is_plain_load();
  if (made.synchronizes && !asked.returns_twice) return true;
  return IsAtLeast(made.ordering, asked.ordering) && made.reads >= asked.reads &&
         made.writes >= asked.writes && made.is_volatile >= asked.is_volatile &&
         made.may_not_return >= asked.may_not_return && made.synchronizes >= asked.synchronizes &&
         made.returns_twice >= asked.returns_twice;
}

class RequestChecker {
 public:
  RequestChecker(const Program& program, const Target& target, const Request& request)
      : program_(program), target_(target), request_(request), asked_(request.asked) {
    for (const NodeId node : IdRange<NodeId>(request.first.index(), request.end.index())) {
      if (const OperationId id = program.OperationOf(node)) pieces_.push_back(&program[id]);
    }
  }

  absl::Status Run() {
    if (asked_.kind != Kind::kAccess) return CheckEffect();
    if (asked_.is_atomic()) return CheckAtomic();
    return asked_.is_volatile ? CheckVolatile() : CheckPlain();
  }

 private:
  template <typename... Parts>
  absl::Status Bad(const Parts&... parts) const {
    return Fault(program_.Name(request_), " ", parts...);
  }

  template <typename Test>
  Pieces Those(Test test) const {
    Pieces found;
    for (const Operation* piece : pieces_) {
      if (test(*piece)) found.push_back(piece);
    }
    return found;
  }

  bool Repeats(const Operation& piece) const { return program_.block(piece.block).may_repeat; }

  // The piece must run exactly when the request would: lowering may add blocks, but not skip it.
  absl::Status CheckPlace(const Operation& piece, bool may_retry = false) const {
    if (program_.dag().block(piece.block).source != asked_.block ||
        program_.block(piece.block).may_be_skipped) {
      return Bad("has become conditional");
    }
    return Repeats(piece) && !may_retry ? Bad("is repeated by a loop") : absl::OkStatus();
  }

  // There must be exactly one of them, with all the effects that were asked for.
  absl::Status CheckOnly(const Pieces& found, bool may_retry = false) const {
    if (found.empty()) return Bad("is dropped");
    if (found.size() > 1) return Bad("is repeated or split");
    if (!Covers(found[0]->effects, asked_)) return Bad("has lost some of its effects or ordering");
    return CheckPlace(*found[0], may_retry);
  }

  // A call, a fence or assembly. A call may be preceded by others, which copy its arguments.
  absl::Status CheckEffect() const {
    Pieces found = Those([&](const Operation& piece) { return piece.effects.kind == asked_.kind; });
    if (asked_.kind == Kind::kCall && !found.empty()) {
      const auto callee = [&](const Operation* call) {
        return program_.dag().DataOperands(program_.dag().node(call->node))[0];
      };
      const ValueId last = callee(found.back());
      found = Those([&](const Operation& piece) {
        return piece.opcode == Opcode::kCall && callee(&piece) == last;
      });
    }
    CHAINDAG_RETURN_IF_ERROR(CheckOnly(found));
    // A fence may become a mere marker only if the processor keeps that order anyway.
    const bool binds_machine =
        asked_.kind == Kind::kFence && !request_.same_thread &&
        (asked_.ordering == Ordering::kSeqCst || !target_.properties().total_store_order);
    return binds_machine && found[0]->opcode == Opcode::kMarker ? Bad("has no instruction")
                                                                : absl::OkStatus();
  }

  absl::Status CheckPlain() const {
    if (request_.type.is_none()) return absl::OkStatus();
    if (asked_.writes && Those([](const Operation& piece) { return piece.effects.writes; }).empty())
      return Bad("is dropped");
    for (const Operation* piece : pieces_) {
      const MemOperand& made = piece->effects;
      // Preparing a value to be stored may combine the loads that it came from.
      if (asked_.writes && made.is_plain_load()) continue;
      if (made.kind == Kind::kAccess && made.object.kind != MemObject::Kind::kFrame &&
          !Covers(made, asked_)) {
        return Bad("has lost some of its effects or ordering");
      }
    }
    return absl::OkStatus();
  }

  // An atomic access must become one instruction, library call or piece of assembly. If that is in
  // a retry loop, loads may also fetch a first guess at the old value, and a narrow update may
  // access the whole word around it.
  absl::Status CheckAtomic() const {
    const auto is_part = [](const Operation& piece) {
      return piece.is_guarded() || piece.effects.kind == Kind::kAsm ||
             (piece.effects.kind == Kind::kCall && piece.effects.touches_memory());
    };
    Pieces found = Those(is_part);
    const bool retries = asked_.writes && !found.empty() && Repeats(*found.back());
    if (retries) {
      found = Those([&](const Operation& piece) {
        const bool is_guess =
            piece.effects.kind == Kind::kCall ? !Repeats(piece) : !piece.effects.writes;
        return is_part(piece) && !is_guess;
      });
    }
    CHAINDAG_RETURN_IF_ERROR(CheckOnly(found, retries));
    const MemOperand& made = found[0]->effects;
    const bool is_word = retries && made.size > request_.bytes &&
                         8 * made.size == target_.properties().min_atomic_update_bits;
    if (made.size == request_.bytes || is_word || (made.kind != Kind::kAccess && made.size == 0))
      return absl::OkStatus();
    return Bad("has become ", made.size, " bytes wide");
  }

  // Whether one instruction can make the whole access.
  bool MachineHasWidth() const {
    const Type type = request_.type;
    if (type.is_none() || !std::has_single_bit(type.bytes())) return false;
    if (!target_.properties().unaligned_access && asked_.align() < type.bytes()) return false;
    if (!target_.HasAccess(asked_.writes, type.bytes(), asked_.address_space)) return false;
    return type.bytes() <= target_.legal_integers().back().bytes() ||
           (type.is_vector() && target_.IsLegal(type));
  }

  absl::Status CheckVolatile() const {
    const Pieces calls = Those([](const Operation& piece) {
      return piece.effects.kind == Kind::kCall && piece.effects.touches_memory();
    });
    if (!calls.empty() || !request_.bytes) {
      if (!Those(std::mem_fn(&Operation::is_guarded)).empty()) return Bad("is repeated");
      return MachineHasWidth() ? Bad("has become a call") : CheckOnly(calls);
    }
    for (const bool writes : {false, true}) {
      const Pieces found = Those([&](const Operation& piece) {
        return piece.effects.is_volatile && (writes ? piece.effects.writes : piece.effects.reads);
      });
      if (writes ? asked_.writes : asked_.reads) {
        CHAINDAG_RETURN_IF_ERROR(CheckBytes(found));
      } else if (!found.empty()) {
        return Bad(writes ? "also writes" : "also reads");
      }
    }
    return absl::OkStatus();
  }

  // Each byte is touched once.
  absl::Status CheckBytes(Pieces found) const {
    uint64_t bytes = 0;
    for (const Operation* piece : found) {
      CHAINDAG_RETURN_IF_ERROR(CheckPlace(*piece));
      if (piece->effects.invariant) return Bad("has lost some of its effects or ordering");
      bytes += piece->effects.size;
    }
    if (bytes != request_.bytes)
      return bytes == 0 ? Bad("is dropped") : Bad("now touches ", bytes, " bytes");
    if (found.size() > 1 && MachineHasWidth())
      return Bad("is split, though the machine has its width");
    std::ranges::sort(found, {}, [](const Operation* piece) {
      return std::pair(piece->effects.base, piece->effects.offset);
    });
    for (size_t i = 1; i < found.size(); ++i) {
      const MemOperand& low = found[i - 1]->effects;
      const MemOperand& high = found[i]->effects;
      if (low.base && low.base == high.base &&
          static_cast<uint64_t>(high.offset) - static_cast<uint64_t>(low.offset) < low.size) {
        return Bad("touches a byte twice");
      }
    }
    return absl::OkStatus();
  }

  const Program& program_;
  const Target& target_;
  const Request& request_;
  const MemOperand& asked_;
  Pieces pieces_;
};

}  // namespace

absl::Status CheckRequests(const Program& program, const Target& target) {
  const Dag& dag = program.dag();
  for (const Request& request : dag.requests)
    CHAINDAG_RETURN_IF_ERROR(RequestChecker(program, target, request).Run());
  // The converse: lowering must not invent a volatile or atomic access.
  if (dag.requests.empty()) return absl::OkStatus();
  for (const OperationId id : dag.mem_operands().ids()) {
    const Request* request = program[id].request;
    if (program.Knows(id) && program[id].is_guarded() &&
        (request == nullptr || request->asked.is_plain())) {
      return Fault(program.Name(id), " is not in the input");
    }
  }
  return absl::OkStatus();
}

}  // namespace chaindag::check
