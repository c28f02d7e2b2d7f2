// Runs a probe's DAG on the host. Unlike the interpreter in testing/, it knows when the DAG leaves
// a result open, since the machine may then give any.

#ifndef CHAINDAG_SELFTEST_EXPECTED_EVALUATOR_H_
#define CHAINDAG_SELFTEST_EXPECTED_EVALUATOR_H_

#include <cstdint>
#include <string>
#include <vector>

#include "chaindag/dag/dag.h"
#include "expected/arithmetic.h"
#include "probe.h"

namespace chaindag::selftest {

class Evaluator {
 public:
  Evaluator(const Subject& subject, const Dag& dag, const Probe& probe)
      : image(subject.background),
        subject_(subject),
        dag_(dag),
        probe_(probe),
        values_(dag.num_values()) {}

  // False if a result is wholly open: that of a division by zero, say, or the bits of a NaN. Bits
  // that alone are open, as after anyext, are all set or all clear.
  bool Run(bool sets_open_bits);

  Lanes Read(uint64_t address, Type type, uint32_t bytes) const;
  void Write(uint64_t address, Lanes value, uint32_t bytes);

  Image image;
  // What the last run found.
  bool has_open_bits = false;
  std::string decisions;  // A letter for each select and exchange, to tell which way it went.

 private:
  // Each of these is empty if the result is open.
  using Results = std::vector<Lanes>;
  Results Apply(Opcode opcode, Type type, uint32_t bytes, const Results& in);
  Results Evaluate(const Term& term, const Results& operands);
  Results ApplyMeaning(const Node& node, const Results& in);
  Results Access(Opcode opcode, Type type, uint32_t bytes, const Results& in);
  Lanes Leaf(const Node& node);
  bool Step(const Node& node);
  llvm::APInt WithOpenBits(const llvm::APInt& value, unsigned width);

  const Subject& subject_;
  const Dag& dag_;
  const Probe& probe_;
  IdVector<ValueId, Lanes> values_;
  bool sets_open_bits_ = false;
};

}  // namespace chaindag::selftest

#endif  // CHAINDAG_SELFTEST_EXPECTED_EVALUATOR_H_
