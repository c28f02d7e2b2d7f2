// Prints the contents of one section.
//
// Each instruction that the decoder offers is printed, read back as the assembler would, and kept
// only if that gives the same bytes and relocations. A first pass finds the instructions and the
// targets of branches. A second prints them with their labels.

#ifndef CHAINDAG_IMAGE_LISTING_H_
#define CHAINDAG_IMAGE_LISTING_H_

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "chaindag/dag/module.h"
#include "chaindag/object/instruction_reader.h"
#include "decoder.h"

namespace chaindag::image {

// A relocation, with its symbol as the text names it.
struct NamedRelocation {
  FixupId fixup = 0;
  SymbolId symbol;  // None for an absolute address.
  int64_t addend = 0;
};

struct ListedSection {
  absl::string_view bytes;
  uint64_t size = 0;  // Any more than `bytes` are zeros.
  bool is_code = false;
  std::optional<uint64_t> address;  // In an image.
  std::string label_prefix;         // For the labels that are made up.
  std::multimap<uint64_t, SymbolId> labels;
  std::multimap<uint64_t, NamedRelocation> relocations;
};

class Lister {
 public:
  // Both must outlive it.
  Lister(const ObjectTarget& machine, Module& module);

  // A local symbol at the offset, which is made up if there is none.
  SymbolId LabelAt(ListedSection& section, uint64_t offset);
  std::string List(ListedSection& section);

 private:
  class Pass;

  const ObjectTarget machine_;
  const std::vector<FixupDesc> fixups_;
  const Target without_encodings_;  // It prints even an added instruction as text.
  const Decoder decoder_;
  const object::InstructionReader reader_;
  Module& module_;
  const SymbolId some_label_;  // It stands for any, in the first pass.
};

}  // namespace chaindag::image

#endif  // CHAINDAG_IMAGE_LISTING_H_
