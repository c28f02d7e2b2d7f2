// For tests that run under each chain policy.

#ifndef CHAINDAG_TESTS_TEST_MACHINE_STAGES_H_
#define CHAINDAG_TESTS_TEST_MACHINE_STAGES_H_

#include <string>

#include "test_machine.h"

namespace chaindag::test_machine {

inline constexpr ChainKind kChainKinds[] = {ChainKind::kSerial, ChainKind::kVolatile,
                                            ChainKind::kAlias};

inline std::string NameOf(ChainKind kind) {
  return kind == ChainKind::kSerial     ? "Serial"
         : kind == ChainKind::kVolatile ? "Volatile"
                                        : "Alias";
}

}  // namespace chaindag::test_machine

#endif  // CHAINDAG_TESTS_TEST_MACHINE_STAGES_H_
