// The tool's options. Where llc has the same one, it is spelled as llc spells it.

#ifndef CHAINDAG_DRIVER_COMMAND_LINE_H_
#define CHAINDAG_DRIVER_COMMAND_LINE_H_

#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "chaindag/codegen/compiler.h"
#include "chaindag/image/linker.h"
#include "chaindag/selftest/self_test.h"

namespace chaindag::driver {

struct ImageRequest {
  std::vector<std::string> inputs;  // All of them, of any kind.
  ImageFormat format;               // But for the byte order, which is the machine's.
  ImageLayout layout;
  std::string map;  // These two are files to write.
  std::string data_image;
  bool names_format = false;  // Whether options gave these, for the disassembler.
  bool names_address = false;
};

// What the user asked for. The module decides whatever is empty.
struct Invocation {
  std::string input;   // "-" is standard input.
  std::string output;  // "-" is standard output.

  std::string triple;
  std::string cpu;
  std::vector<std::string> features;
  std::optional<bool> position_independent;

  std::vector<std::string> pattern_files;
  std::string view;         // The page to write.
  std::string stack_usage;  // The report to write.
  std::optional<SelfTestOptions> self_test;

  CompileOptions compile;
  std::vector<std::string> options_for_ir;  // Those given that bear on nothing else.
  bool llvm_alias_analysis = true;
  bool print_statistics = false;
  bool print_pipeline = false;
  bool print_coverage = false;  // In place of compiling an input.

  // For an image, `compile` asks for objects, and `input` is the one in hand.
  bool links = false;
  bool disassemble = false;
  ImageRequest image;

  bool reads_input() const { return !print_coverage && !self_test; }
};

// LLVM's parser ends the process itself after --help, --version or an option that it cannot read.
absl::StatusOr<Invocation> ParseCommandLine(int argc, char** argv,
                                            absl::Span<const BackendEntry> backends);

// For when no IR names the machine: -mtriple, or else that of a tool's only back end.
std::string TripleWithoutModule(const Invocation& invocation,
                                absl::Span<const BackendEntry> backends);

}  // namespace chaindag::driver

#endif  // CHAINDAG_DRIVER_COMMAND_LINE_H_
