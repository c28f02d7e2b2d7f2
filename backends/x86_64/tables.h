// The description's tables, for one processor. See forms.td.

#ifndef CHAINDAG_BACKENDS_X86_64_TABLES_H_
#define CHAINDAG_BACKENDS_X86_64_TABLES_H_

#include <vector>

#include "x86_64.td.h"

namespace chaindag::x86_64 {

class ProcessorTables {
 public:
  explicit ProcessorTables(bool has_avx);
  ProcessorTables(const ProcessorTables&) = delete;
  ProcessorTables& operator=(const ProcessorTables&) = delete;

  const TargetTables& tables() const { return tables_; }
  // The form of an SSE instruction that this processor uses, for registers of so many bits.
  MachineOpcode FormOf(MachineOpcode legacy, unsigned bits = 128) const {
    return forms_.empty() ? legacy : bits > 128 ? forms_[legacy].wide : forms_[legacy].vex;
  }

 private:
  struct Forms {
    MachineOpcode vex;  // Itself, if it has no other.
    MachineOpcode wide;
  };

  void FindForms();

  TargetTables tables_;
  std::vector<RegisterClassDesc> classes_;
  std::vector<Pattern> patterns_;
  std::vector<Forms> forms_;  // By opcode. Empty without AVX.
};

}  // namespace chaindag::x86_64

#endif  // CHAINDAG_BACKENDS_X86_64_TABLES_H_
