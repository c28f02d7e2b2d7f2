// What the tables in avr.td cannot say.

#ifndef CHAINDAG_BACKENDS_AVR_HOOKS_H_
#define CHAINDAG_BACKENDS_AVR_HOOKS_H_

#include <string>
#include <vector>

#include "avr.td.h"
#include "chaindag/builder/convention.h"
#include "chaindag/codegen/backend.h"

namespace chaindag::avr {

inline Operand Reg(PhysReg reg) { return Operand::Use(reg); }
inline Operand Imm(int64_t value) { return Operand::Immediate(value); }

// Register r`number`, and the pair that it begins.
inline PhysReg ByteAt(int number) { return static_cast<PhysReg>(static_cast<int>(R0) + number); }
inline PhysReg PairAt(int first) { return static_cast<PhysReg>(static_cast<int>(W0) + first / 2); }
inline bool IsPair(PhysReg reg) { return reg >= W0 && reg <= W30; }
// Of a byte, or of the low byte of a pair.
inline int NumberOf(PhysReg reg) {
  const auto index = static_cast<int>(reg);
  return IsPair(reg) ? 2 * (index - static_cast<int>(W0)) : index - static_cast<int>(R0);
}

inline constexpr int64_t kMaxDisplacement = 62;  // For a word. A byte could lie one further.
inline constexpr int64_t kFirstPort = 0x20;      // Its address in memory.
inline constexpr int64_t kStatusPort = 0x5f;

// The bits of a symbol's variant.
enum Variant : uint8_t {
  kCode = 1,  // A pointer to code, which counts words.
  kNegated = 2,
  kLowByte = 4,
  kHighByte = 8,
};

// What differs among the devices, besides the multiplier.
struct Device {
  bool has_long_jumps = false;
  bool has_far_flash = false;  // More than 64 KB, and so the RAMPZ register.
};

class GccConvention final : public Convention {
 public:
  void AssignArguments(absl::Span<const Parameter> arguments, CallAssignment& out) const override;
  void AssignResults(absl::Span<const Parameter> results, CallAssignment& out) const override;
};

class Lowering final : public LoweringHooks, public SelectionHooks {
 public:
  Value GlobalAddress(Builder& builder, SymbolId symbol) const override;
  // C's `double` is single precision.
  absl::string_view MathSuffix(Type type) const override { return type == f32 ? "" : "l"; }
  Type FloatCompareType(Type /*c_int*/) const override { return i8; }
  // As attributes, and as LLVM's conventions. The first two let further interrupts in.
  std::vector<std::string> HandlerKinds() const override {
    return {"interrupt", "cc 84", "signal", "cc 85"};
  }
  static bool AllowsInterrupts(uint8_t handler) { return handler == 1 || handler == 2; }
  const Convention& ConventionFor(const Signature& /*signature*/) const override {
    return convention_;
  }
  std::vector<Opcode> LoweredOpcodes() const override;
  std::optional<Value> Lower(Builder& builder, const DagOperation& operation) const override;

  // inline_asm.cc
  bool IsIntrinsic(absl::string_view name) const override;
  std::optional<Values> Intrinsic(Builder& builder, absl::string_view name,
                                  absl::Span<const Value> arguments) const override;
  void AdjustAsm(AsmStatement& statement) const override;
  std::string SetAndJump(size_t operand, unsigned number, absl::string_view label) const override;
  std::optional<AsmConstraint> ResolveConstraint(absl::string_view code, Type type) const override;
  std::optional<AsmOperandPart> PartOfOperand(char modifier) const override;

  unsigned AddressParts(uint8_t mode) const override;
  bool IsLegalAddress(uint8_t mode, const Address& address) const override;
  bool HasShape(uint8_t shape, int64_t value) const override;
  std::optional<RegisterAccess> AccessTo(PhysReg reg) const override {
    return reg == SP ? std::optional(RegisterAccess{READSP, WRITESP}) : std::nullopt;
  }

 private:
  GccConvention convention_;
};

class Frames final : public FrameHooks {
 public:
  explicit Frames(Device device) : device_(device) {}

  PhysReg FramePointer() const override { return W28; }
  // The core leaves Y out where a function asks for a frame pointer, though assembly may write it.
  void Complete(FrameLayout& layout) const override { layout.saved.push_back(W28); }
  void EmitPrologue(const FrameLayout& layout, InstrSink& sink) const override;
  void EmitEpilogue(const FrameLayout& layout, InstrId exit, InstrSink& sink) const override;
  void ResolveFrameAddress(const FrameLayout& layout, InstrId id, unsigned position,
                           InstrSink& sink) const override;

 private:
  Device device_;
};

class Peephole final : public PeepholeHooks {
 public:
  void Rewrite(InstrId id, Liveness& live, InstrSink& sink) const override;
};

class Emission final : public EmissionHooks {
 public:
  explicit Emission(Device device) : device_(device) {}

  absl::string_view CommentPrefix() const override { return ";"; }
  void BeginFile(AsmText& out) const override;
  void UseSection(AsmText& out, absl::string_view name) const override;
  uint8_t NewestDwarf() const override { return 4; }
  uint32_t CodeWordSize() const override { return 2; }
  absl::string_view CodeAddressOperator() const override { return "gs"; }
  // The linker puts this first in flash, where lpm reaches it.
  absl::string_view JumpTableSection() const override { return ".progmem.gcc_sw_table"; }
  bool MarksPrologueEnd() const override { return false; }  // avr-as then miscounts the lines.
  bool HasInitArrays() const override { return false; }
  bool HasCallFrameInformation() const override { return false; }
  uint32_t FunctionAlignment(bool /*optimize_for_size*/) const override { return 2; }
  void PrintModified(AsmText& out, const Operand& operand, char modifier) const override;
  void PrintAddress(AsmText& out, uint8_t mode, absl::Span<const Operand> address) const override;
  void PrintSymbol(AsmText& out, const Operand& symbol) const override;
  bool PrintAsmOperand(AsmText& out, absl::Span<const Operand> operand, Type type,
                       char modifier) const override;
  void Encode(CodeBytes& out, uint8_t format, absl::Span<const Operand> target) const override;

 private:
  Device device_;
};

}  // namespace chaindag::avr

#endif  // CHAINDAG_BACKENDS_AVR_HOOKS_H_
