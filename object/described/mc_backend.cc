// Fills in the fixups that the assembler can resolve, and makes relocations of the rest.

#include <optional>
#include <string>
#include <vector>

#include "chaindag/emit/code_bytes.h"
#include "chaindag/object/described.h"
#include "described/mc_parts.h"
#include "llvm/MC/MCELFObjectWriter.h"
#include "llvm/MC/MCValue.h"

namespace chaindag::object {
namespace {

// Nothing for a kind that only other formats than ELF have.
std::optional<FixupId> IdOf(llvm::MCFixupKind kind) {
  if (kind >= llvm::FirstTargetFixupKind) return kind - llvm::FirstTargetFixupKind;
  if (kind >= llvm::FK_Data_1 && kind <= llvm::FK_Data_8)
    return kAbsoluteData + (kind - llvm::FK_Data_1);
  return std::nullopt;
}

class ElfWriter final : public llvm::MCELFObjectTargetWriter {
 public:
  explicit ElfWriter(const Target& target)
      : MCELFObjectTargetWriter(/*Is64Bit_=*/target.pointer_type().bits() > 32,
                                llvm::ELF::ELFOSABI_NONE, target.properties().elf_machine,
                                /*HasRelocationAddend_=*/true),
        fixups_(target.tables().fixups) {}

  unsigned getRelocType(const llvm::MCFixup& fixup, const llvm::MCValue& /*target*/,
                        bool is_relative) const override {
    const FixupId id = IdOf(fixup.getKind()).value_or(0);
    return fixups_[id < kRelativeData && is_relative ? id + kRelativeData : id].relocation;
  }

 private:
  const absl::Span<const FixupDesc> fixups_;
};

class Backend final : public llvm::MCAsmBackend {
 public:
  explicit Backend(const ObjectTarget& machine)
      : MCAsmBackend(machine.target.properties().big_endian ? llvm::endianness::big
                                                            : llvm::endianness::little),
        target_(machine.target),
        fixups_(FixupsOf(machine)),
        nop_(NopOf(machine)) {}

  std::unique_ptr<llvm::MCObjectTargetWriter> createObjectTargetWriter() const override {
    return std::make_unique<ElfWriter>(target_);
  }

  // For .reloc, where a relocation is R_ and its type.
  std::optional<llvm::MCFixupKind> getFixupKind(llvm::StringRef name) const override {
    uint8_t type = 0;
    if (!name.consume_front("R_") || name.getAsInteger(10, type)) return std::nullopt;
    return llvm::FirstLiteralRelocationKind + type;
  }

  llvm::MCFixupKindInfo getFixupKindInfo(llvm::MCFixupKind kind) const override {
    if (kind < llvm::FirstTargetFixupKind)
      return MCAsmBackend::getFixupKindInfo(
          llvm::mc::isRelocation(kind) ? llvm::MCFixupKind{llvm::FK_NONE} : kind);
    return {"fixup", 0, static_cast<uint8_t>(8 * fixups_[kind - llvm::FirstTargetFixupKind].size),
            0};
  }

  void applyFixup(const llvm::MCFragment& fragment, const llvm::MCFixup& fixup,
                  const llvm::MCValue& target, uint8_t* data, uint64_t value,
                  bool is_resolved) override {
    if (llvm::mc::isRelocation(fixup.getKind()))
      return maybeAddReloc(fragment, fixup, target, value, /*IsResolved=*/false);
    const std::optional<FixupId> id = IdOf(fixup.getKind());
    if (!id || (target.getSubSym() != nullptr && *id >= kRelativeData) ||
        target.getSpecifier() != 0)
      return getContext().reportError(fixup.getLoc(), "no relocation can express this expression");
    if (!is_resolved) return maybeAddReloc(fragment, fixup, target, value, is_resolved);
    const absl::Status fit =
        ApplyFixup(fixups_[*id], static_cast<int64_t>(value), target_.properties().big_endian,
                   reinterpret_cast<char*>(data));
    if (fit.ok()) return;
    const llvm::StringRef name = target.getAddSym() != nullptr ? target.getAddSym()->getName() : "";
    const std::string subject = name.empty() ? "the expression" : "`" + name.str() + "`";
    getContext().reportError(fixup.getLoc(), subject + " " + std::string(fit.message()));
  }

  bool mayNeedRelaxation(unsigned opcode, llvm::ArrayRef<llvm::MCOperand> operands,
                         const llvm::MCSubtargetInfo& /*subtarget*/) const override {
    return opcode == ParsedForm::kOpcode && ParsedForm::Of(operands).longer != nullptr;
  }
  bool fixupNeedsRelaxationAdvanced(const llvm::MCFragment& /*fragment*/,
                                    const llvm::MCFixup& fixup, const llvm::MCValue& /*target*/,
                                    uint64_t value, bool is_resolved) const override {
    return !is_resolved ||
           !Reaches(fixups_[IdOf(fixup.getKind()).value_or(0)], static_cast<int64_t>(value));
  }
  void relaxInstruction(llvm::MCInst& instruction,
                        const llvm::MCSubtargetInfo& /*subtarget*/) const override {
    instruction = ParsedForm::Of(instruction.getOperands()).longer->AsInstruction();
  }

  bool writeNopData(llvm::raw_ostream& out, uint64_t count,
                    const llvm::MCSubtargetInfo* /*subtarget*/) const override {
    const uint64_t nops = nop_.empty() ? 0 : count / nop_.size();
    out.write_zeros(count - nops * nop_.size());
    for (uint64_t i = 0; i < nops; ++i) out << nop_;
    return true;
  }

 private:
  const Target& target_;
  const std::vector<FixupDesc> fixups_;
  const std::string nop_;
};

}  // namespace

std::unique_ptr<llvm::MCAsmBackend> MakeDescribedBackend(const ObjectTarget& machine) {
  return std::make_unique<Backend>(machine);
}

}  // namespace chaindag::object
