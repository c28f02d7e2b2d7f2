// The intrinsics that reach the machine's own state.

#include "absl/strings/match.h"
#include "hooks.h"
#include "sse_intrinsics.h"

namespace chaindag::x86_64 {
namespace {

// Each is one instruction that stays in order with every access. An argument is an address.
constexpr std::pair<absl::string_view, absl::string_view> kBarriers[] = {
    {"debugtrap", "int3"},
    {"x86.sse.ldmxcsr", "ldmxcsr\t$0"},
    {"x86.sse.sfence", "sfence"},
    {"x86.sse.stmxcsr", "stmxcsr\t$0"},
    {"x86.sse2.clflush", "clflush\t$0"},
    {"x86.sse2.lfence", "lfence"},
    {"x86.sse2.mfence", "mfence"},
    {"x86.sse2.pause", "pause"}};

Values Barrier(Builder& builder, absl::string_view text, absl::Span<const Value> addresses) {
  AsmStatement statement = AsmStatement::Barrier(text);
  statement.uses_float_state = absl::StrContains(text, "mxcsr");
  for (const Value address : addresses)
    statement.operands.push_back({.constraints = {"m"}, .is_indirect = true, .value = address});
  return builder.Asm(statement);
}

Value TimeStamp(Builder& builder) {
  const Values halves =
      builder.Asm({.text = "rdtsc",
                   .operands = {{.constraints = {"{rax}"}, .is_output = true, .type = i64},
                                {.constraints = {"{rdx}"}, .is_output = true, .type = i64}},
                   .has_side_effects = true});
  return builder.Or(halves[0], builder.Binary(Opcode::kShl, halves[1], 32));
}

// Each frame pointer points at the one before it, with the return address above.
Value FrameOfCaller(Builder& builder, absl::Span<const Value> arguments) {
  const std::optional<int64_t> depth =
      arguments.size() == 1 ? builder.AsConstant(arguments[0]) : std::nullopt;
  if (!depth) builder.Fail("frameaddress and returnaddress take one constant, the depth");
  Value frame = builder.FrameAddress();
  auto left = static_cast<uint32_t>(depth.value_or(0));
  for (; left > 0 && builder.status().ok(); --left) frame = builder.Load(i64, frame);
  return frame;
}

}  // namespace

std::optional<Values> Lowering::Intrinsic(Builder& builder, absl::string_view name,
                                          absl::Span<const Value> arguments) const {
  if (const Value result = ExpandSseIntrinsic(builder, name, arguments)) return Values{result};
  for (const auto& [barrier, text] : kBarriers) {
    if (name == barrier) return Barrier(builder, text, arguments);
  }
  if (name == "x86.rdtsc" || name == "readcyclecounter") return Values{TimeStamp(builder)};
  if (name == "thread.pointer") return Values{builder.Instruction(THREAD_POINTER, i64, {})};
  if (name == "frameaddress") return Values{FrameOfCaller(builder, arguments)};
  if (name == "returnaddress") {
    const Value frame = FrameOfCaller(builder, arguments);
    return Values{builder.Load(i64, builder.Add(frame, 8))};
  }
  return std::nullopt;
}

}  // namespace chaindag::x86_64
