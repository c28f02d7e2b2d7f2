// toy16-sim [--trace] [--cycles] PROGRAM.s

#include <cerrno>
#include <cstring>
#include <fstream>
#include <iostream>
#include <sstream>
#include <string>
#include <vector>

#include "cpu.h"
#include "program.h"

namespace {

// Seldom a program's own status.
constexpr int kFailure = 125;

constexpr char kUsage[] =
    "usage: toy16-sim [--trace] [--cycles] PROGRAM.s\n"
    "Runs main, and exits with its status. The options write to standard error:\n"
    "  --trace   each access to memory\n"
    "  --cycles  the numbers of instructions and cycles\n";

}  // namespace

int main(int argc, char** argv) {
  std::vector<std::string> arguments(argv + 1, argv + argc);
  const bool traces = std::erase(arguments, "--trace") != 0;
  const bool counts = std::erase(arguments, "--cycles") != 0;
  const bool asks = std::erase(arguments, "--help") != 0;
  if (asks || arguments.size() != 1 || arguments[0].starts_with('-')) {
    (asks ? std::cout : std::cerr) << kUsage;
    return asks ? 0 : kFailure;
  }
  const auto fail = [&](absl::string_view cause) {
    std::cerr << "toy16-sim: error: " << arguments[0] << ':' << cause << '\n';
    return kFailure;
  };

  const std::ifstream file(arguments[0]);
  if (!file) return fail(std::string(" ") + std::strerror(errno));
  std::ostringstream text;
  text << file.rdbuf();
  const absl::StatusOr<toy16::sim::Program> program = toy16::sim::Assemble(text.str());
  if (!program.ok()) return fail(program.status().message());

  toy16::sim::Cpu cpu(*program, traces ? &std::cerr : nullptr);
  const absl::StatusOr<int> status = cpu.Run();
  if (counts) std::cerr << cpu.instructions() << " instructions, " << cpu.cycles() << " cycles\n";
  return status.ok() ? *status : fail(status.status().message());
}
