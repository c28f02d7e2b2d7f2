// What the writers of text and of bytes ask a back end. The syntax around instructions is that of
// the GNU assembler for ELF.

#ifndef CHAINDAG_EMIT_ASM_SYNTAX_H_
#define CHAINDAG_EMIT_ASM_SYNTAX_H_

#include <optional>

#include "chaindag/emit/asm_text.h"
#include "chaindag/emit/control_flow_protection.h"
#include "chaindag/machine/function.h"

namespace chaindag {

class CodeBytes;

class AsmSyntax {
 public:
  virtual ~AsmSyntax() = default;

  virtual absl::string_view CommentPrefix() const { return "#"; }
  virtual void BeginFile(AsmText& /*out*/) const {}
  // Tells the assembler that the code which follows is for this back end's CPU, not the last one's.
  virtual void SwitchCpu(AsmText& /*out*/) const {}
  // Records a fact about the module, by the name of LLVM's module flag, for the linker to check.
  // Returns false if the machine has no use for it.
  virtual bool TakeModuleFlag(AsmText& /*out*/, absl::string_view /*name*/,
                              int64_t /*value*/) const {
    return false;
  }
  // What tells the linker of this protection. Nothing if the machine does not offer it.
  virtual std::optional<GnuProperty> PropertyFor(ControlFlowProtection /*protection*/) const {
    return std::nullopt;
  }
  // What follows a function's name in data, to mean its entry in the PLT. Empty if nothing does.
  virtual absl::string_view PltSuffix() const { return ""; }
  // Where a pointer to code counts words: the bytes in one, and the assembler's operator that gives
  // such a pointer in data, as in pm(f).
  virtual uint32_t CodeWordSize() const { return 1; }
  virtual absl::string_view CodeAddressOperator() const { return ""; }
  // Whether start-up code runs .init_array and .fini_array. If not, it runs .ctors and .dtors.
  virtual bool HasInitArrays() const { return true; }
  // Called at the end for each section that was used. Start-up code may have to set up .bss, say.
  virtual void UseSection(AsmText& /*out*/, absl::string_view /*name*/) const {}
  // The flags of a section of code, as the GNU assembler spells them.
  virtual absl::string_view CodeSectionFlags() const { return "ax"; }
  // Where jump tables go. Empty for the usual place in their address space.
  virtual absl::string_view JumpTableSection() const { return ""; }
  // Whether the assembler can be told where a prologue ends, for a debugger.
  virtual bool MarksPrologueEnd() const { return true; }
  // The newest version of DWARF that the machine's assembler and linker know.
  virtual uint8_t NewestDwarf() const { return 5; }
  // What follows a thread-local variable's name in data, to mean its offset among its module's.
  // Empty if nothing does.
  virtual absl::string_view ThreadOffsetSuffix() const { return ""; }
  // Follows a function's last instruction.
  virtual void EndFunction(AsmText& /*out*/, const MachineFunction& /*function*/) const {}
  // In bytes.
  virtual uint32_t FunctionAlignment(bool /*optimize_for_size*/) const { return 1; }
  virtual uint32_t LoopAlignment() const { return 1; }

  // Whether its frames describe themselves with .cfi directives.
  virtual bool HasCallFrameInformation() const { return true; }
  // Whether a running program unwinds by those too. If not, they are written only for a debugger.
  virtual bool HasUnwindTables() const { return true; }
  // For a machine that unwinds by tables of its own instead: these surround a function's code. The
  // prologue fills the entry in, under FrameLayout::unwind_entry.
  virtual void OpenUnwindEntry(AsmText& /*out*/, bool /*can_unwind*/) const {}
  virtual void CloseUnwindEntry(AsmText& /*out*/) const {}
  // Names the personality in the open entry, and goes to where the entry's exception table belongs.
  virtual void OpenHandlerData(AsmText& /*out*/, SymbolId /*personality*/) const {}
  // The variant of a symbol by which such a table names a type, in one word.
  virtual uint8_t TypeVariant() const { return 0; }

  // For ${name:X} in a template.
  virtual void PrintModified(AsmText& out, const Operand& operand, char modifier) const;
  // `address` is the three operands.
  virtual void PrintAddress(AsmText& out, uint8_t mode,
                            absl::Span<const Operand> address) const = 0;
  virtual void PrintSymbol(AsmText& out, const Operand& symbol) const {
    (out << symbol.symbol()).Offset(symbol.imm);
  }
  // An operand of inline assembly: one machine operand, or the three of an address. Returns false
  // for a modifier that it does not know; 0 is none.
  virtual bool PrintAsmOperand(AsmText& /*out*/, absl::Span<const Operand> /*operand*/,
                               Type /*type*/, char /*modifier*/) const {
    return false;
  }

  // Adds the bytes of a step whose operator is a Format. An address is three of the arguments.
  virtual void Encode(CodeBytes& out, uint8_t format, absl::Span<const Operand> arguments) const;
  // Sees each Inst that names no symbol or label, and may replace it with a shorter one that does
  // the same. Returns the size in bytes.
  virtual uint32_t Compress(uint64_t& /*bits*/, uint32_t size) const { return size; }
  // Whether the linker may shorten the instructions whose Fixup IsRelaxable.
  virtual bool LetsLinkerRelax() const { return false; }
  // The directive for an instruction that the assembler may not know, with no end of line.
  virtual void PrintEncoded(AsmText& out, absl::string_view bytes) const;
};

}  // namespace chaindag

#endif  // CHAINDAG_EMIT_ASM_SYNTAX_H_
