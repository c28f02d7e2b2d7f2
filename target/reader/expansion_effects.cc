#include "expansion_effects.h"

#include "absl/algorithm/container.h"
#include "absl/strings/str_cat.h"

namespace chaindag {
namespace {

using Kind = OperandDesc::Kind;
using Source = ExpansionOperand::Kind;
using Views = uint64_t;  // A bit for each SubRegIndex. The lowest is the whole register.

bool Overlap(Views written, SubRegIndex view) {
  return view == 0 ? written != 0 : (written & (1 | Views{1} << view)) != 0;
}

class Effects {
 public:
  Effects(Records& records, const Record* record, absl::Span<const llvm::StringInit* const> names,
          InstrDesc& pseudo)
      : records_(records),
        record_(record),
        names_(names),
        pseudo_(pseudo),
        own_(pseudo.operands.begin(), pseudo.operands.end()),
        written_views_(own_.size()) {
    for (const RegisterClassDesc& desc : records.tables().classes) {
      for (const PhysReg reg : desc.registers) allocatable_ |= desc.is_flags ? 0 : UnitsOf(reg);
    }
  }

  void AddStep(const InstrDesc& desc, absl::Span<const ExpansionOperand> operands) {
    for (const OperandDesc& wanted : desc.operands) CheckFit(desc, wanted, operands);
    // It writes its early clobbers, reads its inputs, and then writes the rest.
    const auto outputs = desc.operands.first(desc.num_outputs);
    for (const OperandDesc& output : outputs) {
      if (output.early_clobber) Write(operands[output.position]);
    }
    pseudo_.uses |= desc.uses & ~written_units_;
    for (const ExpansionOperand& input : operands.subspan(desc.num_outputs)) Read(input);
    for (const OperandDesc& output : outputs) Write(operands[output.position]);
    written_units_ |= desc.defs;
    pseudo_.required |= desc.required;
    size_ += desc.size;
    is_sized_ &= desc.size != 0;
  }

  void Finish() {
    for (size_t output = 0; output < pseudo_.num_outputs; ++output) {
      if (written_views_[output] == 0 && own_[output].kind != Kind::kOptionalDef)
        Fail("its Expansion never writes ", NameOf(output));
    }
    if (size_ > UINT8_MAX) Fail("its Expansion is longer than 255 bytes");
    if (pseudo_.size == 0 && is_sized_) pseudo_.size = static_cast<uint8_t>(size_);
    pseudo_.own_defs = pseudo_.defs |= written_units_;
    pseudo_.operands = records_.out().Keep(std::move(own_));
  }

 private:
  template <typename... Words>
  void Fail(const Words&... words) {
    records_.Fail(record_, absl::StrCat(words...));
  }
  std::string NameOf(size_t index) const {
    return absl::StrCat("$", View(names_[index]->getValue()));
  }
  const RegisterDesc& Reg(PhysReg reg) const {
    return records_.tables().registers[static_cast<size_t>(reg)];
  }
  UnitMask UnitsOf(PhysReg reg) const { return Reg(reg).units; }
  absl::Span<const PhysReg> Members(ClassId id) const {
    return records_.tables().classes[static_cast<size_t>(id)].registers;
  }

  // The index of the whole instruction's operand that holds this machine operand.
  size_t OwnerOf(const ExpansionOperand& operand) const {
    return std::ranges::upper_bound(own_, operand.value, {}, &OperandDesc::position) -
           own_.begin() - 1;
  }
  // The same, but an input that is tied gives its output, since the two are one register.
  size_t RegisterOf(const ExpansionOperand& operand) const {
    const size_t index = OwnerOf(operand);
    return own_[index].tied_to != kNoIndex ? own_[index].tied_to : index;
  }

  // Whether `wanted` takes whichever register the operand turns out to be.
  bool Takes(const OperandDesc& wanted, const ExpansionOperand& given) const {
    const auto takes = [&](PhysReg whole) {
      const PhysReg reg = Reg(whole).sub_registers[given.view];
      if (wanted.kind == Kind::kFixedRegister) return reg == wanted.reg;
      // One that is never allocated is the author's own business.
      return absl::c_linear_search(Members(wanted.reg_class), reg) ||
             (UnitsOf(reg) & allocatable_) == 0;
    };
    if (given.kind == Source::kRegister) return takes(static_cast<PhysReg>(given.value));
    const OperandDesc& own = own_[OwnerOf(given)];
    return own.kind == Kind::kFixedRegister ? takes(own.reg)
                                            : absl::c_all_of(Members(own.reg_class), takes);
  }

