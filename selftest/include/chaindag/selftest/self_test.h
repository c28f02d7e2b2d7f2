// Writes a program that tests a back end's patterns on the machine itself. docs/self-test.md says
// what it checks.

#ifndef CHAINDAG_SELFTEST_SELF_TEST_H_
#define CHAINDAG_SELFTEST_SELF_TEST_H_

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "chaindag/codegen/compiler.h"

namespace chaindag {

struct SelfTestOptions {
  // The patterns are dealt out among so many programs, of which this is one, counted from 1.
  uint32_t part = 1;
  uint32_t parts = 1;
  uint64_t seed = 1;
  // Fixed addresses whose bytes may be overwritten and read back, for patterns that need one.
  std::vector<uint64_t> scratch;
  bool verbose = false;  // The program names each test before running it, to place a crash.
  // Those that decide selection and scheduling are overridden.
  CompileOptions compile;
};

struct SelfTest {
  struct Untested {
    std::string pattern;  // Its place, its instructions and its root.
    std::string reason;
  };

  // Assembly or an object, as the options say. It defines `main`, which returns 0 if all is well,
  // and calls `putchar`.
  std::string file;

  // Each form of a pattern counts: one for each type, and for each order of commuting operands.
  size_t tested = 0;
  std::vector<Untested> untested;
  // Jumps, calls, returns and traps, which give nothing to compare.
  std::vector<std::string> without_result;
  // Those that need a feature which is off are in none of the above.
  size_t switched_off = 0;

  // All but the file, in lines for a person.
  std::string Report() const;
};

absl::StatusOr<SelfTest> WriteSelfTest(const Backend& backend, const SelfTestOptions& options = {});

}  // namespace chaindag

#endif  // CHAINDAG_SELFTEST_SELF_TEST_H_
