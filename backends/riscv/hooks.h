// What the tables in riscv.td cannot say.

#ifndef CHAINDAG_BACKENDS_RISCV_HOOKS_H_
#define CHAINDAG_BACKENDS_RISCV_HOOKS_H_

#include <string>
#include <vector>

#include "chaindag/builder/convention.h"
#include "chaindag/codegen/backend.h"
#include "processor.h"
#include "rv64.td.h"

namespace chaindag::riscv {

inline Operand Reg(PhysReg reg) { return Operand::Use(reg); }
inline Operand Imm(int64_t value) { return Operand::Immediate(value); }

inline constexpr PhysReg kReturnAddress = X1;
inline constexpr PhysReg kStackPointer = X2;
inline constexpr PhysReg kFramePointer = X8;

inline bool IsFloat(PhysReg reg) { return reg >= F0; }
inline int NumberOf(PhysReg reg) {
  return static_cast<int>(reg) - static_cast<int>(IsFloat(reg) ? F0 : X0);
}
inline bool FitsImmediate(int64_t value) { return value == SignExtend(value, 12); }

void AddConstant(PhysReg reg, int64_t value, InstrSink& sink);

// What an immediate's set bits must be like.
enum Shape : uint8_t { kLowMask = 1, kHighMask, kOneBit };
// In the order of HandlerKinds.
enum Handler : uint8_t { kMachineHandler = 1, kSupervisorHandler };

class StandardConvention final : public Convention {
 public:
  explicit StandardConvention(const Processor& processor) : processor_(processor) {}

  void AssignArguments(absl::Span<const Parameter> arguments, CallAssignment& out) const override;
  void AssignResults(absl::Span<const Parameter> results, CallAssignment& out) const override;

 private:
  const Processor& processor_;
};

class Lowering final : public LoweringHooks, public SelectionHooks {
 public:
  explicit Lowering(const Processor& processor) : processor_(processor), convention_(processor) {}

  Value GlobalAddress(Builder& builder, SymbolId symbol) const override;
  bool FoldsOffset(int64_t offset) const override;
  bool IsPositionIndependent() const override { return processor_.position_independent; }
  absl::string_view MathSuffix(Type type) const override {
    return type == f128 ? "l" : LoweringHooks::MathSuffix(type);
  }
  std::vector<std::string> HandlerKinds() const override {
    return {"interrupt=machine", "interrupt=supervisor"};
  }
  bool Satisfies(absl::string_view name) const override {
    return name == "medium code model" && processor_.runs_anywhere;
  }
  const Convention& ConventionFor(const Signature& /*signature*/) const override {
    return convention_;
  }
  std::optional<ProfilerCall> ProfilerCallFor(Profiler::Style style) const override {
    if (style != Profiler::Style::kMcount) return std::nullopt;
    return ProfilerCall{.passes_return_address = true};
  }
  void Prefetch(Builder& builder, Value address, PrefetchHint hint) const override {
    if (processor_.Has("zicbop"))
      builder.TargetNode(hint.for_write ? prefetch_w : prefetch_r, {address});
  }
  Value FrameAddress(Builder& builder) const override;
  Value ReturnAddress(Builder& builder) const override;
  std::optional<ExceptionRegisters> RegistersAtLandingPad() const override { return {{X10, X11}}; }
  std::optional<Values> Intrinsic(Builder& builder, absl::string_view name,
                                  absl::Span<const Value> arguments) const override;

  void AdjustAsm(AsmStatement& statement) const override;
  std::string SetAndJump(size_t operand, unsigned number, absl::string_view label) const override;
  std::optional<AsmConstraint> ResolveConstraint(absl::string_view code, Type type) const override;
  std::optional<PhysReg> RegisterNamed(const Target& target, absl::string_view name) const override;

  unsigned AddressParts(uint8_t mode) const override;
  bool IsLegalAddress(uint8_t mode, const Address& address) const override;
  bool HasShape(uint8_t shape, int64_t value) const override;

 private:
  const Processor& processor_;
  StandardConvention convention_;
};

class Frames final : public FrameHooks {
 public:
  explicit Frames(const Processor& processor) : processor_(processor) {}

  PhysReg FramePointer() const override { return kFramePointer; }
  bool ProbesStack() const override { return true; }
  bool CanShrinkWrap(const FrameLayout& /*layout*/) const override { return true; }
  int64_t FrameSize(const FrameLayout& layout, const Target& /*target*/) const override {
    return layout.size;
  }
  void Complete(FrameLayout& layout) const override;
  void EmitPrologue(const FrameLayout& layout, InstrSink& sink) const override;
  void EmitEpilogue(const FrameLayout& layout, InstrId exit, InstrSink& sink) const override;
  void ResumeFrame(const FrameLayout& layout, InstrSink& sink) const override;
  void ResolveFrameAddress(const FrameLayout& layout, InstrId id, unsigned position,
                           InstrSink& sink) const override;

 private:
  const Processor& processor_;
};

class Peephole final : public PeepholeHooks {
 public:
  void Rewrite(InstrId id, Liveness& live, InstrSink& sink) const override;
};

class Emission final : public EmissionHooks {
 public:
  explicit Emission(const Processor& processor) : processor_(processor) {}

  void BeginFile(AsmText& out) const override;
  void SwitchCpu(AsmText& out) const override;
  uint32_t FunctionAlignment(bool /*optimize_for_size*/) const override {
    return processor_.has_zca ? 2 : 4;
  }
  void PrintSymbol(AsmText& out, const Operand& symbol) const override;
  void PrintAddress(AsmText& out, uint8_t mode, absl::Span<const Operand> address) const override;
  bool PrintAsmOperand(AsmText& out, absl::Span<const Operand> operand, Type type,
                       char modifier) const override;
  void Encode(CodeBytes& out, uint8_t format, absl::Span<const Operand> arguments) const override;
  uint32_t Compress(uint64_t& bits, uint32_t size) const override;
  bool LetsLinkerRelax() const override { return processor_.lets_linker_relax; }
  void PrintEncoded(AsmText& out, absl::string_view bytes) const override;

 private:
  const Processor& processor_;
};

}  // namespace chaindag::riscv

#endif  // CHAINDAG_BACKENDS_RISCV_HOOKS_H_
