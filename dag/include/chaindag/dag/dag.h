// The DAGs of one function's blocks, in one set of flat arrays.
//
// A node's operands are always older than the node, so the order of creation is a topological
// order. Data may come straight from a dominating block; chains, glue and flags never leave theirs.
// Leaves, and invariant loads and bitcasts of a leaf, belong to no block: they *float*, and are
// computed in each block that needs them.

#ifndef CHAINDAG_DAG_DAG_H_
#define CHAINDAG_DAG_DAG_H_

#include <array>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/container/inlined_vector.h"
#include "absl/types/span.h"
#include "chaindag/dag/exceptions.h"
#include "chaindag/dag/ids.h"
#include "chaindag/dag/mem_operand.h"
#include "chaindag/dag/module.h"
#include "chaindag/dag/opcode.h"
#include "chaindag/dag/request.h"
#include "chaindag/dag/target_node.h"
#include "chaindag/dag/type.h"

namespace chaindag {

// What a node holds besides its operands. opcode.h says which opcodes use which field.
struct Payload {
  int64_t imm = 0;
  uint32_t ref = UINT32_MAX;
  uint8_t variant = 0;  // On a symbol: a relocation that the back end defines. 0 is its address.
};

// Operands are laid out as [chain] data... [glue], and results as data... [chain] [glue].
// Glue ties a node to the one created just before it: nothing is scheduled between them.
struct Node {
  Opcode opcode;
  uint8_t variant;
  uint16_t num_results;
  uint32_t num_operands;
  uint32_t first_operand;
  ValueId first_result;
  BlockId block;  // None if it floats.
  uint32_t ref;
  int64_t imm;

  ValueId result(unsigned index = 0) const { return ValueId(first_result.index() + index); }
  IdRange<ValueId> results() const {
    return {first_result.index(), size_t{first_result.index()} + num_results};
  }
  SymbolId symbol() const { return SymbolId(ref); }
  FrameId frame() const { return FrameId(ref); }
  PhysReg reg() const { return static_cast<PhysReg>(imm); }
  Cond cond() const { return static_cast<Cond>(imm); }
};
static_assert(sizeof(Node) == 32);

struct Successor {
  BlockId block;
  float probability = 0;
};

// The table behind an indirect branch.
struct JumpTable {
  SymbolId symbol;
  bool relative = false;          // Entries are 32-bit distances from the table, not addresses.
  std::vector<uint32_t> entries;  // Indices into the block's successors.
};

struct Block {
  // The block's nodes lie in this range, among floating nodes and other blocks' phis.
  NodeId first;
  NodeId terminator;
  // The front end's block that this one is part of. Lowering may make several of one.
  BlockId source;
  SymbolId label;  // If its address is taken.
  std::optional<uint32_t> jump_table;
  ClausesId invoke;  // If it ends in one: which exceptions take the unwind edge.
  absl::InlinedVector<Successor, 2> successors;  // Each at most once.
};

// On the edge from `from`, `phi` takes `value`.
struct PhiInput {
  BlockId from;
  ValueId phi;
  ValueId value;
};

struct FrameObject {
  // The last two exist under a stack protector, and lie above all the rest in this order.
  enum class Kind : uint8_t { kLocal, kIncomingArgument, kSpill, kArray, kCanary };

  Kind kind = Kind::kLocal;
  uint32_t align = 1;
  int64_t size = 0;
  // An incoming argument's distance from the first one. For the rest, frame layout sets it.
  int64_t offset = 0;
};

// What a function needs of its stack frame.
struct Frame {
  IdVector<FrameId, FrameObject> objects;
  int64_t outgoing_size = 0;   // Room at the stack pointer for any call's stack arguments.
  int64_t outgoing_align = 1;  // It may be more than the stack's own alignment.
  bool has_dynamic_allocation = false;
  bool needs_frame_pointer = false;
  bool has_call_that_returns_twice = false;
  uint8_t handler = 0;  // As in FunctionOptions: if not 0, it must preserve every register.
  // These two are for conventions that preserve other registers than the description's: what this
  // function must preserve, and what such calls overwrite. MemOperand::clobbers counts from 1.
  std::optional<UnitMask> callee_saved;
  std::vector<UnitMask> call_clobbers;
};

// A block of inline assembly, with its constraints resolved.
struct InlineAsm {
  struct Operand {
    // The last takes two of the node's operands: a frame index, and a constant offset from it.
    enum class Kind : uint8_t { kOutput, kInput, kImmediate, kMemory, kInFrame };

