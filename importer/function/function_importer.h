// Turns a function's instructions into builder calls, in one walk over its blocks. Each instruction
// goes to the part of the importer that knows its kind, and the walk then looks for an error.

#ifndef CHAINDAG_IMPORTER_FUNCTION_FUNCTION_IMPORTER_H_
#define CHAINDAG_IMPORTER_FUNCTION_FUNCTION_IMPORTER_H_

#include <array>
#include <optional>
#include <utility>

#include "absl/status/status.h"
#include "chaindag/codegen/compiler.h"
#include "debug/positions.h"
#include "debug/records.h"
#include "function/block_map.h"
#include "function/branches.h"
#include "function/calls.h"
#include "function/countdowns.h"
#include "function/exceptions.h"
#include "function/memory.h"
#include "function/phis.h"
#include "function/source_lines.h"
#include "function/value_map.h"
#include "llvm_oracle.h"
#include "module/symbol_table.h"
#include "type_map.h"
#include "warnings.h"

namespace chaindag::importer {

// One serves a whole module, so that its storage is reused.
class FunctionImporter {
 public:
  FunctionImporter(const llvm::DataLayout& layout, SymbolTable& symbols, Entries& entries,
                   Compiler& compiler, bool llvm_alias_analysis)
      : compiler_(compiler),
        llvm_alias_analysis_(llvm_alias_analysis),
        types_(layout, compiler.target(), compiler.backend().lowering()),
        positions_(entries),
        values_(types_, symbols) {}

  // Compiles it. An error names the instruction, if one is at fault, but not the function.
  absl::Status Import(llvm::Function& function);
  const Warnings& warnings() const { return warnings_; }

 private:
  absl::Status ChooseCpu(const llvm::Function& function);
  absl::Status BeginFunction(llvm::Function& function);
  void BindArguments(const llvm::Function& function);
  absl::Status ImportBlock(const llvm::BasicBlock& block);
  void ImportInstruction(const llvm::Instruction& instruction);
  void NoteSource(const llvm::Value& value);

  Compiler& compiler_;
  bool llvm_alias_analysis_;
  std::optional<std::array<llvm::Attribute, 3>> cpu_and_features_;  // The last set.
  TypeMap types_;
  Positions positions_;
  LlvmOracle oracle_;
  SourceLines source_lines_;
  Warnings warnings_;

  // Each part uses only those above it.
  ValueMap values_;
  BlockMap blocks_{values_};
  Countdowns countdowns_{values_};
  Memory memory_{values_, oracle_};
  Records records_{values_, positions_, countdowns_, memory_};
  Phis phis_{values_, blocks_, countdowns_};
  Branches branches_{values_, blocks_, phis_};
  Calls calls_{values_, memory_, phis_};
  Exceptions exceptions_{values_, blocks_, phis_, calls_};

  Signature signature_;
  std::string prefix_;
  bool has_positions_ = false;
  bool has_pc_sections_ = false;
  bool ended_by_tail_call_ = false;  // Of the block in hand.
};

}  // namespace chaindag::importer

#endif  // CHAINDAG_IMPORTER_FUNCTION_FUNCTION_IMPORTER_H_
