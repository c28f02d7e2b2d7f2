// Checked access to TableGen records, and the storage for the tables made from them.
//
// LLVM's own accessors exit when a field is unset. These note the first error, with its place,
// and return something harmless, so a reader checks for failure only between its stages.

#ifndef CHAINDAG_TARGET_READER_RECORDS_H_
#define CHAINDAG_TARGET_READER_RECORDS_H_

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/status/status.h"
#include "chaindag/target/tables.h"
#include "llvm/Support/SourceMgr.h"
#include "llvm/TableGen/Record.h"

namespace chaindag {

using Record = llvm::Record;
using RecordList = std::vector<const Record*>;

inline absl::string_view View(llvm::StringRef text) { return {text.data(), text.size()}; }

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

class Records {
 public:
  Records(const llvm::RecordKeeper& keeper, const llvm::SourceMgr& sources, OwnedTables& out)
      : keeper_(keeper), sources_(sources), out_(out) {}

  OwnedTables& out() const { return out_; }
  const TargetTables& tables() const { return out_.tables; }
  const absl::Status& status() const { return status_; }
  bool ok() const { return status_.ok(); }
  void Fail(const Record* record, absl::string_view cause);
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
  absl::string_view Name(const Record* record) { return out_.KeepText(View(record->getName())); }

  int64_t Int(const Record* record, llvm::StringRef field);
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

 private:
  template <typename Init>
  const Init* Field(const Record* record, llvm::StringRef field);
  template <typename Init>
  std::vector<const Init*> List(const Record* record, llvm::StringRef field);

  const llvm::RecordKeeper& keeper_;
  const llvm::SourceMgr& sources_;
  OwnedTables& out_;
  absl::flat_hash_map<const Record*, size_t> indices_;
  absl::Status status_;
  const TargetTables* base_ = nullptr;
  size_t first_extra_file_ = SIZE_MAX;
};

// The record that `init` names, or null.
inline const Record* AsRecord(const llvm::Init* init) {
  const auto* def = llvm::dyn_cast_or_null<llvm::DefInit>(init);
  return def != nullptr ? def->getDef() : nullptr;
}

inline bool IsRegister(OperandDesc::Kind kind) {
  return kind == OperandDesc::Kind::kRegister || kind == OperandDesc::Kind::kFixedRegister;
}

// Runs all the stages.
void ReadTables(Records& records, const Record* machine);

// The stages of reading, in order. Each fills its part of the tables.
void ReadTargetNodes(Records& records);
std::vector<InstrDesc> ReadInstructions(Records& records);
// Also gives each instruction the effects of those that it expands to.
void ReadExpansions(Records& records, std::vector<InstrDesc>& instructions);
// Also completes the instructions with what their patterns imply.
void ReadPatterns(Records& records, std::vector<InstrDesc>& instructions);
void CheckExpansions(Records& records, absl::Span<const InstrDesc> instructions);
void ReadModels(Records& records);

// What `op` does to an operand of this kind. Errors are reported at `owner`.
OperandTransform ReadTransform(Records& records, const Record* owner, const Record* op,
                               OperandDesc::Kind operand);

}  // namespace chaindag

#endif  // CHAINDAG_TARGET_READER_RECORDS_H_
