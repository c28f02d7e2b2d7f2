// Functions, blocks, phis and constants.

#include "chaindag/builder/builder.h"

#include <algorithm>
#include <bit>

#include "absl/strings/str_cat.h"
#include "lowering.h"

namespace chaindag {
namespace {

// The front end names a phi's inputs by its own blocks. Each may have become several, and
// simplification may have removed edges.
void ResolvePhiInputs(Lowering& lowering) {
  Dag& dag = lowering.dag;
  std::vector<PhiInput>& given = lowering.phi_inputs;
  const auto edge = [&](const PhiInput& input) {
    return std::pair(input.from, dag.Def(input.phi).block);
  };
  const auto key = [&](const PhiInput& input) { return std::pair(edge(input), input.phi); };
  std::ranges::sort(given, {}, key);
  given.erase(std::ranges::unique(given, {}, key).begin(), given.end());

  for (const BlockId block : dag.block_order()) {
    for (const Successor& successor : dag.block(block).successors) {
      const BlockId to = successor.block;
      if (!dag.block(to).terminator) {
        return lowering.builder.Fail(absl::StrCat("block ", to.index(), " was never built"));
      }
      if (lowering.num_phis[to.index()] == 0 || dag.block(to).source != to) continue;
      const BlockId source = dag.block(block).source;
      const auto inputs = std::ranges::equal_range(given, std::pair(source, to), {}, edge);
      if (inputs.size() != lowering.num_phis[to.index()]) {
        return lowering.builder.Fail(absl::StrCat("a phi in block ", to.index(),
                                                  " has no input from block ", source.index()));
      }
      for (const PhiInput& input : inputs)
        dag.phi_inputs.push_back({block, input.phi, input.value});
    }
  }
}

// The bits from `first` upwards, of a number that goes on with `fill`.
uint64_t BitsAt(absl::Span<const uint64_t> words, uint64_t fill, unsigned first) {
  return (first / 64 < words.size() ? words[first / 64] : fill) >> (first % 64);
}

Value IntegerConstant(Lowering& lowering, Type type, absl::Span<const uint64_t> words,
                      uint64_t fill) {
  const Layout layout = lowering.parts.LayoutOf(type);
  const auto part_at = [&](unsigned first) {
    const uint64_t bits = BitsAt(words, fill, first);
    return lowering.dag.Constant(layout.part,
                                 type == i1 ? bits & 1 : SignExtend(bits, type.bits() - first));
  };
  if (layout.count == 1) return Parts::Single(type, part_at(0));
  PartList parts;
  for (unsigned first = 0; first < type.bits(); first += layout.part.bits())
    parts.push_back(part_at(first));
  return lowering.parts.Join(type, parts);
}

// Of a legal type.
ValueId ZeroOf(Lowering& lowering, Type type) {
  return IsScalarInteger(type) ? lowering.dag.Constant(type, 0) : lowering.PooledConstant(type, {});
}

}  // namespace

ValueId Lowering::PooledConstant(Type type, absl::Span<const uint64_t> words) {
  std::string bytes;
  for (unsigned lane = 0; lane < type.lanes(); ++lane) {
    for (unsigned first = 0; first < type.element_bits(); first += 8)
      bytes += static_cast<char>(BitsAt(words, 0, 64 * lane + first));
    if (target.properties().big_endian)
      std::reverse(bytes.end() - type.element().bytes(), bytes.end());
  }
  const Opcode zero = type.is_vector() ? Opcode::kVectorZero : Opcode::kFloatZero;
  if (bytes.find_first_not_of('\0') == std::string::npos && target.IsLegal(zero, type, Type()))
    return dag.Leaf(zero, type);
  bytes.resize(std::bit_ceil(bytes.size()));
  return dag.FloatingLoad(type, Parts::Only(builder.SymbolLeaf(dag.module().PoolConstant(bytes))));
}

Builder::Builder(const Target& target, const LoweringHooks& hooks, Module& module,
                 ChainPolicy& policy)
    : lowering_(std::make_unique<Lowering>(*this, target, hooks, module, policy)) {}

Builder::~Builder() = default;

void Builder::BeginFunction(SymbolId function, const Signature& signature,
                            const FunctionOptions& options) {
  Lowering& lowering = *lowering_;
  lowering.dag.Reset(function);
  lowering.dag.frame.needs_frame_pointer = options.keep_frame_pointer;
  lowering.parts.Clear();
  lowering.vectors.Clear();
  lowering.masks.Clear();
  lowering.freezer.Clear();
  lowering.nodes.known().Clear();
  lowering.status = absl::OkStatus();
  lowering.options = options;
  if (options.oracle == nullptr) lowering.options.oracle = &lowering.basic_oracle;
  lowering.operation_number = MemOperand::kNoOperation;
  lowering.signature = signature;
  lowering.arguments.clear();
  lowering.hidden_result = {};
  lowering.canary = {};
  lowering.outgoing_size = {};
  lowering.phi_inputs.clear();
  lowering.num_phis.clear();
  BeginBlock(AddBlock());
  LowerArguments(lowering);
  if (options.has_canary) PlantCanary(lowering);
}

absl::Status Builder::EndFunction() {
  Dag& dag = lowering_->dag;
  if (dag.current_block()) Fail("the last block has no terminator");
  if (dag.num_blocks() == 0) Fail("no function was begun");
  if (status().ok()) ResolvePhiInputs(*lowering_);
  if (status().ok()) lowering_->freezer.Finish();
  if (status().ok()) lowering_->status = lowering_->hooks.Check(dag, lowering_->options);
  const int64_t align =
      std::max<int64_t>(dag.frame.outgoing_align, target().convention().stack_align);
  dag.frame.outgoing_size = AlignUp(dag.frame.outgoing_size, align);
  if (lowering_->outgoing_size) {
    dag.ResolvePlaceholder(lowering_->outgoing_size,
                           target().convention().callee_area + dag.frame.outgoing_size);
    dag.ResolvePlaceholder(lowering_->stack_mask, -align);
  }
  return status();
}

Value Builder::Argument(size_t index) {
  if (index < lowering_->arguments.size()) return lowering_->arguments[index];
  Fail(absl::StrCat("the function has no argument ", index));
  return {};
}

BlockId Builder::AddBlock() {
  lowering_->num_phis.push_back(0);
  return lowering_->dag.AddBlock();
}

void Builder::BeginBlock(BlockId block) {
  Dag& dag = lowering_->dag;
  if (dag.current_block()) return Fail("a block was begun before the last one had its terminator");
  if (!lowering_->IsBlock(block) || dag.block(block).first) {
    return Fail("BeginBlock needs a block that was not begun before");
  }
  dag.BeginBlock(block);
  lowering_->policy.BeginBlock(*lowering_->options.oracle);
  lowering_->stores.BeginBlock();
}

void Builder::BindLabel(BlockId block, SymbolId label) {
  if (!lowering_->IsBlock(block)) return Fail("BindLabel needs a block");
  lowering_->dag.block(block).label = label;
}

Value Builder::Phi(BlockId block, Type type) {
  if (!IsValueType(type) || !lowering_->IsBlock(block) || block == BlockId(0)) {
    Fail("a phi needs a value's type, and a block other than the entry");
    return {};
  }
  const Layout layout = lowering_->parts.LayoutOf(type);
  PartList parts(layout.count);
  for (ValueId& part : parts) {
    part = lowering_->dag.Phi(block, layout.part);
    if (type.element() == i1) lowering_->nodes.known().AssumeZeroExtended(part, 1);
  }
  lowering_->num_phis[block.index()] += layout.count;
  return lowering_->parts.Join(type, parts);
}

void Builder::AddIncoming(Value phi, BlockId from, Value value) {
  const PartList phis = PartsOf(phi);
  if (!phi || phi.type() != value.type() || !dag().Is(phis[0], Opcode::kPhi)) {
    return Fail("AddIncoming needs a phi and a value of its type");
  }
  const PartList inputs = PartsOf(value);
  for (size_t i = 0; i < phis.size(); ++i)
    lowering_->phi_inputs.push_back({from, phis[i], inputs[i]});
}

void Builder::SetOperation(uint32_t operation) { lowering_->operation_number = operation; }

void Builder::SetPosition(PositionId position) {
  if (position && position.index() >= dag().module().debug_info.positions.size())
    return Fail("SetPosition needs one of the module's positions");
  lowering_->dag.SetPosition(position);
}

const absl::Status& Builder::status() const { return lowering_->status; }

void Builder::Fail(absl::string_view cause) {
  if (status().ok()) lowering_->status = absl::InvalidArgumentError(cause);
}

const Dag& Builder::dag() const { return lowering_->dag; }

const Target& Builder::target() const { return lowering_->target; }

PartList Builder::PartsOf(Value value) const { return lowering_->parts.Split(value); }

Value Builder::Constant(Type type, int64_t value) {
  if (!type.is_integer() || !IsValueType(type)) {
    Fail("Constant needs an integer type");
    return Undef(type);
  }
  if (type.is_vector()) {
    return ForEachLane(*this, type, [&](unsigned) { return Constant(type.element(), value); });
  }
  const auto word = static_cast<uint64_t>(value);
  return IntegerConstant(*lowering_, type, {word}, value < 0 ? ~uint64_t{0} : 0);
}

Value Builder::ConstantBits(Type type, absl::Span<const uint64_t> words) {
  if (!IsValueType(type) || type.is_vector()) {
    Fail("ConstantBits needs a scalar type");
    return Undef(type);
  }
  if (!type.is_float() || !lowering_->IsLegal(type))
    return IntegerConstant(*lowering_, type, words, 0);
  return lowering_->Wrap(lowering_->PooledConstant(type, words));
}

Value Builder::Undef(Type type) {
  if (!IsValueType(type)) {
    Fail(absl::StrCat("no value can have the type ", type.name()));
    return {};
  }
  if (type.element() == i1) return Constant(type, 0);
  const Layout layout = lowering_->parts.LayoutOf(type);
  const ValueId part = lowering_->freezer.CanDefine(layout.part)
                           ? lowering_->dag.Leaf(Opcode::kUndef, layout.part)
                           : ZeroOf(*lowering_, layout.part);
  return lowering_->parts.Join(type, PartList(layout.count, part));
}

Value Builder::Freeze(Value value) {
  if (!lowering_->Accept(static_cast<bool>(value), "Freeze")) return value;
  if (lowering_->parts.IsPacked(value.type())) {
    return ForEachLane(*this, value.type(),
                       [&](unsigned lane) { return Freeze(Lane(value, lane)); });
  }
  PartList parts = PartsOf(value);
  for (ValueId& part : parts) {
    if (dag().Is(part, Opcode::kUndef)) part = ZeroOf(*lowering_, dag().TypeOf(part));
    lowering_->freezer.Freeze(part);
  }
  return lowering_->parts.Join(value.type(), parts);
}

Value Builder::GlobalAddress(SymbolId symbol, int64_t offset) {
  const Value address = lowering_->hooks.GlobalAddress(*this, symbol);
  return offset == 0 ? address : Binary(Opcode::kAdd, address, offset);
}

Value Builder::SymbolLeaf(SymbolId symbol, int64_t offset, uint8_t variant) {
  return lowering_->Wrap(lowering_->dag.Leaf(
      Opcode::kSymbol, pointer_type(), {.imm = offset, .ref = symbol.index(), .variant = variant}));
}

Value Builder::LoadConstant(Type type, Value leaf) {
  return lowering_->Wrap(lowering_->dag.FloatingLoad(type, Parts::Only(leaf)));
}

Value Builder::Instruction(MachineOpcode opcode, Type result, absl::Span<const Value> operands) {
  const InstrDesc& desc = target().instr(opcode);
  const bool fits = target().IsLegal(result) && desc.num_outputs != 0 &&
                    desc.num_outputs + operands.size() == desc.operands.size() &&
                    std::ranges::all_of(operands, Parts::IsSingle);
  if (!lowering_->Accept(fits, "Instruction")) return Undef(result);
  PartList inputs;
  for (const Value operand : operands) inputs.push_back(Parts::Only(operand));
  return lowering_->Wrap(lowering_->dag.Add(Opcode::kMachine, {result}, inputs, {.imm = opcode}));
}

}  // namespace chaindag
