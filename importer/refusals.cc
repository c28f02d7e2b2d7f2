#include "refusals.h"

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "chaindag/dag/status.h"
#include "llvm/IR/Constants.h"
#include "llvm/Support/raw_ostream.h"
#include "size_limits.h"

namespace chaindag::importer {
namespace {

using llvm::Attribute;

constexpr Attribute::AttrKind kFunctionAttributes[] = {
    Attribute::FnRetThunkExtern, Attribute::PresplitCoroutine,        Attribute::SafeStack,
    Attribute::ShadowCallStack,  Attribute::SpeculativeLoadHardening, Attribute::StackAlignment,
    Attribute::NoImplicitFloat,  Attribute::SanitizeMemTag,           Attribute::StrictFP};

constexpr llvm::StringLiteral kNamedFunctionAttributes[] = {"backchain",
                                                            "branch-protection-pauth-lr",
                                                            "branch-target-enforcement",
                                                            "cmse_nonsecure_entry",
                                                            "fentry-call",
                                                            "function-instrument",
                                                            "guarded-control-stack",
                                                            "instrument-function-entry",
                                                            "instrument-function-entry-inlined",
                                                            "instrument-function-exit",
                                                            "instrument-function-exit-inlined",
                                                            "interrupt",
                                                            "mnop-mcount",
                                                            "mrecord-mcount",
                                                            "no_callee_saved_registers",
                                                            "no_caller_saved_registers",
                                                            "packed-stack",
                                                            "patchable-function",
                                                            "patchable-function-entry",
                                                            "patchable-function-prefix",
                                                            "probe-stack",
                                                            "sign-return-address",
                                                            "split-stack",
                                                            "stackrealign",
                                                            "use-soft-float",
                                                            "xray-instruction-threshold",
                                                            "zero-call-used-regs"};

// Of a call or its callee.
constexpr llvm::StringLiteral kCallAttributes[] = {"cmse_nonsecure_call",
                                                   "no_callee_saved_registers"};

// Each asks for data beside the code, which a sanitizer reads.
constexpr std::pair<unsigned, const char*> kFunctionMetadata[] = {
    {llvm::LLVMContext::MD_func_sanitize, "func_sanitize"},
    {llvm::LLVMContext::MD_kcfi_type, "kcfi_type"},
    {llvm::LLVMContext::MD_pcsections, "pcsections"}};

// As the IR spells them.
constexpr std::pair<llvm::CallingConv::ID, const char*> kConventionNames[] = {
    {llvm::CallingConv::ARM_AAPCS, "arm_aapcscc"},
    {llvm::CallingConv::ARM_AAPCS_VFP, "arm_aapcs_vfpcc"},
    {llvm::CallingConv::Cold, "coldcc"},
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

constexpr Attribute::AttrKind kParameterAttributes[] = {
    Attribute::InAlloca,   Attribute::InReg,      Attribute::Nest,     Attribute::Preallocated,
    Attribute::SwiftAsync, Attribute::SwiftError, Attribute::SwiftSelf};

constexpr llvm::StringLiteral kModuleFlags[] = {"branch-target-enforcement",
                                                "cf-protection-branch",
                                                "cf-protection-return",
                                                "cfguard",
                                                "ehcontguard",
                                                "function_return_thunk_extern",
                                                "indirect_branch_cs_prefix",
                                                "kcfi",
                                                "override-stack-alignment",
                                                "probe-stack",
                                                "sign-return-address",
                                                "stack-protector-guard",
                                                "stack-protector-guard-offset",
                                                "stack-protector-guard-reg",
                                                "stack-protector-guard-symbol"};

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

absl::Status RefuseAny(llvm::AttributeSet attributes, absl::Span<const Attribute::AttrKind> kinds,
                       const LoweringHooks* hooks = nullptr) {
  if (!attributes.hasAttributes()) return absl::OkStatus();
  for (const Attribute::AttrKind kind : kinds) {
    if (!attributes.hasAttribute(kind)) continue;
    const std::string name = Attribute::getNameFromAttrKind(kind).str();
    if (hooks == nullptr || !hooks->Satisfies(name))
      return Unsupported(absl::StrCat("the attribute ", name));
  }
  return absl::OkStatus();
}

// fastcc promises no ABI, and nobody else sees a local coldcc function: both can be the C
// convention.
absl::Status CheckConvention(llvm::CallingConv::ID convention, const llvm::Function* function,
                             const LoweringHooks& hooks) {
  const bool is_local = function != nullptr && function->hasLocalLinkage();
  if (convention == llvm::CallingConv::C || convention == llvm::CallingConv::Fast ||
      (convention == llvm::CallingConv::Cold && is_local)) {
    return absl::OkStatus();
  }
  std::string name = absl::StrCat("cc ", convention);
  for (const auto& [known, spelling] : kConventionNames) {
    if (known == convention) name = spelling;
  }
  return hooks.Satisfies(name) ? absl::OkStatus()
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
  const std::string limit = LimitPassedBy(const_cast<llvm::Type&>(type));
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

absl::Status CheckModule(const llvm::Module& module, const Target& target) {
  const llvm::DataLayout& layout = module.getDataLayout();
  const unsigned pointer_bits = target.pointer_type().bits();
  if (layout.isBigEndian() != target.properties().big_endian ||
      layout.getPointerSizeInBits() != pointer_bits ||
      layout.getIndexSizeInBits(0) != pointer_bits) {
    return absl::InvalidArgumentError(absl::StrCat("the data layout \"", module.getDataLayoutStr(),
                                                   "\" conflicts with the target"));
  }
  for (const llvm::StringRef name : kModuleFlags) {
    const llvm::Metadata* flag = module.getModuleFlag(name);
    const auto* number = llvm::mdconst::dyn_extract_or_null<llvm::ConstantInt>(flag);
    if (flag != nullptr && (number == nullptr || !number->isZero() || name.ends_with("-offset"))) {
      return Unsupported(absl::StrCat("the module flag \"", name.str(), "\""));
    }
  }
  for (const char* name : {"llvm.dependent-libraries", "llvm.linker.options"}) {
    const llvm::NamedMDNode* list = module.getNamedMetadata(name);
    if (list != nullptr && list->getNumOperands() != 0) return Unsupported(name);
  }
  return CheckCodeModel(module.getCodeModel());
}

absl::Status CheckGlobal(const llvm::GlobalValue& global) {
  if (llvm::isa<llvm::GlobalIFunc>(global)) return Unsupported("ifunc");
  if (global.getAddressSpace() != 0) {
    return Unsupported(absl::StrCat("addrspace(", global.getAddressSpace(), ")"));
  }
  if (global.hasPartition()) return Unsupported("a partition");
  if (global.isTagged()) return Unsupported("sanitize_memtag");
  if (global.hasAppendingLinkage()) return Unsupported("appending linkage");
  if (const llvm::Comdat* comdat = global.getComdat();
      comdat != nullptr && comdat->getSelectionKind() != llvm::Comdat::Any) {
    return Unsupported("a comdat selection other than any");
  }
  const auto* variable = llvm::dyn_cast<llvm::GlobalVariable>(&global);
  if (variable == nullptr) return absl::OkStatus();
  if (variable->hasImplicitSection()) return Unsupported("a section set by pragma");
  return CheckCodeModel(variable->getCodeModel());
}

absl::Status CheckDefinition(const llvm::Function& function, const LoweringHooks& hooks) {
  if (function.hasGC()) return Unsupported("gc");
  if (function.hasPrefixData()) return Unsupported("prefix data");
  if (function.hasPrologueData()) return Unsupported("prologue data");
  for (const auto& [kind, name] : kFunctionMetadata) {
    if (function.hasMetadata(kind)) return Unsupported(absl::StrCat("the metadata !", name));
  }
  llvm::AttributeSet attributes = function.getAttributes().getFnAttrs();
  if (attributes.hasAttribute("interrupt")) {
    // Aligning the stack is part of entering a handler.
    attributes = attributes.removeAttribute(function.getContext(), Attribute::StackAlignment);
  }
  CHAINDAG_RETURN_IF_ERROR(RefuseAny(attributes, kFunctionAttributes, &hooks));
  for (const llvm::StringRef name : kNamedFunctionAttributes) {
    if (attributes.hasAttribute(name) && !IsSwitchedOff(attributes.getAttribute(name)) &&
        !hooks.Satisfies({name.data(), name.size()})) {
      return Unsupported(absl::StrCat("the attribute \"", name.str(), "\""));
    }
  }
  return CheckConvention(function.getCallingConv(), &function, hooks);
}

absl::Status CheckCall(const llvm::CallBase& call, const LoweringHooks& hooks) {
  if (call.isStrictFP()) return Unsupported("the attribute strictfp");
  // The bundles of an assumption only state facts.
  if (call.hasOperandBundles() && call.getIntrinsicID() != llvm::Intrinsic::assume) {
    return Unsupported(
        absl::StrCat("the operand bundle \"", call.getOperandBundleAt(0).getTagName().str(), "\""));
  }
  if (call.getIntrinsicID() != llvm::Intrinsic::not_intrinsic) return absl::OkStatus();
  for (const llvm::StringRef name : kCallAttributes) {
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

absl::Status CheckParameter(llvm::AttributeSet attributes) {
  return RefuseAny(attributes, kParameterAttributes);
}

}  // namespace chaindag::importer
