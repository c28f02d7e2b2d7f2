// Checked access to TableGen records, and the storage for the tables made from them.
//
// LLVM's own accessors exit when a field is unset. These note an error, with its place, and return
// something harmless.
//
// To find several errors in one run, the reader takes a description in pieces: a register, a
// template, a pattern. Each piece runs under Try, and only its first error counts, since later ones
// may follow from that. A record that is left unusable is abandoned, and a piece that needs it
// stops without a word.

#ifndef CHAINDAG_TARGET_READER_RECORDS_H_
#define CHAINDAG_TARGET_READER_RECORDS_H_

#include <cstdint>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/container/flat_hash_set.h"
#include "absl/status/status.h"
#include "chaindag/target/tables.h"
#include "error_list.h"
#include "llvm/Support/SourceMgr.h"
#include "llvm/TableGen/Record.h"

namespace chaindag {

using Record = llvm::Record;
using RecordList = std::vector<const Record*>;

// Tables, and all that they point at.
struct OwnedTables {
  template <typename T>
  absl::Span<const T> Keep(std::vector<T> elements) {
    const auto kept = std::make_shared<const std::vector<T>>(std::move(elements));
    storage.push_back(kept);
    return *kept;
  }
  absl::string_view KeepText(absl::string_view text) {
    return {Keep(std::vector<char>(text.begin(), text.end())).data(), text.size()};
  }

  TargetTables tables;
  std::vector<std::shared_ptr<const void>> storage;
};

// What the parser leaves.
struct ParsedFiles {
  llvm::SourceMgr sources;
  llvm::RecordKeeper keeper;
  std::vector<std::string> paths;  // Of the included files that came from disk.
  // Names that nothing defines. Each has an error, and an empty record that stands in for it.
  std::vector<std::string> undefined;
  ErrorList errors;
};

class Records {
 public:
  Records(const ParsedFiles& parsed, OwnedTables& out);

  OwnedTables& out() const { return out_; }
  const TargetTables& tables() const { return out_.tables; }
  // All the errors so far.
  absl::Status status() const { return errors_.status(); }

  // Reads one piece, and returns whether that went well.
  template <typename Read>
  bool Try(Read read) {
    const bool outer_failed = std::exchange(failed_, false);
    read();
    return !std::exchange(failed_, outer_failed);
  }
  // The same for each record, as a piece of its own.
  template <typename Read>
  bool TryEach(const RecordList& all, Read read) {
    bool all_well = true;
    for (const Record* record : all) all_well &= Try([&] { read(record); });
    return all_well;
  }
  // These two are about the piece that is being read.
  bool ok() const { return !failed_; }
  void Fail(const Record* record, absl::string_view cause);
  // An error that spoils nothing else, so the piece goes on.
  void Report(const Record* record, absl::string_view cause);
  void Abandon(const Record* record) { abandoned_.insert(record); }
  // False if it was abandoned, which fails the piece.
  bool Need(const Record* record);
  // "file.td:12". For a record from a multiclass, the line within the multiclass.
  std::string Place(const Record* record) const;

  // Says that the files from this one on, counted from 1, add to the description of `base`.
  void Extend(const TargetTables& base, size_t first_extra_file) {
    base_ = &base;
    first_extra_file_ = first_extra_file;
  }
  // Null unless a description is being extended.
  const TargetTables* base() const { return base_; }
  bool IsExtra(const Record* record) const {
    return sources_.FindBufferContainingLoc(record->getLoc().back()) >= first_extra_file_;
  }

  // In order of definition.
  RecordList All(llvm::StringRef class_name) const;
  // Numbers them from `first`, for IndexOf.
  RecordList Number(llvm::StringRef class_name, size_t first, size_t limit);
  size_t IndexOf(const Record* record);
  // The record that `init` names. Null if it names none, or one that was abandoned.
  const Record* RecordOf(const llvm::Init* init);
  absl::string_view Name(const Record* record) { return out_.KeepText(View(record->getName())); }

  int64_t Int(const Record* record, llvm::StringRef field);
  // One that is out of the range is reported, and gives `least`.
  int64_t Int(const Record* record, llvm::StringRef field, int64_t least, int64_t greatest);
  bool Bit(const Record* record, llvm::StringRef field);
  absl::string_view Text(const Record* record, llvm::StringRef field);
  // Null after an error.
  const llvm::DagInit* Tree(const Record* record, llvm::StringRef field);
  const Record* Def(const Record* record, llvm::StringRef field);
  // Null if it is unset.
  static const Record* OptionalDef(const Record* record, llvm::StringRef field);
  std::vector<int64_t> Ints(const Record* record, llvm::StringRef field);
  RecordList Defs(const Record* record, llvm::StringRef field);
  std::vector<const llvm::DagInit*> Trees(const Record* record, llvm::StringRef field);

  Type TypeOf(const Record* value_type);
  std::vector<Type> Types(const Record* record, llvm::StringRef field);
  PhysReg Reg(const Record* reg) { return static_cast<PhysReg>(IndexOf(reg)); }
  std::vector<PhysReg> Regs(const Record* record, llvm::StringRef field);
  UnitMask Units(const Record* record, llvm::StringRef field);
  FeatureMask Requirements(const Record* record);
  // Of a class, a view, or a flags register.
  ClassId ClassOf(const Record* record);
  // kNoOpcode if the field is unset.
  MachineOpcode OpcodeOf(const Record* record, llvm::StringRef field);

 private:
  template <typename Init>
  const Init* Field(const Record* record, llvm::StringRef field);
  template <typename Init>
  std::vector<const Init*> List(const Record* record, llvm::StringRef field);

  const llvm::RecordKeeper& keeper_;
  const llvm::SourceMgr& sources_;
  OwnedTables& out_;
  absl::flat_hash_map<const Record*, size_t> indices_;
  absl::flat_hash_set<const Record*> abandoned_;
  ErrorList errors_;
  bool failed_ = false;
  const TargetTables* base_ = nullptr;
  size_t first_extra_file_ = SIZE_MAX;
};

inline bool IsRegister(OperandDesc::Kind kind) {
  return kind == OperandDesc::Kind::kRegister || kind == OperandDesc::Kind::kFixedRegister;
}

// Runs all the stages.
void ReadTables(Records& records, const Record* machine);

// The stages of reading, in order. Each fills its part of the tables, and those that return false
// have left nothing for the rest to build on.
bool ReadRegisters(Records& records);
bool ReadClasses(Records& records);
bool ReadMachine(Records& records, const Record* machine);
void ReadTargetNodes(Records& records);
std::vector<InstrDesc> ReadInstructions(Records& records);
// Also gives each instruction the Size and the Reach that follow.
void ReadEncodings(Records& records, const Record* machine, std::vector<InstrDesc>& instructions);
// The fields by which one instruction names another.
void LinkInstructions(Records& records, std::vector<InstrDesc>& instructions);
// Also gives each instruction the effects of those that it expands to.
void ReadExpansions(Records& records, std::vector<InstrDesc>& instructions);
// Also completes the instructions with what their patterns imply, which takes all of those.
bool ReadPatterns(Records& records, std::vector<InstrDesc>& instructions);
void CheckExpansions(Records& records, absl::Span<const InstrDesc> instructions);
void CheckSpellings(Records& records, const Record* machine);
void CheckMoves(Records& records);
void ReadModels(Records& records);

// What `op` does to an operand of this kind. Errors are reported at `owner`.
OperandTransform ReadTransform(Records& records, const Record* owner, const Record* op,
                               OperandDesc::Kind operand);

}  // namespace chaindag

#endif  // CHAINDAG_TARGET_READER_RECORDS_H_
