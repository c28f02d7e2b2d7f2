// What a triple, a CPU, features and an ABI come to.

#ifndef CHAINDAG_BACKENDS_RISCV_PROCESSOR_H_
#define CHAINDAG_BACKENDS_RISCV_PROCESSOR_H_

#include <cstdint>
#include <set>
#include <string>
#include <vector>

#include "chaindag/codegen/backend.h"

namespace chaindag::riscv {

struct Processor {
  static absl::StatusOr<Processor> From(const BackendOptions& options);

  bool Has(const char* extension) const { return extensions.contains(extension); }
  Type word() const { return Type::Integer(8 * word_bytes); }

  uint32_t word_bytes = 0;
  uint32_t float_bytes = 0;  // Of the widest float that it computes with.
  std::set<std::string> extensions;
  std::string isa;        // Such as "rv32i2p1_m2p0".
  uint32_t reserved = 0;  // A bit for each integer register that must be left alone.
  bool has_unaligned_access = false;
  bool lets_linker_relax = false;
  // The parts of C, and Zcb. They are asked about for each instruction.
  bool has_zca = false;
  bool has_zcb = false;
  bool has_zcd = false;
  bool has_zcf = false;

  std::string abi;
  uint32_t abi_float_bytes = 0;  // Of the widest float that travels in a float register.
  bool has_embedded_abi = false;
  uint32_t stack_align = 0;
  bool is_linux = false;
  bool position_independent = false;
  bool runs_anywhere = false;  // Its symbols may lie outside the lowest 2 GB: the medany model.
};

// The description's tables, without what the processor or its ABI lacks.
class ProcessorTables {
 public:
  explicit ProcessorTables(const Processor& processor);
  ProcessorTables(const ProcessorTables&) = delete;
  ProcessorTables& operator=(const ProcessorTables&) = delete;

  const TargetTables& tables() const { return tables_; }

 private:
  TargetTables tables_;
  std::vector<InstrDesc> instructions_;
  std::vector<RegisterClassDesc> classes_;
  std::vector<std::vector<PhysReg>> members_;
  std::vector<PassIn> arguments_;
  std::vector<PhysReg> callee_saved_;
};

}  // namespace chaindag::riscv

#endif  // CHAINDAG_BACKENDS_RISCV_PROCESSOR_H_
