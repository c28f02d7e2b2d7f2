// The parts of LLVM's MC layer that a target usually supplies, made from a description instead.

#ifndef CHAINDAG_OBJECT_DESCRIBED_MC_PARTS_H_
#define CHAINDAG_OBJECT_DESCRIBED_MC_PARTS_H_

#include <cstdint>
#include <memory>

#include "llvm/MC/MCInst.h"
#include "mc_machine.h"

namespace chaindag::object {

// CheckDescribed must have passed.
std::unique_ptr<McMachine> MakeDescribedMachine(const ObjectTarget& machine);
std::unique_ptr<llvm::MCAsmBackend> MakeDescribedBackend(const ObjectTarget& machine);
std::unique_ptr<llvm::MCTargetAsmParser> MakeDescribedParser(const ObjectTarget& machine,
                                                             McFile& file,
                                                             llvm::MCAsmParser& parser);

// An object is built in memory.
inline constexpr uint64_t kMostBytesInSection = uint64_t{1} << 30;

// Says that an instruction comes next. Once the layout is known, a misaligned one is an error.
void StartInstruction(llvm::MCStreamer& streamer, llvm::SMLoc place);

inline llvm::MCFixupKind KindOf(FixupId id) { return llvm::FirstTargetFixupKind + id; }

// In data, the specifier of an expression is one of the back end's variants, or else this.
inline constexpr uint16_t kCodeAddressSpecifier = UINT8_MAX + 1;

// One form of an instruction that has been parsed. It lives in the MCContext, and the only operand
// of its MCInst points to it. Relaxing that instruction moves it on to the next form.
struct ParsedForm {
  static constexpr unsigned kOpcode = 1;

  static const ParsedForm& Of(llvm::ArrayRef<llvm::MCOperand> operands) {
    // NOLINTNEXTLINE(performance-no-int-to-ptr)
    return *reinterpret_cast<const ParsedForm*>(operands[0].getImm());
  }
  llvm::MCInst AsInstruction() const {
    llvm::MCInst instruction;
    instruction.setOpcode(kOpcode);
    instruction.addOperand(llvm::MCOperand::createImm(reinterpret_cast<intptr_t>(this)));
    return instruction;
  }

  llvm::ArrayRef<char> bytes;
  llvm::ArrayRef<llvm::MCFixup> fixups;
  const ParsedForm* longer = nullptr;
};

}  // namespace chaindag::object

#endif  // CHAINDAG_OBJECT_DESCRIBED_MC_PARTS_H_
