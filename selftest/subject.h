// The machine under test, and the memory that its probes work on.

#ifndef CHAINDAG_SELFTEST_SUBJECT_H_
#define CHAINDAG_SELFTEST_SUBJECT_H_

#include <cstdint>
#include <string>
#include <vector>

#include "chaindag/codegen/backend.h"
#include "chaindag/target/meaning.h"

namespace chaindag::selftest {

// A variable of the program. On the host all of them lie in one array of bytes, the *image*, and
// an address is an index into that.
struct Area {
  std::string name;
  uint32_t start = 0;  // In the image.
  uint32_t size = 0;
  uint8_t address_space = 0;

  Symbol AsSymbol() const;
};

using Image = std::vector<uint8_t>;

// Values of one type that are enough to fill its registers.
struct RegisterFile {
  Type type;
  uint32_t count = 0;
};

struct Subject {
  Subject(const Backend& machine, std::vector<Meaning> node_meanings,
          std::vector<uint64_t> scratch_addresses);

  const Area& memory() const { return areas[0]; }     // Inputs, outputs and memory operands.
  const Area& registers() const { return areas[1]; }  // What fills the registers.
  // Constants in an address space other than 0.
  const Area& InSpace(uint8_t address_space) const;

  const Backend& backend;
  const Target& target;
  const std::vector<Meaning> meanings;
  const std::vector<uint64_t> scratch;
  std::vector<RegisterFile> register_files;  // No two share a register.
  std::vector<Area> areas;
  uint32_t frame_start = 0;  // Of a probe's one stack object, in the image.
  Image background;          // No byte of it is 0 or 0xff, which wrong code is likeliest to give.
};

// No value needs more alignment.
inline constexpr uint32_t kWidestValue = 16;
inline constexpr uint32_t kFrameWords = 4;

}  // namespace chaindag::selftest

#endif  // CHAINDAG_SELFTEST_SUBJECT_H_
