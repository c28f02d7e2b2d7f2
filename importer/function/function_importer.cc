#include "function/function_importer.h"

#include "absl/strings/str_cat.h"
#include "chaindag/dag/status.h"
#include "function/entry_options.h"
#include "function/operators.h"
#include "function/signatures.h"
#include "function/stack_protection.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"
#include "refusals.h"

namespace chaindag::importer {
namespace {

// Such a call, or trap, must keep an address of its own.
bool HasNoMergeCall(const llvm::Function& function) {
  return llvm::any_of(llvm::instructions(function), [](const llvm::Instruction& instruction) {
    const auto* call = llvm::dyn_cast<llvm::CallBase>(&instruction);
    return call != nullptr && call->cannotMerge();
  });
}

bool HasPcSections(const llvm::Instruction& instruction) {
  return instruction.hasMetadataOtherThanDebugLoc() &&
         instruction.hasMetadata(llvm::LLVMContext::MD_pcsections);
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

FunctionOptions OptionsOf(const llvm::Function& function, AliasOracle* oracle,
                          PositionId position) {
  const llvm::StringRef frame_pointer = function.getFnAttribute("frame-pointer").getValueAsString();
  return {.oracle = oracle,
          .optimize_for_size = function.hasOptSize(),
          .keep_frame_pointer = !frame_pointer.empty() && frame_pointer != "none",
          .jump_tables = function.getFnAttribute("no-jump-tables").getValueAsString() != "true",
          .unwind_tables = WantsUnwindTables(function),
          .naked = function.hasFnAttribute(llvm::Attribute::Naked),
          .has_canary = NeedsCanary(function),
          .avoid_plt = function.getParent()->getRtLibUseGOT(),
          .position = position,
          .no_red_zone = function.hasFnAttribute(llvm::Attribute::NoRedZone),
          .may_merge = !function.hasOptNone(),
          .keep_calls_apart = function.hasOptSize() && HasNoMergeCall(function),
          .assume_valid_ssa = true};
}

}  // namespace

absl::Status FunctionImporter::Import(llvm::Function& function) {
  CHAINDAG_RETURN_IF_ERROR(ChooseCpu(function));
  CHAINDAG_RETURN_IF_ERROR(CheckDefinition(function, types_.hooks()));
  CHAINDAG_RETURN_IF_ERROR(BeginFunction(function));
  BindArguments(function);
  countdowns_.Analyze(blocks_);
  for (const llvm::BasicBlock* block : blocks_.order()) {
    // A block that only tail calls or exhaustive switches led to has no edge left, and no id.
    if (blocks_.Find(*block)) CHAINDAG_RETURN_IF_ERROR(ImportBlock(*block));
  }
  blocks_.BindLabels(function);
  if (source_lines_.is_wanted()) source_lines_.NameBlocks(function, blocks_);
  CHAINDAG_RETURN_IF_ERROR(compiler_.EndFunction());
  warnings_.NoteFrame(function, compiler_.frame_size());
  return absl::OkStatus();
}

absl::Status FunctionImporter::ChooseCpu(const llvm::Function& function) {
  // Clang writes the last as an attribute of its own, and LLVM takes it as a feature.
  const std::array own = {function.getFnAttribute("target-cpu"),
                          function.getFnAttribute("target-features"),
                          function.getFnAttribute("backchain")};
  if (std::exchange(cpu_and_features_, own) == own) return absl::OkStatus();
  const auto& [cpu, features, back_chain] = own;
  CHAINDAG_RETURN_IF_ERROR(compiler_.SetCpu(
      cpu.getValueAsString().str(),
      absl::StrCat(features.getValueAsString().str(), back_chain.isValid() ? ",+backchain" : "")));
  types_.SetHooks(compiler_.backend().lowering());
  return absl::OkStatus();
}

absl::Status FunctionImporter::BeginFunction(llvm::Function& function) {
  CHAINDAG_RETURN_IF_ERROR(DescribeFunction(types_, function, signature_));
  oracle_.BeginFunction(function);
  const PositionId position = positions_.BeginFunction(function);
  has_positions_ = static_cast<bool>(position);
  // Both the walk and the look-ups mostly wait for memory. In one loop they wait together.
  size_t num_instructions = 0;
  has_pc_sections_ = false;
  for (const llvm::BasicBlock& block : function) {
    for (const llvm::Instruction& instruction : block) {
      ++num_instructions;
      has_pc_sections_ |= HasPcSections(instruction);
    }
  }

  FunctionOptions options =
      OptionsOf(function, llvm_alias_analysis_ ? &oracle_ : nullptr, position);
  options.handler = HandlerKindOf(function, types_.hooks());
  const absl::StatusOr<SymbolId> personality = PersonalityOf(function, values_.symbols());
  CHAINDAG_RETURN_IF_ERROR(personality.status());
  options.personality = *personality;
  options.is_only_called_directly = signature_.is_private;
  CHAINDAG_RETURN_IF_ERROR(AddEntryOptions(function, compiler_.module(), prefix_, options));
  options.max_nodes = MaxNodes(num_instructions);
  options.describe_operation = [this](uint32_t operation) {
    return Spelling(oracle_.InstructionOf(operation));
  };
  Builder& builder = compiler_.BeginFunction(values_.symbols().Find(function), signature_, options);
  CHAINDAG_RETURN_IF_ERROR(builder.status());

  source_lines_.BeginFunction(function, compiler_.source_map());
  values_.BeginFunction(builder, function.arg_size() + num_instructions);
  blocks_.BeginFunction(function);
  phis_.BeginFunction(function);
  memory_.BeginFunction(options.has_canary);
  calls_.BeginFunction(function);
  records_.BeginFunction();
  return absl::OkStatus();
}

void FunctionImporter::BindArguments(const llvm::Function& function) {
  size_t index = 0;
  for (const llvm::Argument& argument : function.args()) {
    Values leaves(values_.LeavesOf(argument.getType()).size());
    for (Value& leaf : leaves) leaf = values_.builder().Argument(index++);
    values_.SetAll(argument, leaves);
    if (source_lines_.is_wanted()) NoteSource(argument);
  }
}

absl::Status FunctionImporter::ImportBlock(const llvm::BasicBlock& block) {
  Builder& builder = values_.builder();
  if (!block.isEntryBlock()) builder.BeginBlock(blocks_.Find(block));
  values_.BeginBlock();
  if (has_positions_) records_.BeginBlock();
  ended_by_tail_call_ = false;
  for (const llvm::Instruction& instruction : block) {
    builder.SetOperation(MemOperand::kNoOperation);  // Only memory instructions get a number.
    if (has_positions_) {
      if (positions_.has_variables()) records_.Import(instruction);
      builder.SetPosition(positions_.Find(instruction.getDebugLoc().get()));
    }
    if (has_pc_sections_ && HasPcSections(instruction)) values_.Refuse("the metadata !pcsections");
    ImportInstruction(instruction);
    if (const absl::Status& status = builder.status(); !status.ok()) {
      const llvm::Instruction* phi = phis_.at_fault();
      return {status.code(), absl::StrCat("at `", Spelling(phi != nullptr ? *phi : instruction),
                                          "`: ", status.message())};
    }
    if (source_lines_.is_wanted()) NoteSource(instruction);
    if (ended_by_tail_call_) break;
  }
  return absl::OkStatus();
}

void FunctionImporter::NoteSource(const llvm::Value& value) {
  const auto* instruction = llvm::dyn_cast<llvm::Instruction>(&value);
  const PositionId position = has_positions_ && instruction != nullptr
                                  ? positions_.Find(instruction->getDebugLoc().get())
                                  : PositionId();
  source_lines_.Note(value, values_.Find(value), values_.builder(), position);
}

void FunctionImporter::ImportInstruction(const llvm::Instruction& instruction) {
  using llvm::cast;
  using llvm::Instruction;
  Builder& builder = values_.builder();
  switch (instruction.getOpcode()) {
    case Instruction::PHI:  // The first edge to arrive has made these two.
      if (instruction.getType()->isVectorTy()) phis_.Arrive(cast<llvm::PHINode>(instruction));
      return;
    case Instruction::LandingPad:
      return;
    case Instruction::Br:
      return branches_.ImportBranch(cast<llvm::BranchInst>(instruction));
    case Instruction::Switch:
      return branches_.ImportSwitch(cast<llvm::SwitchInst>(instruction));
    case Instruction::IndirectBr:
      return branches_.ImportIndirectBranch(cast<llvm::IndirectBrInst>(instruction));
    case Instruction::Ret:
      if (instruction.getNumOperands() == 0) return builder.Return();
      return builder.Return(values_.GetAll(instruction.getOperand(0)));
    case Instruction::Unreachable:
      return builder.Unreachable();
    case Instruction::Alloca:
      return memory_.ImportAlloca(cast<llvm::AllocaInst>(instruction));
    case Instruction::Load:
      return memory_.ImportLoad(cast<llvm::LoadInst>(instruction));
    case Instruction::Store:
      return memory_.ImportStore(cast<llvm::StoreInst>(instruction));
    case Instruction::AtomicRMW:
      return memory_.ImportAtomicUpdate(cast<llvm::AtomicRMWInst>(instruction));
    case Instruction::AtomicCmpXchg:
      return memory_.ImportCompareExchange(cast<llvm::AtomicCmpXchgInst>(instruction));
    case Instruction::Fence:
      return memory_.ImportFence(cast<llvm::FenceInst>(instruction));
    case Instruction::Call:
      warnings_.NoteCall(cast<llvm::CallInst>(instruction));
      ended_by_tail_call_ = calls_.Import(cast<llvm::CallInst>(instruction));
      return;
    case Instruction::CallBr:
      return branches_.ImportAsmGoto(cast<llvm::CallBrInst>(instruction));
    case Instruction::VAArg: {
      const Value list = values_.PlainAddress(instruction.getOperand(0));
      return values_.Set(instruction, builder.VaArg(list, values_.TypeOf(instruction.getType())));
    }
    case Instruction::Select:
      return ImportSelect(values_, cast<llvm::SelectInst>(instruction));
    case Instruction::Freeze:
      return ImportFreeze(values_, cast<llvm::FreezeInst>(instruction));
    case Instruction::ExtractValue:
      return ImportExtractValue(values_, cast<llvm::ExtractValueInst>(instruction));
    case Instruction::InsertValue:
      return ImportInsertValue(values_, cast<llvm::InsertValueInst>(instruction));
    case Instruction::Invoke:
      return exceptions_.ImportInvoke(cast<llvm::InvokeInst>(instruction));
    case Instruction::Resume:
      return exceptions_.ImportResume(cast<llvm::ResumeInst>(instruction));
    case Instruction::Add:
    case Instruction::ICmp:
      if (countdowns_.Import(instruction)) return;
      [[fallthrough]];
    default:
      return values_.Set(instruction, ImportOperator(values_, cast<llvm::Operator>(instruction)));
  }
}

}  // namespace chaindag::importer
