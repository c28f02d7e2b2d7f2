// Finds out what becomes of an operation, by building and selecting it as a compiler would.
//
// The nodes that are made while a probe builds are its operation's. Those before and after only
// receive the arguments and return the result, so their patterns are not counted.

#ifndef CHAINDAG_CODEGEN_COVERAGE_PROBER_H_
#define CHAINDAG_CODEGEN_COVERAGE_PROBER_H_

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "chaindag/builder/builder.h"
#include "chaindag/codegen/backend.h"
#include "chaindag/isel/selector.h"
#include "coverage/operations.h"

namespace chaindag::coverage {

// Where an operation has several probes, it gets the last of their verdicts in this order.
enum class Verdict : uint8_t { kFree, kSelected, kExpanded, kLibraryCall, kMissing };

// No list has repeats.
struct Outcome {
  Verdict verdict = Verdict::kFree;
  std::vector<std::string> patterns;   // "ADD at rv32.td:48".
  std::vector<std::string> nodes;      // The roots of those.
  std::vector<std::string> functions;  // That it calls.
  std::string failure;                 // The first.
};

class Prober {
 public:
  // The back end must outlive it.
  explicit Prober(const Backend& backend);

  Outcome Examine(const Operation& operation);

 private:
  // Returns the nodes of the operation itself.
  IdRange<NodeId> Build(const Probe& probe);
  // Returns why it could not, or nothing.
  std::string Select();
  Verdict NotePatterns(const Operation& operation, IdRange<NodeId> own, Outcome& outcome) const;
  // Returns whether there were any.
  bool NoteCalls(Outcome& outcome) const;

  const Target& target_;
  Module module_;
  std::unique_ptr<ChainPolicy> policy_;
  Builder builder_;
  MachineFunction function_;
  Selector selector_;
  SymbolId symbol_;
  Bench bench_;
  SourceMap no_source_;
  SelectionReport report_;
  SelectedBlock selected_;
};

}  // namespace chaindag::coverage

#endif  // CHAINDAG_CODEGEN_COVERAGE_PROBER_H_
