#include "pass_scope.h"

#include "absl/algorithm/container.h"
#include "absl/strings/str_cat.h"
#include "chaindag/dag/print.h"
#include "chaindag/dag/status.h"
#include "chaindag/dag/verify.h"
#include "chaindag/machine/print.h"
#include "chaindag/machine/verify.h"

namespace chaindag {
namespace {

bool IsDumpedAsStage(const Pass& pass, const CompileOptions& options) {
  return pass.ends_stage && options.print_after[static_cast<size_t>(pass.stage)];
}

bool IsDumpedByName(const Pass& pass, const CompileOptions& options) {
  return absl::c_linear_search(options.print_after_passes, pass.name) ||
         absl::c_linear_search(options.print_after_passes, "all");
}

absl::Status After(absl::string_view name, const absl::Status& fault) {
  return fault.ok() ? fault
                    : absl::InternalError(absl::StrCat("after ", name, ": ", fault.message()));
}

}  // namespace

bool IsDumped(const Pass& pass, const CompileOptions& options) {
  return options.print && (IsDumpedAsStage(pass, options) || IsDumpedByName(pass, options));
}

absl::Status PassScope::Finish(absl::Status result) {
  if (!result.ok()) return result;
  const CompileOptions& options = subject_.options;
  if (options.after_stage && pass_.ends_stage && IsMachineCode(pass_.leaves))
    options.after_stage(pass_.stage, subject_.function);
  if (options.time_stages) pass_.time += Clock::now() - start_;

  if (subject_.tracer) Report();
  if (options.print) Print();
  if (options.verify) CHAINDAG_RETURN_IF_ERROR(After(pass_.name, Verify()));
  // The order checker costs much more than the verifier, so it runs once for each stage.
  return subject_.order && pass_.ends_stage ? After(NameOf(pass_.stage), CheckOrder())
                                            : absl::OkStatus();
}

void PassScope::Report() const {
  const CompileOptions& options = subject_.options;
  Tracer& tracer = *subject_.tracer;
  const bool is_scheduled = pass_.stage == Stage::kSchedule && pass_.ends_stage;
  if (is_scheduled && options.explain && options.print) options.print(tracer.Explanation());
  if (!options.trace) return;
  if (pass_.leaves == Form::kSelected) tracer.NoteSelected(subject_.selected);
  if (is_scheduled) tracer.NoteSchedule();
  if (pass_.stage == Stage::kAllocate && pass_.ends_stage) tracer.NoteAllocated();
  if (pass_.leaves == Form::kText) options.trace(tracer.Finish(subject_.writer.last_text()));
}

void PassScope::Print() const {
  const CompileOptions& options = subject_.options;
  if (pass_.leaves == Form::kDag && options.print_dot)
    options.print(PrintDot(subject_.dag, subject_.function.target().names()));
  const auto print = [&](absl::string_view name) {
    options.print(absl::StrCat("*** After ", name, " ***\n", Dump()));
  };
  const bool as_stage = IsDumpedAsStage(pass_, options);
  const bool is_whole_stage = pass_.name == NameOf(pass_.stage);
  if (IsDumpedByName(pass_, options) && !(as_stage && is_whole_stage)) print(pass_.name);
  if (as_stage) print(NameOf(pass_.stage));
}

std::string PassScope::Dump() const {
  const MachineFunction& function = subject_.function;
  if (pass_.leaves == Form::kDag) return PrintDag(subject_.dag, function.target().names());
  if (pass_.leaves == Form::kText) return std::string(subject_.writer.last_text());
  if (pass_.leaves != Form::kSelected && pass_.name != NameOf(Stage::kPostRaSchedule))
    return PrintFunction(function);
  std::string dump =
      absl::StrCat("function @", function.module().DisplayName(function.symbol()), "\n");
  if (pass_.leaves != Form::kSelected) return dump + subject_.listing;
  for (auto block = subject_.selected.rbegin(); block != subject_.selected.rend(); ++block)
    dump += PrintSelected(function, *block);
  return dump;
}

absl::Status PassScope::Verify() const {
  const MachineFunction& function = subject_.function;
  switch (pass_.leaves) {
    case Form::kDag:
      return VerifyDag(subject_.dag);
    case Form::kSelected:
      return VerifySelected(function, subject_.selected);
    case Form::kSsa:
      return VerifyMachineFunction(function, MachineForm::kSsa);
    case Form::kAllocated:
      return VerifyMachineFunction(function, MachineForm::kAllocated);
    case Form::kFramed:
      return VerifyMachineFunction(function, MachineForm::kFinal);
    case Form::kPlaced:
    case Form::kText:
      return VerifyMachineFunction(function, MachineForm::kPlaced);
  }
  return absl::OkStatus();
}

absl::Status PassScope::CheckOrder() const {
  OrderChecker& order = *subject_.order;
  const FunctionOptions& built = subject_.settings.builder;
  switch (pass_.leaves) {
    case Form::kDag:
      return order.Begin(subject_.dag, built.oracle, built.describe_operation);
    case Form::kSelected:
    case Form::kText:
      return absl::OkStatus();
    case Form::kPlaced:
      return order.Check(subject_.function, OrderChecker::Branches::kPlaced);
    default:
      return order.Check(subject_.function, OrderChecker::Branches::kImplied);
  }
}

}  // namespace chaindag
