// Turns a function's instructions into builder calls, in one walk over its blocks.
//
// Errors follow the builder's way: the first is kept, what comes after it does nothing, and the
// walk looks for one after each instruction.

#ifndef CHAINDAG_IMPORTER_FUNCTION_IMPORTER_H_
#define CHAINDAG_IMPORTER_FUNCTION_IMPORTER_H_

#include <functional>
#include <optional>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/status/status.h"
#include "chaindag/codegen/compiler.h"
#include "countdowns.h"
#include "late_constants.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Operator.h"
#include "llvm_oracle.h"
#include "positions.h"
#include "source_lines.h"
#include "symbol_table.h"
#include "type_map.h"
#include "warnings.h"

namespace chaindag::importer {

// One serves a whole module, so that its storage is reused.
class FunctionImporter {
 public:
  FunctionImporter(const llvm::DataLayout& layout, SymbolTable& symbols, Compiler& compiler,
                   bool llvm_alias_analysis)
      : layout_(layout),
        symbols_(symbols),
        compiler_(compiler),
        hooks_(compiler.backend().lowering()),
        types_(layout, hooks_),
        positions_(compiler.module().debug_info),
        llvm_alias_analysis_(llvm_alias_analysis) {}

  // Compiles it. An error names the instruction, if one is at fault, but not the function.
  absl::Status Import(llvm::Function& function);
  const Warnings& warnings() const { return warnings_; }

 private:
  static constexpr uint32_t kNoInput = UINT32_MAX;

  // What a phi receives along one edge. Those of one predecessor form a list.
  struct PhiInput {
    const llvm::PHINode* phi;
    const llvm::Value* value;
    uint32_t next;
  };
  struct BlockState {
    BlockId id;  // None until something leads there.
    bool reachable = false;
    bool is_imported = false;  // As far as its branch.
    uint32_t first_input = kNoInput;
  };
  // Of a loop whose back edge is still to come.
  struct OpenCountdown : Countdown {
    Value left;  // After this turn's step, which the compare takes.
  };
  struct ValueRange {
    uint32_t first = 0;
    uint32_t size = 0;
  };

  // function_importer.cc: the walk, and the values that it has made.
  absl::Status ChooseCpu(const llvm::Function& function);
  void Reset(llvm::Function& function);
  void BindArguments();
  absl::Status ImportBlock(const llvm::BasicBlock& block);
  void ImportInstruction(const llvm::Instruction& instruction);
  void NoteSource(const llvm::Value& value);
  bool ok() const { return builder_->status().ok(); }
  void Refuse(absl::string_view what);
  void Require(const absl::Status& status);
  // Of a scalar or a vector.
  Type TypeOf(const llvm::Type* type);
  Value Get(const llvm::Value* value);
  void Set(const llvm::Value& value, Value result) { values_[&value] = result; }
  // Of any type. The leaves last until the next call.
  absl::Span<const TypeMap::Leaf> LeavesOf(llvm::Type* type);
  Values GetAll(const llvm::Value* value);
  void SetAll(const llvm::Value& value, absl::Span<const Value> results);

  // constants.cc
  Value ImportConstant(const llvm::Constant& constant);
  Value ImportVectorConstant(const llvm::Constant& constant, Type type);
  Value ImportExpression(const llvm::ConstantExpr& expression);
  void AppendConstant(const llvm::Constant& constant, Values& leaves);

  // operators.cc: what has no effects, as an instruction or as a constant expression.
  Value ImportOperator(const llvm::Operator& op);
  Value ImportBinary(Opcode opcode, const llvm::Operator& op);
  Value ImportCompare(const llvm::CmpInst& compare);
  Value ImportAddress(const llvm::GEPOperator& gep);
  Value ImportShuffle(const llvm::Operator& shuffle);
  void ImportSelect(const llvm::SelectInst& select);
  void ImportFreeze(const llvm::FreezeInst& freeze);
  void ImportExtractValue(const llvm::ExtractValueInst& extract);
  void ImportInsertValue(const llvm::InsertValueInst& insert);

  // control_flow.cc
  void OrderBlocks();
  void CollectPhiInputs(const llvm::BasicBlock& block);
  BlockState& StateOf(const llvm::BasicBlock& block) { return blocks_[block.getNumber()]; }
  BlockId IdOf(const llvm::BasicBlock* block);
  Values PhisOf(const llvm::PHINode& phi);
  void FeedPhis(const llvm::BasicBlock& predecessor);
  Value OpenCountdownAt(const llvm::PHINode& phi, const llvm::ConstantInt& first);
  Value StepCountdown(const llvm::CmpInst& compare);
  Value CloseCountdown(const llvm::PHINode& phi);
  const llvm::Value* InputOf(const llvm::PHINode& phi, const llvm::BasicBlock& predecessor);
  void ImportBranch(const llvm::BranchInst& branch);
  void ReturnConditionByEdge(const llvm::BranchInst& branch);
  void ImportSwitch(const llvm::SwitchInst& choice);
  Value NumberOfCase(const llvm::SwitchInst& choice);
  void ImportIndirectBranch(const llvm::IndirectBrInst& branch);
  void BindLabels();

