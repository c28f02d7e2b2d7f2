// What happens around every pass: it is timed, and what it leaves is dumped and verified.
//
//     PassScope scope(pass, subject);
//     return scope.Finish(pass.run());

#ifndef CHAINDAG_CODEGEN_PASS_SCOPE_H_
#define CHAINDAG_CODEGEN_PASS_SCOPE_H_

#include <chrono>
#include <optional>
#include <string>

#include "chaindag/check/order_checker.h"
#include "chaindag/emit/function_writer.h"
#include "chaindag/machine/selected.h"
#include "pass.h"
#include "trace/tracer.h"

namespace chaindag {

// The function in hand in each of its forms, and those who watch it.
struct PassSubject {
  const CompileOptions& options;
  const Settings& settings;
  const Dag& dag;
  MachineFunction& function;
  const FunctionWriter& writer;
  absl::Span<const SelectedBlock> selected;  // Last block first.
  std::string listing;  // What a pass has written to be its dump, in place of the function.
  std::optional<OrderChecker> order;
  std::optional<Tracer> tracer;
  // When the front end began it. Most of the pass `build` happens in the calls that follow.
  std::chrono::steady_clock::time_point begun;
};

// Whether the options ask for a dump once the pass has run.
bool IsDumped(const Pass& pass, const CompileOptions& options);

class PassScope {
 public:
  PassScope(Pass& pass, PassSubject& subject) : pass_(pass), subject_(subject) {
    if (subject.options.time_stages)
      start_ = pass.name == NameOf(Stage::kBuild) ? subject.begun : Clock::now();
  }

  // Takes what the pass returned, and gives that or else the first fault that a check finds.
  absl::Status Finish(absl::Status result);

 private:
  using Clock = std::chrono::steady_clock;

  void Report() const;
  void Print() const;
  std::string Dump() const;
  absl::Status Verify() const;
  absl::Status CheckOrder() const;

  Pass& pass_;
  PassSubject& subject_;
  Clock::time_point start_;
};

}  // namespace chaindag

#endif  // CHAINDAG_CODEGEN_PASS_SCOPE_H_
