#include "calls/profiler.h"

#include <optional>

namespace chaindag {

void CallProfiler(Lowering& lowering) {
  Builder& builder = lowering.builder;
  const auto [function, style] = lowering.function.options.profiler;
  if (!Accept(lowering, "BeginFunction").KnownSymbol("options.profiler.function", function)) return;
  const std::optional<ProfilerCall> call = lowering.hooks.ProfilerCallFor(style);
  if (!call) {
    return lowering.Fail(style == Profiler::Style::kMcount
                             ? "unsupported: calling mcount (-pg) on this machine"
                             : "unsupported: calling __fentry__ (-mfentry) on this machine");
  }
  if (call->before_prologue != kNoOpcode) return;
  // Without an argument, mcount finds this function's caller through the frame pointer.
  lowering.dag.frame.needs_frame_pointer = true;
  Signature signature;
  Values arguments;
  if (call->passes_return_address) {
    signature.parameters.push_back({builder.pointer_type()});
    arguments.push_back(builder.ReturnAddress());
  }
  const bool avoid_plt = lowering.function.options.avoid_plt;
  builder.Call(avoid_plt ? Builder::Callee(builder.GlobalAddress(function)) : function, signature,
               arguments);
}

}  // namespace chaindag
