// Tells LLVM's MC layer about a machine that it has no target for.

#include <algorithm>
#include <string>
#include <utility>
#include <vector>

#include "chaindag/object/described.h"
#include "described/mc_parts.h"
#include "llvm/MC/MCAsmInfoELF.h"
#include "llvm/MC/MCDwarf.h"
#include "llvm/MC/MCELFStreamer.h"
#include "llvm/MC/MCExpr.h"
#include "llvm/Support/Casting.h"
#include "llvm/Support/MathExtras.h"

namespace chaindag::object {
namespace {

bool DescribesFrames(const Target& target) {
  const auto is_rule = [](const InstrDesc& desc) { return desc.frame_rule != FrameRule::kNone; };
  return target.properties().return_column >= 0 &&
         target.reg(target.properties().stack_pointer).dwarf_number >= 0 &&
         std::ranges::any_of(target.tables().instructions, is_rule);
}

class Syntax final : public llvm::MCAsmInfoELF {
 public:
  explicit Syntax(const ObjectTarget& machine) : comment_(machine.syntax.CommentPrefix()) {
    const Target& target = machine.target;
    const uint32_t pointer = target.pointer_type().bytes();
    CommentString = comment_;
    IsLittleEndian = !target.properties().big_endian;
    // As in the DebugWriter: where pointers count words, the addresses of bytes need more room.
    CodePointerSize = pointer * std::min(machine.syntax.CodeWordSize(), 2U);
    CalleeSaveStackSlotSize = 1;  // So a register may be saved at any offset.
    SupportsDebugInformation = true;
    UseAtForSpecifier = false;
    if (!DescribesFrames(target)) return;
    // A return address that is in no register has been pushed.
    const int column = target.properties().return_column;
    const bool is_pushed =
        std::ranges::count(target.tables().registers, column, &RegisterDesc::dwarf_number) == 0;
    const int stack = target.reg(target.properties().stack_pointer).dwarf_number;
    addInitialFrameState(
        llvm::MCCFIInstruction::cfiDefCfa(nullptr, stack, is_pushed ? pointer : 0));
    if (is_pushed)
      addInitialFrameState(
          llvm::MCCFIInstruction::createOffset(nullptr, column, -int64_t{pointer}));
  }

 private:
  const std::string comment_;
};

// It serves only to give DWARF's numbers. The return address comes after the last PhysReg.
class Registers final : public llvm::MCRegisterInfo {
 public:
  explicit Registers(const Target& target) {
    const auto add = [&](int number) {
      numbers_.push_back({static_cast<unsigned>(numbers_.size()), static_cast<unsigned>(number)});
    };
    for (const RegisterDesc& reg : target.tables().registers) add(reg.dwarf_number);
    add(target.properties().return_column);
    InitMCRegisterInfo(nullptr, 0, /*RA=*/numbers_.back().FromReg, 0, nullptr, 0, nullptr, 0,
                       nullptr, nullptr, nullptr, nullptr, nullptr, 0, nullptr);
    for (const bool is_for_unwinding : {false, true})
      mapLLVMRegsToDwarfRegs(numbers_.data(), numbers_.size(), is_for_unwinding);
  }

 private:
  std::vector<DwarfLLVMRegPair> numbers_;
};

class Sections final : public llvm::MCObjectFileInfo {
 public:
  explicit Sections(unsigned alignment) : alignment_(alignment) {}
  unsigned getTextSectionAlignment() const override { return alignment_; }

 private:
  const unsigned alignment_;
};

class Encoder final : public llvm::MCCodeEmitter {
 public:
  void encodeInstruction(const llvm::MCInst& instruction, llvm::SmallVectorImpl<char>& out,
                         llvm::SmallVectorImpl<llvm::MCFixup>& fixups,
                         const llvm::MCSubtargetInfo& /*subtarget*/) const override {
    const ParsedForm& form = ParsedForm::Of(instruction.getOperands());
    llvm::append_range(out, form.bytes);
    llvm::append_range(fixups, form.fixups);
  }
};

class ElfStreamer final : public llvm::MCELFStreamer {
 public:
  ElfStreamer(const Target& target, llvm::MCContext& context,
              std::unique_ptr<llvm::MCAsmBackend> backend,
              std::unique_ptr<llvm::MCObjectWriter> writer,
              std::unique_ptr<llvm::MCCodeEmitter> encoder)
      : MCELFStreamer(context, std::move(backend), std::move(writer), std::move(encoder)),
        fixups_(target.tables().fixups),
        describes_frames_(DescribesFrames(target)) {
    MCELFStreamer::emitCFISections(describes_frames_, /*Debug=*/false, /*SFrame=*/false);
  }

