// Takes an instruction apart, as toy16's hardware does. It shares nothing with the description, so
// a mistake in either one shows.

#ifndef TOY16_SIM_DECODER_H_
#define TOY16_SIM_DECODER_H_

#include <cstdint>
#include <optional>

namespace toy16::sim {

inline constexpr int kStackPointer = 12;
inline constexpr int kNoRegister = 15;

// In the order of their numbers. Those of vectors count from kVectorMov.
// clang-format off
enum class Op : uint8_t {
  kNone, kMov, kMovByte, kLea, kGetFlags, kPutFlags,
  kAddLow, kAddCarryLow, kAddHigh, kSub, kSubBorrow, kCmp, kAnd, kOr, kXor, kShl, kShr, kSar,
  kMul, kMulHigh, kDivSigned, kDivUnsigned, kSignExtend, kSet, kJump, kCall, kReturn,
  kVectorMov, kVectorLoad, kVectorStore, kSplat, kClear, kGetLane, kPutLane, kVectorCmp,
  kWhere, kEndWhere, kVectorArithmetic,
};
enum class Condition : uint8_t { kAlways, kEq, kNe, kLt, kGe, kLe, kGt, kCry, kNoCry, kLs, kHi };
// clang-format on

struct Operand {
  enum Kind : uint8_t { kRegister, kImmediate, kMemory };

  Kind kind = kImmediate;
  int reg = kNoRegister;  // Also a vector register, or the base of an address.
  uint16_t value = 0;     // Also its displacement.
};

struct Instruction {
  Op op = Op::kNone;
  Op lane_op = Op::kNone;  // Of kVectorArithmetic.
  Condition condition = Condition::kAlways;
  Operand source;
  Operand destination;
  int third = 0;  // A lane, or the left operand of kVectorArithmetic.
  int size = 2;
};

// There must be six bytes to read. Nothing if they begin with no instruction.
std::optional<Instruction> Decode(const uint8_t* bytes);

}  // namespace toy16::sim

#endif  // TOY16_SIM_DECODER_H_
