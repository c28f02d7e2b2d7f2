// Runs the test machine's code, before register allocation or after it.

#ifndef CHAINDAG_TESTS_TEST_MACHINE_SIMULATOR_H_
#define CHAINDAG_TESTS_TEST_MACHINE_SIMULATOR_H_

#include <array>
#include <cstdint>

#include "absl/status/statusor.h"
#include "chaindag/machine/function.h"

namespace chaindag::test_machine {

using Word = uint16_t;
using Arguments = std::array<Word, 4>;

// All that code can observe or change, besides its registers. `operation` describes the access; it
// is null for a spill or a reload.
class Environment {
 public:
  virtual ~Environment() = default;

  static Word AddressOf(SymbolId symbol) { return 0x100 + 16 * symbol.index(); }
  static Word AddressOf(FrameId object) { return 0x8000 + 16 * object.index(); }

  virtual Word Read(const MemOperand* /*operation*/, Word address) { return memory[address]; }
  virtual void Write(const MemOperand* /*operation*/, Word address, Word value) {
    memory[address] = value;
  }
  virtual void Fence(const MemOperand& /*operation*/) {}
  virtual Word Call(const MemOperand& /*operation*/, Word argument) { return 3 * argument + 1; }

  absl::flat_hash_map<Word, Word> memory;  // Words, by their address.
};

// The function's result. Fails on an instruction that it does not know, or an endless loop.
absl::StatusOr<Word> Simulate(const MachineFunction& function, const Arguments& arguments,
                              Environment& environment);

}  // namespace chaindag::test_machine

#endif  // CHAINDAG_TESTS_TEST_MACHINE_SIMULATOR_H_
