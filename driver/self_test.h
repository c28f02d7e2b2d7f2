// --self-test, and the options that go with it.

#ifndef CHAINDAG_DRIVER_SELF_TEST_H_
#define CHAINDAG_DRIVER_SELF_TEST_H_

#include <cstdint>
#include <optional>
#include <string>

#include "absl/status/statusor.h"
#include "chaindag/selftest/self_test.h"
#include "command_line.h"
#include "llvm/Support/CommandLine.h"

namespace chaindag::driver {

struct SelfTestFlags {
  // Nothing without --self-test.
  absl::StatusOr<std::optional<SelfTestOptions>> Read(const Invocation& invocation) const;

  llvm::cl::opt<bool> wanted{
      "self-test", llvm::cl::desc("Read no input, and write a program that tests each pattern")};
  llvm::cl::opt<std::string> part{"self-test-part", llvm::cl::value_desc("k/n"),
                                  llvm::cl::desc("Write only one of n smaller programs")};
  llvm::cl::list<unsigned long long> scratch{
      // LLVM has a parser for exactly this type.
      "self-test-scratch", llvm::cl::CommaSeparated, llvm::cl::value_desc("address,..."),
      llvm::cl::desc("Bytes at fixed addresses that the program may overwrite")};
  llvm::cl::opt<uint64_t> seed{"self-test-seed", llvm::cl::init(1), llvm::cl::value_desc("seed"),
                               llvm::cl::desc("Test other constants and values")};
  llvm::cl::opt<bool> verbose{"self-test-verbose",
                              llvm::cl::desc("Have the program name each test before it runs")};
};

// The contents of the output file. What the program covers goes to standard error.
absl::StatusOr<std::string> MakeSelfTest(const Invocation& invocation, const Backend& backend);

}  // namespace chaindag::driver

#endif  // CHAINDAG_DRIVER_SELF_TEST_H_
