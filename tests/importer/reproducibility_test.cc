// What comes out depends on the module alone. The preset `tsan` also shows that nothing is shared.

#include <filesystem>
#include <future>
#include <memory>
#include <string>
#include <vector>

#include "chaindag/importer/importer.h"
#include "chaindag/thumb/backend.h"
#include "chaindag/x86_64/backend.h"
#include "gtest/gtest.h"
#include "llvm/AsmParser/Parser.h"
#include "llvm/IR/LLVMContext.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/SourceMgr.h"
#include "llvm/Support/raw_ostream.h"
#include "llvm/TargetParser/Triple.h"

namespace chaindag {
namespace {

struct Machine {
  BackendEntry entry;
  std::string triple;
};

std::string TextOf(const llvm::Module& module) {
  std::string text;
  llvm::raw_string_ostream(text) << module;
  return text;
}

// Empty if the machine cannot have it.
std::string Compile(const std::string& path, const std::string& triple, const Backend& backend) {
  llvm::LLVMContext context;
  llvm::SMDiagnostic error;
  const std::unique_ptr<llvm::Module> module = llvm::parseAssemblyFile(path, error, context);
  if (module == nullptr) {
    ADD_FAILURE() << path << ": " << error.getMessage().str();
    return "";
  }
  module->setTargetTriple(llvm::Triple(triple));
  module->setDataLayout(module->getTargetTriple().computeDataLayout());

  const std::string before = TextOf(*module);
  Compiler compiler(backend, {.verify = true});
  const absl::Status status = ImportModule(*module, compiler);
  // The plugin relies on this when it leaves a module to LLVM.
  EXPECT_EQ(TextOf(*module), before) << "importing changed " << path;
  return status.ok() ? compiler.Finish().value_or("") : "";
}

TEST(ReproducibilityTest, TwoThreadsWriteWhatOneDoes) {
  std::vector<std::string> paths = {TESTS_DIR "/programs/first_class_values.ll"};
  for (const auto& file : std::filesystem::recursive_directory_iterator(TESTS_DIR "/cases/traps")) {
    if (file.path().extension() == ".ll") paths.push_back(file.path());
  }
  for (const Machine& machine : {Machine{x86_64::Entry(), "x86_64-unknown-linux-gnu"},
                                 Machine{thumb::Entry(), "thumbv7m-unknown-none-eabi"}}) {
    SCOPED_TRACE(machine.triple);
    const std::unique_ptr<Backend> backend =
        machine.entry.create({.triple = machine.triple}).value();
    const auto compile_all = [&] {
      std::vector<std::string> outputs;
      for (const std::string& path : paths) {
        outputs.push_back(Compile(path, machine.triple, *backend));
      }
      return outputs;
    };

    // The threads go first, so that they meet in whatever is set up on first use.
    std::future<std::vector<std::string>> first = std::async(std::launch::async, compile_all);
    std::future<std::vector<std::string>> second = std::async(std::launch::async, compile_all);
    first.wait();
    second.wait();
    std::vector<std::string> alone = compile_all();

    EXPECT_EQ(first.get(), alone);
    EXPECT_EQ(second.get(), alone);
    std::erase(alone, "");
    EXPECT_GT(alone.size(), paths.size() / 2) << "too few cases compile to show anything";
  }
}

}  // namespace
}  // namespace chaindag
