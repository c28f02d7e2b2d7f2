#include "chaindag/check/order_checker.h"

#include <utility>

#include "chaindag/dag/status.h"
#include "chains.h"
#include "flags.h"
#include "program.h"
#include "replay.h"
#include "requests.h"
#include "sequence.h"
#include "tracer.h"

namespace chaindag {

struct OrderChecker::State {
  explicit State(const Target& machine)
      : target(machine), sequence(program), tracer(machine, program, sequence), replay(machine) {}

  const Target& target;
  check::Program program;
  check::Sequence sequence;
  check::ChainChecker chains;
  check::Tracer tracer;
  check::Replay replay;
  bool is_frozen = false;
};

OrderChecker::OrderChecker(const Target& target) : state_(std::make_unique<State>(target)) {}

OrderChecker::~OrderChecker() = default;

absl::Status OrderChecker::Begin(const Dag& dag, AliasOracle* oracle,
                                 std::function<std::string(uint32_t)> describe) {
  CHAINDAG_RETURN_IF_ERROR(state_->program.Read(dag, std::move(describe)));
  state_->sequence.BeginFunction(oracle);
  state_->tracer.BeginFunction();
  state_->is_frozen = false;
  CHAINDAG_RETURN_IF_ERROR(check::CheckRequests(state_->program, state_->target));
  return state_->chains.Check(state_->program, state_->sequence);
}

absl::Status OrderChecker::Check(const MachineFunction& function, Branches branches) {
  const bool is_placed = branches == Branches::kPlaced;
  CHAINDAG_RETURN_IF_ERROR(state_->is_frozen ? state_->replay.Check(function, is_placed)
                                             : state_->tracer.Check(function, is_placed));
  return check::CheckFlags(function);
}

void OrderChecker::Freeze(const MachineFunction& function) {
  state_->replay.Record(function);
  state_->is_frozen = true;
}

}  // namespace chaindag
