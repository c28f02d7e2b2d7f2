// A module as the ObjectStreamer keeps it until the end: its bytes, and a list of all that happens
// between them.
//
//     bytes    55 48 89 e5 e8 00 00 00 00 85 c0            5d c3
//     items    │  └ rule      └ fixup: g        └ branch   └ label
//              └ section, align, label: f
//
// A branch has no bytes here, since its form is not known until Relax has run.

#ifndef CHAINDAG_OBJECT_RECORDING_H_
#define CHAINDAG_OBJECT_RECORDING_H_

#include <algorithm>
#include <array>
#include <cstdint>
#include <string>
#include <vector>

#include "chaindag/emit/streamer.h"

namespace chaindag::object {

struct Item {
  // Each with the fields that it uses.
  enum class Kind : uint8_t {
    kNothing,
    kText,         // The assembler reads text here, of unknown size.
    kCode,         // The bytes that follow are instructions,
    kData,         // or data.
    kSection,      // id
    kAlign,        // value
    kLabel,        // label
    kDeclare,      // id; flag: it is defined
    kSize,         // id, value
    kEnd,          // id: the symbol ends here
    kAlias,        // id; value: an index into `references`
    kCommon,       // id
    kZeros,        // value
    kReference,    // value: an index into `references`
    kFixup,        // label; value: the addend; detail: the FixupId; flag: the linker may relax it
    kBranch,       // id: an index into `branches`
    kBeginFrame,   //
    kRule,         // detail: the FrameRule; id: the register; value: the offset
    kPersonality,  // label: the table; value: the symbol that points to the function
    kEndFrame,     //
    kFile,         // id; value: an index into `paths`, where the directory follows file 0
    kLine,         // value: an index into `lines`
  };

  Label label() const { return {label_kind, id}; }

  Kind kind = Kind::kNothing;
  Label::Kind label_kind = Label::Kind::kNone;
  uint8_t detail = 0;
  bool flag = false;
  uint32_t id = 0;
  int64_t value = 0;
  size_t offset = 0;  // In `bytes`.
};
static_assert(sizeof(Item) == 24);

// One form of a branch.
struct Form {
  static constexpr size_t kLongest = 13;

  std::array<char, kLongest> bytes = {};
  uint8_t size = 0;
  uint8_t fixup_offset = 0;
  FixupId fixup = 0;
};

struct Branch {
  Label target;
  uint32_t form = 0;  // The one that it has, of those up to `last_form`.
  uint32_t last_form = 0;
  int32_t addend = 0;
  bool is_relaxable = false;  // By the linker.
  bool is_resolved = false;   // Its form's bytes hold the distance, so it needs no fixup.
};

// How much the MC layer must know of a block.
enum class Use : uint8_t { kNone, kByFixup, kByName };

struct Recording {
  // Blocks are numbered through the whole module.
  struct Function {
    SymbolId symbol;
    uint32_t first_block = 0;
  };

  const Function& FunctionOf(uint32_t block) const {
    return *--std::ranges::upper_bound(functions, block, {}, &Function::first_block);
  }

  std::string bytes;
  std::vector<Item> items;
  std::vector<const Section*> sections;
  std::vector<Function> functions;
  std::vector<Use> blocks;
  std::vector<Branch> branches;
  std::vector<Form> forms;
  std::vector<Reference> references;
  std::vector<std::string> paths;
  std::vector<SourceLine> lines;
};

}  // namespace chaindag::object

#endif  // CHAINDAG_OBJECT_RECORDING_H_
