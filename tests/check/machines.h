#ifndef CHAINDAG_TESTS_CHECK_MACHINES_H_
#define CHAINDAG_TESTS_CHECK_MACHINES_H_

#include <memory>
#include <string>

#include "chaindag/systemz/backend.h"
#include "chaindag/thumb/backend.h"
#include "chaindag/x86_64/backend.h"

namespace chaindag {

inline constexpr const char* kX64 = "x86_64-pc-linux-gnu";
inline constexpr const char* kV6m = "thumbv6m-none-eabi";
inline constexpr const char* kV7m = "thumbv7m-none-eabi";
inline constexpr const char* kS390x = "s390x-linux-gnu";

inline std::unique_ptr<Backend> MakeBackend(const std::string& triple) {
  for (const BackendEntry& entry : {x86_64::Entry(), thumb::Entry(), systemz::Entry()}) {
    if (entry.handles(triple)) return entry.create({.triple = triple}).value();
  }
  return nullptr;
}

}  // namespace chaindag

#endif  // CHAINDAG_TESTS_CHECK_MACHINES_H_
