// Gives each run a module that nothing has touched: LLVM's code generator changes the IR, and
// analyses leave their answers in it.

#ifndef CHAINDAG_BENCHMARK_IR_SOURCE_H_
#define CHAINDAG_BENCHMARK_IR_SOURCE_H_

#include <cstdint>
#include <memory>
#include <string>

#include "absl/status/statusor.h"
#include "chaindag/benchmark/input.h"
#include "llvm/IR/LLVMContext.h"
#include "llvm/IR/Module.h"

namespace chaindag::bench {

struct IrModule {
  std::unique_ptr<llvm::LLVMContext> context;
  std::unique_ptr<llvm::Module> module;
};

class IrSource {
 public:
  // The input must outlive it.
  IrSource(const Input& input, int64_t size) : input_(input), size_(size) {}

  // The result has passed the verifier, and defines a function.
  absl::StatusOr<IrModule> Read();

 private:
  absl::Status ReadInto(IrModule& ir);

  const Input& input_;
  const int64_t size_;
  std::string text_;
};

}  // namespace chaindag::bench

#endif  // CHAINDAG_BENCHMARK_IR_SOURCE_H_
