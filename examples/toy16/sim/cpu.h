// Runs an image. It is strict, so that a compiler's mistakes show: a misaligned word, a stack that
// reaches the data, bits that are no instruction, and anything but vector arithmetic in a WHERE
// block all stop it.

#ifndef TOY16_SIM_CPU_H_
#define TOY16_SIM_CPU_H_

#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <ostream>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "decoder.h"

namespace toy16::sim {

struct Name {
  std::string text;
  int size = 0;
};
using Names = std::map<uint16_t, Name>;  // By address.

class Cpu {
 public:
  // Each access to memory is written to `trace`, unless that is null.
  Cpu(absl::string_view image, Names names, std::ostream* trace);

  // Gives the program's exit status. An error starts with the address of its instruction.
  absl::StatusOr<int> Run();

  uint64_t instructions() const { return instructions_; }
  // One for each instruction and for each access, and 15 more for a division.
  uint64_t cycles() const { return cycles_; }

  // ---- For the ROM ----

  uint16_t& reg(int number) { return registers_[number]; }
  uint8_t ReadByte(uint16_t address) { return *Access(address, 1, nullptr); }
  void WriteByte(uint16_t address, uint8_t value) { Access(address, 1, &value); }
  void Exit(int status) { exit_status_ = status; }
  void LimitStack(uint16_t lowest) { stack_limit_ = lowest; }
  void Fail(absl::string_view cause);

 private:
  static constexpr int kLanes = 8;
  using Vector = std::array<uint16_t, kLanes>;
  struct Flags {
    bool carry = false;
    bool zero = false;
    bool negative = false;
    bool overflow = false;

    bool Hold(Condition condition) const;
  };

  std::string Describe(uint16_t address) const;
  void Step(const Instruction& instruction);
  void StepVector(const Instruction& instruction);
  void Call(uint16_t address);
  void Return();
  uint16_t Compute(Op op, uint16_t a, uint16_t b, Flags& flags);

  // Stores `written`, unless that is null. Returns the bytes that are there afterwards.
  const uint8_t* Access(uint16_t address, size_t size, const uint8_t* written);
  uint16_t AddressOf(const Operand& operand) const;
  uint16_t Read(const Operand& operand, size_t size = 2);
  void Write(const Operand& operand, uint16_t value, size_t size = 2);

  const Names names_;
  std::ostream* trace_;
  std::vector<uint8_t> memory_;
  std::array<uint16_t, kStackPointer + 1> registers_ = {};
  std::array<Vector, 8> vectors_ = {};
  Flags flags_;
  std::array<Flags, kLanes> lane_flags_;
  std::optional<Condition> where_;
  uint16_t next_ = 0;     // The address of the next instruction.
  uint16_t current_ = 0;  // That of the last one outside the ROM.
  uint16_t stack_limit_ = 0;
  uint64_t instructions_ = 0;
  uint64_t cycles_ = 0;
  std::optional<int> exit_status_;
  absl::Status status_;
};

}  // namespace toy16::sim

#endif  // TOY16_SIM_CPU_H_
