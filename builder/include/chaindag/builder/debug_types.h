// The types, functions and variables that most languages have, each described in one call. For the
// rest, use DebugEntries itself. A type that is none is void. docs/debugging.md has an example.

#ifndef CHAINDAG_BUILDER_DEBUG_TYPES_H_
#define CHAINDAG_BUILDER_DEBUG_TYPES_H_

#include <cstdint>

#include "absl/strings/string_view.h"
#include "chaindag/dag/debug_info.h"

namespace chaindag {

struct DebugType {
  DebugEntryId entry;
  uint32_t bytes = 0;
};

class DebugTypes {
 public:
  enum class Encoding : uint8_t { kBoolean, kSigned, kUnsigned, kCharacter, kFloat };

  // `info` must outlive it.
  DebugTypes(DebugInfo& info, uint32_t pointer_bytes)
      : info_(info), pointer_bytes_(pointer_bytes) {}

  DebugType Scalar(absl::string_view name, Encoding encoding, uint32_t bytes);
  DebugType Pointer(DebugType to);
  DebugType Array(DebugType element, uint32_t count);
  // Its members are added afterwards, so they may point to it.
  DebugType Struct(absl::string_view name, uint32_t bytes);
  void AddMember(DebugType to, absl::string_view name, DebugType type, uint32_t offset);

  // Gives the position at which it opens, for FunctionOptions::position.
  PositionId Function(absl::string_view name, DebugType result, SourceFileId file, uint32_t line);
  // Gives the position at which it opens, within the function or the block of `outer`.
  PositionId Block(PositionId outer, uint32_t line);
  // Another position in the same function and block.
  PositionId Line(PositionId scope, uint32_t line, uint32_t column = 0);

  // These two are declared at `where`. Add the parameters first, in their order.
  LocalId Parameter(PositionId where, absl::string_view name, DebugType type);
  LocalId Local(PositionId where, absl::string_view name, DebugType type);
  void Global(SymbolId symbol, absl::string_view name, DebugType type);

 private:
  DebugEntryId Named(uint16_t tag, DebugEntryId parent, absl::string_view name, DebugType type);
  DebugInfo::Position At(PositionId id) const;
  DebugEntryId ScopeAt(PositionId id) const;
  LocalId AddLocal(uint16_t tag, PositionId where, absl::string_view name, DebugType type);

  DebugInfo& info_;
  uint32_t pointer_bytes_;
};

}  // namespace chaindag

#endif  // CHAINDAG_BUILDER_DEBUG_TYPES_H_