  // Tables without rules would mislead an unwinder.
  void emitCFISections(bool unwinding, bool debug, bool /*sframe*/) override {
    if (describes_frames_) MCELFStreamer::emitCFISections(unwinding, debug, /*SFrame=*/false);
  }

  // LLVM makes the bytes of a .fill at once, before the layout is checked.
  using MCELFStreamer::emitFill;
  void emitFill(const llvm::MCExpr& count, int64_t size, int64_t value,
                llvm::SMLoc place) override {
    if (int64_t number = 0; size > 0 && count.evaluateAsAbsolute(number, getAssemblerPtr()) &&
                            std::cmp_greater(number, kMostBytesInSection / size))
      return getContext().reportError(place, "this is too large for a section");
    MCELFStreamer::emitFill(count, size, value, place);
  }

  void emitValueImpl(const llvm::MCExpr* value, unsigned size, llvm::SMLoc place) override {
    const auto* marked = llvm::dyn_cast<llvm::MCSpecifierExpr>(value);
    if (marked == nullptr) return MCELFStreamer::emitValueImpl(value, size, place);
    for (size_t id = kCodePointer; id < fixups_.size(); ++id) {
      const FixupDesc& fixup = fixups_[id];
      const unsigned specifier = id == kCodePointer ? kCodeAddressSpecifier : fixup.variant;
      if (specifier != marked->getSpecifier() || fixup.size != size || fixup.is_relative ||
          !std::ranges::equal(fixup.runs, fixups_[kAbsoluteData + llvm::Log2_32(size)].runs))
        continue;
      visitUsedExpr(*marked->getSubExpr());
      ensureHeadroom(size);
      addFixup(marked->getSubExpr(), KindOf(static_cast<FixupId>(id)));
      return appendContents(size, 0);
    }
    getContext().reportError(place, "no Fixup with a Size of " + llvm::Twine(size) +
                                        " puts this kind of address in data");
  }

 private:
  const absl::Span<const FixupDesc> fixups_;
  const bool describes_frames_;
};

class DescribedMachine final : public McMachine {
 public:
  explicit DescribedMachine(const ObjectTarget& machine)
      : machine_(machine),
        syntax_(machine),
        registers_(machine.target),
        subtarget_(llvm::Triple("unknown-unknown-none-elf"), "", "", "", {}, {}, {}, nullptr,
                   nullptr, nullptr, nullptr, nullptr, nullptr) {}

  const llvm::MCAsmInfo& syntax() const override { return syntax_; }
  const llvm::MCRegisterInfo& registers() const override { return registers_; }
  const llvm::MCSubtargetInfo& subtarget() const override { return subtarget_; }

  std::unique_ptr<llvm::MCObjectFileInfo> MakeSections(llvm::MCContext& context) const override {
    auto sections = std::make_unique<Sections>(InstructionAlignment(machine_));
    sections->initMCObjectFileInfo(context, /*PIC=*/false);
    return sections;
  }
  std::unique_ptr<llvm::MCAsmBackend> MakeBackend(
      const llvm::MCTargetOptions& /*options*/) const override {
    return MakeDescribedBackend(machine_);
  }
  std::unique_ptr<llvm::MCCodeEmitter> MakeEncoder(llvm::MCContext& /*context*/) const override {
    return std::make_unique<Encoder>();
  }
  std::unique_ptr<llvm::MCStreamer> MakeStreamer(
      llvm::MCContext& context, std::unique_ptr<llvm::MCAsmBackend> backend,
      std::unique_ptr<llvm::MCObjectWriter> writer,
      std::unique_ptr<llvm::MCCodeEmitter> encoder) const override {
    return std::make_unique<ElfStreamer>(machine_.target, context, std::move(backend),
                                         std::move(writer), std::move(encoder));
  }
  std::unique_ptr<llvm::MCTargetAsmParser> MakeParser(McFile& file,
                                                      llvm::MCAsmParser& parser) const override {
    return MakeDescribedParser(machine_, file, parser);
  }
  absl::StatusOr<McFixup> Translate(FixupId id, const FixupDesc& fixup,
                                    const llvm::MCAsmBackend& /*backend*/) const override {
    return McFixup{KindOf(id), fixup.is_relative};
  }

 private:
  const ObjectTarget machine_;
  const Syntax syntax_;
  const Registers registers_;
  const llvm::MCSubtargetInfo subtarget_;
};

}  // namespace

std::unique_ptr<McMachine> MakeDescribedMachine(const ObjectTarget& machine) {
  return std::make_unique<DescribedMachine>(machine);
}

}  // namespace chaindag::object
