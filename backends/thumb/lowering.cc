// Addresses, the constants that an instruction can hold, and doubles as pairs of words.

#include <bit>

#include "hooks.h"

namespace chaindag::thumb {
namespace {

// Whether vmov holds the float with these bits: four bits of fraction, and an exponent from -3
// to 4.
bool IsShortFloat(uint32_t word) {
  const uint32_t exponent = word >> 23 & 0xff;
  return (word & 0x7ffff) == 0 && exponent >= 127 - 3 && exponent <= 127 + 4;
}

// A double moves to and from two core registers, where the builder would take it through memory.
std::optional<Value> MoveDouble(Builder& builder, Value value, Type to) {
  if (value.type() == i64 && to == f64)
    return builder.TargetNode(join_words, WordsOf(builder, value))[0];
  if (value.type() != f64 || to != i64) return std::nullopt;
  const std::optional<DagOperation> source = builder.Definition(value);
  const bool was_joined = source && source->opcode == Opcode::kTarget && source->node == join_words;
  const Values words = was_joined ? source->operands : builder.TargetNode(split_words, {value});
  return JoinWords(builder, words[0], words[1]);
}

}  // namespace

bool IsModified(uint32_t word) {
  if (word == 0 || word >> std::countr_zero(word) <= 0xff) return true;
  return word == (word & 0xff) * 0x01010101 || word == (word & 0xff) * 0x00010001 ||
         word == (word & 0xff00) * 0x00010001;
}

bool FitsNarrowOffset(uint8_t mode, bool from_stack_pointer, int64_t offset) {
  const int64_t size = mode == byte_addr ? 1 : mode == half_addr ? 2 : 4;
  if (mode == signed_addr || offset < 0 || offset % size != 0) return false;
  return from_stack_pointer ? size == 4 && offset <= 1020
                            : mode != frame_addr && offset <= 31 * size;
}

bool FitsOffset(const Processor& processor, uint8_t mode, bool from_stack_pointer, int64_t offset) {
  if (mode == float_addr) return offset % 4 == 0 && std::abs(offset) <= 1020;
  if (!processor.is_thumb2) return FitsNarrowOffset(mode, from_stack_pointer, offset);
  return offset >= (mode == frame_addr ? 0 : -255) && offset <= 4095;
}

Value Lowering::ThreadPointer(Builder& builder) const {
  const Value reader =
      builder.SymbolLeaf(builder.dag().module().LibraryFunction("__aeabi_read_tp"));
  return builder.Instruction(processor_.has_long_calls ? THREAD_POINTERr : THREAD_POINTER, i32,
                             {reader});
}

// Linking is static, so every thread-local lies at a fixed distance from the thread pointer.
Value Lowering::GlobalAddress(Builder& builder, SymbolId symbol) const {
  if (builder.dag().module()[symbol].tls == Symbol::Tls::kNone) return builder.SymbolLeaf(symbol);
  if (processor_.is_execute_only) builder.Fail("unsupported: a thread-local in execute-only code");
  const Value offset = builder.SymbolLeaf(symbol, 0, kThreadOffset);
  return builder.Add(ThreadPointer(builder), offset);
}

// Any frame object will do: it only brings the instruction to ResolveFrameAddress.
Value Lowering::ReturnAddress(Builder& builder) const {
  return builder.Instruction(LDRlink, i32, {builder.Alloca(4, 4).address});
}

std::vector<Opcode> Lowering::LoweredOpcodes() const {
  std::vector<Opcode> opcodes;
  if (processor_.is_thumb2) opcodes = {Opcode::kAdd, Opcode::kMul};
  if (processor_.fpu == Fpu::kV5Double) opcodes.push_back(Opcode::kBitcast);
  return opcodes;
}

std::optional<Value> Lowering::Lower(Builder& builder, const DagOperation& operation) const {
  const Values& operands = operation.operands;
  if (operation.opcode == Opcode::kBitcast) return MoveDouble(builder, operands[0], operation.type);
  if (operation.type != i64) return std::nullopt;
  return operation.opcode == Opcode::kMul ? LongProduct(builder, operands[0], operands[1])
                                          : LongSum(processor_, builder, operands[0], operands[1]);
}

bool Lowering::HasShape(uint8_t shape, int64_t value) const {
  const auto word = static_cast<uint32_t>(value);
  switch (shape) {
    case kModified:
      return IsModified(word);
    case kInvertedModified:
      return IsModified(~word);
    case kNegatedModified:
      return IsModified(-word);
    case kLowMask:
      return word != 0 && std::has_single_bit(word + 1);
    case kHighMask:
      return word != ~0U && std::has_single_bit(-word);
    case kShortFloat:
      return IsShortFloat(word);
    default:
      return !IsModified(value < 0 ? -word : word);
  }
}

bool Lowering::IsLegalAddress(uint8_t mode, const Address& address) const {
  if (address.symbol || !address.has_base()) return false;
  if (address.index) {
    return address.base && mode != frame_addr && mode != float_addr && address.offset == 0 &&
           (address.shift == 0 || processor_.is_thumb2);
  }
  if (mode == frame_addr) return static_cast<bool>(address.frame);
  if (address.frame) return processor_.is_thumb2 || mode == word_addr;
  return FitsOffset(processor_, mode, address.stack_pointer, address.offset);
}

// These cores enter a handler as an ordinary function, and save the floating-point unit's registers
// themselves. Only floats ever go into those.
bool Lowering::Satisfies(absl::string_view name) const {
  return name == "interrupt" || name == "arm_aapcscc" || name == "arm_aapcs_vfpcc" ||
         name == "noimplicitfloat" || (name == "use-soft-float" && !processor_.has_fpu());
}

}  // namespace chaindag::thumb
