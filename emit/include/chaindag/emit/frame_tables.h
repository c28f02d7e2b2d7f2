// What tells an unwinder or a debugger about one function's frame.

#ifndef CHAINDAG_EMIT_FRAME_TABLES_H_
#define CHAINDAG_EMIT_FRAME_TABLES_H_

#include <cstdint>

namespace chaindag {

struct FrameTables {
  enum class Entry : uint8_t { kNone, kCannotUnwind, kUnwinds };

  // Whether a running program can unwind through the frame.
  bool unwinds() const {
    return entry == Entry::kUnwinds || (call_frame_information && !is_for_debugger);
  }

  bool call_frame_information = false;  // .cfi directives.
  Entry entry = Entry::kNone;           // In the machine's own tables.
  bool is_for_debugger = false;         // Only a debugger wants the directives.
};

}  // namespace chaindag

#endif  // CHAINDAG_EMIT_FRAME_TABLES_H_