  bool IsWithin(ClassId own, ClassId wanted) const {
    const auto is_wanted = [&](PhysReg reg) { return absl::c_linear_search(Members(wanted), reg); };
    return wanted == ClassId::kNone ||
           (own != ClassId::kNone && absl::c_all_of(Members(own), is_wanted));
  }

  void CheckFit(const InstrDesc& desc, const OperandDesc& wanted,
                absl::Span<const ExpansionOperand> operands) {
    const ExpansionOperand& given = operands[wanted.position];
    bool fits = true;
    if (wanted.kind == Kind::kAddress) {
      const OperandDesc& own = own_[OwnerOf(given)];
      fits = IsWithin(own.reg_class, wanted.reg_class) &&
             IsWithin(own.index_class, wanted.index_class);
    } else if (IsRegister(wanted.kind)) {
      fits = Takes(wanted, given);
    }
    if (!fits)
      Fail(desc.name, " cannot take every register that its operand ", wanted.position + 1,
           " may be");
    if (wanted.tied_to == kNoIndex) return;
    const ExpansionOperand& output = operands[wanted.tied_to];
    const bool is_same = given.kind == output.kind && given.view == output.view &&
                         (given.kind == Source::kOwn ? RegisterOf(given) == RegisterOf(output)
                                                     : given.value == output.value);
    if (!is_same)
      Fail(desc.name,
           " ties an input to its output, so the two must be one operand, or be tied here too");
  }

  void Read(const ExpansionOperand& operand) {
    if (operand.kind == Source::kRegister)
      pseudo_.uses |= UnitsOf(static_cast<PhysReg>(operand.value)) & ~written_units_;
    if (operand.kind != Source::kOwn) return;
    const size_t index = OwnerOf(operand);
    const OperandDesc& own = own_[index];
    if (index < pseudo_.num_outputs) {
      const bool is_tied = std::ranges::count(own_, index, &OperandDesc::tied_to) != 0;
      if (!is_tied && !Overlap(written_views_[index], operand.view))
        Fail("its Expansion reads ", NameOf(index), " before it writes it");
      return;
    }
    if (!IsRegister(own.kind) && own.kind != Kind::kAddress) return;
    if ((written_units_ & (own.kind == Kind::kFixedRegister ? UnitsOf(own.reg) : allocatable_)) !=
        0)
      Fail("its Expansion overwrites a register that ", NameOf(index),
           " may be in, before it reads that");
    for (size_t output = 0; output < pseudo_.num_outputs; ++output) {
      if (own.tied_to != output) {
        own_[output].early_clobber |= written_views_[output] != 0;
      } else if (Overlap(written_views_[output], operand.view)) {
        Fail("its Expansion reads ", NameOf(index), " after it writes ", NameOf(output),
             ", which is the same register");
      }
    }
  }

  void Write(const ExpansionOperand& operand) {
    if (operand.kind == Source::kRegister) {
      written_units_ |= UnitsOf(static_cast<PhysReg>(operand.value));
    } else if (const size_t output = RegisterOf(operand); output < pseudo_.num_outputs) {
      written_views_[output] |= Views{1} << operand.view;
    } else {
      Fail("its Expansion writes the input ", NameOf(output));
    }
  }

  Records& records_;
  const Record* record_;
  absl::Span<const llvm::StringInit* const> names_;
  InstrDesc& pseudo_;
  std::vector<OperandDesc> own_;
  UnitMask allocatable_ = 0;
  // What the steps so far have done.
  std::vector<Views> written_views_;  // By output.
  UnitMask written_units_ = 0;
  unsigned size_ = 0;
  bool is_sized_ = true;
};

}  // namespace

void InheritEffects(Records& records, const Record* record,
                    absl::Span<const llvm::StringInit* const> names,
                    absl::Span<const InstrDesc> instructions, InstrDesc& pseudo) {
  Effects effects(records, record, names, pseudo);
  for (const ExpansionStep& step : pseudo.expansion)
    effects.AddStep(instructions[step.opcode], step.operands);
  effects.Finish();
}

}  // namespace chaindag
