#include "inspection.h"

#include <utility>
#include <vector>

#include "absl/algorithm/container.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "chaindag/dag/status.h"
#include "view/excerpts.h"
#include "view/page.h"

namespace chaindag::driver {
namespace {

constexpr size_t kNamesShown = 10;

std::vector<std::string> DefinedFunctions(const llvm::Module& module) {
  std::vector<std::string> names;
  for (const llvm::Function& function : module) {
    if (function.isDeclarationForLinker()) continue;
    names.push_back(llvm::GlobalValue::dropLLVMManglingEscape(function.getName()).str());
  }
  return names;
}

}  // namespace

absl::Status CheckChosenFunction(const llvm::Module& module, const Invocation& invocation) {
  const std::string& chosen = invocation.compile.reported_function;
  if (chosen.empty() && invocation.view.empty()) return absl::OkStatus();
  std::vector<std::string> names = DefinedFunctions(module);
  if (names.empty()) return absl::InvalidArgumentError("the module defines no function to show");
  if (chosen.empty() ? names.size() == 1 : absl::c_linear_search(names, chosen)) {
    return absl::OkStatus();
  }
  if (names.size() > kNamesShown) {
    names[kNamesShown] = absl::StrCat("and ", names.size() - kNamesShown, " more");
    names.resize(kNamesShown + 1);
  }
  return absl::InvalidArgumentError(
      absl::StrCat(chosen.empty() ? "--view shows one function"
                                  : absl::StrCat("no function '", chosen, "' is defined"),
                   "; choose with --function=NAME from ", absl::StrJoin(names, ", ")));
}

absl::StatusOr<std::string> ViewFunction(llvm::Module& module, const Backend& backend,
                                         const Invocation& invocation, ImportOptions import) {
  import.warn = false;  // The compilation itself has done so.
  std::vector<PolicyTrace> traces;
  for (const auto& [chain, name] : {std::pair(ChainKind::kSerial, "serial"),
                                    {ChainKind::kVolatile, "volatile"},
                                    {ChainKind::kAlias, "alias"}}) {
    CompileOptions options = invocation.compile;
    traces.push_back({.policy = name, .is_shown = options.chain == chain});
    options.chain = chain;
    options.print = nullptr;
    options.file_type = FileType::kAssembly;
    options.trace = [&](FunctionTrace trace) { traces.back().trace = std::move(trace); };
    Compiler compiler(backend, std::move(options));
    CHAINDAG_RETURN_IF_ERROR(ImportModule(module, compiler, import));
  }
  const std::string& chosen = invocation.compile.reported_function;
  const std::vector<Excerpt> excerpts = ReadExcerpts(traces[0].trace, module);
  return MakeView(chosen.empty() ? DefinedFunctions(module)[0] : chosen,
                  module.getTargetTriple().str(), excerpts, traces);
}

}  // namespace chaindag::driver
