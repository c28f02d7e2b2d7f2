// What a triple, a CPU and its features say about the core that code is made for.

#ifndef CHAINDAG_BACKENDS_THUMB_PROCESSOR_H_
#define CHAINDAG_BACKENDS_THUMB_PROCESSOR_H_

#include <cstdint>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "chaindag/codegen/backend.h"

namespace chaindag::thumb {

// Each has all the instructions of the one before.
enum class Fpu : uint8_t { kNone, kV4Single, kV5Single, kV5Double };

struct Processor {
  static absl::StatusOr<Processor> From(const BackendOptions& options);

  bool has_fpu() const { return fpu != Fpu::kNone; }
  // Division, movw and movt, and exclusive accesses. Only ARMv6-M lacks them.
  bool has_baseline() const { return is_thumb2 || is_v8; }
  // By the names in thumb.td.
  std::vector<std::string> Features() const;

  bool is_thumb2 = false;  // ARMv7-M, or ARMv8-M's mainline.
  bool is_v8 = false;
  bool has_dsp = false;
  Fpu fpu = Fpu::kNone;
  bool is_hard_float = false;  // Floats are passed in the unit's registers.
  bool is_dual_issue = false;
  bool has_quick_fma = false;
  bool has_unaligned_access = false;
  bool is_execute_only = false;  // Its code may not be read as data.
  bool has_long_calls = false;   // A function may lie beyond the reach of `bl`.
  std::string directives;        // The lines that name the CPU, the architecture and the unit.
};

}  // namespace chaindag::thumb

#endif  // CHAINDAG_BACKENDS_THUMB_PROCESSOR_H_
