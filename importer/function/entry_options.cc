#include "function/entry_options.h"

#include <algorithm>
#include <cstdint>

#include "absl/strings/str_cat.h"
#include "chaindag/dag/status.h"
#include "chaindag/emit/code_bytes.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/DataLayout.h"
#include "llvm/IR/Metadata.h"
#include "refusals.h"

namespace chaindag::importer {
namespace {

constexpr uint32_t kUsualGuardSize = 4096;

absl::Status UnsupportedValue(llvm::Attribute attribute) {
  return Unsupported(absl::StrCat("the attribute ", attribute.getAsString()));
}

absl::Status AddProbes(const llvm::Function& function, llvm::Attribute kind,
                       FunctionOptions& options) {
  // Any other value names a function to call.
  if (kind.getValueAsString() != "inline-asm") return UnsupportedValue(kind);
  uint32_t interval = kUsualGuardSize;
  const llvm::Attribute size = function.getFnAttribute("stack-probe-size");
  if (size.isValid() && size.getValueAsString().getAsInteger(0, interval))
    return UnsupportedValue(size);
  options.probe_interval = std::max(interval, 1U);
  return absl::OkStatus();
}

absl::Status AddMcount(llvm::Attribute callee, Module& module, FunctionOptions& options) {
  const llvm::StringRef name = llvm::GlobalValue::dropLLVMManglingEscape(callee.getValueAsString());
  if (!name.ends_with("mcount") && !name.ends_with("mcount_nc")) return UnsupportedValue(callee);
  options.profiler = {module.LibraryFunction(name.str()), Profiler::Style::kMcount};
  return absl::OkStatus();
}

// A signature, and a hash of the function's type.
absl::Status MakePrefix(const llvm::MDNode& words, bool big_endian, std::string& prefix) {
  constexpr uint32_t kWord = 4;
  prefix.assign(size_t{kWord} * words.getNumOperands(), '\0');
  for (unsigned i = 0; i < words.getNumOperands(); ++i) {
    const auto* word = llvm::mdconst::dyn_extract_or_null<llvm::ConstantInt>(words.getOperand(i));
    if (word == nullptr || !word->getType()->isIntegerTy(8 * kWord))
      return Unsupported("the metadata !func_sanitize with an operand that is no i32");
    WriteNumber(&prefix[size_t{kWord} * i], kWord, big_endian, word->getZExtValue());
  }
  return absl::OkStatus();
}

}  // namespace

absl::Status AddEntryOptions(const llvm::Function& function, Module& module, std::string& prefix,
                             FunctionOptions& options) {
  options.is_only_called_directly |= function.doesNoCfCheck();
  if (const llvm::MDNode* words = function.getMetadata(llvm::LLVMContext::MD_func_sanitize)) {
    CHAINDAG_RETURN_IF_ERROR(MakePrefix(*words, function.getDataLayout().isBigEndian(), prefix));
    options.prefix = prefix;
  }
  // One walk costs less than three searches.
  for (const llvm::Attribute attribute : function.getAttributes().getFnAttrs()) {
    if (!attribute.isStringAttribute()) continue;
    const llvm::StringRef name = attribute.getKindAsString();
    if (name == "probe-stack") {
      CHAINDAG_RETURN_IF_ERROR(AddProbes(function, attribute, options));
    } else if (name == "fentry-call" && attribute.getValueAsString() == "true") {
      options.profiler = {module.LibraryFunction("__fentry__"), Profiler::Style::kFentry};
    } else if (name == "instrument-function-entry-inlined" && !options.naked) {
      if (options.profiler.function) return Unsupported("a call of both mcount and __fentry__");
      CHAINDAG_RETURN_IF_ERROR(AddMcount(attribute, module, options));
    }
  }
  return absl::OkStatus();
}

}  // namespace chaindag::importer
