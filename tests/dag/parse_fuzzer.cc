// libFuzzer's entry point: any bytes give an error, or a DAG that verifies and round-trips.

#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <iostream>
#include <string>

#include "chaindag/dag/parse.h"
#include "chaindag/dag/print.h"
#include "chaindag/dag/verify.h"

namespace chaindag {
namespace {

// Enough of the test machine's names to read the stored texts.
TargetNames Names() {
  static constexpr absl::string_view kRegisters[] = {"", "R0", "R1", "R2", "R5", "FLAGS"};
  return {.reg = [](PhysReg reg) { return kRegisters[static_cast<size_t>(reg)]; },
          .instruction = [](unsigned) { return "DIFF"; },
          .reg_class = [](ClassId) { return "GR"; },
          .units = [](PhysReg reg) { return UnitMask::Of(static_cast<size_t>(reg)); },
          .num_regs = std::size(kRegisters),
          .num_instructions = 1,
          .num_classes = 1,
          .pointer_type = i16};
}

void Check(absl::string_view text, const TargetNames& names) {
  Module module;
  Dag dag(module);
  if (!ParseDag(text, dag, names).ok()) return;
  PrintDot(dag, names);
  const std::string printed = PrintDag(dag, names);
  Module second_module;
  Dag second(second_module);
  const absl::Status status = ParseDag(printed, second, names);
  if (VerifyDag(dag).ok() && status.ok() && PrintDag(second, names) == printed) return;
  std::cerr << status << "\n" << printed << "\n" << PrintDag(second, names);
  std::abort();
}

}  // namespace
}  // namespace chaindag

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  const absl::string_view text(reinterpret_cast<const char*>(data), size);
  chaindag::Check(text, size % 8 == 0 ? chaindag::TargetNames() : chaindag::Names());
  return 0;
}
