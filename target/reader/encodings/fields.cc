// Reads an instruction's Inst: which of its bits are fixed, and which operand each of the others
// comes from.
//
//     let Inst{15-12} = 0b0110;  let Inst{11-8} = d;  let Inst{7-0} = to{8-1};
//
//     fixed 0x6000 under 0xf000      $d: 4 bits from 0, at 8      $to: 8 bits from 1, at 0

#include <algorithm>
#include <bit>
#include <map>
#include <string>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/strings/str_cat.h"
#include "encodings/stages.h"
#include "operand_checks.h"
#include "records.h"

namespace chaindag {
namespace {

using Kind = FieldDesc::Kind;
using Runs = absl::Span<const BitRun>;

uint64_t HeldBits(Runs runs) { return Gather(runs, ~uint64_t{0}); }

// "{7-4}", of the lowest run of set bits.
std::string FirstRange(uint64_t bits) {
  const int low = std::countr_zero(bits);
  const int high = low + std::countr_one(bits >> low) - 1;
  return high == low ? absl::StrCat("{", low, "}") : absl::StrCat("{", high, "-", low, "}");
}

class InstReader {
 public:
  InstReader(Records& records, const Record* record, const InstrDesc& desc, FixupTable& fixups)
      : records_(records),
        tables_(records.tables()),
        record_(record),
        desc_(desc),
        fixups_(fixups) {}

  EncodingDesc Read() {
    ReadBits();
    std::vector<uint8_t> is_encoded(desc_.operands.size());
    for (size_t i = 0; i < desc_.operands.size() && records_.ok(); ++i) {
      const size_t left = runs_.size();
      ReadOperand(desc_.operands[i], OperandOf(records_, record_, i));
      is_encoded[i] = runs_.size() < left ? 1 : 0;
    }
    if (!runs_.empty()) {
      const auto& [name, runs] = *runs_.begin();
      Fail("Inst", FirstRange(Scatter(runs, ~uint64_t{0})), " comes from ", name,
           ", which has no value and is the field of no operand");
    }
    for (size_t i = 0; i < desc_.operands.size(); ++i) {
      if (is_encoded[i] == 0 && !NeedsNoBits(i) && !IsImplied(tables_, desc_, i, is_encoded))
        Fail("its Inst has no bits for $", OperandOf(records_, record_, i).name);
    }
    if (num_fixups_ != records_.Trees(record_, "Fixups").size())
      Fail(
          "each of its Fixups is (FIXUP $operand), for a constant, an address, a symbol or a "
          "block");
    encoding_.fields = records_.out().Keep(std::move(fields_));
    return encoding_;
  }

 private:
  template <typename... Words>
  void Fail(const Words&... words) {
    records_.Fail(record_, absl::StrCat(words...));
  }

  void ReadBits() {
    const auto* inst = llvm::dyn_cast<llvm::BitsInit>(record_->getValueInit("Inst"));
    const unsigned width = inst != nullptr ? inst->getNumBits() : 0;
    if (width == 0 || width > 64 || width % 8 != 0)
      return Fail("Inst must be from 1 to 8 whole bytes; EncodedAs can join several");
    encoding_.size = static_cast<uint8_t>(width / 8);
    uint64_t unassigned = 0;
    for (unsigned to = 0; to < width; ++to) {
      const llvm::Init* bit = inst->getBit(to);
      const auto* part = llvm::dyn_cast<llvm::VarBitInit>(bit);
      const auto* field = llvm::dyn_cast<llvm::VarInit>(part != nullptr ? part->getBitVar() : bit);
      if (const auto* fixed = llvm::dyn_cast<llvm::BitInit>(bit)) {
        encoding_.mask |= uint64_t{1} << to;
        encoding_.bits |= uint64_t{fixed->getValue()} << to;
      } else if (field != nullptr) {
        AddBit(runs_[field->getName().str()], part != nullptr ? part->getBitNum() : 0, to);
      } else {
        unassigned |= uint64_t{1} << to;
      }
    }
    if (unassigned != 0) Fail("Inst", FirstRange(unassigned), " is not assigned");
  }

  void AddBit(std::vector<BitRun>& runs, unsigned from, unsigned to) {
    if (from >= 64) return Fail("a field has at most 64 bits");
    if (!runs.empty() && runs.back().from + runs.back().width == static_cast<int>(from) &&
        runs.back().to + runs.back().width == static_cast<int>(to)) {
      ++runs.back().width;
    } else {
      runs.push_back({static_cast<uint8_t>(from), static_cast<uint8_t>(to), 1});
    }
  }

  // Null if Inst has none of the field's bits.
  FieldDesc* Take(const std::string& name, Kind kind, unsigned position) {
    auto found = runs_.extract(name);
    if (!found) return nullptr;
    return &fields_.emplace_back(FieldDesc{.kind = kind,
                                           .position = static_cast<uint8_t>(position),
                                           .runs = records_.out().Keep(std::move(found.mapped()))});
  }

