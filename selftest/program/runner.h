// Writes `main`, which goes through the tables.

#ifndef CHAINDAG_SELFTEST_PROGRAM_RUNNER_H_
#define CHAINDAG_SELFTEST_PROGRAM_RUNNER_H_

#include <cstddef>

#include "absl/status/status.h"
#include "chaindag/codegen/compiler.h"
#include "program/tables.h"

namespace chaindag::selftest {

absl::Status DefineRunner(const Tables& tables, size_t num_patterns, bool verbose,
                          Compiler& compiler);

}  // namespace chaindag::selftest

#endif  // CHAINDAG_SELFTEST_PROGRAM_RUNNER_H_
