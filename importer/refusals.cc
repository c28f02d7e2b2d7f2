#include "refusals.h"

#include <functional>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "chaindag/dag/status.h"
#include "known_requests.h"
#include "llvm/IR/Constants.h"
#include "llvm/Support/raw_ostream.h"
#include "size_limits.h"

namespace chaindag::importer {
namespace {

using llvm::Attribute;

// Those that concern the caller, when the callee is declared with them.
constexpr llvm::StringLiteral kCalleeAttributes[] = {"cmse_nonsecure_call",
                                                     "no_callee_saved_registers"};

// As the IR spells them.
constexpr std::pair<llvm::CallingConv::ID, const char*> kConventionNames[] = {
    {llvm::CallingConv::ARM_AAPCS, "arm_aapcscc"},
    {llvm::CallingConv::ARM_AAPCS_VFP, "arm_aapcs_vfpcc"},
    {llvm::CallingConv::Cold, "coldcc"},
    {llvm::CallingConv::Fast, "fastcc"},
    {llvm::CallingConv::GHC, "ghccc"},
    {llvm::CallingConv::Intel_OCL_BI, "intel_ocl_bicc"},
    {llvm::CallingConv::PreserveAll, "preserve_allcc"},
    {llvm::CallingConv::PreserveMost, "preserve_mostcc"},
    {llvm::CallingConv::PreserveNone, "preserve_nonecc"},
    {llvm::CallingConv::Swift, "swiftcc"},
    {llvm::CallingConv::SwiftTail, "swifttailcc"},
    {llvm::CallingConv::Tail, "tailcc"},
    {llvm::CallingConv::Win64, "win64cc"},
    {llvm::CallingConv::X86_64_SysV, "x86_64_sysvcc"},
    {llvm::CallingConv::X86_INTR, "x86_intrcc"},
    {llvm::CallingConv::X86_RegCall, "x86_regcallcc"},
    {llvm::CallingConv::X86_VectorCall, "x86_vectorcallcc"}};

std::string OneLine(std::string text) {
  constexpr size_t kMaxLength = 300;
  absl::StrReplaceAll({{"\n", " "}}, &text);
  absl::RemoveExtraAsciiWhitespace(&text);
  if (text.size() > kMaxLength) text.replace(kMaxLength, std::string::npos, "...");
  return text;
}

bool IsSwitchedOff(Attribute attribute) {
  const llvm::StringRef value = attribute.getValueAsString();
  return value == "false" || value == "none" || value == "skip" || value == "0" ||
         value == "xray-never";
}

// Whether the back end has a use for an attribute or a convention that is otherwise refused.
bool Admits(const LoweringHooks& hooks, const std::string& name) {
  return hooks.Satisfies(name) || llvm::is_contained(hooks.HandlerKinds(), name);
}

// -finstrument-functions asks this of every function, and LLVM's pass then skips the naked ones.
bool IsLeftUninstrumented(const llvm::Function& function, Attribute attribute) {
  return function.hasFnAttribute(Attribute::Naked) && attribute.isStringAttribute() &&
         attribute.getKindAsString().starts_with("instrument-function-");
}

// Such as "interrupt=machine".
std::string WithValue(Attribute attribute) {
  return attribute.isStringAttribute()
             ? (attribute.getKindAsString() + "=" + attribute.getValueAsString()).str()
             : "";
}

// `hooks` may vouch for one that is otherwise refused.
absl::Status CheckAttribute(Attribute attribute, const LoweringHooks* hooks = nullptr) {
  const bool is_string = attribute.isStringAttribute();
  if (is_string ? VerdictOnStringAttribute(attribute.getKindAsString()) != Verdict::kRefused ||
                      IsSwitchedOff(attribute)
                : IsAccepted(VerdictOnAttribute(attribute.getKindAsEnum()))) {
    return absl::OkStatus();
  }
  const std::string name(is_string ? attribute.getKindAsString()
                                   : Attribute::getNameFromAttrKind(attribute.getKindAsEnum()));
  if (hooks != nullptr && (Admits(*hooks, name) || Admits(*hooks, WithValue(attribute))))
    return absl::OkStatus();
  const char* quote = is_string ? "\"" : "";
  return Unsupported(absl::StrCat("the attribute ", quote, name, quote));
}

absl::Status CheckAttachments(const llvm::GlobalObject& object) {
  llvm::SmallVector<std::pair<unsigned, llvm::MDNode*>, 4> attachments;
  object.getAllMetadata(attachments);
  llvm::SmallVector<llvm::StringRef, 64> names;
  for (const unsigned kind : llvm::make_first_range(attachments)) {
    if (kind == llvm::LLVMContext::MD_dbg) continue;
    if (names.empty()) object.getContext().getMDKindNames(names);
    const bool is_for_variables =
        kind == llvm::LLVMContext::MD_associated || kind == llvm::LLVMContext::MD_exclude;
    if (!IsAccepted(VerdictOnAttachment(names[kind])) ||
        (kind == llvm::LLVMContext::MD_func_sanitize && !llvm::isa<llvm::Function>(object)) ||
        (is_for_variables && !llvm::isa<llvm::GlobalVariable>(object))) {
      return Unsupported(absl::StrCat("the metadata !", OneLine(names[kind].str())));
    }
  }
  return absl::OkStatus();
}

// A flag that asks for something may also say that it is not wanted.
bool IsSwitchedOff(const llvm::Module::ModuleFlagEntry& flag) {
  if (const auto* text = llvm::dyn_cast<llvm::MDString>(flag.Val)) return text->getLength() == 0;
  const auto* number = llvm::mdconst::dyn_extract<llvm::ConstantInt>(flag.Val);
  return number != nullptr && number->isZero() && !flag.Key->getString().ends_with("-offset");
}

std::string SpellingOf(llvm::CallingConv::ID convention) {
  const absl::string_view name = ConventionName(convention);
  return name.empty() ? absl::StrCat("cc ", convention) : std::string(name);
}

// Each back end's convention knows fastcc. Nobody else sees a local coldcc function, so that can be
// the C convention.
absl::Status CheckConvention(llvm::CallingConv::ID convention, const llvm::Function* function,
                             const LoweringHooks& hooks) {
  const bool is_local = function != nullptr && function->hasLocalLinkage();
  if (convention == llvm::CallingConv::C || convention == llvm::CallingConv::Fast ||
      (convention == llvm::CallingConv::Cold && is_local)) {
    return absl::OkStatus();
  }
  const std::string name = SpellingOf(convention);
  return Admits(hooks, name) ? absl::OkStatus()
                             : Unsupported(absl::StrCat("the calling convention ", name));
}

absl::Status CheckCodeModel(std::optional<llvm::CodeModel::Model> model) {
  if (!model || *model == llvm::CodeModel::Small) return absl::OkStatus();
  return Unsupported("a code model other than small");
}

}  // namespace

absl::Status Unsupported(absl::string_view what) {
  return absl::UnimplementedError(absl::StrCat("unsupported: ", what));
}

absl::Status UnsupportedType(const llvm::Type& type) {
  const std::string limit = type.isPointerTy() ? "the machine must declare the address space, and "
                                                 "its pointers be as wide as those of space 0"
                                               : LimitPassedBy(const_cast<llvm::Type&>(type));
  return Unsupported(
      absl::StrCat("values of type ", Spelling(type), limit.empty() ? "" : ": ", limit));
}

std::string Spelling(const llvm::Value& value) {
  std::string text;
  llvm::raw_string_ostream stream(text);
  if (llvm::isa<llvm::GlobalValue>(value)) {
    value.printAsOperand(stream, /*PrintType=*/false);
  } else {
    value.print(stream);
  }
  return OneLine(std::move(text));
}

std::string Spelling(const llvm::Type& type) {
  std::string text;
  llvm::raw_string_ostream stream(text);
  type.print(stream, /*IsForDebug=*/false, /*NoDetails=*/true);
  return OneLine(std::move(text));
}

absl::Status Within(const llvm::GlobalValue& global, const absl::Status& status) {
  if (status.ok()) return status;
  const char* kind = llvm::isa<llvm::Function>(global) ? "function" : "global";
  return {status.code(), absl::StrCat("in ", kind, " ", Spelling(global), ": ", status.message())};
}

absl::Status CheckModule(const llvm::Module& module, const Backend& backend) {
  const Target& target = backend.target();
  const llvm::DataLayout& layout = module.getDataLayout();
  const unsigned pointer_bits = target.pointer_type().bits();
  if (layout.isBigEndian() != target.properties().big_endian ||
      layout.getPointerSizeInBits() != pointer_bits ||
      layout.getIndexSizeInBits(0) != pointer_bits) {
    return absl::InvalidArgumentError(absl::StrCat(
        "the data layout \"", module.getDataLayoutStr(), "\" conflicts with the target, which is ",
        target.properties().big_endian ? "big" : "little", "-endian with ", pointer_bits,
        "-bit pointers"));
  }
  for (const llvm::NamedMDNode& list : module.named_metadata()) {
    if (list.getNumOperands() != 0 && !IsAccepted(VerdictOnNamedMetadata(list.getName())))
      return Unsupported(absl::StrCat("the metadata !", OneLine(list.getName().str())));
  }
  const auto* abi = llvm::dyn_cast_or_null<llvm::MDString>(module.getModuleFlag("target-abi"));
  if (abi != nullptr && !backend.abi().empty() && abi->getString().str() != backend.abi()) {
    return absl::InvalidArgumentError(
        absl::StrCat("the module is for the ABI '", OneLine(abi->getString().str()),
                     "', and the back end for '", backend.abi(), "'"));
  }
  const bool is_satisfied = module.getCodeModel() == llvm::CodeModel::Medium &&
                            backend.lowering().Satisfies("medium code model");
  return is_satisfied ? absl::OkStatus() : CheckCodeModel(module.getCodeModel());
}

absl::Status CheckModuleFlag(const llvm::Module::ModuleFlagEntry& flag) {
  const Verdict verdict = VerdictOnModuleFlag(flag.Key->getString());
  if (IsAccepted(verdict) || (verdict == Verdict::kRefused && IsSwitchedOff(flag)))
    return absl::OkStatus();
  return Unsupported(
      absl::StrCat("the module flag \"", OneLine(flag.Key->getString().str()), "\""));
}

absl::Status CheckGlobal(const llvm::GlobalValue& global, const Target& target) {
  if (llvm::isa<llvm::GlobalIFunc>(global) &&
      global.getParent()->getTargetTriple().getOS() == llvm::Triple::UnknownOS) {
    return Unsupported("ifunc without an operating system, whose loader would resolve it");
  }
  if (!HasAddressSpace(global.getDataLayout(), target, global.getAddressSpace())) {
    return Unsupported(absl::StrCat("addrspace(", global.getAddressSpace(), ")"));
  }
  if (global.hasPartition()) return Unsupported("a partition");
  if (global.isTagged()) return Unsupported("sanitize_memtag");
  if (global.hasAppendingLinkage()) return Unsupported("appending linkage");
  if (const llvm::Comdat* comdat = global.getComdat();
      comdat != nullptr && comdat->getSelectionKind() != llvm::Comdat::Any &&
      comdat->getSelectionKind() != llvm::Comdat::NoDeduplicate) {
    return Unsupported("a comdat selection other than any and nodeduplicate");
  }
  if (const auto* object = llvm::dyn_cast<llvm::GlobalObject>(&global);
      object != nullptr && object->hasMetadata() &&
      // What a function's metadata asks for goes beside its code.
      !(llvm::isa<llvm::Function>(global) && global.isDeclarationForLinker())) {
    CHAINDAG_RETURN_IF_ERROR(CheckAttachments(*object));
  }
  const auto* variable = llvm::dyn_cast<llvm::GlobalVariable>(&global);
  if (variable == nullptr) return absl::OkStatus();
  if (global.getName().starts_with("llvm.") &&
      !IsAccepted(VerdictOnSpecialGlobal(global.getName())))
    return Unsupported("a global of this name, which is kept for LLVM");
  if (variable->hasImplicitSection()) return Unsupported("a section set by pragma");
  for (const Attribute attribute : variable->getAttributes())
    CHAINDAG_RETURN_IF_ERROR(CheckAttribute(attribute));
  return CheckCodeModel(variable->getCodeModel());
}

absl::Status CheckDefinition(const llvm::Function& function, const LoweringHooks& hooks) {
  if (function.hasGC()) return Unsupported("gc");
  if (function.hasPrefixData()) return Unsupported("prefix data");
  if (function.hasPrologueData()) return Unsupported("prologue data");
  for (const Attribute attribute : function.getAttributes().getFnAttrs()) {
    // Aligning the stack is part of entering a handler.
    if (attribute.hasAttribute(Attribute::StackAlignment) && function.hasFnAttribute("interrupt"))
      continue;
    const absl::Status status = CheckAttribute(attribute, &hooks);
    if (!status.ok() && !IsLeftUninstrumented(function, attribute)) return status;
  }
  return CheckConvention(function.getCallingConv(), &function, hooks);
}

absl::Status CheckCall(const llvm::CallBase& call, const LoweringHooks& hooks) {
  // The bundles of an assumption only state facts.
  if (call.hasOperandBundles() && call.getIntrinsicID() != llvm::Intrinsic::assume) {
    return Unsupported(
        absl::StrCat("the operand bundle \"", call.getOperandBundleAt(0).getTagName().str(), "\""));
  }
  if (call.getIntrinsicID() != llvm::Intrinsic::not_intrinsic) return absl::OkStatus();
  for (const llvm::StringRef name : kCalleeAttributes) {
    if (call.hasFnAttr(name))
      return Unsupported(absl::StrCat("the attribute \"", name.str(), "\""));
  }
  // Fortified headers rely on the code generator for this.
  if (const Attribute error = call.getFnAttr("dontcall-error"); error.isValid()) {
    return absl::InvalidArgumentError(absl::StrCat("the callee is declared with the error \"",
                                                   OneLine(error.getValueAsString().str()), "\""));
  }
  return CheckConvention(call.getCallingConv(), call.getCalledFunction(), hooks);
}

uint8_t HandlerKindOf(const llvm::Function& function, const LoweringHooks& hooks) {
  const std::vector<std::string> kinds = hooks.HandlerKinds();
  for (size_t index = 0; index < kinds.size(); ++index) {
    const llvm::StringRef name = llvm::StringRef(kinds[index]).split('=').first;
    if (function.hasFnAttribute(kinds[index]) ||
        WithValue(function.getFnAttribute(name)) == kinds[index] ||
        SpellingOf(function.getCallingConv()) == kinds[index])
      return static_cast<uint8_t>(index + 1);
  }
  return 0;
}

absl::string_view ConventionName(llvm::CallingConv::ID convention) {
  if (convention == llvm::CallingConv::C) return "";
  for (const auto& [known, spelling] : kConventionNames) {
    if (known == convention) return spelling;
  }
  return "";
}

absl::Status CheckParameter(TypeMap& types, llvm::AttributeSet attributes) {
  for (const Attribute attribute : attributes) {
    // The size of what byval or sret points to is asked here, and by LLVM's analyses.
    if (attribute.isTypeAttribute())
      CHAINDAG_RETURN_IF_ERROR(types.CheckNesting(*attribute.getValueAsType()));
    if (!attribute.hasAttribute(Attribute::StackAlignment))
      CHAINDAG_RETURN_IF_ERROR(CheckAttribute(attribute));
  }
  return absl::OkStatus();
}

}  // namespace chaindag::importer
