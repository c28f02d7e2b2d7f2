#include "refusals.h"

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "chaindag/dag/status.h"
#include "llvm/IR/Constants.h"
#include "llvm/Support/raw_ostream.h"

namespace chaindag::importer {
namespace {

using llvm::Attribute;

constexpr Attribute::AttrKind kFunctionAttributes[] = {
    Attribute::FnRetThunkExtern, Attribute::PresplitCoroutine,        Attribute::SafeStack,
    Attribute::ShadowCallStack,  Attribute::SpeculativeLoadHardening, Attribute::StackAlignment,
    Attribute::StackProtect,     Attribute::StackProtectReq,          Attribute::StackProtectStrong,
    Attribute::StrictFP};

constexpr llvm::StringLiteral kNamedFunctionAttributes[] = {"branch-target-enforcement",
                                                            "cmse_nonsecure_entry",
                                                            "fentry-call",
                                                            "function-instrument",
                                                            "instrument-function-entry",
                                                            "instrument-function-entry-inlined",
                                                            "instrument-function-exit",
                                                            "instrument-function-exit-inlined",
                                                            "interrupt",
                                                            "no_callee_saved_registers",
                                                            "no_caller_saved_registers",
                                                            "patchable-function",
                                                            "patchable-function-entry",
                                                            "patchable-function-prefix",
                                                            "probe-stack",
                                                            "sign-return-address",
                                                            "split-stack",
                                                            "stackrealign",
                                                            "xray-instruction-threshold",
                                                            "zero-call-used-regs"};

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
                                                "sign-return-address"};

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

absl::Status RefuseAny(llvm::AttributeSet attributes, absl::Span<const Attribute::AttrKind> kinds) {
  if (!attributes.hasAttributes()) return absl::OkStatus();
  for (const Attribute::AttrKind kind : kinds) {
    if (attributes.hasAttribute(kind)) {
      return Unsupported(
          absl::StrCat("the attribute ", Attribute::getNameFromAttrKind(kind).str()));
    }
  }
  return absl::OkStatus();
}

// fastcc promises no ABI, and nobody else sees a local coldcc function: both can be the C
// convention. pcs("aapcs") only spells it out.
absl::Status CheckConvention(llvm::CallingConv::ID convention, const llvm::Function* function) {
  const bool is_local = function != nullptr && function->hasLocalLinkage();
  if (convention == llvm::CallingConv::C || convention == llvm::CallingConv::ARM_AAPCS ||
      convention == llvm::CallingConv::Fast ||
      (convention == llvm::CallingConv::Cold && is_local)) {
    return absl::OkStatus();
  }
  return Unsupported(absl::StrCat("the calling convention cc ", convention));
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
  return Unsupported(absl::StrCat("values of type ", Spelling(type)));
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
    const auto* flag =
        llvm::mdconst::dyn_extract_or_null<llvm::ConstantInt>(module.getModuleFlag(name));
    if (flag != nullptr && !flag->isZero()) {
      return Unsupported(absl::StrCat("the module flag \"", name.str(), "\""));
    }
  }
  return CheckCodeModel(module.getCodeModel());
}

absl::Status CheckGlobal(const llvm::GlobalValue& global) {
  if (llvm::isa<llvm::GlobalIFunc>(global)) return Unsupported("ifunc");
  if (global.getAddressSpace() != 0) {
    return Unsupported(absl::StrCat("addrspace(", global.getAddressSpace(), ")"));
  }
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

absl::Status CheckDefinition(const llvm::Function& function) {
  if (function.hasGC()) return Unsupported("gc");
  if (function.hasPrefixData()) return Unsupported("prefix data");
  if (function.hasPrologueData()) return Unsupported("prologue data");
  llvm::AttributeSet attributes = function.getAttributes().getFnAttrs();
  if (attributes.hasAttribute("interrupt") &&
      function.getParent()->getTargetTriple().isArmMClass()) {
    // These cores enter a handler as an ordinary function, with the stack aligned.
    attributes = attributes.removeAttribute(function.getContext(), "interrupt")
                     .removeAttribute(function.getContext(), Attribute::StackAlignment);
  }
  CHAINDAG_RETURN_IF_ERROR(RefuseAny(attributes, kFunctionAttributes));
  for (const llvm::StringRef name : kNamedFunctionAttributes) {
    if (attributes.hasAttribute(name) && !IsSwitchedOff(attributes.getAttribute(name))) {
      return Unsupported(absl::StrCat("the attribute \"", name.str(), "\""));
    }
  }
  return CheckConvention(function.getCallingConv(), &function);
}

absl::Status CheckCall(const llvm::CallBase& call) {
  if (call.isStrictFP()) return Unsupported("the attribute strictfp");
  // The bundles of an assumption only state facts.
  if (call.hasOperandBundles() && call.getIntrinsicID() != llvm::Intrinsic::assume) {
    return Unsupported(
        absl::StrCat("the operand bundle \"", call.getOperandBundleAt(0).getTagName().str(), "\""));
  }
  return CheckConvention(call.getCallingConv(), call.getCalledFunction());
}

absl::Status CheckParameter(llvm::AttributeSet attributes) {
  return RefuseAny(attributes, kParameterAttributes);
}

}  // namespace chaindag::importer
