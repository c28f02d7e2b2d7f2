// The machine that unit tests compile for. test_machine.td describes it.

#ifndef CHAINDAG_TESTS_TEST_MACHINE_TEST_MACHINE_H_
#define CHAINDAG_TESTS_TEST_MACHINE_TEST_MACHINE_H_

#include "chaindag/target/target.h"
#include "test_machine.td.h"

namespace chaindag::test_machine {

inline const Target& TestTarget() {
  static const Target target(Tables());
  return target;
}

}  // namespace chaindag::test_machine

#endif  // CHAINDAG_TESTS_TEST_MACHINE_TEST_MACHINE_H_
