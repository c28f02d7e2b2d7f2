// Finds the instructions that some bytes can be, by running their encodings backwards.

#ifndef CHAINDAG_IMAGE_DECODER_H_
#define CHAINDAG_IMAGE_DECODER_H_

#include <cstdint>
#include <optional>
#include <vector>

#include "chaindag/machine/operand.h"
#include "chaindag/target/target.h"

namespace chaindag::image {

struct Decoded {
  // An operand for which a symbol may stand.
  struct Slot {
    uint8_t position = 0;
    uint32_t offset = 0;  // Of the bytes that its fixups fill.
    const FieldDesc* field = nullptr;
  };

  MachineOpcode opcode = kNoOpcode;
  uint32_t size = 0;
  std::vector<Operand> operands;  // A target is a number: a distance or an address.
  std::vector<Slot> slots;
};

class Decoder {
 public:
  // The target must outlive it.
  explicit Decoder(const Target& target);

  // Those that `bytes` may begin with, the likeliest first. Encoding one need not give those bytes
  // again, since it looks at neither transforms nor hooks.
  std::vector<Decoded> Candidates(absl::string_view bytes) const;

 private:
  std::optional<Decoded> Decode(MachineOpcode opcode, absl::string_view bytes) const;
  std::optional<Decoded> DecodeSteps(MachineOpcode opcode, absl::string_view bytes) const;
  bool DecodeField(const FieldDesc& field, uint64_t value, Decoded& decoded) const;
  bool DecodeRegister(const FieldDesc& field, uint64_t value, Decoded& decoded) const;

  const Target& target_;
  std::vector<MachineOpcode> statements_;
};

// The field's fixup for a plain symbol, or else its first.
const FixupDesc& PlainFixupOf(const Target& target, const FieldDesc& field);

}  // namespace chaindag::image

#endif  // CHAINDAG_IMAGE_DECODER_H_
