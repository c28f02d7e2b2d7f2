#include "function_importer.h"

#include "absl/strings/str_cat.h"
#include "chaindag/dag/status.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"
#include "refusals.h"
#include "stack_protection.h"

namespace chaindag::importer {
namespace {

// Such a call, or trap, must keep an address of its own.
bool HasNoMergeCall(const llvm::Function& function) {
  return llvm::any_of(llvm::instructions(function), [](const llvm::Instruction& instruction) {
    const auto* call = llvm::dyn_cast<llvm::CallBase>(&instruction);
    return call != nullptr && call->cannotMerge();
  });
}

// Where none is asked for and nothing can throw, it is left to the machine's custom.
std::optional<bool> WantsUnwindTables(const llvm::Function& function) {
  if (!function.needsUnwindTableEntry()) return false;
  const auto may_throw = [](const llvm::Instruction& instruction) {
    return instruction.mayThrow();
  };
  if (function.hasUWTable() || llvm::any_of(llvm::instructions(function), may_throw)) return true;
  return std::nullopt;
}

FunctionOptions OptionsOf(const llvm::Function& function, AliasOracle* oracle, bool has_canary,
                          PositionId position) {
  const llvm::StringRef frame_pointer = function.getFnAttribute("frame-pointer").getValueAsString();
  return {.oracle = oracle,
          .optimize_for_size = function.hasOptSize(),
          .keep_frame_pointer = !frame_pointer.empty() && frame_pointer != "none",
          .jump_tables = function.getFnAttribute("no-jump-tables").getValueAsString() != "true",
          .unwind_tables = WantsUnwindTables(function),
          .naked = function.hasFnAttribute(llvm::Attribute::Naked),
          .has_canary = has_canary,
          .avoid_plt = function.getParent()->getRtLibUseGOT(),
          .position = position,
          .no_red_zone = function.hasFnAttribute(llvm::Attribute::NoRedZone),
          .may_merge = !function.hasOptNone(),
          .keep_calls_apart = function.hasOptSize() && HasNoMergeCall(function)};
}

}  // namespace

absl::Status FunctionImporter::Import(llvm::Function& function) {
  CHAINDAG_RETURN_IF_ERROR(ChooseCpu(function));
  CHAINDAG_RETURN_IF_ERROR(CheckDefinition(function, hooks_));
  Reset(function);
  CHAINDAG_RETURN_IF_ERROR(DescribeFunction());
  const PositionId position = positions_.BeginFunction(function);
  has_positions_ = static_cast<bool>(position);
  has_canary_ = NeedsCanary(function);
  FunctionOptions options =
      OptionsOf(function, llvm_alias_analysis_ ? &oracle_ : nullptr, has_canary_, position);
  options.max_nodes = MaxNodes(num_instructions_);
  options.describe_operation = [this](uint32_t operation) {
    return Spelling(oracle_.InstructionOf(operation));
  };
  builder_ = &compiler_.BeginFunction(symbols_.Find(function), signature_, options);
  CHAINDAG_RETURN_IF_ERROR(builder_->status());
  source_lines_.BeginFunction(function, compiler_.source_map());
  BindArguments();

  OrderBlocks();
  StateOf(function.getEntryBlock()).id = BlockId(0);
  for (const llvm::BasicBlock* block : llvm::reverse(post_order_)) {
    // Tail calls can take every edge from a return, and switches every edge from an unreachable.
    if (StateOf(*block).id) CHAINDAG_RETURN_IF_ERROR(ImportBlock(*block));
  }
  BindLabels();
  CHAINDAG_RETURN_IF_ERROR(compiler_.EndFunction());
  warnings_.NoteFrame(function, compiler_.frame_size());
  return absl::OkStatus();
}

absl::Status FunctionImporter::ChooseCpu(const llvm::Function& function) {
  const std::pair own(function.getFnAttribute("target-cpu"),
                      function.getFnAttribute("target-features"));
  if (std::exchange(cpu_and_features_, own) == own) return absl::OkStatus();
  CHAINDAG_RETURN_IF_ERROR(
      compiler_.SetCpu(own.first.getValueAsString().str(), own.second.getValueAsString().str()));
  hooks_ = compiler_.backend().lowering();
  types_.SetHooks(hooks_);
  return absl::OkStatus();
}

void FunctionImporter::Reset(llvm::Function& function) {
  function_ = &function;
  oracle_.BeginFunction(function);
  allows_tail_calls_.reset();
  blocks_.assign(function.getMaxBlockNumber(), {});
  post_order_.clear();
  phi_inputs_.clear();
  values_.clear();
  num_instructions_ = 0;
  for (const llvm::BasicBlock& block : function) num_instructions_ += block.size();
  values_.reserve(function.arg_size() + num_instructions_);
  aggregates_.clear();
  aggregate_leaves_.clear();
  stack_objects_.clear();
}

void FunctionImporter::BindArguments() {
  size_t index = 0;
  for (const llvm::Argument& argument : function_->args()) {
    Values leaves(LeavesOf(argument.getType()).size());
    for (Value& leaf : leaves) leaf = builder_->Argument(index++);
    SetAll(argument, leaves);
    if (source_lines_.is_wanted()) NoteSource(argument);
  }
}

absl::Status FunctionImporter::ImportBlock(const llvm::BasicBlock& block) {
  if (!block.isEntryBlock()) builder_->BeginBlock(StateOf(block).id);
  ended_by_tail_call_ = false;
  if (!expressions_.empty()) expressions_.clear();
  for (const llvm::Instruction& instruction : block) {
    instruction_ = &instruction;
    builder_->SetOperation(MemOperand::kNoOperation);
    if (has_positions_) builder_->SetPosition(positions_.Find(instruction.getDebugLoc().get()));
    ImportInstruction(instruction);
    if (const absl::Status& status = builder_->status(); !status.ok()) {
      return {status.code(),
              absl::StrCat("at `", Spelling(*instruction_), "`: ", status.message())};
    }
    if (source_lines_.is_wanted()) NoteSource(instruction);
    if (ended_by_tail_call_) break;
  }
  return absl::OkStatus();
}

void FunctionImporter::NoteSource(const llvm::Value& value) {
  const bool has_values = values_.contains(&value) || aggregates_.contains(&value);
  source_lines_.Note(value, has_values ? GetAll(&value) : Values(), *builder_);
}

void FunctionImporter::ImportInstruction(const llvm::Instruction& instruction) {
  using llvm::cast;
  using llvm::Instruction;
  switch (instruction.getOpcode()) {
    case Instruction::PHI:  // The first edge to arrive has made it.
      return;
    case Instruction::Br:
      return ImportBranch(cast<llvm::BranchInst>(instruction));
    case Instruction::Switch:
      return ImportSwitch(cast<llvm::SwitchInst>(instruction));
    case Instruction::IndirectBr:
      return ImportIndirectBranch(cast<llvm::IndirectBrInst>(instruction));
    case Instruction::Ret:
      if (instruction.getNumOperands() == 0) return builder_->Return();
      return builder_->Return(GetAll(instruction.getOperand(0)));
    case Instruction::Unreachable:
      return builder_->Unreachable();
    case Instruction::Alloca:
      return ImportAlloca(cast<llvm::AllocaInst>(instruction));
    case Instruction::Load:
      return ImportLoad(cast<llvm::LoadInst>(instruction));
    case Instruction::Store:
      return ImportStore(cast<llvm::StoreInst>(instruction));
    case Instruction::AtomicRMW:
      return ImportAtomicUpdate(cast<llvm::AtomicRMWInst>(instruction));
    case Instruction::AtomicCmpXchg:
      return ImportCompareExchange(cast<llvm::AtomicCmpXchgInst>(instruction));
    case Instruction::Fence:
      return ImportFence(cast<llvm::FenceInst>(instruction));
    case Instruction::Call:
      warnings_.NoteCall(cast<llvm::CallInst>(instruction));
      return ImportCall(cast<llvm::CallInst>(instruction));
    case Instruction::CallBr:
      return ImportAsmGoto(cast<llvm::CallBrInst>(instruction));
    case Instruction::VAArg:
      return Set(instruction,
                 builder_->VaArg(Get(instruction.getOperand(0)), TypeOf(instruction.getType())));
    case Instruction::Select:
      return ImportSelect(cast<llvm::SelectInst>(instruction));
    case Instruction::Freeze:
      return ImportFreeze(cast<llvm::FreezeInst>(instruction));
    case Instruction::ExtractValue:
      return ImportExtractValue(cast<llvm::ExtractValueInst>(instruction));
    case Instruction::InsertValue:
      return ImportInsertValue(cast<llvm::InsertValueInst>(instruction));
    case Instruction::Invoke:
    case Instruction::Resume:
      return Refuse("exception handling");
    default:
      return Set(instruction, ImportOperator(cast<llvm::Operator>(instruction)));
  }
}

void FunctionImporter::Refuse(absl::string_view what) { Require(Unsupported(what)); }

void FunctionImporter::Require(const absl::Status& status) {
  if (!status.ok()) builder_->Fail(status.message());
}

Type FunctionImporter::TypeOf(const llvm::Type* type) {
  const Type found = types_.Find(*type);
  if (!found.is_none()) return found;
  Require(UnsupportedType(*type));
  return i8;
}

Value FunctionImporter::Get(const llvm::Value* value) {
  if (const auto* constant = llvm::dyn_cast<llvm::Constant>(value))
    return ImportConstant(*constant);
  if (const auto found = values_.find(value); found != values_.end()) return found->second;
  Refuse(absl::StrCat("the operand ", Spelling(*value)));
  return builder_->Undef(i8);
}

absl::Span<const TypeMap::Leaf> FunctionImporter::LeavesOf(llvm::Type* type) {
  if (!type->isAggregateType()) {
    only_leaf_.type = TypeOf(type);
    return {&only_leaf_, 1};
  }
  if (const std::vector<TypeMap::Leaf>* leaves = types_.Leaves(*type)) return *leaves;
  Require(UnsupportedType(*type));
  return {};
}

Values FunctionImporter::GetAll(const llvm::Value* value) {
  if (!value->getType()->isAggregateType()) return {Get(value)};
  if (const auto* constant = llvm::dyn_cast<llvm::Constant>(value)) {
    Values leaves;
    if (!LeavesOf(value->getType()).empty()) AppendConstant(*constant, leaves);
    return leaves;
  }
  const ValueRange range = aggregates_[value];
  const auto first = aggregate_leaves_.begin() + range.first;
  return Values(first, first + range.size);
}

void FunctionImporter::SetAll(const llvm::Value& value, absl::Span<const Value> results) {
  if (value.getType()->isAggregateType()) {
    aggregates_[&value] = {static_cast<uint32_t>(aggregate_leaves_.size()),
                           static_cast<uint32_t>(results.size())};
    aggregate_leaves_.insert(aggregate_leaves_.end(), results.begin(), results.end());
  } else if (!results.empty()) {
    Set(value, results.front());
  }
}

}  // namespace chaindag::importer
