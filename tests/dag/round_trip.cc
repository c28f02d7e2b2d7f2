// dag_round_trip FILE...: takes each function of some LLVM modules through the DAG's text form.
//
// The parsed DAG must print as the same text, and be selected and scheduled as the same code.

#include <iostream>
#include <memory>
#include <string>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "chaindag/codegen/compiler.h"
#include "chaindag/dag/status.h"
#include "chaindag/importer/importer.h"
#include "chaindag/thumb/backend.h"
#include "chaindag/x86_64/backend.h"
#include "llvm/IR/LLVMContext.h"
#include "llvm/IR/Module.h"
#include "llvm/IRReader/IRReader.h"
#include "llvm/Support/SourceMgr.h"

namespace chaindag {
namespace {

// Each function adds its DAG and then its scheduled code to `dumps`.
CompileOptions Recording(std::vector<std::string>& dumps) {
  CompileOptions options;
  options.print_after.set(static_cast<size_t>(Stage::kBuild));
  options.print_after.set(static_cast<size_t>(Stage::kSchedule));
  options.print = [&dumps](absl::string_view dump) { dumps.emplace_back(dump); };
  return options;
}

// Machine code calls a nameless symbol by its place in the module.
std::string Renumbered(absl::string_view code) {
  absl::flat_hash_map<absl::string_view, size_t> numbers;
  std::string result;
  for (size_t next = 0; next < code.size();) {
    result += code[next++];
    size_t end = next;
    while (result.back() == '@' && end < code.size() && absl::ascii_isdigit(code[end])) ++end;
    if (end == next) continue;
    absl::StrAppend(
        &result, numbers.try_emplace(code.substr(next, end - next), numbers.size()).first->second);
    next = end;
  }
  return result;
}

absl::Status Check(const char* path, size_t& functions) {
  llvm::LLVMContext context;
  llvm::SMDiagnostic error;
  const std::unique_ptr<llvm::Module> module = llvm::parseIRFile(path, error, context);
  if (!module) return absl::InvalidArgumentError(error.getMessage().str());
  const std::string triple =
      module->getTargetTriple().empty() ? "x86_64-linux-gnu" : module->getTargetTriple().str();
  const BackendEntry entry = thumb::Entry().handles(triple) ? thumb::Entry() : x86_64::Entry();
  const bool is_pic = module->getPICLevel() != llvm::PICLevel::NotPIC;
  const auto backend = entry.create({.triple = triple, .position_independent = is_pic});
  CHAINDAG_RETURN_IF_ERROR(backend.status());

  std::vector<std::string> built;
  Compiler compiler(**backend, Recording(built));
  CHAINDAG_RETURN_IF_ERROR(ImportModule(*module, compiler, {.position_independent = is_pic}));
  for (size_t i = 0; i < built.size(); i += 2, ++functions) {
    std::vector<std::string> parsed;
    const absl::Status status = Compiler(**backend, Recording(parsed)).CompileDag(built[i]);
    if (!status.ok()) return absl::InternalError(absl::StrCat(status.message(), "\n", built[i]));
    for (const size_t stage : {0, 1}) {
      if (stage == 0 ? parsed[0] == built[i] : Renumbered(parsed[1]) == Renumbered(built[i + 1])) {
        continue;
      }
      return absl::InternalError(absl::StrCat("these differ:\n", built[i + stage], parsed[stage]));
    }
  }
  return absl::OkStatus();
}

}  // namespace
}  // namespace chaindag

int main(int argc, char** argv) {
  size_t functions = 0;
  bool failed = false;
  for (int i = 1; i < argc; ++i) {
    const absl::Status status = chaindag::Check(argv[i], functions);
    if (!status.ok()) std::cerr << argv[i] << ": " << status.message() << "\n";
    failed |= !status.ok();
  }
  std::cout << functions << " functions round-trip\n";
  return failed || functions == 0 ? 1 : 0;
}
