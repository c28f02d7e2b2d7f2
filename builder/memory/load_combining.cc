// Makes one load of those that are shifted into place and joined:
//
//     p[0] | p[1] << 8        is a load of two bytes, on a little-endian machine
//     p[0] << 8 | p[1]        is that, with its bytes swapped
//
// It is tried at each `or` and `add`. A longer expression grows through narrower combined loads,
// which are left without users.

#include <algorithm>
#include <bit>

#include "absl/container/inlined_vector.h"
#include "dag_writer.h"
#include "memory/adjacent_accesses.h"

namespace chaindag {
namespace {

using enum Opcode;

constexpr unsigned kMaxNodes = 48;  // Eight bytes take 31, if each has its own extension.

// The loads in an expression.
class Terms {
 public:
  explicit Terms(const Dag& dag) : dag_(dag) {}

  // Adds those of `value` << `shift`, of which only the bits below `limit` are kept. False if it
  // holds anything else, or loses some of their bits.
  bool Add(ValueId value, unsigned shift, unsigned limit) {
    const Node& node = dag_.Def(value);
    if (node.block != dag_.current_block() || ++visited_ > kMaxNodes) return false;
    limit = std::min(limit, shift + dag_.TypeOf(value).bits());
    const auto operand = [&](unsigned index) { return dag_.DataOperand(value, index); };
    switch (node.opcode) {
      case kLoad:
        return AddLoad(value, shift, limit, false);
      case kZext:
        return Add(operand(0), shift, limit);
      case kOr:
      case kAdd:
        return Add(operand(1), shift, limit) && Add(operand(0), shift, limit);
      case kShl: {
        const std::optional<int64_t> amount = dag_.AsConstant(operand(1));
        return amount && Add(operand(0), shift + *amount, limit);
      }
      case kByteSwap:
        return AddSwapped(value, 0, shift, limit);
      case kSrl: {
        const std::optional<int64_t> amount = dag_.AsConstant(operand(1));
        return amount && dag_.Is(operand(0), kByteSwap) &&
               AddSwapped(operand(0), *amount, shift, limit);
      }
      default:
        return false;
    }
  }

  // Empty unless they touch adjacent bytes.
  absl::Span<const NarrowAccess> Run() {
    std::ranges::sort(loads_, {}, &NarrowAccess::offset);
    for (size_t i = 1; i < loads_.size(); ++i) {
      if (loads_[i - 1].offset + loads_[i - 1].bytes != loads_[i].offset) return {};
    }
    return loads_;
  }
  unsigned bytes() const { return bytes_; }

 private:
  // Null unless it is a plain load in this block.
  const MemOperand* PlainLoad(ValueId value) const {
    const Node& node = dag_.Def(value);
    if (node.opcode != kLoad || node.block != dag_.current_block()) return nullptr;
    const MemOperand& load = dag_.mem_operand(dag_.MemOperandOf(node));
    return load.is_plain() ? &load : nullptr;
  }

  bool AddLoad(ValueId value, unsigned shift, unsigned limit, bool swapped) {
    const MemOperand* load = PlainLoad(value);
    if (load == nullptr || shift + 8 * load->size > limit) return false;
    if (first_ == nullptr) first_ = load;
    loads_.push_back({dag_.NodeOf(value), load->offset, load->size, shift, swapped});
    bytes_ += load->size;
    return ShareBase(*first_, *load);
  }

  // A swap leaves the loaded bytes at the top, and they then move down by `lowered` bits.
  bool AddSwapped(ValueId swap, unsigned lowered, unsigned shift, unsigned limit) {
    const ValueId value = dag_.DataOperand(swap, 0);
    const MemOperand* load = PlainLoad(value);
    if (load == nullptr) return false;
    const unsigned spare = dag_.TypeOf(swap).bits() - 8 * load->size;
    return lowered <= spare && AddLoad(value, shift + spare - lowered, limit, true);
  }

  const Dag& dag_;
  absl::InlinedVector<NarrowAccess, 8> loads_;
  const MemOperand* first_ = nullptr;
  unsigned bytes_ = 0;
  unsigned visited_ = 0;
};

}  // namespace

ValueId CombineLoads(DagWriter& writer, ValueId a, ValueId b) {
  Dag& dag = writer.dag;
  const Type result = dag.TypeOf(a);
  Terms terms(dag);
  if (!terms.Add(b, 0, result.bits()) || !terms.Add(a, 0, result.bits()) ||
      !std::has_single_bit(terms.bytes())) {
    return {};
  }
  const absl::Span<const NarrowAccess> run = terms.Run();
  if (run.empty()) return {};
  // Bits that are consecutive do not overlap, so no addition among them has carried.
  const std::optional<Placing> placing = PlacingOf(run, writer.target.properties().big_endian);
  if (!placing) return {};
  const unsigned bits = 8 * terms.bytes();
  const Type type = writer.parts.LayoutOf(Type::Integer(placing->shift + bits)).part;
  if (placing->swapped && !writer.IsLegal(kByteSwap, type)) return {};
  const std::optional<MemOperand> wide = Widen(writer, run);
  if (!wide) return {};

  Simplifier& nodes = writer.nodes;
  const ValueId loaded = BuildWide(writer, run, *wide, type);
  const ValueId placed = placing->swapped ? nodes.Binary(kSrl, dag.Add(kByteSwap, {type}, {loaded}),
                                                         type.bits() - bits - placing->shift)
                                          : nodes.Binary(kShl, loaded, placing->shift);
  return nodes.Resize(kZext, placed, result);
}

}  // namespace chaindag
