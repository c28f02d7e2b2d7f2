// The machine that unit tests compile for. testing/test_machine.td describes it.

#ifndef CHAINDAG_TESTS_TEST_MACHINE_TEST_MACHINE_H_
#define CHAINDAG_TESTS_TEST_MACHINE_TEST_MACHINE_H_

#include "chaindag/testing/stages.h"
#include "test_machine.td.h"

namespace chaindag::test_machine {

// Its registers and instructions, and the fixture's parts.
using namespace chaindag::testing;  // NOLINT(google-build-using-namespace)

inline const Target& TestTarget() { return TestBackend().target(); }

}  // namespace chaindag::test_machine

#endif  // CHAINDAG_TESTS_TEST_MACHINE_TEST_MACHINE_H_
