// The built-in back ends, whose conventions these tests try.

#ifndef CHAINDAG_TESTS_CALLS_BACKENDS_H_
#define CHAINDAG_TESTS_CALLS_BACKENDS_H_

#include <memory>

#include "chaindag/systemz/backend.h"
#include "chaindag/thumb/backend.h"
#include "chaindag/x86_64/backend.h"

namespace chaindag::testing {

inline const Backend* X86() {
  static const auto kBackend = x86_64::Entry().create({.triple = "x86_64-linux-gnu"}).value();
  return kBackend.get();
}

inline const Backend* S390x() {
  static const auto kBackend = systemz::Entry().create({.triple = "s390x-linux-gnu"}).value();
  return kBackend.get();
}

inline const Backend* CortexM3() {
  static const auto kBackend = thumb::Entry().create({.triple = "thumbv7m-none-eabi"}).value();
  return kBackend.get();
}

}  // namespace chaindag::testing

#endif  // CHAINDAG_TESTS_CALLS_BACKENDS_H_
