// One back end of each family.

#ifndef CHAINDAG_TESTS_FRONT_END_BACKENDS_H_
#define CHAINDAG_TESTS_FRONT_END_BACKENDS_H_

#include <memory>
#include <vector>

#include "chaindag/avr/backend.h"
#include "chaindag/systemz/backend.h"
#include "chaindag/thumb/backend.h"
#include "chaindag/x86_64/backend.h"

namespace chaindag {

// x86-64 is first.
inline const std::vector<std::unique_ptr<Backend>>& Backends() {
  static const auto kAll = [] {
    std::vector<std::unique_ptr<Backend>> all;
    all.push_back(x86_64::Entry().create({.triple = "x86_64-linux-gnu"}).value());
    all.push_back(thumb::Entry().create({.triple = "thumbv6m-none-eabi"}).value());
    all.push_back(thumb::Entry().create({.triple = "thumbv7em-none-eabihf"}).value());
    all.push_back(systemz::Entry().create({.triple = "s390x-linux-gnu"}).value());
    all.push_back(avr::Entry().create({.triple = "avr", .cpu = "atmega328p"}).value());
    return all;
  }();
  return kAll;
}

}  // namespace chaindag

#endif  // CHAINDAG_TESTS_FRONT_END_BACKENDS_H_