    Kind kind = Kind::kInput;
    Type type;                           // As the source has it, which decides how it prints.
    ClassId reg_class = ClassId::kNone;  // Any register of this class,
    PhysReg reg = PhysReg::kNone;        // or this one, which a glued copy fills or reads.
    std::optional<uint8_t> tied_to;      // An input that shares this output's register.
    bool early_clobber = false;
  };

  // `$0` or `${0:m}` prints an operand, `$$` a dollar, `${:uid}` a number unique to the block.
  std::string text;
  // In order, those without a fixed register are the node's data results and data operands.
  std::vector<Operand> operands;
  UnitMask clobbers = 0;
};

class Dag {
 public:
  explicit Dag(Module& module);
  Dag(const Dag&) = delete;
  Dag& operator=(const Dag&) = delete;

  // Empties the DAG for another function, and keeps its storage.
  void Reset(SymbolId function);

  // ---- Creating. Nothing here simplifies or legalises: that is the builder's job. ----

  BlockId AddBlock();
  // New nodes go to `block`, until its terminator.
  void BeginBlock(BlockId block);
  // Where in the source new nodes come from, or none.
  void SetPosition(PositionId position) {
    positions_.resize(nodes_.size(), std::exchange(position_, position));
  }

  // These return the node's first result. An equal node is reused if the opcode allows it.
  ValueId Add(Opcode opcode, absl::Span<const Type> types, absl::Span<const ValueId> operands,
              Payload payload = {});
  // From now on, Add shows `replace` each value-numbered node with one of these opcodes and one
  // result. It returns the value that `replace` gives.
  void Intercept(absl::Span<const Opcode> opcodes, std::function<ValueId(ValueId)> replace);
  // Like Add, but always a new node. Outside a block, it floats.
  ValueId AddVerbatim(Opcode opcode, absl::Span<const Type> types,
                      absl::Span<const ValueId> operands, Payload payload = {});
  ValueId Leaf(Opcode opcode, Type type, Payload payload = {});
  ValueId Constant(Type type, int64_t value) {
    return Leaf(Opcode::kConstant, type, {.imm = SignExtend(value, type.bits())});
  }
  // An invariant load from `address`, which is a leaf.
  ValueId FloatingLoad(Type type, ValueId address);
  // The float that has the bits of an integer constant.
  ValueId FloatingBitcast(Type type, ValueId constant);
  ValueId Phi(BlockId block, Type type);
  // A chain that follows all of `chains`. One or none needs no node.
  ValueId TokenFactor(absl::Span<const ValueId> chains);
  static constexpr ValueId EntryToken() { return ValueId(0); }

  MemOperandId AddMemOperand(const MemOperand& operand) { return mem_operands_.Add(operand); }

  // Leaves of a store only a TokenFactor that passes its chain on.
  void DropStore(NodeId store);

  // A constant whose value only becomes known later. Until then it is opaque.
  ValueId Placeholder(Type type);
  void ResolvePlaceholder(ValueId placeholder, int64_t value);
  // Makes an undef the zero of its type, for all that already use it.
  void DefineAsZero(ValueId undef);

  // Gives the users of each value, phis among them, its replacement if it has one. That must be
  // older than the nodes that use it.
  void ReplaceUses(const IdVector<ValueId, ValueId>& replacements);
  // These two take a phi that has no inputs. Dropping leaves an undef, so it may have no users.
  void MovePhi(ValueId phi, BlockId block) { nodes_[NodeOf(phi)].block = block; }
  void DropPhi(ValueId phi);

  // ---- Reading ----

  const Node& node(NodeId id) const { return nodes_[id]; }
  NodeId NodeOf(ValueId value) const { return values_[value].node; }
  PositionId PositionOf(NodeId id) const {
    return id.index() < positions_.size() ? positions_[id] : position_;
  }
  const Node& Def(ValueId value) const { return nodes_[NodeOf(value)]; }
  Type TypeOf(ValueId value) const { return values_[value].type; }
  bool Is(ValueId value, Opcode opcode) const { return Def(value).opcode == opcode; }
  std::optional<int64_t> AsConstant(ValueId value) const {
    const Node& def = Def(value);
    return def.opcode == Opcode::kConstant ? std::optional(def.imm) : std::nullopt;
  }

