// Checks the layout, fills in the fixups that the assembler can resolve, and makes relocations of
// the rest.

#include <algorithm>
#include <optional>
#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "chaindag/emit/code_bytes.h"
#include "chaindag/object/described.h"
#include "described/mc_parts.h"
#include "llvm/MC/MCAssembler.h"
#include "llvm/MC/MCELFObjectWriter.h"
#include "llvm/MC/MCExpr.h"
#include "llvm/MC/MCObjectStreamer.h"
#include "llvm/MC/MCSectionELF.h"
#include "llvm/MC/MCSymbolELF.h"
#include "llvm/MC/MCValue.h"
#include "llvm/Support/MathExtras.h"

namespace chaindag::object {
namespace {

// Nothing for a kind that only other formats than ELF have.
std::optional<FixupId> IdOf(llvm::MCFixupKind kind) {
  if (kind >= llvm::FirstTargetFixupKind) return kind - llvm::FirstTargetFixupKind;
  if (kind >= llvm::FK_Data_1 && kind <= llvm::FK_Data_8)
    return kAbsoluteData + (kind - llvm::FK_Data_1);
  return std::nullopt;
}

// A larger section fits no memory, or else no ELF32.
uint64_t AddressSpaceOf(const ObjectTarget& machine) {
  const unsigned bits = machine.target.pointer_type().bits();
  if (bits > 32) return INT64_MAX;
  return std::min<uint64_t>(uint64_t{machine.syntax.CodeWordSize()} << bits, UINT32_MAX);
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
        nop_(NopOf(machine)),
        alignment_(InstructionAlignment(machine)),
        address_space_(AddressSpaceOf(machine)) {}

  void StartInstruction(const llvm::MCFragment& fragment, llvm::SMLoc place) {
    if (alignment_ == 1) return;
    // The linker aligns the sections of code.
    if (!fragment.getParent()->isText())
      fragment.getParent()->ensureMinAlignment(llvm::Align(alignment_));
    starts_.push_back({&fragment, fragment.getFixedSize(), place});
  }

  // Returns whether it has changed the layout.
  bool finishLayout() const override {
    for (const auto& [fragment, offset, place] : starts_) {
      if ((Asm->getFragmentOffset(*fragment) + offset) % alignment_ == 0) continue;
      getContext().reportError(place, "the instruction is misaligned: put `.balign " +
                                          llvm::Twine(alignment_) + "` before it");
      break;
    }
    for (const llvm::MCSymbol& symbol : Asm->symbols()) CheckSymbol(symbol);
    bool has_changed = false;
    for (llvm::MCSection& section : *Asm) {
      if (CheckSize(section)) continue;
      // LLVM writes the object even after an error, so only the section's end is left to it.
      section.curFragList()->Head = section.curFragList()->Tail;
      section.setAlignment(llvm::Align(1));
      has_changed = true;
    }
    return has_changed;
  }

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
    if ((!is_resolved || llvm::mc::isRelocation(fixup.getKind())) &&
        !HoldsAddend(fixup, target.getConstant())) {
      return getContext().reportError(
          fixup.getLoc(),
          "the offset " + llvm::Twine(target.getConstant()) + " is too large for a relocation");
    }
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
  struct Start {
    const llvm::MCFragment* fragment;
    uint64_t offset;
    llvm::SMLoc place;
  };

  // ELF32 has 32 bits for it, with a sign. That does no harm where the sum has 32 bits too.
  bool HoldsAddend(const llvm::MCFixup& fixup, int64_t addend) const {
    const unsigned bits = target_.pointer_type().bits();
    if (bits > 32 || llvm::isInt<32>(addend)) return true;
    return llvm::isUInt<32>(addend) && fixup.getKind() != llvm::FK_Data_8 &&
           (bits == 32 || fixup.getKind() == llvm::FK_Data_4);
  }

  void CheckSymbol(const llvm::MCSymbol& symbol) const {
    const auto refuse = [&](const llvm::Twine& cause) {
      getContext().reportError({}, "`" + symbol.getName() + "` is too large: " + cause);
    };
    if (symbol.isCommon() && symbol.getCommonSize() > address_space_)
      refuse("it has " + llvm::Twine(symbol.getCommonSize()) + " bytes, and may have " +
             llvm::Twine(address_space_));
    int64_t value = 0;
    if (target_.pointer_type().bits() <= 32 && symbol.isVariable() &&
        static_cast<const llvm::MCSymbolELF&>(symbol).getBinding() != llvm::ELF::STB_LOCAL &&
        symbol.getVariableValue()->evaluateAsAbsolute(value, *Asm) && !llvm::isInt<32>(value) &&
        !llvm::isUInt<32>(value))
      refuse("an object has 32 bits for its value");
  }

  bool CheckSize(const llvm::MCSection& section) const {
    uint64_t most = section.isBssSection() ? UINT64_MAX : kMostBytesInSection;
    if ((static_cast<const llvm::MCSectionELF&>(section).getFlags() & llvm::ELF::SHF_ALLOC) != 0)
      most = std::min(most, address_space_);
    uint64_t size = Asm->getSectionAddressSize(section);
    // That sum may have wrapped round.
    for (const llvm::MCFragment& fragment : section)
      size = std::max(size, Asm->getFragmentOffset(fragment));
    const uint64_t align = section.getAlign().value();
    const bool is_too_aligned = align > std::min(most, kMostBytesInSection);
    if (size <= most && !is_too_aligned) return true;
    getContext().reportError(
        {}, is_too_aligned ? absl::StrCat("the alignment of ", section.getName().str(),
                                          " is too large: it is ", align, " bytes")
                           : absl::StrCat(section.getName().str(), " is too large: it has ", size,
                                          " bytes, and may have ", most));
    return false;
  }

  const Target& target_;
  const std::vector<FixupDesc> fixups_;
  const std::string nop_;
  const uint32_t alignment_;
  const uint64_t address_space_;
  std::vector<Start> starts_;
};

}  // namespace

std::unique_ptr<llvm::MCAsmBackend> MakeDescribedBackend(const ObjectTarget& machine) {
  return std::make_unique<Backend>(machine);
}

void StartInstruction(llvm::MCStreamer& streamer, llvm::SMLoc place) {
  static_cast<Backend&>(static_cast<llvm::MCObjectStreamer&>(streamer).getAssembler().getBackend())
      .StartInstruction(*streamer.getCurrentFragment(), place);
}

}  // namespace chaindag::object
