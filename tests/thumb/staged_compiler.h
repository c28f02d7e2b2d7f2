// The pipeline stage by stage, so that a test can mislead the scheduler and go on to assembly when
// the verifier has objected.

#ifndef CHAINDAG_TESTS_THUMB_STAGED_COMPILER_H_
#define CHAINDAG_TESTS_THUMB_STAGED_COMPILER_H_

#include <cstdint>
#include <string>

#include "absl/functional/function_ref.h"
#include "chaindag/codegen/compiler.h"
#include "chaindag/emit/module_writer.h"
#include "chaindag/emit/text_streamer.h"

namespace chaindag::thumb {

// With kOff, the optional defs are hidden while the scheduler runs, as if it did not check them.
enum class OptionalDefCheck : uint8_t { kOn, kOff };

struct CompiledFunction {
  absl::Status verdict;          // The machine verifier's, straight after scheduling.
  uint64_t recovered_flags = 0;  // By cloning their producer, or by copying them.
  std::string assembly;
};

class StagedCompiler {
 public:
  StagedCompiler(const Backend& backend, OptionalDefCheck check)
      : backend_(backend),
        check_(check),
        streamer_(backend.target(), backend.emission(), module_),
        writer_(backend.target(), backend.emission(), module_, streamer_, {}) {}

  // Adds a function to the module, scheduled at random. `body` gives what it returns.
  absl::StatusOr<CompiledFunction> Compile(const std::string& name, const Signature& signature,
                                           absl::FunctionRef<Value(Builder&)> body, uint64_t seed);
  absl::StatusOr<std::string> Finish() { return writer_.Finish(); }

 private:
  const Backend& backend_;
  OptionalDefCheck check_;
  CompileOptions options_;
  Module module_;
  TextStreamer streamer_;
  ModuleWriter writer_;
};

}  // namespace chaindag::thumb

#endif  // CHAINDAG_TESTS_THUMB_STAGED_COMPILER_H_