  absl::Span<const ValueId> Operands(const Node& node) const {
    return {operands_.data() + node.first_operand, node.num_operands};
  }
  // The operands without the chain and the glue.
  absl::Span<const ValueId> DataOperands(const Node& node) const;
  // An operand of the node that defines `value`, counted from the first that is no chain.
  ValueId DataOperand(ValueId value, unsigned index) const {
    const ValueId* operands = operands_.data() + Def(value).first_operand;
    return operands[index + (TypeOf(operands[0]).is_chain() ? 1 : 0)];
  }
  // Each of these is none if the node lacks it.
  ValueId ChainIn(const Node& node) const {
    const bool has_it = node.num_operands != 0 && TypeOf(Operands(node).front()).is_chain();
    return has_it ? Operands(node).front() : ValueId();
  }
  ValueId ChainOut(const Node& node) const;
  ValueId GlueIn(const Node& node) const {
    const bool has_it = node.num_operands != 0 && TypeOf(Operands(node).back()).is_glue();
    return has_it ? Operands(node).back() : ValueId();
  }
  MemOperandId MemOperandOf(const Node& node) const {
    return IsLeaf(node.opcode) ? MemOperandId() : MemOperandId(node.ref);
  }
  const MemOperand& mem_operand(MemOperandId id) const { return mem_operands_[id]; }

  // The opcode's name, or a target node's own.
  absl::string_view NameOf(const Node& node) const {
    return node.opcode == Opcode::kTarget ? target_nodes[node.imm].name : InfoOf(node.opcode).name;
  }

  // Whether `later` depends on `earlier` by any path. It may visit the whole function.
  bool Reaches(ValueId earlier, ValueId later) const;

  size_t num_nodes() const { return nodes_.size(); }
  size_t num_values() const { return values_.size(); }
  size_t num_blocks() const { return blocks_.size(); }
  const Block& block(BlockId id) const { return blocks_[id]; }
  Block& block(BlockId id) { return blocks_[id]; }
  // The blocks in the order in which they were begun. The first is the entry.
  absl::Span<const BlockId> block_order() const { return block_order_; }
  // None after a terminator.
  BlockId current_block() const { return current_; }
  // Whether the node is one of those that `block` computes. Its phis are not.
  bool IsIn(NodeId id, BlockId block) const {
    return nodes_[id].block == block && nodes_[id].opcode != Opcode::kPhi;
  }

  Module& module() const { return module_; }
  SymbolId function() const { return function_; }
  const IdVector<MemOperandId, MemOperand>& mem_operands() const { return mem_operands_; }

  absl::Span<const TargetNodeDesc> target_nodes;  // The machine's. Reset keeps them.
  Frame frame;
  std::vector<PhiInput> phi_inputs;
  std::vector<JumpTable> jump_tables;
  std::vector<InlineAsm> asm_blocks;
  ExceptionInfo exceptions;
  // For the order checker. Whatever makes one access of several plain ones says so here.
  std::vector<MergedAccess> merged_accesses;
  std::vector<Request> requests;  // Empty unless the builder was told to record them.
  std::vector<DebugNote> debug_notes;
  std::vector<DebugNote::Operand> debug_operands;

  // What the text that it was parsed from calls things. Empty if it was built.
  struct Spellings {
    IdVector<NodeId, std::string> nodes;
    absl::flat_hash_map<SymbolId, uint32_t> symbols;  // Those that go by a number.
  };
  Spellings spellings;

 private:
  friend class DagEditor;

  struct ValueInfo {
    NodeId node;
    Type type;
  };
  // A hash table in which nodes before `first` count as absent, so that a new block clears nothing.
  struct NodeTable {
    struct Entry {
      uint32_t hash = 0;
      uint32_t node = 0;
    };

    void Reset();
    void Grow();

    std::vector<Entry> entries;
    uint32_t first = 1;
    size_t size = 0;
  };

  NodeId Append(Opcode opcode, absl::Span<const Type> types, absl::Span<const ValueId> operands,
                Payload payload, BlockId block);
  // The node in `known` that equals this one, or else a new one.
  NodeId Number(NodeTable& known, Opcode opcode, absl::Span<const Type> types,
                absl::Span<const ValueId> operands, Payload payload, BlockId block);

  Module& module_;
  SymbolId function_;
  IdVector<NodeId, Node> nodes_;
  IdVector<ValueId, ValueInfo> values_;
  std::vector<ValueId> operands_;
  IdVector<MemOperandId, MemOperand> mem_operands_;
  IdVector<BlockId, Block> blocks_;
  std::vector<BlockId> block_order_;
  BlockId current_;
  IdVector<NodeId, PositionId> positions_;  // Later nodes have `position_`.
  PositionId position_;
  NodeTable floating_nodes_;
  NodeTable block_nodes_;
  std::array<bool, kNumOpcodes> is_intercepted_ = {};
  std::function<ValueId(ValueId)> replace_;
};

}  // namespace chaindag

#endif  // CHAINDAG_DAG_DAG_H_