  // memory.cc
  void NumberOperation(const llvm::Instruction& instruction);
  MemObject ObjectOf(const llvm::Value* underlying);
  Access AccessTo(const llvm::Value* pointer, llvm::MaybeAlign align, bool is_volatile,
                  llvm::AtomicOrdering ordering = llvm::AtomicOrdering::NotAtomic);
  void ImportAlloca(const llvm::AllocaInst& alloca);
  void ImportLoad(const llvm::LoadInst& load);
  void ImportStore(const llvm::StoreInst& store);
  void ImportAtomicUpdate(const llvm::AtomicRMWInst& update);
  void ImportCompareExchange(const llvm::AtomicCmpXchgInst& exchange);
  void ImportFence(const llvm::FenceInst& fence);
  void ImportMemIntrinsic(const llvm::MemIntrinsic& call);
  void ImportLifetime(const llvm::CallInst& marker);
  void ImportMaskedAccess(const llvm::CallInst& call, bool is_store, bool is_dense);

  // calls.cc
  absl::Status DescribeFunction();
  absl::Status Describe(llvm::Type* type, llvm::AttributeSet attributes,
                        llvm::AttributeSet declared);
  absl::Status DescribeResults(llvm::Type* type, llvm::AttributeSet attributes,
                               llvm::AttributeSet declared);
  void DescribeCall(const llvm::CallInst& call);
  void ImportCall(const llvm::CallInst& call);
  bool IsInTailPosition(const llvm::CallInst& call);
  bool MayBeTailCall(const llvm::CallInst& call);
  bool TryTailCall(const llvm::CallInst& call, Builder::Callee callee);

  // inline_asm.cc
  // Gives what Builder::Asm does, or nothing after an error.
  Values ImportAsm(const llvm::CallBase& call);
  void ImportAsmGoto(const llvm::CallBrInst& call);

  // intrinsics.cc and math_intrinsics.cc. Those with a result give none, or false, for an
  // intrinsic that is not theirs.
  void ImportIntrinsic(const llvm::CallInst& call, llvm::Intrinsic::ID id);
  void ImportTrap(const llvm::CallInst& call);
  bool ImportEffectIntrinsic(const llvm::CallInst& call, llvm::Intrinsic::ID id);
  bool ImportLaneOrMachineIntrinsic(const llvm::CallInst& call, llvm::Intrinsic::ID id);
  bool ImportPairIntrinsic(const llvm::CallInst& call, llvm::Intrinsic::ID id);
  Value ImportHintIntrinsic(const llvm::CallInst& call, llvm::Intrinsic::ID id);
  Value ImportAddressIntrinsic(const llvm::CallInst& call, llvm::Intrinsic::ID id);
  Value ImportIntegerIntrinsic(const llvm::CallInst& call, llvm::Intrinsic::ID id);
  Value ImportFloatIntrinsic(const llvm::CallInst& call, llvm::Intrinsic::ID id);
  Value ImportLibraryIntrinsic(const llvm::CallInst& call, llvm::Intrinsic::ID id);
  Value ImportReduction(const llvm::CallInst& call, llvm::Intrinsic::ID id);

  // vector_intrinsics.cc. It gives no values for an intrinsic that is not its own.
  Values ImportLaneIntrinsic(const llvm::CallInst& call, llvm::Intrinsic::ID id,
                             absl::Span<const Value> arguments);

  Value Argument(const llvm::CallBase& call, unsigned index) {
    return Get(call.getArgOperand(index));
  }

  const llvm::DataLayout& layout_;
  SymbolTable& symbols_;
  Compiler& compiler_;
  std::reference_wrapper<const LoweringHooks> hooks_;  // Of the function's CPU.
  TypeMap types_;
  Positions positions_;
  LlvmOracle oracle_;
  SourceLines source_lines_;
  Warnings warnings_;
  bool llvm_alias_analysis_;
  std::optional<std::pair<llvm::Attribute, llvm::Attribute>> cpu_and_features_;  // The last set.

  // The function in hand.
  const llvm::Function* function_ = nullptr;
  Builder* builder_ = nullptr;
  size_t num_instructions_ = 0;
  bool has_canary_ = false;
  bool has_positions_ = false;
  std::optional<bool> allows_tail_calls_;
  LateConstants late_constants_;
  std::vector<BlockState> blocks_;  // By LLVM's block number.
  std::vector<const llvm::BasicBlock*> post_order_;
  std::vector<PhiInput> phi_inputs_;
  std::vector<OpenCountdown> countdowns_;
  absl::flat_hash_map<const llvm::Value*, Value> values_;
  absl::flat_hash_map<const llvm::Value*, ValueRange> aggregates_;  // Into `aggregate_leaves_`.
  std::vector<Value> aggregate_leaves_;
  absl::flat_hash_map<const llvm::Value*, MemObject> stack_objects_;

  // The block in hand.
  const llvm::Instruction* instruction_ = nullptr;  // The one that an error is blamed on.
  bool ended_by_tail_call_ = false;
  absl::flat_hash_map<const llvm::Value*, Value> expressions_;
  unsigned expression_depth_ = 0;

  // Scratch space.
  TypeMap::Leaf only_leaf_;
  Signature signature_;
  std::vector<Value> arguments_;
  std::vector<SwitchCase> cases_;
  std::vector<std::pair<const llvm::BasicBlock*, unsigned>> search_path_;
};

}  // namespace chaindag::importer

#endif  // CHAINDAG_IMPORTER_FUNCTION_IMPORTER_H_
