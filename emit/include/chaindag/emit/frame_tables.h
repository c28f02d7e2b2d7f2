// What tells an unwinder or a debugger about one function's frame.

#ifndef CHAINDAG_EMIT_FRAME_TABLES_H_
#define CHAINDAG_EMIT_FRAME_TABLES_H_

#include <cstdint>

namespace chaindag {

struct FrameTables {
  enum class Entry : uint8_t { kNone, kCannotUnwind, kUnwinds };

  bool call_frame_information = false;  // .cfi directives.
  Entry entry = Entry::kNone;           // In the machine's own tables.
  bool is_for_debugger = false;         // Only a debugger wants the directives.
};

}  // namespace chaindag

#endif  // CHAINDAG_EMIT_FRAME_TABLES_H_
