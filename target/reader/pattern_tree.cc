#include "pattern_tree.h"

#include <algorithm>
#include <bit>
#include <utility>

#include "absl/algorithm/container.h"
#include "absl/strings/str_cat.h"
#include "llvm_spellings.h"

namespace chaindag {
namespace {

using Kind = MatchStep::Kind;
using Trees = std::vector<PatternTree>;
// A fragment's parameters, with the trees that each stands for.
using Arguments = absl::flat_hash_map<std::string, Trees>;

// Each commutative node doubles the trees, and each fragment multiplies them.
constexpr size_t kMaxVariants = 1024;

// The classes that wrap a load or a store, with what each does to its pointer.
constexpr std::pair<const char*, AddressUpdate> kAccessWrappers[] = {
    {"InSpace", AddressUpdate::kNone},
    {"PostIncrement", AddressUpdate::kPostIncrement},
    {"PreDecrement", AddressUpdate::kPreDecrement},
    {"PostIndexed", AddressUpdate::kPostIndexed},
    {"PreIndexed", AddressUpdate::kPreIndexed}};

bool IsNode(const Record* record) {
  return record->isSubClassOf("SDNode") || record->isSubClassOf("TargetNode");
}

class TreeParser {
 public:
  TreeParser(Records& records, const Record* owner) : records_(records), owner_(owner) {}

  // `arguments` is empty except within the body of a fragment.
  Trees Parse(const llvm::Init* init, llvm::StringRef name, const Arguments& arguments) {
    if (const auto bound = arguments.find(View(name)); bound != arguments.end())
      return bound->second;
    Trees trees;
    if (const auto* dag = llvm::dyn_cast<llvm::DagInit>(init)) {
      trees = ParseOperation(dag, arguments);
    } else if (const auto* literal = llvm::dyn_cast<llvm::IntInit>(init)) {
      const int64_t value = literal->getValue();
      trees = {{.step = {.kind = Kind::kImmediate, .min = value, .max = value}}};
    } else if (const Record* record = records_.RecordOf(init)) {
      trees = {ParseLeaf(record)};
    } else {
      Fail(absl::StrCat("$", View(name), " needs a class or an operand kind"));
    }
    for (PatternTree& tree : trees) {
      if (!name.empty()) tree.name = name.str();
    }
    return records_.ok() ? trees : Trees();
  }

 private:
  void Fail(absl::string_view cause) { records_.Fail(owner_, cause); }

  Opcode OpcodeOf(const Record* node) {
    const std::optional<Opcode> opcode = ParseOpcode(records_.Text(node, "Opcode"));
    if (opcode && !InfoOf(*opcode).is_variadic()) return *opcode;
    records_.Fail(node, "there is no such opcode; a node of the machine's own is a TargetNode");
    return Opcode::kUndef;
  }

  absl::Span<const Opcode> Opcodes(const Record* record, llvm::StringRef field) {
    std::vector<Opcode> opcodes;
    for (const Record* node : records_.Defs(record, field)) opcodes.push_back(OpcodeOf(node));
    return records_.out().Keep(std::move(opcodes));
  }

  // Applies the fields that make a node match fewer accesses.
  void Narrow(const Record* node, MatchStep& step) {
    constexpr int64_t kWidestAccess = 128;
    const int64_t bytes = records_.Int(node, "MemoryBytes");
    if (bytes != 0) step.memory_bytes = static_cast<uint8_t>(bytes);
    step.plain_only |= records_.Bit(node, "IsPlain");
    step.aligned_only |= records_.Bit(node, "IsAligned");
    step.ordered_only |= records_.Bit(node, "IsOrdered");
    if (bytes < 0 || bytes > kWidestAccess ||
        (bytes != 0 && !std::has_single_bit(step.memory_bytes)))
      records_.Fail(node, "MemoryBytes must be a power of two");
    if (!IsMemory(step.opcode) && (bytes != 0 || step.plain_only || step.aligned_only))
      records_.Fail(node, "MemoryBytes, IsPlain and IsAligned are for a node that accesses memory");
    if (step.ordered_only && (!IsMemory(step.opcode) || step.plain_only))
      records_.Fail(node, "IsOrdered is for a node that accesses memory, and is not IsPlain");
  }

