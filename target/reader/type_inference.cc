// Gives each node of a pattern's tree its type, and checks that they fit.

#include <utility>
#include <vector>

#include "absl/algorithm/container.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "pattern_tree.h"

namespace chaindag {
namespace {

using Kind = MatchStep::Kind;

// An opcode's signature has a letter for each result and operand. Places with the same letter have
// the same type, as have leaves with the same name.
class TypeInference {
 public:
  TypeInference(Records& records, const Record* owner, PatternTree& root)
      : records_(records), owner_(owner) {
    trees_.push_back(&root);
    for (size_t i = 0; i < trees_.size(); ++i) {
      for (PatternTree& child : trees_[i]->children) trees_.push_back(&child);
    }
  }

  // Where that leaves a type open, a default is assumed and spread in turn: `result` for the root,
  // the pointer type for an address or symbol, and for a register the first type of its class.
  void Run(Type result) {
    Propagate();
    Assume(*trees_[0], result);
    for (PatternTree* tree : trees_) {
      if (tree->step.kind == Kind::kAddress || tree->step.kind == Kind::kSymbol) {
        Assume(*tree, records_.tables().properties.pointer_type);
      }
      if (!tree->allowed.empty()) Assume(*tree, tree->allowed[0]);
    }
    for (const PatternTree* tree : trees_) Check(*tree);
  }

 private:
  void Fail(absl::string_view cause) { records_.Fail(owner_, absl::StrCat("ill-typed: ", cause)); }

  bool HasResult(const PatternTree& tree) const {
    return tree.step.kind == Kind::kNode
               ? !SignatureOf(records_, tree.step).results.empty()
               : tree.step.kind != Kind::kCondition && tree.step.kind != Kind::kBlock;
  }

  // Gives the tree this type, unless it has one.
  void Assume(PatternTree& tree, Type type) {
    if (!tree.step.type.is_none() || !HasResult(tree)) return;
    tree.step.type = type;
    Propagate();
  }

  // Copies types between places that must agree, until nothing is left to copy.
  void Propagate() {
    for (bool changed = true; changed;) {
      changed = false;
      const auto unify = [&](Type& a, Type& b) {
        if (a.is_none() == b.is_none()) return;
        a = b = a.is_none() ? b : a;
        changed = true;
      };
      for (PatternTree* tree : trees_) {
        for (PatternTree* other : trees_) {
          if (!tree->name.empty() && tree->name == other->name) {
            unify(tree->step.type, other->step.type);
          }
        }
        if (tree->step.kind != Kind::kNode) continue;
        const NodeSignature signature = SignatureOf(records_, tree->step);
        for (size_t i = 0; signature.own != nullptr && i < tree->children.size(); ++i) {
          Type declared = signature.own->operands[i];
          if (HasResult(tree->children[i])) unify(tree->children[i].step.type, declared);
        }
        Type flags = Type::Flags();
        // The letter 'f' always means flags.
        std::vector<std::pair<char, Type*>> places = {{'f', &flags}};
        if (HasResult(*tree)) places.emplace_back(signature.results[0], &tree->step.type);
        for (size_t i = 0; i < tree->children.size(); ++i) {
          if (!HasResult(tree->children[i])) continue;
          places.emplace_back(signature.operands[i], &tree->children[i].step.type);
        }
        for (const auto& [letter, type] : places) {
          for (const auto& [other_letter, other] : places) {
            if (letter == other_letter) unify(*type, *other);
          }
        }
      }
    }
  }

  void Check(const PatternTree& tree) {
    const Type type = tree.step.type;
    const absl::string_view title = tree.step.kind == Kind::kNode
                                        ? SignatureOf(records_, tree.step).name
                                    : tree.name.empty() ? absl::string_view("a leaf")
                                                        : tree.name;
    if (HasResult(tree) && type.is_none())
      return Fail(absl::StrCat("nothing gives ", title, " a type"));
    if (!tree.allowed.empty() && !absl::c_linear_search(tree.allowed, type)) {
      return Fail(absl::StrCat("the class of $", title, " does not hold ", type.name()));
    }
    for (const PatternTree* other : trees_) {
      if (!tree.name.empty() && other->name == tree.name && other->step.type != type) {
        return Fail(absl::StrCat("$", tree.name, " has two types"));
      }
    }
    if (tree.step.kind == Kind::kImmediate && !type.is_integer()) {
      return Fail(absl::StrCat("a constant cannot be ", type.name()));
    }
    if (tree.step.kind != Kind::kNode) return;
    const NodeSignature signature = SignatureOf(records_, tree.step);
    std::vector<Type> types;
    for (const char letter : signature.results)
      types.push_back(letter == 'f' ? Type::Flags() : type);
    // Conditions ('c') and blocks ('b') have no type, so they are checked by their kind.
    bool kinds_fit = true;
    for (size_t i = 0; i < tree.children.size(); ++i) {
      const MatchStep& child = tree.children[i].step;
      if (HasResult(tree.children[i]) && child.type.is_none()) return;  // It reports itself.
      types.push_back(child.type);
      kinds_fit &= (signature.operands[i] == 'c') == (child.kind == Kind::kCondition) &&
                   (signature.operands[i] == 'b') == (child.kind == Kind::kBlock);
    }
    const auto operands = absl::MakeConstSpan(types).subspan(signature.results.size());
    // The step of an indexed access is no operand of the DAG's node.
    const auto of_node =
        absl::MakeConstSpan(types).first(types.size() - (IsIndexed(tree.step.update) ? 1 : 0));
    const bool types_fit = signature.own != nullptr ? operands == signature.own->operands
                                                    : FitsSignature(tree.step.opcode, of_node);
    if (kinds_fit && types_fit) return;
    const auto print = [](std::string* out, Type each) { *out += each.name(); };
    Fail(absl::StrCat(title, " cannot take (", absl::StrJoin(operands, ", ", print), ") and give ",
                      type.name()));
  }

  Records& records_;
  const Record* owner_;
  std::vector<PatternTree*> trees_;
};

}  // namespace

void InferTypes(Records& records, const Record* owner, PatternTree& tree, Type result) {
  TypeInference(records, owner, tree).Run(result);
}

}  // namespace chaindag
