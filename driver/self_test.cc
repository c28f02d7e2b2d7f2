#include "self_test.h"

#include <memory>
#include <utility>

#include "absl/strings/str_cat.h"
#include "llvm/Support/raw_ostream.h"

namespace chaindag::driver {

absl::StatusOr<std::optional<SelfTestOptions>> SelfTestFlags::Read(
    const Invocation& invocation) const {
  if (!wanted) {
    const llvm::cl::Option* const dependents[] = {&part, std::addressof(scratch), &seed, &verbose};
    for (const llvm::cl::Option* option : dependents) {
      if (option->getNumOccurrences() == 0) continue;
      return absl::InvalidArgumentError(
          absl::StrCat("--", option->ArgStr.str(), " needs --self-test"));
    }
    return std::nullopt;
  }
  if (invocation.input != "-" || !invocation.view.empty() || invocation.print_coverage)
    return absl::InvalidArgumentError("--self-test takes no input, --view or --coverage");
  SelfTestOptions options = {.seed = seed,
                             .scratch = {scratch.begin(), scratch.end()},
                             .verbose = verbose,
                             .compile = invocation.compile};
  const auto [first, second] = llvm::StringRef(part).split('/');
  if (part.getNumOccurrences() != 0 &&
      (first.getAsInteger(10, options.part) || second.getAsInteger(10, options.parts))) {
    return absl::InvalidArgumentError(absl::StrCat(
        "--self-test-part takes two numbers, as in 1/4, and not '", part.getValue(), "'"));
  }
  return options;
}

absl::StatusOr<std::string> MakeSelfTest(const Invocation& invocation, const Backend& backend) {
  absl::StatusOr<SelfTest> test = WriteSelfTest(backend, *invocation.self_test);
  if (!test.ok()) return test.status();
  llvm::errs() << test->Report();
  return std::move(test->file);
}

}  // namespace chaindag::driver
