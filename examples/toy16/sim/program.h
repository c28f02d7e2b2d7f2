// A toy16 program, assembled. Code and data have separate addresses: that of an instruction is its
// index.

#ifndef TOY16_SIM_PROGRAM_H_
#define TOY16_SIM_PROGRAM_H_

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"

namespace toy16::sim {

inline constexpr int kStackPointer = 12;
inline constexpr int kNoRegister = -1;
inline constexpr size_t kMemorySize = 0x10000;
// The memory below is for programs to use at fixed addresses.
inline constexpr size_t kDataStart = 0x200;

// clang-format off
enum class Op : uint8_t {
  kMov, kMovByte, kLea, kGetFlags, kPutFlags,
  kAddLow, kAddCarryLow, kAddHigh, kSub, kSubBorrow, kCmp, kAnd, kOr, kXor, kShl, kShr, kSar,
  kMul, kMulHigh, kDivSigned, kDivUnsigned, kSignExtend, kSet, kMoveIf,
  kJump, kCall, kReturn, kRom,
  kVectorMov, kVectorArithmetic,  // Only these two may be in a block.
  kVectorLoad, kVectorStore, kSplat, kGetLane, kPutLane, kVectorCmp, kWhere, kEndWhere,
};
enum class Condition : uint8_t { kAlways, kEq, kNe, kLt, kGe, kLe, kGt, kCry, kNoCry, kLs, kHi };
// clang-format on

struct Operand {
  enum Kind : char { kRegister = 'r', kVector = 'v', kImmediate = 'i', kMemory = 'm' };

  Kind kind = kImmediate;
  int reg = kNoRegister;  // Also the base of an address.
  uint16_t value = 0;     // Also its displacement.
};

struct Instruction {
  Op op = Op::kMov;
  Op lane_op = Op::kMov;  // Of kVectorArithmetic.
  Condition condition = Condition::kAlways;
  std::vector<Operand> operands;
  int line = 0;
};

struct Program {
  std::vector<Instruction> code;
  std::vector<uint8_t> data;                   // From address 0.
  std::map<uint16_t, std::string> data_names;  // By address.
  std::vector<uint16_t> constructors;
  uint16_t main = 0;
  std::vector<uint16_t> destructors;
};

// An error starts with its line number.
absl::StatusOr<Program> Assemble(absl::string_view text);

}  // namespace toy16::sim

#endif  // TOY16_SIM_PROGRAM_H_