  PatternTree AccessTree(const Record* node, absl::string_view wrapper, AddressUpdate update) {
    PatternTree tree = NodeTree(records_.Def(node, "Access"));
    MatchStep& step = tree.step;
    Narrow(node, step);
    if (step.opcode != Opcode::kLoad && step.opcode != Opcode::kStore) {
      Fail(absl::StrCat(wrapper, " takes a load or a store"));
    } else if (update == AddressUpdate::kNone) {
      step.address_space =
          static_cast<uint8_t>(records_.Int(records_.Def(node, "Space"), "Number"));
    } else {
      step.update = update;
    }
    return tree;
  }

  PatternTree NodeTree(const Record* node) {
    for (const auto& [wrapper, update] : kAccessWrappers) {
      if (node->isSubClassOf(wrapper) && Records::OptionalDef(node, "Access"))
        return AccessTree(node, wrapper, update);
    }
    if (node->isSubClassOf("TargetNode")) {
      const auto index = static_cast<int64_t>(records_.IndexOf(node));
      const absl::Span<const Type> results = records_.tables().nodes[index].results;
      return {.step = {.opcode = Opcode::kTarget,
                       .type = results.empty() ? Type() : results[0],
                       .min = index,
                       .max = index}};
    }
    PatternTree tree = {.step = {.opcode = OpcodeOf(node)}};
    Narrow(node, tree.step);
    return tree;
  }

  // The class of the record decides what kind of step it is, and what the step's `index` means.
  PatternTree ParseLeaf(const Record* leaf) {
    const auto is = [&](llvm::StringRef kind) { return leaf->isSubClassOf(kind); };
    const auto narrow = [](auto index) { return static_cast<uint8_t>(index); };
    if (is("RegisterClass") || is("RegisterView") || is("FixedRegister")) {
      PatternTree tree = {.step = {.kind = Kind::kRegister},
                          .allowed = records_.Types(leaf, "Types")};
      if (tree.allowed.size() == 1) tree.step.type = tree.allowed[0];
      if (!is("FixedRegister")) tree.reg_class = records_.ClassOf(leaf);
      return tree;
    }
    if (is("ProducedBy")) {
      const RecordList nodes = records_.Defs(leaf, "Nodes");
      if (nodes.empty()) records_.Fail(leaf, "a ProducedBy needs a node");
      int64_t bytes = 0;
      for (const Record* node : nodes) bytes = std::max(bytes, records_.Int(node, "MemoryBytes"));
      return {.step = {.kind = Kind::kProducedBy,
                       .memory_bytes = narrow(bytes),
                       .type = records_.TypeOf(records_.Def(leaf, "Type")),
                       .opcodes = Opcodes(leaf, "Nodes")}};
    }
    if (is("FlagsRegister")) {
      return {.step = {.kind = Kind::kFlags,
                       .index = narrow(records_.ClassOf(leaf)),
                       .type = Type::Flags()}};
    }
    if (is("Immediate")) {
      return {.step = {.kind = Kind::kImmediate,
                       .index = narrow(records_.Int(leaf, "Shape", 0, UINT8_MAX)),
                       .min = records_.Int(leaf, "Min"),
                       .max = records_.Int(leaf, "Max"),
                       .mask = records_.Int(leaf, "Mask"),
                       .match = records_.Int(leaf, "Match")}};
    }
    if (is("AddressMode")) {
      return {.step = {.kind = Kind::kAddress,
                       .index = narrow(records_.IndexOf(leaf)),
                       .opcodes = Opcodes(leaf, "Roots")}};
    }
    if (is("SymbolOperand")) {
      return {.step = {.kind = Kind::kSymbol,
                       .index = narrow(records_.Int(leaf, "Variant", 0, UINT8_MAX))}};
    }
    if (const std::optional<Cond> cond = ParseCond(View(leaf->getName()))) {
      return {.step = {.kind = Kind::kCondition, .min = narrow(*cond), .max = narrow(*cond)}};
    }
    if (leaf->getName() == "cond") return {.step = {.kind = Kind::kCondition, .max = kNumConds}};
    if (leaf->getName() == "bb") return {.step = {.kind = Kind::kBlock}};
    if (IsNode(leaf) && SignatureOf(records_, NodeTree(leaf).step).operands.empty())
      return NodeTree(leaf);
    Fail(absl::StrCat(View(leaf->getName()), " cannot be a leaf of a pattern",
                      is("ValueType")  ? "; unlike in LLVM, name a register class there, and give "
                                         "sext_inreg a number of bits"
                      : is("Register") ? "; a FixedRegister stands for one register"
                                       : ""));
    return {};
  }

