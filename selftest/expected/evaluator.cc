#include "expected/evaluator.h"

#include <algorithm>
#include <utility>

namespace chaindag::selftest {
namespace {

using enum Opcode;
using llvm::APInt;

bool IsNaN(const APInt& bits) {
  return llvm::APFloat(FloatFormat(bits.getBitWidth()), bits).isNaN();
}

// For one lane: the first and the last operand, and what Compute made of them.
bool IsOpen(Opcode opcode, const APInt& a, const APInt& b, const APInt& result) {
  if (IsShift(opcode) || opcode == kShlAll || opcode == kSrlAll || opcode == kSraAll)
    return b.uge(a.getBitWidth());
  switch (opcode) {
    case kSDiv:
    case kSRem:
    case kSDivRem:
      return a.isMinSignedValue() && b.isAllOnes();
    case kBlend:
      return !a.isZero() && !a.isAllOnes();
    case kClzNonZero:
    case kCtzNonZero:
      return a.isZero();
    // Compute saturates what is out of range.
    case kFpToSint:
      return IsNaN(a) || result.isMinSignedValue() || result.isMaxSignedValue();
    case kFpToUint:
      return IsNaN(a) || a.isNegative() || result.isAllOnes();
    case kFMinNum:
    case kFMaxNum:
      return IsNaN(result) || (a | b).isSignMask();
    // These keep the bits of a NaN.
    case kFAnd:
    case kFOr:
    case kFXor:
    case kFNeg:
    case kFAbs:
    case kFCopySign:
      return false;
    default:
      return InfoOf(opcode).signature[0] == 'F' && IsNaN(result);
  }
}

Lanes Number(Type type, int64_t value) {
  if (type.is_none()) return {APInt(64, value)};
  return Lanes(type.lanes(), APInt(64, value).sextOrTrunc(type.element_bits()));
}

}  // namespace

// A vector's first lane has the lowest address under either byte order.
Lanes Evaluator::Read(uint64_t address, Type type, uint32_t bytes) const {
  const bool big_endian = subject_.target.properties().big_endian;
  APInt whole(8 * bytes, 0);
  for (uint32_t i = 0; i < bytes; ++i)
    whole.insertBits(image[address + (big_endian ? bytes - 1 - i : i)], 8 * i, 8);
  Lanes lanes = Split(whole, type);
  if (big_endian) std::ranges::reverse(lanes);
  return lanes;
}

void Evaluator::Write(uint64_t address, Lanes value, uint32_t bytes) {
  const bool big_endian = subject_.target.properties().big_endian;
  if (big_endian) std::ranges::reverse(value);
  const APInt whole = Join(value);
  for (uint32_t i = 0; i < bytes; ++i)
    image[address + (big_endian ? bytes - 1 - i : i)] = whole.extractBitsAsZExtValue(8, 8 * i);
}

APInt Evaluator::WithOpenBits(const APInt& value, unsigned width) {
  has_open_bits |= width > value.getBitWidth();
  APInt wide = value.zext(width);
  if (sets_open_bits_) wide.setBitsFrom(value.getBitWidth());
  return wide;
}

Evaluator::Results Evaluator::Access(Opcode opcode, Type type, uint32_t bytes, const Results& in) {
  const bool is_block = opcode == kBlockCopy || opcode == kBlockClear;
  const uint64_t size = is_block ? in.back()[0].getLimitedValue() : bytes;
  const uint64_t address = in[IsLikeStore(opcode) ? 1 : 0][0].getLimitedValue();
  const uint64_t source = opcode == kBlockCopy ? in[1][0].getLimitedValue() : address;
  if (size > image.size() || std::max(address, source) > image.size() - size) return {};
  if (opcode == kLoad) return {Read(address, type, bytes)};
  if (is_block) {
    for (uint64_t i = 0; i < size; ++i)
      image[address + i] = opcode == kBlockCopy ? image[source + i] : 0;
    return Results(1);
  }
  if (opcode == kStore) {
    Write(address, in[0], bytes);
    return Results(1);
  }
  const APInt old = Read(address, Type::Integer(8 * bytes), bytes)[0];
  const APInt operand = in[IsLikeStore(opcode) ? 0 : 1][0].trunc(8 * bytes);
  if (opcode == kCmpXchg) {
    decisions += old == operand ? 'y' : 'n';
    if (old == operand) Write(address, in[2], bytes);
  } else {
    Write(address, {Updated(opcode, old, operand)}, bytes);
  }
  return IsLikeStore(opcode) ? Results(1) : Results{{WithOpenBits(old, type.bits())}};
}

Evaluator::Results Evaluator::Apply(Opcode opcode, Type type, uint32_t bytes, const Results& in) {
  if (IsMemory(opcode)) return Access(opcode, type, bytes, in);
  if (opcode == kAnyExt) {
    Lanes lanes;
    for (const APInt& lane : in[0]) lanes.push_back(WithOpenBits(lane, type.element_bits()));
    return {lanes};
  }
  if (opcode == kSelectCC) decisions += Holds(in[0], in[1][0]) ? 'y' : 'n';
  absl::StatusOr<Results> results =
      Compute(opcode, type, in, subject_.target.properties().big_endian);
  if (!results.ok()) return {};
  const Lanes& first = results->front();
  for (size_t lane = 0; lane < first.size(); ++lane) {
    if (IsOpen(opcode, in[0][lane % in[0].size()], in.back()[lane % in.back().size()], first[lane]))
      return {};
  }
  return *std::move(results);
}

Evaluator::Results Evaluator::Evaluate(const Term& term, const Results& operands) {
  if (term.kind == Term::Kind::kOperand) return {operands[term.value]};
  if (term.kind == Term::Kind::kConstant) return {Number(term.type, term.value)};
  Results in;
  for (const Term& operand : term.operands) {
    const Results each = Evaluate(operand, operands);
    if (each.empty()) return {};
    in.push_back(InfoOf(term.opcode).operands()[in.size()] == 'f' ? each.back() : each.front());
  }
  return Apply(term.opcode, term.type, term.value, in);
}

Evaluator::Results Evaluator::ApplyMeaning(const Node& node, const Results& in) {
  const absl::Span<const Type> types = dag_.target_nodes[node.imm].results;
  Results results;
  for (const Term& term : subject_.meanings[node.imm]) {
    const Results each = Evaluate(term, in);
    if (each.empty()) return {};
    const bool is_flags = results.size() < types.size() && types[results.size()].is_flags();
    results.push_back(is_flags ? each.back() : each.front());
  }
  return results;
}

Lanes Evaluator::Leaf(const Node& node) {
  const Type type = dag_.TypeOf(node.first_result);
  if (node.opcode == kUndef) {
    has_open_bits = true;
    return Number(type, sets_open_bits_ ? -1 : 0);
  }
  if (node.opcode == kFrameIndex) return Number(type, subject_.frame_start);
  // The areas are the module's first symbols.
  if (node.opcode == kSymbol) return Number(type, subject_.areas[node.ref].start + node.imm);
  return Number(type.is_chain() ? Type() : type, node.imm);
}

bool Evaluator::Step(const Node& node) {
  if (node.opcode == kTokenFactor || node.opcode == kFence) return true;
  Results in;
  for (const ValueId operand : dag_.DataOperands(node)) {
    in.push_back(values_[operand]);
    if (!dag_.ChainIn(node) || !dag_.Is(operand, kConstant)) continue;
    // The image has a stand-in for the bytes at a fixed address.
    const bool is_address =
        node.opcode == kTarget || in.size() == (IsLikeStore(node.opcode) ? 2 : 1);
    for (const Field& field : probe_.inputs) {
      if (is_address && !IsDivision(node.opcode) && field.scratch &&
          in.back()[0] == *field.scratch) {
        in.back() = Number(dag_.TypeOf(operand), field.start);
        break;
      }
    }
  }
  const Type type = dag_.TypeOf(node.first_result);
  const uint32_t bytes = IsMemory(node.opcode) ? dag_.mem_operand(dag_.MemOperandOf(node)).size : 0;
  Results results = node.opcode == kInlineAsm ? std::move(in)
                    : node.opcode == kTarget  ? ApplyMeaning(node, in)
                                              : Apply(node.opcode, type, bytes, in);
  for (size_t i = 0; i < std::min<size_t>(results.size(), node.num_results); ++i)
    values_[node.result(i)] = std::move(results[i]);
  return !results.empty();
}

bool Evaluator::Run(bool sets_open_bits) {
  sets_open_bits_ = sets_open_bits;
  has_open_bits = false;
  decisions.clear();
  for (const NodeId id : IdRange<NodeId>(0, dag_.num_nodes())) {
    const Node& node = dag_.node(id);
    if (IsLeaf(node.opcode)) values_[node.first_result] = Leaf(node);
  }
  for (BlockId current = dag_.block_order()[0];;) {
    const Block& block = dag_.block(current);
    for (const NodeId id : IdRange<NodeId>(block.first.index(), block.terminator.index())) {
      if (dag_.IsIn(id, current) && !Step(dag_.node(id))) return false;
    }
    if (block.successors.empty()) return true;
    const absl::Span<const ValueId> test = dag_.DataOperands(dag_.node(block.terminator));
    const bool is_taken =
        block.successors.size() == 1 || Holds(values_[test[0]], values_[test[1]][0]);
    current = block.successors[is_taken ? 0 : 1].block;
  }
}

}  // namespace chaindag::selftest
