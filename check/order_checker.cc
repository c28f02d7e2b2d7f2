#include "chaindag/check/order_checker.h"

#include <utility>

#include "chaindag/dag/status.h"
#include "chains.h"
#include "flags.h"
#include "program.h"
#include "requests.h"
#include "sequence.h"
#include "tracer.h"

namespace chaindag {

struct OrderChecker::State {
  explicit State(const Target& machine)
      : target(machine), sequence(program), tracer(machine, program, sequence) {}

  const Target& target;
  check::Program program;
  check::Sequence sequence;
  check::ChainChecker chains;
  check::Tracer tracer;
};

OrderChecker::OrderChecker(const Target& target) : state_(std::make_unique<State>(target)) {}

OrderChecker::~OrderChecker() = default;

absl::Status OrderChecker::Begin(const Dag& dag, AliasOracle* oracle,
                                 std::function<std::string(uint32_t)> describe) {
  CHAINDAG_RETURN_IF_ERROR(state_->program.Read(dag, std::move(describe)));
  state_->sequence.BeginFunction(oracle);
  state_->tracer.BeginFunction();
  CHAINDAG_RETURN_IF_ERROR(check::CheckRequests(state_->program, state_->target));
  return state_->chains.Check(state_->program, state_->sequence);
}

absl::Status OrderChecker::Check(const MachineFunction& function, Branches branches) {
  CHAINDAG_RETURN_IF_ERROR(state_->tracer.Check(function, branches == Branches::kPlaced));
  return check::CheckFlags(function);
}

}  // namespace chaindag