  Trees ParseOperation(const llvm::DagInit* dag, const Arguments& arguments) {
    std::vector<Trees> operands;
    for (unsigned i = 0; i < dag->getNumArgs(); ++i) {
      operands.push_back(Parse(dag->getArg(i), dag->getArgNameStr(i), arguments));
    }
    const Record* op = records_.RecordOf(dag->getOperator());
    if (op != nullptr && IsNode(op)) return Combine(op, operands);
    if (op != nullptr && op->isSubClassOf("PatFrags")) return Expand(op, operands);
    if (op == nullptr || !op->isSubClassOf("ValueType") || operands.size() != 1) {
      Fail(absl::StrCat(dag->getOperator()->getAsString(), " cannot be matched"));
      return {};
    }
    // What is left is a cast, such as `(i32 ...)`, which only gives its operand a type.
    const Type type = records_.TypeOf(op);
    for (PatternTree& tree : operands[0]) {
      if (!tree.step.type.is_none() && tree.step.type != type) {
        Fail(absl::StrCat("ill-typed: ", tree.step.type.name(), " is cast to ", type.name()));
      }
      tree.step.type = type;
    }
    return operands[0];
  }

  bool HasOperands(absl::string_view name, size_t wanted, size_t given) {
    if (wanted != given) {
      Fail(absl::StrCat(name, " takes ", wanted, " operands, not ", given, AdviceOnOperands(name)));
    }
    return records_.ok();
  }

  // Substitutes the operands into each of the fragment's alternatives.
  Trees Expand(const Record* fragment, const std::vector<Trees>& operands) {
    const llvm::DagInit* parameters = records_.Tree(fragment, "Operands");
    if (parameters == nullptr ||
        !HasOperands(View(fragment->getName()), parameters->getNumArgs(), operands.size())) {
      return {};
    }
    Arguments arguments;
    for (unsigned i = 0; i < operands.size(); ++i) {
      arguments[parameters->getArgNameStr(i).str()] = operands[i];
    }
    Trees trees;
    for (const llvm::DagInit* body : records_.Trees(fragment, "Fragments")) {
      absl::c_move(Parse(body, "", arguments), std::back_inserter(trees));
    }
    return trees;
  }

  // One tree for each choice of operands, and its commuted form. The builder keeps constants on
  // the right, so no form has one on the left.
  Trees Combine(const Record* node, const std::vector<Trees>& operands) {
    Trees trees = {NodeTree(node)};
    const NodeSignature signature = SignatureOf(records_, trees[0].step);
    const absl::string_view name = node->isAnonymous() ? signature.name : View(node->getName());
    if (!HasOperands(name, signature.operands.size(), operands.size())) return {};
    for (const Trees& choices : operands) {
      if (trees.size() * choices.size() > kMaxVariants) {
        Fail("the pattern has too many forms");
        return {};
      }
      Trees longer;
      for (const PatternTree& tree : trees) {
        for (const PatternTree& choice : choices) {
          longer.emplace_back(tree).children.push_back(choice);
        }
      }
      trees = std::move(longer);
    }
    if (!signature.commutes) return trees;
    for (size_t i = 0, count = trees.size(); i < count; ++i) {
      PatternTree commuted = trees[i];
      std::swap(commuted.children[0], commuted.children[1]);
      trees.push_back(std::move(commuted));
    }
    std::erase_if(trees, [](const PatternTree& tree) {
      return tree.children[0].step.kind == Kind::kImmediate;
    });
    if (trees.empty()) Fail("the pattern can never fire: an operation on two constants is folded");
    return trees;
  }

  Records& records_;
  const Record* owner_;
};

}  // namespace

NodeSignature SignatureOf(const Records& records, const MatchStep& node) {
  if (node.opcode != Opcode::kTarget) {
    const OpcodeInfo& info = InfoOf(node.opcode);
    std::string operands(info.operands());
    if (IsIndexed(node.update)) operands += operands.back();  // The step has the address's type.
    return {info.name, std::string(info.results()), operands, Commutes(node.opcode)};
  }
  const TargetNodeDesc& own = records.tables().nodes[node.min];
  // No two of its places are tied to one type, so each gets a letter that no other has.
  char next = 'A';
  const auto letters = [&](absl::Span<const Type> types) {
    std::string text;
    for (const Type type : types) text += type.is_flags() ? 'f' : next++;
    return text;
  };
  return {own.name, letters(own.results), letters(own.operands), own.commutes, &own};
}

std::vector<PatternTree> ParseTrees(Records& records, const Record* owner, const llvm::Init* init,
                                    llvm::StringRef name) {
  return TreeParser(records, owner).Parse(init, name, {});
}

}  // namespace chaindag
