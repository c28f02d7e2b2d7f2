// Reads the encodings of all instructions, and what follows from them.

#include <algorithm>
#include <optional>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_set.h"
#include "absl/strings/str_cat.h"
#include "encodings/fixups.h"
#include "encodings/stages.h"
#include "operand_checks.h"
#include "records.h"

namespace chaindag {
namespace {

bool HasInst(const Record* record) {
  const llvm::RecordVal* inst = record->getValue("Inst");
  return inst != nullptr && llvm::isa<llvm::BitsRecTy>(inst->getType()) &&
         !HasBit(record, "HasInst", false);
}

bool HasSteps(Records& records, const Record* record) {
  return !records.Trees(record, "EncodedAs").empty();
}

absl::Span<const int32_t> ReadConditionEncodings(Records& records, const Record* machine) {
  std::vector<int32_t> encodings(kNumConds, kNoEncoding);
  for (const Record* spelling : records.Defs(machine, "Conditions")) {
    const Record* condition = records.Def(spelling, "Cond");
    const std::optional<Cond> cond =
        condition != nullptr ? ParseCond(View(condition->getName())) : std::nullopt;
    if (!cond) continue;
    encodings[static_cast<size_t>(*cond)] =
        static_cast<int32_t>(records.Int(spelling, "Encoding", kNoEncoding, UINT16_MAX));
  }
  return records.out().Keep(std::move(encodings));
}

// 0 if a hook writes some of it.
int64_t SizeOf(const EncodingDesc& encoding, absl::Span<const InstrDesc> instructions) {
  int64_t size = encoding.size;
  for (const EncodingStep& step : encoding.steps) {
    if (step.is_format || instructions[step.index].size == 0) return 0;
    size += instructions[step.index].size;
  }
  return size;
}

// The distances from an instruction's start at which one of its machine operands can be a block.
// Nothing if there is no limit, or only a hook knows it.
std::optional<ConstantRange> ReachOf(MachineOpcode opcode, unsigned position,
                                     absl::Span<const InstrDesc> instructions,
                                     absl::Span<const EncodingDesc> encodings,
                                     const FixupTable& fixups) {
  for (const FieldDesc& field : encodings[opcode].fields) {
    if (field.position != position || field.fixups.empty()) continue;
    const FixupDesc& fixup = fixups[field.fixups[0]];
    if (fixup.is_relative && fixup.max <= INT32_MAX) return ConstantRange{fixup.min, fixup.max};
  }
  int64_t offset = 0;
  for (const EncodingStep& step : encodings[opcode].steps) {
    if (step.is_format) break;
    for (size_t i = 0; i < step.operands.size(); ++i) {
      if (step.operands[i].kind != ExpansionOperand::Kind::kOwn ||
          std::cmp_not_equal(step.operands[i].value, position))
        continue;
      if (const auto reach = ReachOf(step.index, i, instructions, encodings, fixups))
        return ConstantRange{reach->min + offset, reach->max + offset};
    }
    offset += instructions[step.index].size;
  }
  return std::nullopt;
}

void CompleteExtent(Records& records, const Record* record, std::vector<InstrDesc>& instructions,
                    absl::Span<const EncodingDesc> encodings, const FixupTable& fixups) {
  const auto opcode = static_cast<MachineOpcode>(records.IndexOf(record));
  InstrDesc& desc = instructions[opcode];
  const int64_t size = SizeOf(encodings[opcode], instructions);
  if (size > UINT8_MAX) return records.Fail(record, "its encoding is longer than 255 bytes");
  if (desc.size != 0 && desc.size < size) {
    return records.Fail(
        record, absl::StrCat("its Size is ", desc.size, ", but its encoding has ", size, " bytes"));
  }
  if (desc.size == 0) desc.size = static_cast<uint8_t>(size);
  const auto* block =
      std::ranges::find(desc.operands, OperandDesc::Kind::kBlock, &OperandDesc::kind);
  if (block == desc.operands.end()) return;
  const auto reach = ReachOf(opcode, block->position, instructions, encodings, fixups);
  if (!reach) return;
  if (desc.max_reach == 0) {
    desc.min_reach = static_cast<int32_t>(std::max<int64_t>(reach->min, INT32_MIN));
    desc.max_reach = static_cast<int32_t>(std::min<int64_t>(reach->max, INT32_MAX));
  } else if (desc.min_reach < reach->min || desc.max_reach > reach->max) {
    records.Fail(record, absl::StrCat("its Reach is more than its encoding's, which is from ",
                                      reach->min, " to ", reach->max));
  }
}

}  // namespace

bool HasBit(const Record* record, llvm::StringRef name, bool value) {
  const llvm::RecordVal* field = record->getValue(name);
  const auto* bit = field != nullptr ? llvm::dyn_cast<llvm::BitInit>(field->getValue()) : nullptr;
  return bit != nullptr && bit->getValue() == value;
}

ConstantRange RangeOf(Records& records, const Record* immediate) {
  unsigned widest = 1;
  for (const RegisterClassDesc& desc : records.tables().classes) {
    for (const Type type : desc.types) {
      if (type.is_integer()) widest = std::clamp<unsigned>(type.element_bits(), widest, 64);
    }
  }
  const auto greatest = static_cast<int64_t>(MaskOf(widest - 1));
  return {std::max(records.Int(immediate, "Min"), -greatest - 1),
          std::min(records.Int(immediate, "Max"), greatest)};
}

FieldDesc RangeField(Records& records, const Record* immediate, unsigned position) {
  // As wide as a register, a constant may be written with a sign or without.
  const ConstantRange range = RangeOf(records, immediate);
  const int64_t greatest = range.max > INT32_MAX ? INT64_MAX : 2 * range.max + 1;
  const int64_t declared = records.Int(immediate, "Max");
  return {.kind = FieldDesc::Kind::kConstant,
          .position = static_cast<uint8_t>(position),
          .min = range.min,
          .max = declared > range.max ? std::min(declared, greatest) : declared,
          .mask = records.Int(immediate, "Mask"),
          .match = records.Int(immediate, "Match")};
}

bool IsImplied(const TargetTables& tables, const InstrDesc& desc, size_t operand,
               absl::Span<const uint8_t> is_encoded) {
  // The block that a predicated instruction lies in may give its condition.
  if (desc.operands[operand].kind == OperandDesc::Kind::kCondition)
    return desc.is_predicated &&
           std::ranges::count(desc.assembly, operand, &AsmPiece::operand) == 0;
  if (!IsRegister(desc.operands[operand].kind)) return false;
  for (size_t other = 0; other < desc.operands.size(); ++other) {
    if (is_encoded[other] != 0 &&
        (desc.operands[other].tied_to == operand || desc.operands[operand].tied_to == other))
      return true;
  }
  return RegistersOf(tables, desc.operands[operand]).size() == 1;
}

void ReadEncodings(Records& records, const Record* machine, std::vector<InstrDesc>& instructions) {
  RecordList encoded = records.All("Instr");
  std::erase_if(encoded, [&](const Record* record) {
    return !HasInst(record) && !HasSteps(records, record);
  });
  if (encoded.empty()) return;
  TargetTables& tables = records.out().tables;
  tables.condition_encodings = ReadConditionEncodings(records, machine);
  std::vector<absl::string_view> formats;
  for (const Record* format : records.Number("Format", 0, UINT8_MAX))
    formats.push_back(records.Name(format));
  tables.formats = records.out().Keep(std::move(formats));

  FixupTable fixups(records, machine);
  std::vector<EncodingDesc> encodings(instructions.size());
  absl::flat_hash_set<const Record*> sources;
  records.TryEach(encoded, [&](const Record* record) {
    const size_t opcode = records.IndexOf(record);
    if (!records.ok()) return;
    if (!records.Trees(record, "Expansion").empty() ||
        (HasInst(record) && HasSteps(records, record)))
      return records.Fail(record, "it may have only one of Inst, EncodedAs and Expansion");
    std::vector<const Record*> written = record->getSuperClasses();
    written.push_back(record);
    for (const Record* source : written) {
      if (HasInst(source) && sources.insert(source).second) CheckAssignedOnce(records, source);
    }
    const EncodingDesc encoding = HasInst(record)
                                      ? ReadInst(records, record, instructions[opcode], fixups)
                                      : ReadEncodedAs(records, record, instructions, encodings);
    if (!records.ok()) return records.Abandon(record);
    encodings[opcode] = encoding;
    encodings[opcode].is_added =
        records.base() != nullptr &&
        (opcode >= records.base()->instructions.size() ||
         (!records.base()->encodings.empty() && records.base()->encodings[opcode].is_added));
    CompleteExtent(records, record, instructions, encodings, fixups);
  });
  CheckDistinct(records, instructions, encodings);
  tables.encodings = records.out().Keep(std::move(encodings));
  tables.fixups = fixups.Finish();
}

}  // namespace chaindag