  bool IsPart(const std::string& name) const { return HasBit(record_, name + "_is_part", true); }

  bool NeedsNoBits(size_t index) {
    const OperandDesc::Kind kind = desc_.operands[index].kind;
    if (kind != OperandDesc::Kind::kImmediate) return kind == OperandDesc::Kind::kOptionalDef;
    const ConstantRange range = RangeOf(records_, OperandOf(records_, record_, index).kind);
    return range.min == range.max;
  }

  void ReadOperand(const OperandDesc& operand, const DeclaredOperand& declared) {
    const std::string name(declared.name);
    const auto take = [&](Kind kind) { return Take(name, kind, operand.position); };
    switch (operand.kind) {
      case OperandDesc::Kind::kRegister:
      case OperandDesc::Kind::kFixedRegister:
        if (FieldDesc* field = take(Kind::kRegister)) {
          field->view = operand.view;
          CheckRegisters(*field, name, RegistersOf(tables_, operand));
        }
        return;
      case OperandDesc::Kind::kOptionalDef:
        take(Kind::kOptionalDef);
        return;
      case OperandDesc::Kind::kImmediate:
        if (FieldDesc* field = take(Kind::kConstant)) {
          // A literal is reached by its label.
          const bool is_literal = desc_.literal_reach != 0 && &operand == &desc_.operands.back();
          if (is_literal) field->kind = Kind::kTarget;
          if (!is_literal) ReadRange(*field, name, declared.kind, "");
          ReadFixups(*field, name, /*is_relative=*/is_literal);
        } else {
          fields_.push_back(RangeField(records_, declared.kind, operand.position));
        }
        return;
      case OperandDesc::Kind::kAddress:
        return ReadAddress(operand, name, declared.kind);
      case OperandDesc::Kind::kCondition:
        if (const FieldDesc* field = take(Kind::kCondition)) CheckConditions(*field, name);
        if (const FieldDesc* field = Take(name + "_inverse", Kind::kInverse, operand.position))
          CheckConditions(*field, name);
        return;
      case OperandDesc::Kind::kSymbol:
      case OperandDesc::Kind::kBlock:
        if (FieldDesc* field = take(Kind::kTarget)) {
          ReadFixups(*field, name,
                     operand.kind == OperandDesc::Kind::kBlock || desc_.literal_reach != 0);
        }
        return;
    }
  }

  void ReadAddress(const OperandDesc& operand, const std::string& name, const Record* mode) {
    const auto imply = [&](unsigned position, int32_t reg) {
      fields_.push_back(
          {.kind = Kind::kImplied, .position = static_cast<uint8_t>(position), .absent = reg});
    };
    const auto read_register = [&](const char* part, unsigned position, ClassId id,
                                   PhysReg implied) {
      const absl::Span<const PhysReg> members =
          id != ClassId::kNone ? tables_.classes[static_cast<size_t>(id)].registers
                               : absl::Span<const PhysReg>();
      FieldDesc* field = Take(name + part, Kind::kRegister, position);
      if (field == nullptr)
        return imply(position, static_cast<int32_t>(members.size() == 1 ? members[0] : implied));
      if (!mode->isValueUnset("NoRegister"))
        field->absent = static_cast<int32_t>(records_.Int(mode, "NoRegister", 0, UINT16_MAX));
      CheckRegisters(*field, name + part, members);
    };
    read_register("_base", operand.position, operand.reg_class,
                  records_.Reg(Records::OptionalDef(mode, "ImpliedBase")));
    read_register("_index", operand.position + 1, operand.index_class, PhysReg::kNone);
    // Without bits, it admits only a scale of 1.
    if (Take(name + "_scale", Kind::kScale, operand.position + 1) == nullptr)
      fields_.push_back(
          {.kind = Kind::kScale, .position = static_cast<uint8_t>(operand.position + 1)});
    FieldDesc* offset = Take(name + "_offset", Kind::kConstant, operand.position + 2);
    if (offset == nullptr) return imply(operand.position + 2, 0);
    ReadRange(*offset, name + "_offset", records_.Def(mode, "Offsets"),
              absl::StrCat("; narrow the Offsets of ", View(mode->getName())));
    ReadFixups(*offset, name, /*is_relative=*/false);
  }

