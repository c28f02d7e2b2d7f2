// The tree that a pattern matches: parsed, with fragments and commuted forms expanded, and typed.
//
// One written pattern may stand for several trees, so the selector never has to try alternatives:
//
//     (add GR:$a, (load addr:$p))          (add:i32 $a:i32, (load:i32 $p))
//                                          (add:i32 (load:i32 $p), $a:i32)
//
// Types spread from register classes and casts, through the signatures of the opcodes.

#ifndef CHAINDAG_TARGET_READER_PATTERN_TREE_H_
#define CHAINDAG_TARGET_READER_PATTERN_TREE_H_

#include <string>
#include <vector>

#include "records.h"

namespace chaindag {

struct PatternTree {
  MatchStep step;
  std::string name;
  std::vector<Type> allowed;  // For a register: the types of its class.
  ClassId reg_class = ClassId::kNone;
  std::vector<PatternTree> children;
};

// What a node takes and gives: for each value a letter, as in opcode.h.
struct NodeSignature {
  absl::string_view name;
  std::string results;
  std::string operands;
  bool commutes = false;
  const TargetNodeDesc* own = nullptr;  // A target node, whose types are fixed.
};
NodeSignature SignatureOf(const Records& records, const MatchStep& node);

// Every tree that `init` stands for. Errors are reported at `owner`.
std::vector<PatternTree> ParseTrees(Records& records, const Record* owner, const llvm::Init* init,
                                    llvm::StringRef name);

// Gives every node its type. If nothing else decides the root's, it is `result`.
void InferTypes(Records& records, const Record* owner, PatternTree& tree, Type result);

}  // namespace chaindag

#endif  // CHAINDAG_TARGET_READER_PATTERN_TREE_H_
