// Times chaindag and LLVM's three selectors on files of IR, and on one block in several sizes.
// scripts/bench-selectors runs it on the corpus.

#include <array>
#include <cstdint>
#include <cstdlib>
#include <iostream>
#include <memory>
#include <random>
#include <string>
#include <vector>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"
#include "absl/strings/substitute.h"
#include "backends.h"
#include "chaindag/benchmark/llvm_baseline.h"

namespace chaindag {
namespace {

constexpr char kUsage[] =
    "usage: chaindag-baseline [-mtriple=TRIPLE] [-mcpu=CPU] [-relocation-model=pic|static]\n"
    "                         [--benchmark_OPTION...] [FILE...]\n";

// out[n] = sum = (a[i] OP b[j]) OP sum, where the three arrays may overlap.
constexpr int64_t kInstructionsPerStatement = 8;
constexpr char kStatement[] = R"(
  %pa$0 = getelementptr inbounds i32, ptr %a, i32 $2
  %a$0 = load i32, ptr %pa$0
  %pb$0 = getelementptr inbounds i32, ptr %b, i32 $3
  %b$0 = load i32, ptr %pb$0
  %term$0 = $4 i32 %a$0, %b$0
  %sum$1 = $5 i32 %term$0, %sum$0
  %pout$0 = getelementptr inbounds i32, ptr %out, i32 $0
  store i32 %sum$1, ptr %pout$0)";

// Functions of one block with so many instructions. Small ones come in numbers, so that what either
// side does once for a module counts for little.
std::string Blocks(int64_t instructions) {
  constexpr int64_t kInstructionsPerModule = 2048;
  constexpr unsigned kElements = 64;
  constexpr std::array kOperators = {"add", "sub", "mul", "and", "or", "xor"};
  const int64_t statements = instructions / kInstructionsPerStatement;
  std::minstd_rand random;
  std::string text;
  for (int64_t f = 0; f * instructions < kInstructionsPerModule; ++f) {
    absl::StrAppend(&text, "define i32 @f", f, "(ptr %a, ptr %b, ptr %out, i32 %sum0) nounwind {");
    for (int64_t n = 0; n < statements; ++n) {
      const std::array picks = {random(), random(), random(), random()};
      absl::SubstituteAndAppend(&text, kStatement, n, n + 1, picks[0] % kElements,
                                picks[1] % kElements, kOperators[picks[2] % kOperators.size()],
                                kOperators[picks[3] % kOperators.size()]);
    }
    absl::StrAppend(&text, "\n  ret i32 %sum", statements, "\n}\n");
  }
  return text;
}

absl::StatusOr<std::unique_ptr<Backend>> MakeBackend(const BackendOptions& options) {
  for (const BackendEntry& entry : BuiltInBackends()) {
    if (entry.handles(options.triple)) return entry.create(options);
  }
  return absl::NotFoundError(absl::StrCat("no back end for the triple '", options.triple, "'"));
}

int Run(bench::Suite& suite) {
  BackendOptions machine = {.triple = "x86_64-pc-linux-gnu"};
  std::vector<std::string> files;
  for (const std::string& whole : suite.TakeArguments()) {
    absl::string_view argument = whole;
    if (absl::ConsumePrefix(&argument, "-mtriple=")) {
      machine.triple = std::string(argument);
    } else if (absl::ConsumePrefix(&argument, "-mcpu=")) {
      machine.cpu = std::string(argument);
    } else if (argument == "-relocation-model=pic" || argument == "-relocation-model=static") {
      machine.position_independent = absl::EndsWith(argument, "pic");
    } else if (!absl::StartsWith(argument, "-")) {
      files.push_back(whole);
    } else {
      std::cerr << "error: unknown option " << whole << '\n' << kUsage;
      return EXIT_FAILURE;
    }
  }
  const absl::StatusOr<std::unique_ptr<Backend>> backend = MakeBackend(machine);
  if (!backend.ok()) {
    std::cerr << "error: " << backend.status().message() << '\n';
    return EXIT_FAILURE;
  }
  for (const std::string& file : files) {
    bench::AddLlvmBaseline(suite, file, **backend, bench::FromIrFile(file, machine.triple),
                           {.cpu = machine.cpu});
  }
  bench::AddLlvmBaseline(suite, "block", **backend, bench::FromIrText(Blocks, machine.triple),
                         {.sizes = {8, 32, 128, 512, 2048, 8192}, .cpu = machine.cpu});
  return suite.Run();
}

}  // namespace
}  // namespace chaindag

int main(int argc, char** argv) {
  chaindag::bench::Suite suite(argc, argv);
  return chaindag::Run(suite);
}
