// Draws the values of a case's inputs: boundaries, seeded bits, and near copies of other values, on
// which compares and carries turn.

#ifndef CHAINDAG_SELFTEST_EXPECTED_SAMPLES_H_
#define CHAINDAG_SELFTEST_EXPECTED_SAMPLES_H_

#include <cstdint>
#include <random>

#include "expected/arithmetic.h"

namespace chaindag::selftest {

enum class Manner : uint8_t { kAny, kBoundary, kCopy };

// `others` are the probe's constants, and the inputs that this case already has.
Lanes DrawValue(Type type, Manner manner, absl::Span<const Lanes> others, std::mt19937_64& random);

}  // namespace chaindag::selftest

#endif  // CHAINDAG_SELFTEST_EXPECTED_SAMPLES_H_
