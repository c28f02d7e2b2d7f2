// The intrinsics that are no arithmetic: effects, hints and addresses.

#include "absl/strings/str_cat.h"
#include "function_importer.h"

namespace chaindag::importer {

namespace intrinsic = llvm::Intrinsic;

void FunctionImporter::ImportIntrinsic(const llvm::CallInst& call, intrinsic::ID id) {
  if (ImportEffectIntrinsic(call, id) || ImportPairIntrinsic(call, id)) return;
  for (const auto import :
       {&FunctionImporter::ImportIntegerIntrinsic, &FunctionImporter::ImportFloatIntrinsic,
        &FunctionImporter::ImportHintIntrinsic, &FunctionImporter::ImportAddressIntrinsic,
        &FunctionImporter::ImportLibraryIntrinsic, &FunctionImporter::ImportReduction}) {
    if (const Value result = (this->*import)(call, id)) return Set(call, result);
  }
  if (ImportLaneOrMachineIntrinsic(call, id)) return;
  Refuse(absl::StrCat("the intrinsic ", call.getCalledOperand()->getName().str()));
}

bool FunctionImporter::ImportLaneOrMachineIntrinsic(const llvm::CallInst& call, intrinsic::ID id) {
  if (id == intrinsic::not_intrinsic) return false;
  Values arguments;
  for (const llvm::Value* argument : call.args()) {
    if (types_.Find(*argument->getType()).is_none()) return false;
    arguments.push_back(Get(argument));
  }
  Values results;
  if (!call.getType()->isVoidTy()) results = ImportLaneIntrinsic(call, id, arguments);
  if (results.empty() && ok()) {
    const llvm::StringRef name = intrinsic::getBaseName(id).split('.').second;
    const std::optional<Values> own = builder_->Intrinsic({name.data(), name.size()}, arguments);
    if (!own) return false;
    results = *own;
  }
  SetAll(call, results);
  return true;
}

// A function that is named to stand for the instruction is told which check failed, if any.
void FunctionImporter::ImportTrap(const llvm::CallInst& call) {
  const llvm::StringRef name = call.getFnAttr("trap-func-name").getValueAsString();
  if (name.empty()) return builder_->Trap();
  Signature signature;
  Values arguments;
  for (const llvm::Value* argument : call.args()) {
    arguments.push_back(Get(argument));
    signature.parameters.push_back({arguments.back().type(), Parameter::Passing::kZeroExtended});
  }
  builder_->Call(compiler_.module().LibraryFunction(name.str()), signature, arguments);
}

bool FunctionImporter::ImportEffectIntrinsic(const llvm::CallInst& call, intrinsic::ID id) {
  switch (id) {
    case intrinsic::lifetime_start:
    case intrinsic::lifetime_end:
      ImportLifetime(call);
      return true;
    case intrinsic::memcpy:
    case intrinsic::memcpy_inline:
    case intrinsic::memmove:
    case intrinsic::memset:
    case intrinsic::memset_inline:
      ImportMemIntrinsic(llvm::cast<llvm::MemIntrinsic>(call));
      return true;
    case intrinsic::masked_load:
    case intrinsic::masked_gather:
    case intrinsic::masked_expandload:
      ImportMaskedAccess(call, /*is_store=*/false, id == intrinsic::masked_expandload);
      return true;
    case intrinsic::masked_store:
    case intrinsic::masked_scatter:
    case intrinsic::masked_compressstore:
      ImportMaskedAccess(call, /*is_store=*/true, id == intrinsic::masked_compressstore);
      return true;
    case intrinsic::vastart:
      builder_->VaStart(Argument(call, 0));
      return true;
    case intrinsic::vacopy: {
      const Value to = Argument(call, 0);
      builder_->VaCopy(to, Argument(call, 1));
      return true;
    }
    case intrinsic::stackrestore:
      builder_->StackRestore(Argument(call, 0));
      return true;
    case intrinsic::clear_cache: {
      const Value begin = Argument(call, 0);
      const Value end = Argument(call, 1);
      builder_->Call(compiler_.module().LibraryFunction("__clear_cache"),
                     {.parameters = {{begin.type()}, {end.type()}}}, {begin, end});
      return true;
    }
    case intrinsic::trap:
    case intrinsic::ubsantrap:
      ImportTrap(call);
      return true;
    case intrinsic::debugtrap:
      if (!call.hasFnAttr("trap-func-name")) return false;
      ImportTrap(call);
      return true;
    case intrinsic::assume:
    case intrinsic::codeview_annotation:
    case intrinsic::donothing:
    case intrinsic::experimental_noalias_scope_decl:
    case intrinsic::fake_use:
    case intrinsic::invariant_end:
    case intrinsic::prefetch:
    case intrinsic::pseudoprobe:
    case intrinsic::sideeffect:
    case intrinsic::vaend:
    case intrinsic::var_annotation:
      return true;
    default:
      return false;
  }
}

// What only the optimiser had a use for.
Value FunctionImporter::ImportHintIntrinsic(const llvm::CallInst& call, intrinsic::ID id) {
  switch (id) {
    case intrinsic::annotation:
    case intrinsic::arithmetic_fence:
    case intrinsic::expect:
    case intrinsic::expect_with_probability:
    case intrinsic::launder_invariant_group:
    case intrinsic::ptr_annotation:
    case intrinsic::strip_invariant_group:
      return Argument(call, 0);
    case intrinsic::invariant_start:
      return builder_->Undef(TypeOf(call.getType()));
    case intrinsic::is_constant:
    case intrinsic::objectsize:
      return Get(AnswerTo(call));
    case intrinsic::allow_runtime_check:
    case intrinsic::allow_ubsan_check:
    case intrinsic::experimental_widenable_condition:
      return builder_->Constant(i1, 1);
    default:
      return {};
  }
}

Value FunctionImporter::ImportAddressIntrinsic(const llvm::CallInst& call, intrinsic::ID id) {
  switch (id) {
    case intrinsic::threadlocal_address:
      return Argument(call, 0);
    case intrinsic::ptrmask: {
      const Value pointer = Argument(call, 0);
      return builder_->And(pointer, Argument(call, 1));
    }
    case intrinsic::load_relative: {
      const Value table = Argument(call, 0);
      const Value offset = builder_->Resize(Opcode::kSext, Argument(call, 1), table.type());
      const Value distance = builder_->Load(i32, builder_->Add(table, offset), {.invariant = true});
      return builder_->Add(table, builder_->Resize(Opcode::kSext, distance, table.type()));
    }
    case intrinsic::stacksave:
      return builder_->StackSave();
    case intrinsic::frameaddress:
    case intrinsic::returnaddress:
      // Only a back end knows the way to a caller's frame.
      if (!llvm::cast<llvm::ConstantInt>(call.getArgOperand(0))->isZero()) return {};
      return id == intrinsic::frameaddress ? builder_->FrameAddress() : builder_->ReturnAddress();
    default:
      return {};
  }
}

}  // namespace chaindag::importer
