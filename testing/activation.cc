#include "activation.h"

#include <algorithm>
#include <utility>

#include "absl/strings/str_cat.h"
#include "chaindag/dag/print.h"
#include "chaindag/dag/status.h"

namespace chaindag::testing {
namespace {

using enum Opcode;
using llvm::APInt;

bool IsLiveIn(const Node& node) { return node.opcode == kCopyFromReg && node.num_operands == 0; }

// The registers that the block reads on entry.
std::vector<ValueId> LiveIns(const Dag& dag, BlockId block) {
  std::vector<ValueId> values;
  for (const NodeId id :
       IdRange<NodeId>(dag.block(block).first.index(), dag.block(block).terminator.index())) {
    if (IsLiveIn(dag.node(id))) values.push_back(dag.node(id).first_result);
  }
  return values;
}

uint64_t AsAddress(const Lanes& value) { return value[0].getLimitedValue(); }

}  // namespace

// ---- Control ----

absl::StatusOr<BitsList> Activation::Run(const BitsList& arguments) {
  CHAINDAG_RETURN_IF_ERROR(Enter(arguments));
  PlaceBlocks();
  BlockId block = dag_.block_order()[0];
  while (true) {
    const absl::StatusOr<BlockId> next = RunBlock(block);
    CHAINDAG_RETURN_IF_ERROR(next.status());
    if (!*next) break;
    CHAINDAG_RETURN_IF_ERROR(TakeEdge(block, *next));
    block = *next;
  }
  BitsList results;
  for (const APInt& result : values_[dag_.node(dag_.block(block).terminator).first_result])
    results.push_back(ToBits(result));
  return results;
}

absl::StatusOr<BlockId> Activation::RunBlock(BlockId id) {
  const Block& block = dag_.block(id);
  const Node& exit = dag_.node(block.terminator);
  const NodeId invoked = block.invoke ? dag_.NodeOf(dag_.GlueIn(exit)) : NodeId();
  for (const NodeId node : OrderOf(id)) {
    if (node != invoked && node != block.terminator) CHAINDAG_RETURN_IF_ERROR(Step(node));
  }
  if (!invoked) {
    CHAINDAG_RETURN_IF_ERROR(Step(block.terminator));
    return exit.opcode == kReturn || exit.opcode == kTailCall ? BlockId() : Successor(id);
  }
  const absl::Status called = Step(invoked);
  if (called.ok()) {
    CHAINDAG_RETURN_IF_ERROR(TakeResults(block.successors[kReturnEdge].block, Glued(exit)));
    return block.successors[kReturnEdge].block;
  }
  const std::optional<int64_t> selector = Catch(block);
  if (!selector) return called;
  Land(block.successors[kUnwindEdge].block, *selector);
  return block.successors[kUnwindEdge].block;
}

std::optional<int64_t> Activation::Catch(const Block& block) const {
  if (!world_.unwinding_) return std::nullopt;
  const SymbolId type = world_.thrown_types_.at(*world_.unwinding_);
  std::optional<int64_t> selector;
  for (const auto& [kind, types] : dag_.exceptions.clauses(block.invoke)) {
    const bool is_listed =
        std::ranges::any_of(types, [&](SymbolId each) { return !each || each == type; });
    if (kind == Clause::Kind::kCatch && is_listed) return dag_.exceptions.NumberOf(types[0]);
    if (kind == Clause::Kind::kFilter && !is_listed) return -1;
    if (kind == Clause::Kind::kCleanup) selector = 0;
  }
  return selector;
}

absl::Status Activation::TakeResults(BlockId block, const Lanes& results) {
  size_t next = 0;
  for (const ValueId value : LiveIns(dag_, block)) {
    if (next == results.size())
      return absl::InvalidArgumentError("the callback gave too few results");
    Set(value, results[next++].sextOrTrunc(dag_.TypeOf(value).bits()));
  }
  return absl::OkStatus();
}

// It reads the exception first, and then the selector.
void Activation::Land(BlockId block, int64_t selector) {
  uint64_t next = std::exchange(world_.unwinding_, std::nullopt).value_or(0);
  for (const ValueId value : LiveIns(dag_, block))
    Set(value, APInt(64, std::exchange(next, selector)).sextOrTrunc(dag_.TypeOf(value).bits()));
}

absl::Status Activation::Enter(const BitsList& arguments) {
  size_t next = 0;
  for (const ValueId value : LiveIns(dag_, dag_.block_order()[0])) {
    const unsigned width = dag_.TypeOf(value).bits();
    Set(value, next < arguments.size() ? ToInteger(arguments[next++], width) : Undefined(width));
  }
  // Without arguments for them, the incoming objects are what the caller left at its stack pointer.
  uint64_t& stack = world_.stack_pointer_;
  incoming_ = stack;
  for (const FrameObject& object : dag_.frame.objects) {
    if (object.kind == FrameObject::Kind::kIncomingArgument) {
      stack = std::min(stack, incoming_ + object.offset);
    }
  }
  for (const FrameObject& object : dag_.frame.objects) {
    if (object.kind != FrameObject::Kind::kIncomingArgument) {
      stack = (stack - object.size) & -uint64_t{object.align};
      frame_.Add(stack);
      continue;
    }
    frame_.Add(incoming_ + object.offset);
    if (next < arguments.size() && object.size != 0) {
      world_.Write(frame_.back(), object.size, arguments[next++]);
    }
  }
  stack = (stack - dag_.frame.outgoing_size) &
          -std::max<uint64_t>(dag_.frame.outgoing_align, world_.target_.convention().stack_align);
  if (stack > incoming_ || stack < world_.next_address_) {
    return absl::ResourceExhaustedError("the stack has run into the data");
  }
  if (next == arguments.size()) return absl::OkStatus();
  return absl::InvalidArgumentError(
      absl::StrCat("there are ", arguments.size(), " arguments, but the DAG takes ", next));
}

void Activation::PlaceBlocks() {
  absl::flat_hash_map<BlockId, uint64_t> addresses;
  const auto address_of = [&](BlockId id) {
    const auto [entry, is_new] = addresses.try_emplace(id);
    if (is_new) {
      // Only branches use the others, so they need not be distinct from data.
      const SymbolId label = dag_.block(id).label;
      entry->second = label ? world_.AddressOf(label) : 2 * uint64_t{id.index()} + 1;
      blocks_[entry->second] = id;
    }
    return entry->second;
  };
  for (const BlockId id : dag_.block_order()) {
    const Block& block = dag_.block(id);
    if (block.label) address_of(id);
    if (!block.jump_table) continue;
    const JumpTable& table = dag_.jump_tables[*block.jump_table];
    const unsigned size = table.relative ? 4 : world_.target_.pointer_type().bytes();
    if (!world_.addresses_.contains(table.symbol)) {
      world_.Place(table.symbol, world_.Allocate(size * table.entries.size(), size));
    }
    const uint64_t start = world_.AddressOf(table.symbol);
    for (size_t i = 0; i < table.entries.size(); ++i) {
      const uint64_t target = address_of(block.successors[table.entries[i]].block);
      world_.Write(start + i * size, size, target - (table.relative ? start : 0));
    }
  }
}

std::vector<NodeId> Activation::OrderOf(BlockId block) {
  const NodeId first = dag_.block(block).first;
  const NodeId terminator = dag_.block(block).terminator;
  std::vector<NodeId> order;
  for (const NodeId id : IdRange<NodeId>(first.index(), terminator.index())) {
    if (dag_.IsIn(id, block)) order.push_back(id);
  }
  if (options_.random_seed) {
    absl::flat_hash_map<NodeId, std::vector<NodeId>> users;
    absl::flat_hash_map<NodeId, uint32_t> waiting;
    std::vector<NodeId> ready;
    for (const NodeId id : std::exchange(order, {})) {
      for (const ValueId operand : dag_.Operands(dag_.node(id))) {
        if (!dag_.IsIn(dag_.NodeOf(operand), block)) continue;
        users[dag_.NodeOf(operand)].push_back(id);
        ++waiting[id];
      }
      if (waiting[id] == 0) ready.push_back(id);
    }
    while (!ready.empty()) {
      // Often the newest, which strays furthest from the order of making.
      if (random_() % 2 == 0) std::swap(ready[random_() % ready.size()], ready.back());
      order.push_back(ready.back());
      ready.pop_back();
      for (const NodeId user : users[order.back()]) {
        if (--waiting[user] == 0) ready.push_back(user);
      }
    }
  }
  order.push_back(terminator);
  return order;
}

absl::StatusOr<BlockId> Activation::Successor(BlockId block) {
  const Node& branch = dag_.node(dag_.block(block).terminator);
  const auto& successors = dag_.block(block).successors;
  const absl::Span<const ValueId> in = dag_.DataOperands(branch);
  if (branch.opcode == kBr && successors.size() == 1) return successors[0].block;
  if (branch.opcode == kBrCC && successors.size() == 2) {
    return successors[Holds(values_[in[0]], values_[in[1]][0]) ? 0 : 1].block;
  }
  if (branch.opcode == kBrIndirect) {
    const BlockId target = blocks_[AsAddress(values_[in[0]])];
    for (const chaindag::Successor& successor : successors) {
      if (successor.block == target) return target;
    }
  }
  return absl::AbortedError(absl::StrCat("bb.", block.index(), " branches to no successor"));
}

// The phis of a block change at once.
absl::Status Activation::TakeEdge(BlockId from, BlockId to) {
  std::vector<std::pair<ValueId, Lanes>> moves;
  for (const PhiInput& input : dag_.phi_inputs) {
    if (input.from != from || dag_.Def(input.phi).block != to) continue;
    CHAINDAG_RETURN_IF_ERROR(Need(input.value));
    moves.emplace_back(input.phi, values_[input.value]);
  }
  for (auto& [phi, value] : moves) values_[phi] = std::move(value);
  return absl::OkStatus();
}

// ---- Nodes ----

absl::Status Activation::Need(ValueId value) {
  if (!values_[value].empty()) return absl::OkStatus();
  if (!dag_.Def(value).block) return Step(dag_.NodeOf(value));
  return absl::FailedPreconditionError(
      absl::StrCat("a value is used on a path that does not compute it: ",
                   PrintNode(dag_, dag_.NodeOf(value), world_.target_.names())));
}

absl::Status Activation::Step(NodeId id) {
  if (++steps_ > options_.max_nodes) {
    return absl::DeadlineExceededError(
        absl::StrCat("the function is still running after ", options_.max_nodes, " nodes"));
  }
  const Node& node = dag_.node(id);
  std::vector<Lanes> in;
  for (const ValueId operand : dag_.DataOperands(node)) {
    CHAINDAG_RETURN_IF_ERROR(Need(operand));
    in.push_back(values_[operand]);
  }
  absl::Status status = IsLeaf(node.opcode) ? EvaluateLeaf(node) : Execute(node, in);
  // A callee's own error has its place already.
  if (status.ok() || world_.depth_ > 1) return status;
  return {status.code(),
          absl::StrCat(status.message(), ": ", PrintNode(dag_, id, world_.target_.names()))};
}

absl::Status Activation::EvaluateLeaf(const Node& node) {
  const Type type = dag_.TypeOf(node.first_result);
  if (type.is_none()) {
    values_[node.first_result] = {APInt(64, node.imm)};
    return absl::OkStatus();
  }
  if (node.variant != 0) return absl::UnimplementedError("only a linker knows this variant");
  auto bits = static_cast<uint64_t>(node.imm);
  if (node.opcode == kSymbol) bits += world_.AddressOf(node.symbol());
  if (node.opcode == kFrameIndex) bits += frame_[node.frame()];
  const unsigned width = type.element_bits();
  values_[node.first_result].assign(
      type.lanes(), node.opcode == kUndef ? Undefined(width) : APInt(64, bits).sextOrTrunc(width));
  return absl::OkStatus();
}

Lanes Activation::Glued(const Node& node) const {
  const ValueId glue = dag_.GlueIn(node);
  return glue ? values_[glue] : Lanes();
}

absl::Status Activation::Execute(const Node& node, const std::vector<Lanes>& in) {
  switch (node.opcode) {
    case kTokenFactor:
    case kBr:
    case kBrCC:
    case kBrIndirect:
      return absl::OkStatus();
    case kFence:
    case kMarker:
      if (dag_.mem_operand(dag_.MemOperandOf(node)).kind == MemOperand::Kind::kFence) {
        Notify(Event::Kind::kFence, node, 0, {});
      }
      return absl::OkStatus();
    case kCopyFromReg:
      return CopyFromRegister(node);
    case kCopyToReg:
      if (node.reg() == world_.target_.properties().stack_pointer) {
        world_.stack_pointer_ = AsAddress(in[0]);
      }
      values_[node.first_result] = Glued(node);
      values_[node.first_result].push_back(Join(in[0]));
      return absl::OkStatus();
    case kReturn:
      values_[node.first_result] = Glued(node);
      return absl::OkStatus();
    case kCall:
    case kTailCall:
    case kMachine:
    case kTarget:
    case kInlineAsm:
      return Call(node, in);
    case kTrap:
    case kUnreachable:
      return absl::AbortedError("the program stopped");
    default:
      break;
  }
  if (IsMemory(node.opcode)) return Access(node, in);
  absl::StatusOr<std::vector<Lanes>> results = Compute(node.opcode, dag_.TypeOf(node.first_result),
                                                       in, world_.target_.properties().big_endian);
  CHAINDAG_RETURN_IF_ERROR(results.status());
  for (size_t i = 0; i < results->size(); ++i) values_[node.result(i)] = std::move((*results)[i]);
  return absl::OkStatus();
}

absl::Status Activation::CopyFromRegister(const Node& node) {
  if (IsLiveIn(node)) return absl::OkStatus();
  if (!dag_.GlueIn(node)) {
    if (node.reg() != world_.target_.properties().stack_pointer) {
      return absl::UnimplementedError("only the stack pointer has a value here");
    }
    Set(node.first_result, APInt(64, world_.stack_pointer_));
    return absl::OkStatus();
  }
  Lanes results = Glued(node);
  if (results.empty()) return absl::InvalidArgumentError("the callback gave too few results");
  Set(node.first_result, results[0].sextOrTrunc(dag_.TypeOf(node.first_result).bits()));
  results.erase(results.begin());
  if (node.num_results > 1) values_[node.result(node.num_results - 1)] = std::move(results);
  return absl::OkStatus();
}

Bits Activation::Notify(Event::Kind kind, const Node& node, uint64_t address, const Bits& value) {
  const MemOperandId operation = dag_.MemOperandOf(node);
  const std::string place =
      node.opcode == kTarget ? std::string(dag_.NameOf(node)) : world_.NameOfPlace(address);
  Event event = {kind, operation ? dag_.mem_operand(operation) : MemOperand(), address, place,
                 value};
  world_.Intercept(event);
  Bits result = value.width() != 0 ? ToBits(ToInteger(event.value, value.width())) : value;
  event.value = result;
  // A load of a constant happens wherever selection puts it.
  if (node.block) world_.trace_.push_back(std::move(event));
  return result;
}

absl::Status Activation::Access(const Node& node, const std::vector<Lanes>& in) {
  if (node.opcode == kBlockCopy || node.opcode == kBlockClear) {
    const uint64_t bytes = AsAddress(in.back());
    if (bytes > UINT16_MAX) return absl::InvalidArgumentError("the block is too large");
    for (uint64_t i = 0; i < bytes; ++i) {
      const uint64_t to = AsAddress(in[0]) + i;
      const uint64_t from = AsAddress(in[1]) + i;
      const Bits byte = node.opcode == kBlockClear
                            ? ToBits(APInt(8, 0))
                            : Notify(Event::Kind::kRead, node, from, world_.Read(from, 1));
      world_.Write(to, 1, Notify(Event::Kind::kWrite, node, to, byte));
    }
    return absl::OkStatus();
  }
  const bool is_store = IsLikeStore(node.opcode);
  const uint64_t address = AsAddress(in[is_store ? 1 : 0]);
  const Type type = dag_.TypeOf(is_store ? dag_.DataOperands(node)[0] : node.first_result);
  const unsigned size = dag_.mem_operand(dag_.MemOperandOf(node)).size;
  if (size == 0 || size > type.bytes()) return absl::InvalidArgumentError("the size is unknown");
  // A vector's first lane has the lowest address under either byte order.
  const auto in_memory_order = [&](Lanes lanes) {
    if (world_.target_.properties().big_endian) std::ranges::reverse(lanes);
    return lanes;
  };
  const auto write = [&](const APInt& value) {
    const Bits bytes = ToBits(value.zextOrTrunc(8 * size));
    world_.Write(address, size, Notify(Event::Kind::kWrite, node, address, bytes));
  };
  if (node.opcode == kStore) {
    write(Join(in_memory_order(in[0])));
    return absl::OkStatus();
  }
  const APInt old =
      ToInteger(Notify(Event::Kind::kRead, node, address, world_.Read(address, size)), 8 * size);
  if (node.opcode == kLoad) {
    values_[node.first_result] = in_memory_order(Split(old, type));
    return absl::OkStatus();
  }
  const APInt operand = Join(in[is_store ? 0 : 1]).zextOrTrunc(8 * size);
  if (node.opcode == kCmpXchg) {
    write(old == operand ? Join(in[2]) : old);
  } else {
    write(Updated(node.opcode, old, operand));
  }
  if (!is_store) Set(node.first_result, AnyExtend(old, type.bits()));
  return absl::OkStatus();
}

absl::Status Activation::Call(const Node& node, const std::vector<Lanes>& in) {
  const bool is_call = node.opcode == kCall || node.opcode == kTailCall;
  std::string name;
  BitsList arguments;
  if (is_call) {
    name = world_.NameOfPlace(AsAddress(in[0]));
    Notify(Event::Kind::kCall, node, AsAddress(in[0]), {});
  } else {
    name = node.opcode == kMachine  ? std::string(world_.target_.instr(node.imm).name)
           : node.opcode == kTarget ? std::string(dag_.NameOf(node))
                                    : dag_.asm_blocks[node.imm].text;
    if (std::ranges::any_of(dag_.DataOperands(node),
                            [&](ValueId value) { return dag_.TypeOf(value).is_flags(); }))
      return absl::UnimplementedError("a callback cannot be given flags");
    for (const Lanes& operand : in) arguments.push_back(ToBits(Join(operand)));
    if (node.opcode == kTarget && dag_.ChainIn(node)) Notify(Event::Kind::kCall, node, 0, {});
  }
  for (const APInt& value : Glued(node)) arguments.push_back(ToBits(value));
  if (name == "_Unwind_Resume" && !arguments.empty()) {
    const auto thrown = world_.thrown_types_.find(arguments[0].word(0));
    if (thrown != world_.thrown_types_.end()) return world_.Throw(thrown->first, thrown->second);
  }
  const auto found = world_.callbacks_.find(name);
  if (found == world_.callbacks_.end()) {
    return absl::NotFoundError(
        absl::StrCat("Interpreter::Define was not told what '", name, "' does"));
  }
  // The stack arguments of a tail call lie where this function's did.
  if (node.opcode == kTailCall) world_.stack_pointer_ = incoming_;
  const Interpreter::Callback callback = found->second;
  const absl::StatusOr<BitsList> results = callback(arguments);
  CHAINDAG_RETURN_IF_ERROR(results.status());

  auto next = results->begin();
  for (const ValueId value : node.results()) {
    if (!dag_.TypeOf(value).is_data()) continue;
    if (next == results->end() || dag_.TypeOf(value).is_flags()) {
      return absl::InvalidArgumentError("the callback gave too few results");
    }
    Set(value, ToInteger(*next++, dag_.TypeOf(value).bits()));
  }
  // The rest are in registers, for the copies that follow.
  const ValueId last = node.result(node.num_results - 1);
  if (dag_.TypeOf(last).is_data()) return absl::OkStatus();
  values_[last].clear();
  for (; next != results->end(); ++next) {
    const unsigned unsized = node.opcode == kTailCall ? world_.target_.pointer_type().bits() : 65;
    values_[last].push_back(ToInteger(*next, next->width() != 0 ? next->width() : unsized));
  }
  return absl::OkStatus();
}

}  // namespace chaindag::testing
