// Finds probes for a pattern. A probe counts only if the selector takes this very pattern for it.

#ifndef CHAINDAG_SELFTEST_PROBES_SEARCH_H_
#define CHAINDAG_SELFTEST_PROBES_SEARCH_H_

#include <cstdint>
#include <random>
#include <string>
#include <vector>

#include "absl/container/flat_hash_set.h"
#include "absl/status/statusor.h"
#include "chaindag/isel/selector.h"
#include "probes/probe_builder.h"

namespace chaindag::selftest {

class ProbeSearch {
 public:
  // The subject must outlive it.
  explicit ProbeSearch(const Subject& subject);

  // At least one, each with its cases; or why there is none. Without `in_depth` they check only the
  // results, which is enough for another form of the same instructions.
  absl::StatusOr<std::vector<Probe>> Find(const Pattern& pattern, bool in_depth, uint64_t seed);

 private:
  std::vector<Purpose> PurposesInDepth(const Pattern& pattern) const;
  void RunRounds(const Pattern& pattern, Purpose purpose);
  absl::Status Attempt(const Pattern& pattern, Purpose purpose, Chooser& chooser);
  absl::Status CheckSelection(const Pattern& pattern, NodeId root);
  void BeginNextFunction();

  const Subject& subject_;
  Module module_;
  Dag dag_;
  MachineFunction selected_;
  Selector selector_;
  SymbolId function_;

  // For one pattern.
  std::mt19937_64 random_;
  std::vector<Probe> probes_;
  absl::flat_hash_set<std::string> seen_;
  absl::Status obstacle_;  // What stopped the attempt that came furthest.
};

// Its place and its instructions: "integer.td:13: XOR32rr".
std::string NameOf(const Target& target, const Pattern& pattern);

}  // namespace chaindag::selftest

#endif  // CHAINDAG_SELFTEST_PROBES_SEARCH_H_
