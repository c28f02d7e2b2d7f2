#include "address_matcher.h"

#include <bit>
#include <utility>

namespace chaindag {
namespace {

using enum Address::Part;

// What to offer the back end, from most to least.
constexpr unsigned kAttempts[] = {kSymbol | kScale | kIndex | kOffset | kFrame,
                                  kScale | kIndex | kOffset | kFrame,
                                  kOffset | kFrame,
                                  kScale | kIndex,
                                  kIndex,
                                  kOffset,
                                  0};

constexpr int kMaxDepth = 4;

bool IsOperation(Opcode opcode) {
  return IsSum(opcode) || opcode == Opcode::kShl || opcode == Opcode::kMul;
}

int64_t WrappingSum(int64_t a, uint64_t b) { return static_cast<int64_t>(a + b); }

}  // namespace

void AddressMatcher::BeginFunction() {
  loops_begun_.assign(dag_.num_blocks(), 0);
  for (const BlockId id : dag_.block_order()) {
    const Block& block = dag_.block(id);
    for (const Successor& edge : block.successors) {
      if (dag_.block(edge.block).first <= block.first) loops_begun_[edge.block] = 1;
    }
  }
  uint32_t count = 0;
  for (const BlockId id : dag_.block_order()) loops_begun_[id] = count += loops_begun_[id];
}

// Absorbing a node keeps its operands alive until here. That pays if the node then disappears, or
// is close by. A loop's increment is the exception: the old value would outlive the new.
bool AddressMatcher::MayAbsorb(ValueId value) const {
  const Uses::OfValue& uses = uses_[value];
  const Node& def = dag_.Def(value);
  if (uses.is_from_update) return false;
  if (root_) return value == root_ || (def.block == block_ && uses.count == 1);
  if (def.block == block_) return !uses.feeds_phi;
  return MayAbsorbFromAfar(value);
}

// A sum from another block disappears if all its uses absorb it. One of two registers then takes a
// register more on the way here, which is too dear where a loop lies between.
bool AddressMatcher::MayAbsorbFromAfar(ValueId value) const {
  const Uses::OfValue& uses = uses_[value];
  const Node& def = dag_.Def(value);
  const bool only_addresses = uses.count == uses.as_address + uses.as_base;
  if (AddsConstant(dag_, def)) return only_addresses || !dag_.Def(dag_.DataOperand(value, 0)).block;
  if (loops_begun_[def.block] != loops_begun_[block_]) return false;
  if (def.opcode == Opcode::kShl) return true;
  if (def.opcode != Opcode::kAdd || !only_addresses) return false;
  const Address displaced = {
      .base = value, .index = dag_.DataOperand(value, 1), .offset = dag_.TypeOf(value).bytes()};
  return uses.as_base == 0 || ((allowed_ & kIndex) != 0 && hooks_.IsLegalAddress(mode_, displaced));
}

bool AddressMatcher::AddRegister(ValueId value, Address& address) {
  if (!address.has_base()) {
    address.base = value;
  } else if (!address.index && Allows(kIndex)) {
    address.index = value;
  } else {
    return false;
  }
  return true;
}

bool AddressMatcher::AddSum(ValueId a, ValueId b, int depth, Address& address) {
  const auto add = [&](int depth_a, int depth_b) {
    Address sum = address;
    if (!AddTerm(a, depth_a, sum) || !AddTerm(b, depth_b, sum)) return false;
    address = sum;
    return true;
  };
  // If both cannot be taken apart, one may still go in whole.
  return add(depth, depth) || (IsOperation(dag_.Def(a).opcode) && add(kMaxDepth, depth)) ||
         (IsOperation(dag_.Def(b).opcode) && add(depth, kMaxDepth));
}

bool AddressMatcher::AddOperation(ValueId value, int depth, Address& address) {
  const Opcode opcode = dag_.Def(value).opcode;
  const ValueId left = dag_.DataOperand(value, 0);
  if (IsSum(opcode)) return AddSum(left, dag_.DataOperand(value, 1), depth + 1, address);
  const auto constant =
      static_cast<uint64_t>(dag_.AsConstant(dag_.DataOperand(value, 1)).value_or(0));
  const bool is_small = opcode == Opcode::kMul
                            ? constant <= max_scale_ + 1
                            : std::cmp_less(constant, std::bit_width(max_scale_));
  if (address.index || constant == 0 || !is_small || !Allows(kScale)) return false;
  if (opcode == Opcode::kMul) {
    // x * 9 is x + x * 8.
    if (address.has_base() || !std::has_single_bit(constant - 1)) return false;
    address.base = address.index = left;
    address.shift = std::countr_zero(constant - 1);
    return true;
  }

  address.index = left;
  address.shift = constant;
  if (dag_.Is(left, Opcode::kAdd) && MayAbsorb(left) && Allows(kOffset)) {
    if (const std::optional<int64_t> inner = dag_.AsConstant(dag_.DataOperand(left, 1))) {
      address.index = dag_.DataOperand(left, 0);
      address.offset = WrappingSum(address.offset, static_cast<uint64_t>(*inner) << constant);
      ++address.operations;
    }
  }
  return true;
}

bool AddressMatcher::AddTerm(ValueId value, int depth, Address& address) {
  const Node& def = dag_.Def(value);
  switch (def.opcode) {
    case Opcode::kConstant:
      if (!Allows(kOffset)) break;
      address.offset = WrappingSum(address.offset, def.imm);
      return true;
    case Opcode::kSymbol:
      if (address.symbol || !Allows(kSymbol)) break;
      address.symbol = def.symbol();
      address.variant = def.variant;
      address.symbol_align = dag_.module()[def.symbol()].align;
      address.offset = WrappingSum(address.offset, def.imm);
      return true;
    case Opcode::kCopyFromReg:
      // The stores of a call's arguments hang on the chain at which the stack pointer was read, so
      // they may as well read it themselves.
      if (root_ || address.has_base() || !dag_.ChainIn(def) || dag_.ChainOut(def) ||
          !Allows(kFrame))
        break;
      address.stack_pointer = true;
      return true;
    case Opcode::kFrameIndex:
      if (address.frame || address.stack_pointer || (address.base && address.index) ||
          !Allows(kFrame))
        break;
      if (address.base) address.index = std::exchange(address.base, ValueId());
      address.frame = def.frame();
      return true;
    case Opcode::kAdd:
    case Opcode::kSplitAdd:
    case Opcode::kShl:
    case Opcode::kMul:
      if (depth >= kMaxDepth || !MayAbsorb(value) || !AddOperation(value, depth, address)) break;
      ++address.operations;
      return true;
    default:
      break;
  }
  return value != root_ && AddRegister(value, address);
}

bool AddressMatcher::Attempt(ValueId value, int depth, Address& address) {
  address = {};
  if (!AddTerm(value, depth, address)) return false;
  address.offset = SignExtend(address.offset, dag_.TypeOf(value).bits());
  return hooks_.IsLegalAddress(mode_, address);
}

bool AddressMatcher::Match(ValueId value, uint8_t mode, BlockId block, bool is_root,
                           Address& address) {
  block_ = block;
  mode_ = mode;
  root_ = is_root ? value : ValueId();
  const unsigned parts = hooks_.AddressParts(mode);
  asked_ = 0;
  for (const unsigned attempt : kAttempts) {
    // An attempt that differs from the last only in what never came up would end the same way.
    if (attempt != kAttempts[0] && ((attempt ^ allowed_) & parts & asked_) == 0) continue;
    allowed_ = attempt & parts;
    asked_ = 0;
    if (Attempt(value, 0, address)) {
      // A sum that goes in whole beside no offset may yet be a base and an index.
      const bool may_index = attempt == (kOffset | kFrame) && (parts & asked_ & kIndex) != 0;
      if (address.operations != 0 || !may_index) return true;
      continue;
    }
    // An offset that is too large as a whole may end in one that is not.
    if (address.operations > 1 && !address.index && !address.symbol &&
        Attempt(value, kMaxDepth - 1, address))
      return true;
  }
  return false;
}

}  // namespace chaindag
