// The test machine as a whole back end.

#ifndef CHAINDAG_TESTS_TEST_MACHINE_TEST_BACKEND_H_
#define CHAINDAG_TESTS_TEST_MACHINE_TEST_BACKEND_H_

#include "chaindag/codegen/backend.h"
#include "test_machine.h"

namespace chaindag::test_machine {

// An address is a register or a frame object, plus a symbol and an offset. Any part may be absent.
const Backend& TestBackend();

}  // namespace chaindag::test_machine

#endif  // CHAINDAG_TESTS_TEST_MACHINE_TEST_BACKEND_H_
