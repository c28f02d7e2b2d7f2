#include "debug/locator.h"

#include <algorithm>

#include "llvm/BinaryFormat/Dwarf.h"

namespace chaindag::debug {
namespace {

using enum llvm::dwarf::LocationAtom;
using enum Opcode;
using Gives = DebugFormula::Gives;

// Of the nodes that a debugger computes again.
constexpr int kMaxDepth = 3;

// The low bits of its result depend only on those of its operands. 0 for any other.
unsigned WrappingOperation(Opcode opcode) {
  switch (opcode) {
    case kAdd:
      return DW_OP_plus;
    case kSub:
      return DW_OP_minus;
    case kMul:
      return DW_OP_mul;
    case kAnd:
      return DW_OP_and;
    case kOr:
      return DW_OP_or;
    case kXor:
      return DW_OP_xor;
    default:
      return 0;
  }
}

}  // namespace

ObjectAddress AsObjectAddress(const Dag& dag, ValueId value) {
  int64_t offset = 0;
  if (dag.Is(value, kAdd) && dag.Is(dag.DataOperand(value, 1), kConstant)) {
    offset = dag.Def(dag.DataOperand(value, 1)).imm;
    value = dag.DataOperand(value, 0);
  }
  return dag.Is(value, kFrameIndex) ? ObjectAddress{dag.Def(value).frame(), offset}
                                    : ObjectAddress();
}

Locator::Locator(const Dag& dag, const MachineFunction& function, const FrameOffsets& offsets,
                 const Definitions& definitions, const ValuePlaces* places)
    : dag_(dag),
      function_(function),
      target_(function.target()),
      offsets_(offsets),
      definitions_(definitions),
      places_(places),
      word_bits_(target_.pointer_type().bits()) {}

bool Locator::Undo(size_t size) {
  out_.Truncate(size);
  return false;
}

// ---- Places ----

// The selector gives these no register of their own.
ValueId Locator::SkipFreeConversions(ValueId value) const {
  while ((dag_.Is(value, kTrunc) || (dag_.Is(value, kBitcast) && dag_.TypeOf(value).is_vector())) &&
         (places_ == nullptr || !definitions_.NameOf(value))) {
    const ValueId source = dag_.DataOperand(value, 0);
    if (target_.ClassFor(dag_.TypeOf(source)) != target_.ClassFor(dag_.TypeOf(value)) ||
        (dag_.Is(value, kTrunc) && dag_.TypeOf(value).is_vector()))
      break;
    value = source;
  }
  return value;
}

Place Locator::PlaceOf(ValueId value) {
  const NameId name = places_ != nullptr ? definitions_.NameOf(value) : NameId();
  if (!name) return {};
  consulted.push_back(name);
  for (const Place place : places_->PlacesOf(name)) {
    if (place.is_register()
            ? target_.reg(place.reg()).dwarf_number >= 0
            : offsets_[place.slot()] &&
                  function_.frame.objects[place.slot()].size >= dag_.TypeOf(value).bytes())
      return place;
  }
  return {};
}

int64_t Locator::OffsetIn(FrameId slot, uint32_t bytes) const {
  const int64_t spare = function_.frame.objects[slot].size - bytes;
  return offsets_[slot].value_or(0) + (target_.properties().big_endian ? spare : 0);
}

// ---- Numbers ----

// Such as the address of an over-aligned object, which no register need hold.
bool Locator::IsFixed(ValueId value, int depth) const {
  if (dag_.Is(value, kFrameIndex)) return true;
  return depth < kMaxDepth && WrappingOperation(dag_.Def(value).opcode) != 0 &&
         dag_.Is(dag_.DataOperand(value, 1), kConstant) &&
         IsFixed(dag_.DataOperand(value, 0), depth + 1);
}

bool Locator::Push(ValueId value) {
  const size_t size = out_.size();
  return Push(value, 0) || Undo(size);
}

bool Locator::Push(ValueId value, int depth) {
  const Type type = dag_.TypeOf(value);
  if (!type.is_integer() || type.is_vector() || type.bits() > word_bits_) return false;
  const Node& node = dag_.Def(value);
  if (node.opcode == kConstant) {
    out_.Constant(node.imm);
    return true;
  }
  if (const auto [object, offset] = AsObjectAddress(dag_, value); object) {
    out_.FrameBasePlus(offsets_[object].value_or(0) + offset);
    return offsets_[object].has_value();
  }
  if (const Place place = IsFixed(value, depth) ? Place() : PlaceOf(value))
    return PushFrom(place, type.bytes());
  if (node.opcode == kCopyFromReg) return PushArgument(node);
  return depth < kMaxDepth && PushAgain(value, depth + 1);
}

bool Locator::PushFrom(Place place, uint32_t bytes) {
  if (place.is_register()) {
    out_.RegisterPlus(target_.reg(place.reg()).dwarf_number, 0);
  } else {
    out_.FrameBasePlus(OffsetIn(place.slot(), bytes)).Op(DW_OP_deref_size).Op(bytes);
  }
  return true;
}

// A debugger asks the caller, whose call site may say what it passed.
bool Locator::PushArgument(const Node& node) {
  if (is_inlined || node.num_operands != 0 || node.block != BlockId(0)) return false;
  const int number = target_.reg(node.reg()).dwarf_number;
  if (number < 0) return false;
  std::string reg;
  DwarfExpression(reg).InRegister(number);
  out_.Op(dag_.module().debug_info.version == 4 ? DW_OP_GNU_entry_value : DW_OP_entry_value);
  out_.Unsigned(reg.size()).Append(reg);
  return true;
}

bool Locator::PushAgain(ValueId value, int depth) {
  const Opcode opcode = dag_.Def(value).opcode;
  const auto operand = [&](unsigned index) { return dag_.DataOperand(value, index); };
  if (const unsigned operation = WrappingOperation(opcode); operation != 0) {
    if (!Push(operand(0), depth) || !Push(operand(1), depth)) return false;
    out_.Op(operation);
    return true;
  }
  const bool converts = opcode == kTrunc || opcode == kAnyExt || opcode == kZext || opcode == kSext;
  const bool takes_amount =
      opcode == kShl || opcode == kSrl || opcode == kSra || opcode == kSextInReg;
  if (!(converts || (takes_amount && dag_.Is(operand(1), kConstant))) || !Push(operand(0), depth))
    return false;
  const int64_t amount = takes_amount ? dag_.Def(operand(1)).imm : 0;
  const unsigned bits = opcode == kSextInReg ? amount : dag_.TypeOf(operand(0)).bits();
  if (bits < word_bits_ && (opcode == kZext || opcode == kSrl)) out_.ZeroExtend(bits);
  if (bits < word_bits_ && (opcode == kSext || opcode == kSra || opcode == kSextInReg))
    out_.SignExtend(bits);
  if (takes_amount && opcode != kSextInReg)
    out_.Constant(amount).Op(opcode == kShl ? DW_OP_shl : opcode == kSrl ? DW_OP_shr : DW_OP_shra);
  return true;
}

bool Locator::PushOperands(const DebugNote& note) {
  for (uint32_t i = note.first_operand; i < note.first_operand + note.num_operands; ++i) {
    const auto& [value, bits] = dag_.debug_operands[i];
    if (!Push(value, 0)) return false;
    if (bits < word_bits_) out_.ZeroExtend(bits);
  }
  out_.Append(note.formula.expression);
  return true;
}

// ---- Locations ----

bool Locator::LocateValue(const DebugNote::Operand& operand, uint32_t bytes, bool is_piece) {
  const ValueId value = SkipFreeConversions(operand.value);
  const bool is_whole = operand.bits >= 8 * bytes;
  if (const Place place = is_whole ? PlaceOf(value) : Place()) {
    // A piece is taken from the low end of its register, which may not be where a float lies.
    if (place.is_register() && is_piece && target_.properties().big_endian &&
        dag_.TypeOf(value).is_float())
      return false;
    place.is_register() ? out_.InRegister(target_.reg(place.reg()).dwarf_number)
                        : out_.FrameBasePlus(OffsetIn(place.slot(), bytes));
    return true;
  }
  if (8 * bytes > word_bits_ || !Push(value)) return false;
  if (!is_whole) out_.ZeroExtend(operand.bits);
  out_.Op(DW_OP_stack_value);
  return true;
}

bool Locator::LocateParts(const DebugNote& note, uint32_t bytes) {
  bool has_any = false;
  for (uint32_t i = note.first_operand; i < note.first_operand + note.num_operands; ++i) {
    const DebugNote::Operand& part = dag_.debug_operands[i];
    if (part.bits % 8 != 0 || part.bits / 8 > bytes) return false;
    has_any |= LocateValue(part, part.bits / 8, /*is_piece=*/true);
    out_.Piece(part.bits / 8);
    bytes -= part.bits / 8;
  }
  return has_any && bytes == 0;
}

bool Locator::Locate(const DebugNote& note, uint32_t first, uint32_t bytes, bool is_piece) {
  const size_t size = out_.size();
  const DebugFormula& formula = note.formula;
  if (note.is_split) return LocateParts(note, bytes) || Undo(size);
  if (formula.gives == Gives::kBytes) {
    if (bytes != formula.expression.size()) return false;
    out_.Literal(formula.expression);
  } else if (formula.gives == Gives::kAddress) {
    if (!PushOperands(note)) return Undo(size);
    out_.Add(first);
  } else if (formula.expression.empty()) {
    const DebugNote::Operand& operand = dag_.debug_operands[note.first_operand];
    if (!LocateValue(operand, bytes != 0 ? bytes : (operand.bits + 7) / 8, is_piece)) return false;
  } else {
    if (8 * uint64_t{bytes} > word_bits_ || !PushOperands(note)) return Undo(size);
    out_.Op(DW_OP_stack_value);
  }
  if (is_piece) out_.Piece(bytes);
  return true;
}

}  // namespace chaindag::debug
