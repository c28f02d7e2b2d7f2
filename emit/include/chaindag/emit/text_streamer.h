// Writes a module as text for the GNU assembler, or LLVM's.

#ifndef CHAINDAG_EMIT_TEXT_STREAMER_H_
#define CHAINDAG_EMIT_TEXT_STREAMER_H_

#include <cstdint>
#include <optional>
#include <string>

#include "chaindag/emit/streamer.h"

namespace chaindag {

class TextStreamer final : public Streamer {
 public:
  // All three must outlive it.
  TextStreamer(const Target& target, const AsmSyntax& syntax, const Module& module)
      : target_(&target), syntax_(&syntax), module_(module), out_(target, module) {}

  // What the text calls a block of a function.
  static std::string NameOf(SymbolId function, BlockId block);

  AsmText& Text() override { return out_; }
  const absl::Status& status() const override { return out_.status(); }
  bool Mentions(SymbolId symbol) const override { return out_.Mentions(symbol); }
  absl::StatusOr<std::string> Finish() override;

  void Enter(const Section& section) override;
  void Align(uint64_t bytes) override;
  void Define(Label label) override;
  void Declare(SymbolId id, bool is_defined) override;
  void SetSize(SymbolId symbol, std::optional<uint64_t> size) override;
  void Alias(SymbolId alias, SymbolId target, int64_t offset) override;
  void Common(SymbolId symbol) override;

  void Bytes(absl::string_view bytes) override;
  void Zeros(uint64_t count) override;
  void Number(int64_t value, uint32_t size) override;
  void Refer(const Reference& reference) override;

  void SetCpu(const Target& target, const AsmSyntax& syntax) override;
  void BeginFunction(const MachineFunction& function) override { function_ = function.symbol(); }
  void Instruction(const FinalInstr& instr) override;

  void BeginFrame() override { out_ << "\t.cfi_startproc\n"; }
  void DescribeFrame(FrameRule rule, const Operand& reg, int64_t offset) override;
  void Personality(SymbolId pointer, Label table) override;
  void EndFrame() override { out_ << "\t.cfi_endproc\n"; }
  void KeepFramesForDebugger() override;
  void MainFile(absl::string_view directory, absl::string_view path) override;
  void SourceFile(uint32_t number, absl::string_view path) override;
  void Line(const SourceLine& line) override;

 private:
  AsmText& Write(Label label);
  void WriteConstant(const Operand& operand);
  void WriteTemplate(const FinalInstr& instr);
  void WriteAddedInstruction(const FinalInstr& instr);

  const Target* target_;
  const AsmSyntax* syntax_;
  const Module& module_;
  AsmText out_;
  SymbolId function_;
};

}  // namespace chaindag

#endif  // CHAINDAG_EMIT_TEXT_STREAMER_H_
