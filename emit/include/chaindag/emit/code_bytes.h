// The bytes of one instruction, made from its encoding.
//
// A branch may have several forms, from the shortest to the longest. Each names the same target
// once, and the object takes the first that reaches it:
//
//     out.Byte(0xeb);  out.Refer(Near8, target);  out.Otherwise();
//     out.Byte(0xe9);  out.Refer(Near32, target);

#ifndef CHAINDAG_EMIT_CODE_BYTES_H_
#define CHAINDAG_EMIT_CODE_BYTES_H_

#include <array>
#include <cstdint>
#include <optional>

#include "absl/container/inlined_vector.h"
#include "absl/status/status.h"
#include "absl/types/span.h"
#include "chaindag/emit/asm_syntax.h"
#include "chaindag/machine/operand.h"
#include "chaindag/target/target.h"

namespace chaindag {

// So many bytes in the machine's order, as one number.
uint64_t ReadNumber(const char* bytes, uint32_t size, bool big_endian);
void WriteNumber(char* bytes, uint32_t size, bool big_endian, uint64_t value);

// In these two, `value` is an address, or for a relative fixup its distance from `bytes`.
inline bool Reaches(const FixupDesc& fixup, int64_t value) {
  return value >= fixup.min && value <= fixup.max;
}
// The error is a cause that follows the value's name, as in "is out of reach: ...".
absl::Status ApplyFixup(const FixupDesc& fixup, int64_t value, bool big_endian, char* bytes);

class CodeBytes {
 public:
  // As the ids of successors: the start and the end of the whole instruction.
  static constexpr uint32_t kOwnStart = UINT32_MAX - 1;
  static constexpr uint32_t kOwnEnd = UINT32_MAX;

  // Bytes that are to hold an address.
  struct Reference {
    uint32_t offset = 0;
    FixupId fixup = 0;
    Operand target;  // A symbol or a successor, with an offset.
  };

  // Both must outlive it.
  CodeBytes(const Target& target, const AsmSyntax& syntax) : target_(&target), syntax_(&syntax) {}

  const Target& target() const { return *target_; }

  // The condition that its bundle gives the instruction, if any.
  std::optional<Cond> predicate;

  // ---- Writing ----

  // An instruction of the description, with its machine operands. A number in place of a block is
  // a distance or an address, as its Fixup has it.
  void Add(MachineOpcode opcode, absl::Span<const Operand> operands);
  void Byte(uint8_t byte) { *Room(1) = static_cast<char>(byte); }
  // In the machine's byte order.
  void Number(uint64_t value, uint32_t size);
  // As many bytes as the fixup's Size, for a symbol or a successor. Until then they hold `bits`.
  void Refer(FixupId fixup, const Operand& target, uint64_t bits = 0);
  // Ends one form of a branch, and begins a longer one.
  void Otherwise() { form_ends_.push_back(size_); }
  // The register's HWEncoding, or the condition's Encoding. It fails if there is none.
  uint32_t NumberOf(const Operand& operand) {
    const int32_t number = operand.is_physical() ? target_->reg(operand.phys()).encoding : -1;
    return number >= 0 ? number : NumberOfOther(operand);
  }
  void Fail(absl::string_view cause);

  // ---- Reading ----

  // All its forms, one after another.
  absl::string_view bytes() const { return {bytes_.data(), size_}; }
  absl::Span<const Reference> references() const { return references_; }
  // Of each form but the last.
  absl::Span<const uint32_t> form_ends() const { return form_ends_; }
  // It names the instruction.
  const absl::Status& status() const { return status_; }
  // For the next instruction. An error stays.
  void Clear() {
    size_ = 0;
    references_.resize(0);
    form_ends_.resize(0);
  }

 private:
  static constexpr uint32_t kLongest = UINT8_MAX;

  char* Room(uint32_t size) {
    if (size_ + size > kLongest) [[unlikely]]
      Overflow();
    size_ += size;
    return bytes_.data() + size_ - size;
  }
  void Overflow();
  uint32_t NumberOfOther(const Operand& operand);
  void AddInst(const EncodingDesc& encoding, absl::Span<const Operand> operands);
  uint64_t ValueOf(const FieldDesc& field, const Operand& operand);
  uint64_t ValueOfConstant(const FieldDesc& field, const Operand& operand);

  const Target* target_;
  const AsmSyntax* syntax_;
  MachineOpcode opcode_ = kNoOpcode;  // The outermost that is being added.
  uint32_t size_ = 0;
  std::array<char, kLongest> bytes_;
  absl::InlinedVector<Reference, 4> references_;
  absl::InlinedVector<uint32_t, 4> form_ends_;
  absl::Status status_;
};

}  // namespace chaindag

#endif  // CHAINDAG_EMIT_CODE_BYTES_H_
