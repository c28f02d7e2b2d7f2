// A probe is a small function that holds one use of one pattern. It has no arguments: it loads its
// operands from memory, and stores what it finds.
//
//     a = load memory+0;  b = load memory+4;  r = xor a, b;  store r, memory+8
//
// For each of its cases, the program copies bytes from a table to the inputs, calls the probe, and
// compares the outputs with further bytes.

#ifndef CHAINDAG_SELFTEST_PROBE_H_
#define CHAINDAG_SELFTEST_PROBE_H_

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "subject.h"

namespace chaindag::selftest {

// Some bytes that the program sets or reads.
struct Field {
  uint32_t start = 0;  // In the image.
  uint32_t size = 0;
  Type type;                          // From which an input's values are drawn,
  std::optional<int64_t> fixed;       // unless it has only this one.
  const Area* points_into = nullptr;  // If it is an address, which only the linker knows.
  std::optional<uint64_t> scratch;    // The fixed address that it has on the machine.
};

// A value that only fills a register, to show whether the pattern's instructions overwrite that.
struct Occupant {
  uint32_t size = 0;          // With the padding after it.
  std::string register_name;  // Known once the probe is compiled.
};

// As many as there are letters to call them by.
inline constexpr size_t kMaxInputs = 26;

struct Probe {
  std::string text;  // Such as "(xor a, b)". The inputs are called a, b, c and so on.
  std::vector<Field> inputs;
  std::vector<Field> outputs;
  // These hold the background, and must still do so after all the cases.
  std::vector<Field> kept;
  std::vector<Occupant> occupants;  // Their bytes come first among those that are kept.
  uint32_t memory_size = 0;

  std::string function;       // The name.
  std::string dag;            // As text.
  std::vector<Image> before;  // For each case, the image up to `memory_size`.
  std::vector<Image> after;
};

struct PatternTest {
  std::string name;  // Such as "integer.td:13: XOR32rr".
  const Pattern* pattern = nullptr;
  std::vector<Probe> probes;
};

}  // namespace chaindag::selftest

#endif  // CHAINDAG_SELFTEST_PROBE_H_
