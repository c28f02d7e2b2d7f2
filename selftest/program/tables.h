// The program's constant data: a record for each probe, which points to all else.
//
// A *field list* is words in pairs, a size and an address, up to a size of 0. A probe's *cases* are
// bytes: those of the inputs and then those of the outputs, for each case in turn.

#ifndef CHAINDAG_SELFTEST_PROGRAM_TABLES_H_
#define CHAINDAG_SELFTEST_PROGRAM_TABLES_H_

#include <cstddef>
#include <cstdint>

#include "absl/status/statusor.h"
#include "chaindag/codegen/compiler.h"
#include "probe.h"

namespace chaindag::selftest {

// The words of a record. Each is an address.
enum RecordWord : uint8_t {
  kFunction,
  kName,  // These two are texts.
  kText,
  kOccupants,  // For each, its size in one byte and its register's name as a text. Then a 0.
  kInputs,     // These three are field lists.
  kOutputs,
  kKept,
  kCases,
  kCasesEnd,
  kRecordWords,
};

struct Tables {
  uint8_t address_space = 0;  // That in which the machine keeps jump tables, such as flash.
  // The first record is a control. Of its two cases the second is wrong, in its last byte.
  SymbolId records;
  size_t num_records = 0;  // With the control.
  SymbolId bytes;          // It begins with the background, enough for any probe's kept fields.
  uint64_t size = 0;       // Of them all.
};

inline constexpr int64_t kControlCaseBytes = 4;

// Declares the variables, no larger than the tests need. The probes can then be compiled.
absl::Status DefineAreas(const Subject& subject, absl::Span<const PatternTest> tests,
                         Compiler& compiler);
absl::StatusOr<Tables> DefineTables(const Subject& subject, absl::Span<const PatternTest> tests,
                                    Compiler& compiler);

}  // namespace chaindag::selftest

#endif  // CHAINDAG_SELFTEST_PROGRAM_TABLES_H_
