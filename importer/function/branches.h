// The terminators that lead to other blocks.

#ifndef CHAINDAG_IMPORTER_FUNCTION_BRANCHES_H_
#define CHAINDAG_IMPORTER_FUNCTION_BRANCHES_H_

#include <vector>

#include "function/block_map.h"
#include "function/phis.h"
#include "function/value_map.h"

namespace chaindag::importer {

class Branches {
 public:
  Branches(ValueMap& values, BlockMap& blocks, Phis& phis)
      : values_(values), blocks_(blocks), phis_(phis) {}

  void ImportBranch(const llvm::BranchInst& branch);
  void ImportSwitch(const llvm::SwitchInst& choice);
  void ImportIndirectBranch(const llvm::IndirectBrInst& branch);
  void ImportAsmGoto(const llvm::CallBrInst& call);

 private:
  ValueMap& values_;
  BlockMap& blocks_;
  Phis& phis_;
  std::vector<SwitchCase> cases_;  // Scratch space.
};

}  // namespace chaindag::importer

#endif  // CHAINDAG_IMPORTER_FUNCTION_BRANCHES_H_
