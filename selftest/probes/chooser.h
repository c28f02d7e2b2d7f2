// Makes the choices that a pattern leaves open: its constants, its condition, its form of address.
//
// The probe of round N takes the Nth option of every choice, so a few rounds try each option once,
// though not each combination. If that probe is no good, later attempts stray from it at random.

#ifndef CHAINDAG_SELFTEST_PROBES_CHOOSER_H_
#define CHAINDAG_SELFTEST_PROBES_CHOOSER_H_

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <random>

namespace chaindag::selftest {

class Chooser {
 public:
  Chooser(std::mt19937_64& random, size_t round, bool strays)
      : random_(random), round_(round), strays_(strays) {}

  // An index below `count`. The rounds go through only the first `in_turn`.
  size_t Pick(size_t count, size_t in_turn = SIZE_MAX) {
    in_turn = std::min(in_turn, count);
    rounds_ = std::max(rounds_, in_turn);
    return Strays() ? random_() % count : round_ % in_turn;
  }
  // The same, but no attempt strays from the round's.
  size_t InTurn(size_t count) {
    rounds_ = std::max(rounds_, count);
    return round_ % count;
  }
  template <typename Options>
  auto From(const Options& options, size_t in_turn = SIZE_MAX) {
    return options[Pick(std::size(options), in_turn)];
  }
  // For what only some patterns need. It is never true of a first attempt.
  bool Strays() { return strays_ && random_() % 2 == 0; }
  // A number that no round decides.
  uint64_t Random() { return random_(); }

  // How many the choices so far need.
  size_t rounds() const { return rounds_; }

 private:
  std::mt19937_64& random_;
  const size_t round_;
  const bool strays_;
  size_t rounds_ = 1;
};

}  // namespace chaindag::selftest

#endif  // CHAINDAG_SELFTEST_PROBES_CHOOSER_H_
