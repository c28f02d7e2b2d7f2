// toy16-sim [--trace] [--map=FILE] [--cycles] PROGRAM.bin

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <fstream>
#include <iostream>
#include <optional>
#include <sstream>
#include <string>
#include <vector>

#include "cpu.h"
#include "rom.h"

namespace {

// Seldom a program's own status.
constexpr int kFailure = 125;

constexpr char kUsage[] =
    "usage: toy16-sim [--trace] [--map=FILE] [--cycles] PROGRAM.bin\n"
    "Runs the image from address 0, and exits with its status. The options are for standard "
    "error:\n"
    "  --trace     write each access to memory\n"
    "  --map=FILE  name addresses by this map of the image\n"
    "  --cycles    write the numbers of instructions and cycles\n";

int Fail(const std::string& path, absl::string_view cause) {
  std::cerr << "toy16-sim: error: " << path << ": " << cause << '\n';
  return kFailure;
}

std::optional<std::string> ReadFile(const std::string& path) {
  const std::ifstream file(path, std::ios::binary);
  if (!file) return std::nullopt;
  std::ostringstream contents;
  contents << file.rdbuf();
  return contents.str();
}

// The symbols follow the sections, each as its address, its size and its name.
toy16::sim::Names NamesIn(const std::string& map) {
  toy16::sim::Names names;
  std::istringstream lines(map.substr(std::min(map.find("Symbol"), map.size())));
  for (std::string line; std::getline(lines, line);) {
    uint16_t address = 0;
    toy16::sim::Name name;
    if (std::istringstream(line) >> std::hex >> address >> std::dec >> name.size >> name.text &&
        name.size != 0)
      names[address] = name;
  }
  return names;
}

}  // namespace

int main(int argc, char** argv) {
  std::vector<std::string> arguments(argv + 1, argv + argc);
  const bool traces = std::erase(arguments, "--trace") != 0;
  const bool counts = std::erase(arguments, "--cycles") != 0;
  const bool asks = std::erase(arguments, "--help") != 0;
  std::string map_path;
  std::erase_if(arguments, [&](const std::string& argument) {
    if (argument.starts_with("--map=")) map_path = argument.substr(std::strlen("--map="));
    return argument.starts_with("--map=");
  });
  if (asks || arguments.size() != 1 || arguments[0].starts_with('-')) {
    (asks ? std::cout : std::cerr) << kUsage;
    return asks ? 0 : kFailure;
  }

  const std::optional<std::string> map = map_path.empty() ? "" : ReadFile(map_path);
  if (!map) return Fail(map_path, std::strerror(errno));
  const std::optional<std::string> image = ReadFile(arguments[0]);
  if (!image) return Fail(arguments[0], std::strerror(errno));
  if (image->size() > toy16::sim::kRomStart) return Fail(arguments[0], "it does not fit in memory");

  toy16::sim::Cpu cpu(*image, NamesIn(*map), traces ? &std::cerr : nullptr);
  const absl::StatusOr<int> status = cpu.Run();
  if (counts) std::cerr << cpu.instructions() << " instructions, " << cpu.cycles() << " cycles\n";
  return status.ok() ? *status : Fail(arguments[0], status.status().message());
}
