// The intrinsics that reach the machine's own state.

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "chaindag/builder/builtin_jumps.h"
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
  statement.stands_alone = absl::StrContains(text, "mxcsr");
  for (const Value address : addresses)
    statement.operands.push_back({.constraints = {"m"}, .is_indirect = true, .value = address});
  return builder.Asm(statement);
}

// No vector stays in a register across it.
Values ClearVectors(Builder& builder, absl::string_view mnemonic) {
  AsmStatement statement = {.text = std::string(mnemonic), .has_side_effects = true};
  statement.touches_no_memory = true;
  for (int number = 0; number < 16; ++number)
    statement.clobbers.push_back(absl::StrCat("xmm", number));
  return builder.Asm(statement);
}

// It takes a carry and two numbers, and gives the carry and the result.
Values WithCarry(Builder& builder, Opcode opcode, absl::Span<const Value> arguments) {
  const Type type = arguments[1].type();
  const Value carry = builder.Compare(Cond::kNe, arguments[0], builder.Constant(i8, 0));
  const auto [partial, first] = builder.WithOverflow(opcode, false, arguments[1], arguments[2]);
  const auto [result, second] =
      builder.WithOverflow(opcode, false, partial, builder.Resize(Opcode::kZext, carry, type));
  return {builder.Resize(Opcode::kZext, builder.Or(first, second), i8), result};
}

// For an instruction that leaves a number in %edx and %eax. It may have one more operand.
Values ReadPair(Builder& builder, absl::string_view text,
                std::vector<AsmStatement::Operand> more = {}) {
  more.insert(more.begin(), {{.constraints = {"{rax}"}, .is_output = true, .type = i64},
                             {.constraints = {"{rdx}"}, .is_output = true, .type = i64}});
  Values results = builder.Asm(
      {.text = std::string(text), .operands = std::move(more), .has_side_effects = true});
  results[1] = builder.Or(results[0], builder.Binary(Opcode::kShl, results[1], 32));
  results.erase(results.begin());
  return results;
}

// Nothing if the processor has no such access of that size.
std::optional<Values> StreamingStore(Builder& builder, Value value, Value address) {
  const Type type = value.type();
  if (type == i32 || type == i64)
    return builder.TargetNode(type == i32 ? stream_i32 : stream_i64, {value, address});
  if (!type.is_vector() || (type.bits() != 128 && type.bits() != 256)) return std::nullopt;
  const Type words = Type::Vector(i64, type.bits() / 64);
  if (!builder.target().IsLegal(words)) return std::nullopt;
  return builder.TargetNode(type.bits() == 128 ? stream_v2i64 : stream_v4i64,
                            {builder.Convert(Opcode::kBitcast, value, words), address});
}

// Bits 13 and 14 of MXCSR choose among: to nearest, down, up and to zero.
Value RoundingMode(Builder& builder) {
  constexpr int64_t kFltRounds = 0b00'10'11'01;  // Two bits for each, from the lowest.
  const Value slot = builder.Alloca(4, 4).address;
  Barrier(builder, "stmxcsr\t$0", {slot});
  const Value field = builder.Binary(Opcode::kSrl, builder.Load(i32, slot), 12);
  const Value position = builder.Binary(Opcode::kAnd, field, 0b110);
  const Value mode = builder.Binary(Opcode::kSrl, builder.Constant(i32, kFltRounds), position);
  return builder.Binary(Opcode::kAnd, mode, 0b11);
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

// The buffer of __builtin_setjmp holds %rbp, where to resume, %rsp, and the pointer of the shadow
// stack. That is 0 where none is in use, since rdssp then does nothing.
constexpr char kSetJump[] = R"(movq %rbp, (%rax)
	leaq .LBB_resume${:uid}(%rip), %rcx
	movq %rcx, 8(%rax)
	movq %rsp, 16(%rax)
	xorl %ecx, %ecx
	rdsspq %rcx
	movq %rcx, 24(%rax)
	xorl %eax, %eax
	jmp .LBB_done${:uid}
.LBB_resume${:uid}:
	endbr64
	movl $$1, %eax
.LBB_done${:uid}:)";

// It first pops the shadow stack back to where it was.
constexpr char kLongJump[] = R"(movl $$1, %edx
.LBB_pop${:uid}:
	xorl %ecx, %ecx
	rdsspq %rcx
	jrcxz .LBB_jump${:uid}
	cmpq 24(%rax), %rcx
	jae .LBB_jump${:uid}
	incsspq %rdx
	jmp .LBB_pop${:uid}
.LBB_jump${:uid}:
	movq 8(%rax), %rcx
	movq (%rax), %rbp
	movq 16(%rax), %rsp
	jmpq *%rcx)";

constexpr BuiltinJumps kJumps = {kSetJump, kLongJump, "{rax}", RBP};

}  // namespace

void Lowering::Prefetch(Builder& builder, Value address, PrefetchHint hint) const {
  constexpr int kForWrite = PrefetchHint::kMaxLocality + 1;
  const int kind = hint.for_write && platform_.has_write_prefetch ? kForWrite : hint.locality;
  builder.TargetNode(prefetch_node, {address, builder.Constant(i32, kind)});
}

std::optional<Values> Lowering::Intrinsic(Builder& builder, absl::string_view name,
                                          absl::Span<const Value> arguments) const {
  if (const Value result = ExpandSseIntrinsic(builder, *platform_.tables, name, arguments))
    return Values{result};
  for (const auto& [barrier, text] : kBarriers) {
    if (name == barrier) return Barrier(builder, text, arguments);
  }
  if (name == "x86.avx.vzeroupper" || name == "x86.avx.vzeroall")
    return ClearVectors(builder, name.substr(name.rfind('.') + 1));
  if (arguments.size() == 3 && absl::StartsWith(name, "x86.addcarry."))
    return WithCarry(builder, Opcode::kAdd, arguments);
  if (arguments.size() == 3 && absl::StartsWith(name, "x86.subborrow."))
    return WithCarry(builder, Opcode::kSub, arguments);
  if (name == "x86.rdtsc" || name == "readcyclecounter") return ReadPair(builder, "rdtsc");
  if (name == "x86.rdtscp")
    return ReadPair(builder, "rdtscp",
                    {{.constraints = {"{ecx}"}, .is_output = true, .type = i32}});
  if (name == "x86.xgetbv" && arguments.size() == 1)
    return ReadPair(builder, "xgetbv",
                    {{.constraints = {"{ecx}"}, .type = i32, .value = arguments[0]}});
  if (name == "nontemporal.store" && arguments.size() == 2)
    return StreamingStore(builder, arguments[0], arguments[1]);
  if (name == "nontemporal.load.128" && platform_.has_sse41)
    return builder.TargetNode(streamed_v2i64, arguments);
  if (name == "nontemporal.load.256" && platform_.has_avx2)
    return builder.TargetNode(streamed_v4i64, arguments);
  if (std::optional<Values> results = kJumps.Lower(builder, name, arguments)) return results;
  if (name == "get.rounding") return Values{RoundingMode(builder)};
  if (name == "thread.pointer") return Values{builder.Instruction(THREAD_POINTER, i64, {})};
  if (name == "frameaddress") return Values{FrameOfCaller(builder, arguments)};
  if (name == "returnaddress") {
    const Value frame = FrameOfCaller(builder, arguments);
    return Values{builder.Load(i64, builder.Add(frame, 8))};
  }
  return std::nullopt;
}

}  // namespace chaindag::x86_64