  void CheckRegisters(FieldDesc& field, const std::string& name,
                      absl::Span<const PhysReg> members) {
    if (IsPart(name)) return;
    absl::flat_hash_map<uint64_t, absl::string_view> by_bits;
    field.mask = static_cast<int64_t>(~HeldBits(field.runs));
    for (const PhysReg member : members) {
      const RegisterDesc& whole = tables_.registers[static_cast<size_t>(member)];
      const RegisterDesc& reg =
          tables_.registers[static_cast<size_t>(whole.sub_registers[field.view])];
      if (reg.encoding == kNoEncoding)
        return Fail("$", name, " may be ", reg.name, ", which has no HWEncoding");
      if (!by_bits.empty()) field.mask &= ~(field.match ^ reg.encoding);
      field.match = reg.encoding & field.mask;
      const auto [other, is_new] = by_bits.emplace(reg.encoding & HeldBits(field.runs), reg.name);
      if (!is_new)
        return Fail("the bits of ", name, " in Inst do not tell ", other->second, " from ",
                    reg.name);
    }
  }

  // An instruction may serve for only some conditions, so their numbers are checked when it is
  // used.
  void CheckConditions(const FieldDesc& field, const std::string& name) {
    for (size_t cond = 0; cond < kNumConds && !IsPart(name); ++cond) {
      const int32_t number = tables_.condition_encodings[cond];
      if (number != kNoEncoding && (number & ~HeldBits(field.runs)) != 0) {
        return Fail("the bits of ", name, " in Inst cannot hold ", number, ", the condition ",
                    NameOf(static_cast<Cond>(cond)));
      }
    }
    if (std::ranges::max(tables_.condition_encodings) == kNoEncoding)
      Fail("$", name, " needs numbers for the conditions, as in Spelling<eq, \"eq\", 0>");
  }

  void ReadRange(FieldDesc& field, const std::string& name, const Record* immediate,
                 absl::string_view advice) {
    if (IsPart(name)) {
      field.min = INT64_MIN;
      field.max = INT64_MAX;
      return;
    }
    if (record_->getValue(name + "_range") != nullptr) {
      immediate = records_.Def(record_, name + "_range");
      if (immediate == nullptr || !immediate->isSubClassOf("Immediate"))
        return Fail(name, "_range must be an Immediate");
    }
    field.mask = records_.Int(immediate, "Mask");
    field.match = records_.Int(immediate, "Match");
    const unsigned width = std::bit_width(HeldBits(field.runs));
    const auto greatest = static_cast<int64_t>(MaskOf(std::min(width, 63U)));
    const int64_t least = width == 64 ? INT64_MIN : -(greatest / 2) - 1;
    field.min = std::max(records_.Int(immediate, "Min"), least);
    field.max = std::min(records_.Int(immediate, "Max"), greatest);
    const uint64_t missing = ~HeldBits(field.runs) & ~field.mask & MaskOf(width);
    const ConstantRange range = RangeOf(records_, immediate);
    if (missing != 0) {
      Fail(name, FirstRange(missing),
           " is not in Inst: another field overlaps it, or the operand needs a Mask");
    } else if (range.min < least || range.max > greatest) {
      Fail("the ", width, " bits of ", name, " in Inst are too few for its range, from ", range.min,
           " to ", range.max, advice);
    }
  }

  void ReadFixups(FieldDesc& field, const std::string& name, bool is_relative) {
    const FixupTable::Layout layout = {encoding_.size, field.runs, field.min < 0};
    std::vector<FixupId> own;
    const auto has_variant = [&](uint8_t variant) {
      return std::ranges::any_of(own, [&](FixupId id) { return fixups_[id].variant == variant; });
    };
    for (const llvm::DagInit* use : records_.Trees(record_, "Fixups")) {
      const Record* fixup = records_.RecordOf(use->getOperator());
      if (use->getNumArgs() != 1 || use->getArgNameStr(0) != name || fixup == nullptr ||
          !fixup->isSubClassOf("Fixup"))
        continue;
      ++num_fixups_;
      const FixupId id = fixups_.Add(record_, fixup, layout);
      if (has_variant(fixups_[id].variant)) Fail("$", name, " has two Fixups for one variant");
      own.push_back(id);
    }
    if (own.empty()) own.push_back(fixups_.AddDefault(record_, is_relative, layout));
    // Only the lowest bits of an address may be left out.
    const uint64_t held = HeldBits(field.runs);
    if (const uint64_t gap = ~(held | (held - 1)) & MaskOf(std::bit_width(held));
        gap != 0 && field.kind == Kind::kTarget)
      Fail(name, FirstRange(gap), " is not in Inst: another field may overlap it");
    field.fixups = records_.out().Keep(std::move(own));
  }

  Records& records_;
  const TargetTables& tables_;
  const Record* record_;
  const InstrDesc& desc_;
  FixupTable& fixups_;
  EncodingDesc encoding_;
  std::map<std::string, std::vector<BitRun>> runs_;  // By field, until an operand takes them.
  std::vector<FieldDesc> fields_;
  size_t num_fixups_ = 0;
};

}  // namespace

EncodingDesc ReadInst(Records& records, const Record* record, const InstrDesc& desc,
                      FixupTable& fixups) {
  return InstReader(records, record, desc, fixups).Read();
}

}  // namespace chaindag
