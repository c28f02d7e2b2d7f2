// Hands a finished function to the streamer.

#ifndef CHAINDAG_EMIT_FUNCTION_WRITER_H_
#define CHAINDAG_EMIT_FUNCTION_WRITER_H_

#include <vector>

#include "chaindag/emit/module_writer.h"

namespace chaindag {

class ExceptionTable;
struct VariableLocations;

class FunctionWriter {
 public:
  // Where an instruction lies in last_text.
  struct Extent {
    InstrId instr;
    size_t begin;
    size_t end;
  };

  struct Options {
    bool optimize_for_size = false;
    PositionId position;  // Where the function opens. None if a debugger is told nothing of it.
    FrameTables tables;
    absl::string_view prefix;  // As in FunctionOptions.
    const VariableLocations* variables = nullptr;
  };

  FunctionWriter(MachineFunction& function, const AsmSyntax& syntax, ModuleWriter& module)
      : function_(function),
        target_(function.target()),
        syntax_(syntax),
        module_(module),
        out_(module.out()),
        is_ordinary_(target_.tables().instructions.size()) {}

  // Adds to `extents`, if given, one for each instruction.
  absl::Status Write(const Options& options, std::vector<Extent>* extents = nullptr);

  // That of the last function, until anything else is written. Only a TextStreamer has all of it.
  absl::string_view last_text() const {
    return absl::string_view(out_.Text().text()).substr(start_);
  }
  uint64_t instructions() const { return instructions_; }

 private:
  // `exceptions` is null for a function without a personality.
  absl::Status WriteBlock(BlockId id, ExceptionTable* exceptions);
  size_t TextOffset() const { return extents_ != nullptr ? out_.Text().size() - start_ : 0; }
  void WriteInstr(MachineOpcode opcode, absl::Span<const Operand> operands,
                  std::optional<Cond> predicate, const MachineBlock& block);
  void WriteInstr(InstrId id, const MachineBlock& block) {
    WriteInstr(function_.instr(id).opcode, function_.operands(id), function_.instr(id).predicate,
               block);
  }
  void WriteLabelOrLiteral(InstrId id);
  // How many of the first instructions go into the delay slots of the next.
  size_t CountFillers(absl::Span<const InstrId> instrs) const;
  // Writes so many of the first instructions, and a nop for each slot that is left.
  void WriteDelaySlots(const InstrDesc& branch, absl::Span<const InstrId> instrs, size_t fillers,
                       const MachineBlock& block);
  void WriteExpansion(const InstrDesc& pseudo, absl::Span<const Operand> own,
                      const MachineBlock& block);
  absl::Status WriteInlineAsm(InstrId id);
  absl::Status WriteAsmOperand(AsmText& text, InstrId id, absl::string_view reference);
  void WriteJumpTables();

  MachineFunction& function_;
  const Target& target_;
  const AsmSyntax& syntax_;
  ModuleWriter& module_;
  Streamer& out_;
  // By opcode: 1 once it is known to be no expansion, frame rule or directive.
  std::vector<uint8_t> is_ordinary_;
  DebugWriter* debug_ = nullptr;  // Null for a function without a position.
  size_t start_ = 0;
  std::vector<Extent>* extents_ = nullptr;
  uint64_t asm_statement_ = 0;  // The number of the one in hand.
  uint64_t instructions_ = 0;
  IdVector<BlockId, bool> is_written_;
};

}  // namespace chaindag

#endif  // CHAINDAG_EMIT_FUNCTION_WRITER_H_
