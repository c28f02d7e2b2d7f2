// A call leaves the stack alone, so a frame is just:
//
//     incoming arguments | saved registers | objects | outgoing  <- sp

#include "chaindag/testing/stages.h"
#include "test_machine.td.h"

namespace chaindag::testing {
namespace {

constexpr int64_t kWord = 2;

class Selection final : public SelectionHooks {
 public:
  bool IsLegalAddress(uint8_t /*mode*/, const Address& address) const override {
    return !address.index;
  }
};

class Frames final : public FrameHooks {
 public:
  PhysReg FramePointer() const override { return R7; }
  void Complete(FrameLayout& layout) const override { layout.size = AlignUp(layout.size, kWord); }

  void EmitPrologue(const FrameLayout& layout, InstrSink& sink) const override {
    MoveStackPointer(-Depth(layout), sink);
    TransferSaved(ST, layout, sink);
  }

  void EmitEpilogue(const FrameLayout& layout, InstrId exit, InstrSink& sink) const override {
    TransferSaved(LD, layout, sink);
    MoveStackPointer(Depth(layout), sink);
    sink.Add(exit);
  }

  void ResolveFrameAddress(const FrameLayout& layout, InstrId id, unsigned position,
                           InstrSink& sink) const override {
    const absl::Span<Operand> address = sink.function().operands(id).subspan(position);
    const FrameObject& object = sink.function().frame.objects[address[kBase].frame()];
    const bool is_incoming = object.kind == FrameObject::Kind::kIncomingArgument;
    address[kBase] = Operand::Use(SP);
    address[kDisplacement].imm += object.offset + (is_incoming ? Depth(layout) : 0);
  }

 private:
  static int64_t Depth(const FrameLayout& layout) {
    return layout.size + kWord * std::ssize(layout.saved);
  }

  static void MoveStackPointer(int64_t distance, InstrSink& sink) {
    if (distance == 0) return;
    sink.Add(LEA, {Operand::Use(SP), Operand::Use(SP), Operand(), Operand::Immediate(distance)});
  }

  static void TransferSaved(MachineOpcode opcode, const FrameLayout& layout, InstrSink& sink) {
    int64_t offset = layout.size;
    for (const PhysReg reg : layout.saved) {
      sink.Add(opcode,
               {Operand::Use(reg), Operand::Use(SP), Operand(), Operand::Immediate(offset)});
      offset += kWord;
    }
  }
};

class Emission final : public EmissionHooks {
 public:
  absl::string_view CommentPrefix() const override { return ";"; }

  void PrintAddress(AsmText& out, uint8_t /*mode*/,
                    absl::Span<const Operand> address) const override {
    if (address[kDisplacement].kind == Operand::Kind::kSymbol) {
      PrintSymbol(out, address[kDisplacement]);
    } else {
      out << address[kDisplacement].imm;
    }
    if (!address[kBase].is_none()) out << '(' << address[kBase].phys() << ')';
  }
};

class Bundle final : public Backend {
 public:
  const Target& target() const override { return target_; }
  const LoweringHooks& lowering() const override { return lowering_; }
  const SelectionHooks& selection() const override { return selection_; }
  const FrameHooks& frames() const override { return frames_; }
  const EmissionHooks& emission() const override { return emission_; }

 private:
  Target target_{Tables()};
  LoweringHooks lowering_;
  Selection selection_;
  Frames frames_;
  Emission emission_;
};

}  // namespace

const Backend& TestBackend() {
  static const Bundle backend;
  return backend;
}

}  // namespace chaindag::testing
