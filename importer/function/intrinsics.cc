#include "function/intrinsics.h"

#include "absl/strings/escaping.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "function/exceptions.h"
#include "function/lane_intrinsics.h"
#include "function/late_constants.h"
#include "function/math_intrinsics.h"
#include "function/strict_floats.h"
#include "refusals.h"

namespace chaindag::importer {
namespace {

namespace intrinsic = llvm::Intrinsic;

// A function that is named to stand for the instruction is told which check failed, if any.
void ImportTrap(ValueMap& values, const llvm::CallInst& call) {
  Builder& builder = values.builder();
  const llvm::StringRef name = call.getFnAttr("trap-func-name").getValueAsString();
  if (name.empty()) return builder.Trap();
  Signature signature;
  Values arguments;
  for (const llvm::Value* argument : call.args()) {
    arguments.push_back(values.Get(argument));
    signature.parameters.push_back({arguments.back().type(), Parameter::Passing::kZeroExtended});
  }
  builder.Call(builder.dag().module().LibraryFunction(name.str()), signature, arguments);
}

// One of code, or in another address space, is dropped.
void ImportPrefetch(ValueMap& values, const llvm::CallInst& call) {
  const auto number = [&](unsigned index) {
    return llvm::cast<llvm::ConstantInt>(call.getArgOperand(index))->getZExtValue();
  };
  if (number(3) == 0 || call.getArgOperand(0)->getType()->getPointerAddressSpace() != 0) return;
  values.builder().Prefetch(
      values.Argument(call, 0),
      {.for_write = number(1) != 0, .locality = static_cast<uint8_t>(number(2))});
}

bool ImportEffectIntrinsic(ValueMap& values, Memory& memory, const llvm::CallInst& call,
                           intrinsic::ID id) {
  Builder& builder = values.builder();
  switch (id) {
    case intrinsic::lifetime_start:
    case intrinsic::lifetime_end:
      memory.ImportLifetime(call);
      return true;
    case intrinsic::memcpy:
    case intrinsic::memcpy_inline:
    case intrinsic::memmove:
    case intrinsic::memset:
    case intrinsic::memset_inline:
      memory.ImportMemIntrinsic(llvm::cast<llvm::MemIntrinsic>(call));
      return true;
    case intrinsic::masked_load:
    case intrinsic::masked_gather:
    case intrinsic::masked_expandload:
      memory.ImportMaskedLoad(call);
      return true;
    case intrinsic::masked_store:
    case intrinsic::masked_scatter:
    case intrinsic::masked_compressstore:
      memory.ImportMaskedStore(call);
      return true;
    case intrinsic::vastart:
      builder.VaStart(values.PlainAddress(call.getArgOperand(0)));
      return true;
    case intrinsic::vacopy: {
      const Value to = values.PlainAddress(call.getArgOperand(0));
      builder.VaCopy(to, values.PlainAddress(call.getArgOperand(1)));
      return true;
    }
    case intrinsic::stackrestore:
      builder.StackRestore(values.Argument(call, 0));
      return true;
    case intrinsic::clear_cache: {
      const Value begin = values.Argument(call, 0);
      builder.ClearCache(begin, values.Argument(call, 1));
      return true;
    }
    case intrinsic::prefetch:
      ImportPrefetch(values, call);
      return true;
    case intrinsic::trap:
    case intrinsic::ubsantrap:
      ImportTrap(values, call);
      return true;
    case intrinsic::debugtrap:
      if (!call.hasFnAttr("trap-func-name")) return false;
      ImportTrap(values, call);
      return true;
    case intrinsic::assume:
    case intrinsic::codeview_annotation:
    case intrinsic::donothing:
    case intrinsic::experimental_noalias_scope_decl:
    case intrinsic::fake_use:
    case intrinsic::invariant_end:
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
Value ImportHintIntrinsic(ValueMap& values, const llvm::CallInst& call, intrinsic::ID id) {
  Builder& builder = values.builder();
  switch (id) {
    case intrinsic::annotation:
    case intrinsic::arithmetic_fence:
    case intrinsic::expect:
    case intrinsic::expect_with_probability:
    case intrinsic::launder_invariant_group:
    case intrinsic::ptr_annotation:
    case intrinsic::strip_invariant_group:
      return values.Argument(call, 0);
    case intrinsic::invariant_start:
      return builder.Undef(values.TypeOf(call.getType()));
    case intrinsic::is_constant:
    case intrinsic::objectsize:
      return values.Get(AnswerTo(call));
    case intrinsic::allow_runtime_check:
    case intrinsic::allow_ubsan_check:
    case intrinsic::experimental_widenable_condition:
      return builder.Constant(i1, 1);
    default:
      return {};
  }
}

Value ImportAddressIntrinsic(ValueMap& values, const llvm::CallInst& call, intrinsic::ID id) {
  Builder& builder = values.builder();
  switch (id) {
    case intrinsic::threadlocal_address:
      return values.Argument(call, 0);
    case intrinsic::ptrmask: {
      const Value pointer = values.Argument(call, 0);
      return builder.And(pointer, values.Argument(call, 1));
    }
    case intrinsic::load_relative: {
      const Value table = values.Argument(call, 0);
      const Value offset = builder.Resize(Opcode::kSext, values.Argument(call, 1), table.type());
      const Value distance = builder.Load(i32, builder.Add(table, offset), {.invariant = true});
      return builder.Add(table, builder.Resize(Opcode::kSext, distance, table.type()));
    }
    case intrinsic::eh_typeid_for:
      return builder.TypeId(ExceptionType(values, *call.getArgOperand(0)));
    case intrinsic::stacksave:
      return builder.StackSave();
    case intrinsic::frameaddress:
    case intrinsic::returnaddress:
      // Only a back end knows the way to a caller's frame.
      if (!llvm::cast<llvm::ConstantInt>(call.getArgOperand(0))->isZero()) return {};
      return id == intrinsic::frameaddress ? builder.FrameAddress() : builder.ReturnAddress();
    default:
      return {};
  }
}

// C cannot return several values on every target, so one wide integer may stand for several narrow
// ones. The first is the least significant.
Values JoinResults(ValueMap& values, const llvm::CallInst& call, const Values& results) {
  const auto is_like_first = [&](Value result) { return result.type() == results[0].type(); };
  if (results.size() < 2 || !results[0].type().is_integer() || results[0].type().is_vector() ||
      !llvm::all_of(results, is_like_first) ||
      !call.getType()->isIntegerTy(results.size() * results[0].type().bits())) {
    return results;
  }
  Builder& builder = values.builder();
  const Type wide = values.TypeOf(call.getType());
  Value joined = builder.Constant(wide, 0);
  for (const Value part : llvm::reverse(results)) {
    joined = builder.Binary(Opcode::kShl, joined, part.type().bits());
    joined = builder.Or(joined, builder.Resize(Opcode::kZext, part, wide));
  }
  return {joined};
}

// Nothing has held the program's declaration of a machine's own intrinsic to the back end's.
void CheckResults(ValueMap& values, const llvm::CallInst& call, llvm::StringRef name,
                  absl::Span<const Value> results) {
  if (call.getType()->isVoidTy()) return;
  std::vector<Type> declared;
  for (const TypeMap::Leaf& leaf : values.LeavesOf(call.getType())) declared.push_back(leaf.type);
  if (std::ranges::equal(declared, results, {}, {}, &Value::type)) return;
  const auto print = [](std::string* out, Value value) { *out += value.type().name(); };
  values.builder().Fail(absl::StrCat(name.str(), " gives (", absl::StrJoin(results, ", ", print),
                                     "), not ", Spelling(*call.getType())));
}

// One of the machine's own intrinsics may round them. Returns whether there are any.
bool PinFloats(Builder& builder, Values& arguments) {
  bool has_floats = false;
  for (Value& argument : arguments) {
    if (!argument.type().is_float()) continue;
    argument = builder.Pin(argument);
    has_floats = true;
  }
  return has_floats;
}

// One whose arguments are all scalars or vectors: maths, lanes, or the machine's own.
bool ImportComputation(ValueMap& values, const llvm::CallInst& call, intrinsic::ID id) {
  Values arguments;
  for (const llvm::Value* argument : call.args()) {
    if (values.types().Find(*argument->getType()).is_none()) return false;
    arguments.push_back(values.Get(argument));
    if (argument->getType()->isVectorTy())
      values.Require(CheckCostlyArithmetic(arguments.back().type()));
  }
  // A pointer alone does not say how wide an access is.
  for (unsigned i = 0; i < call.arg_size(); ++i) {
    if (llvm::Type* accessed = call.getParamElementType(i))
      arguments.push_back(values.builder().Constant(i32, values.TypeOf(accessed).bytes()));
  }
  if (call.getType()->isVectorTy())
    values.Require(CheckCostlyArithmetic(values.TypeOf(call.getType())));
  if (!values.ok()) return true;

  Values results = ImportMathIntrinsic(values, call, id, arguments);
  if (results.empty() && !call.getType()->isVoidTy())
    results = ImportLaneIntrinsic(values, call, id, arguments);
  if (results.empty() && values.ok()) {
    llvm::StringRef name = id != intrinsic::not_intrinsic ? intrinsic::getBaseName(id)
                                                          : call.getCalledOperand()->getName();
    name.consume_front("llvm.");
    const bool is_strict = call.isStrictFP() && PinFloats(values.builder(), arguments);
    std::optional<Values> own = values.builder().Intrinsic({name.data(), name.size()}, arguments);
    if (!own) return false;
    if (is_strict) {
      for (Value& result : *own) result = values.builder().Pin(result);
    }
    results = JoinResults(values, call, *own);
    CheckResults(values, call, name, results);
    if (!values.ok()) return true;
  }
  values.SetAll(call, results);
  return true;
}

// A global register variable, or a special register. The back end knows it as an intrinsic such as
// "read_register.sp".
void ImportRegisterAccess(ValueMap& values, const llvm::CallInst& call, bool writes) {
  const auto& names = *llvm::cast<llvm::MetadataAsValue>(call.getArgOperand(0))->getMetadata();
  const auto* list = llvm::dyn_cast<llvm::MDNode>(&names);
  const auto* name = list != nullptr && list->getNumOperands() == 1
                         ? llvm::dyn_cast_or_null<llvm::MDString>(list->getOperand(0))
                         : nullptr;
  const std::string reg = name != nullptr ? name->getString().lower() : "";
  const std::string intrinsic = absl::StrCat(writes ? "write" : "read", "_register.", reg);
  const Values arguments = writes ? Values{values.Get(call.getArgOperand(1))} : Values();
  const std::optional<Values> results = values.builder().Intrinsic(intrinsic, arguments);
  if (!results) {
    return values.Refuse(absl::StrCat("the intrinsic ", call.getCalledOperand()->getName().str(),
                                      ", for the register '", absl::CEscape(reg), "'"));
  }
  CheckResults(values, call, intrinsic, *results);
  if (values.ok()) values.SetAll(call, *results);
}

}  // namespace

void ImportIntrinsic(ValueMap& values, Memory& memory, const llvm::CallInst& call,
                     intrinsic::ID id) {
  if (ImportEffectIntrinsic(values, memory, call, id)) return;
  if (const Value hint = ImportHintIntrinsic(values, call, id)) return values.Set(call, hint);
  if (const Value address = ImportAddressIntrinsic(values, call, id))
    return values.Set(call, address);
  if (id == intrinsic::read_register || id == intrinsic::read_volatile_register ||
      id == intrinsic::write_register)
    return ImportRegisterAccess(values, call, id == intrinsic::write_register);
  if (ImportComputation(values, call, id)) return;
  if (const auto* strict = llvm::dyn_cast<llvm::ConstrainedFPIntrinsic>(&call))
    return values.Set(call, ImportConstrained(values, *strict));
  values.Refuse(absl::StrCat("the intrinsic ", call.getCalledOperand()->getName().str()));
}

}  // namespace chaindag::importer
