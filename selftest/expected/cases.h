// Gives a probe its cases: inputs, and the outputs that its nodes say must follow.

#ifndef CHAINDAG_SELFTEST_EXPECTED_CASES_H_
#define CHAINDAG_SELFTEST_EXPECTED_CASES_H_

#include <cstddef>
#include <random>

#include "absl/status/status.h"
#include "chaindag/dag/dag.h"
#include "probe.h"

namespace chaindag::selftest {

// At most `wanted`, and fewer for vectors, in which each lane is a case. It cuts from the outputs
// any bytes that the DAG leaves undefined.
absl::Status AddCases(const Subject& subject, const Dag& dag, size_t wanted,
                      std::mt19937_64& random, Probe& probe);

}  // namespace chaindag::selftest

#endif  // CHAINDAG_SELFTEST_EXPECTED_CASES_H_
