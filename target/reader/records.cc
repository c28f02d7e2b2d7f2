#include "records.h"

#include <algorithm>

#include "absl/strings/str_cat.h"

namespace chaindag {
namespace {

const Record* AsRecord(const llvm::Init* init) {
  const auto* def = llvm::dyn_cast_or_null<llvm::DefInit>(init);
  return def != nullptr ? def->getDef() : nullptr;
}

}  // namespace

Records::Records(const ParsedFiles& parsed, OwnedTables& out)
    : keeper_(parsed.keeper), sources_(parsed.sources), out_(out), errors_(parsed.errors) {
  for (const std::string& name : parsed.undefined) Abandon(keeper_.getDef(name));
}

std::string Records::Place(const Record* record) const {
  return PlaceOf(sources_, record->getLoc().front());
}

void Records::Fail(const Record* record, absl::string_view cause) {
  if (!std::exchange(failed_, true)) Report(record, cause);
}

void Records::Report(const Record* record, absl::string_view cause) {
  errors_.Add(sources_, *record, cause);
}

bool Records::Need(const Record* record) {
  if (!abandoned_.contains(record)) return true;
  failed_ = true;
  return false;
}

const Record* Records::RecordOf(const llvm::Init* init) {
  const Record* record = AsRecord(init);
  return Need(record) ? record : nullptr;
}

RecordList Records::All(llvm::StringRef class_name) const {
  RecordList all = keeper_.getAllDerivedDefinitionsIfDefined(class_name);
  std::ranges::sort(all, {}, &Record::getID);
  return all;
}

RecordList Records::Number(llvm::StringRef class_name, size_t first, size_t limit) {
  RecordList all = All(class_name);
  if (first + all.size() > limit) {
    Fail(all[limit - first], absl::StrCat("a machine has room for ", limit - first,
                                          " records of class ", View(class_name)));
    all.resize(limit - first);
  }
  for (const Record* record : all) indices_[record] = first++;
  return all;
}

size_t Records::IndexOf(const Record* record) {
  if (record == nullptr) return 0;
  Need(record);
  const auto found = indices_.find(record);
  if (found != indices_.end()) return found->second;
  Fail(record, "this kind of record cannot be used here");
  return 0;
}

template <typename Init>
const Init* Records::Field(const Record* record, llvm::StringRef field) {
  if (record == nullptr) return nullptr;
  const llvm::RecordVal* value = record->getValue(field);
  const Init* init = value != nullptr ? llvm::dyn_cast<Init>(value->getValue()) : nullptr;
  if (init == nullptr) Fail(record, absl::StrCat(View(field), " needs a value"));
  return init;
}

template <typename Init>
std::vector<const Init*> Records::List(const Record* record, llvm::StringRef field) {
  std::vector<const Init*> elements;
  const auto* list = Field<llvm::ListInit>(record, field);
  if (list == nullptr) return elements;
  for (const llvm::Init* element : *list) {
    if (const auto* init = llvm::dyn_cast<Init>(element)) {
      elements.push_back(init);
    } else {
      Fail(record, absl::StrCat("an element of ", View(field), " needs a value"));
    }
  }
  return elements;
}

int64_t Records::Int(const Record* record, llvm::StringRef field) {
  const auto* init = Field<llvm::IntInit>(record, field);
  return init != nullptr ? init->getValue() : 0;
}

int64_t Records::Int(const Record* record, llvm::StringRef field, int64_t least, int64_t greatest) {
  const auto* init = Field<llvm::IntInit>(record, field);
  if (init == nullptr) return least;
  if (init->getValue() >= least && init->getValue() <= greatest) return init->getValue();
  Report(record, absl::StrCat(View(field), " must be from ", least, " to ", greatest));
  return least;
}

bool Records::Bit(const Record* record, llvm::StringRef field) {
  const auto* init = Field<llvm::BitInit>(record, field);
  return init != nullptr && init->getValue();
}

absl::string_view Records::Text(const Record* record, llvm::StringRef field) {
  const auto* init = Field<llvm::StringInit>(record, field);
  return init != nullptr ? out_.KeepText(View(init->getValue())) : "";
}

const llvm::DagInit* Records::Tree(const Record* record, llvm::StringRef field) {
  return Field<llvm::DagInit>(record, field);
}

const Record* Records::Def(const Record* record, llvm::StringRef field) {
  return AsRecord(Field<llvm::DefInit>(record, field));
}

const Record* Records::OptionalDef(const Record* record, llvm::StringRef field) {
  const llvm::RecordVal* value = record != nullptr ? record->getValue(field) : nullptr;
  return value != nullptr ? AsRecord(value->getValue()) : nullptr;
}

std::vector<int64_t> Records::Ints(const Record* record, llvm::StringRef field) {
  std::vector<int64_t> values;
  for (const auto* init : List<llvm::IntInit>(record, field)) values.push_back(init->getValue());
  return values;
}

RecordList Records::Defs(const Record* record, llvm::StringRef field) {
  RecordList defs;
  for (const auto* init : List<llvm::DefInit>(record, field)) defs.push_back(init->getDef());
  return defs;
}

std::vector<const llvm::DagInit*> Records::Trees(const Record* record, llvm::StringRef field) {
  return List<llvm::DagInit>(record, field);
}

Type Records::TypeOf(const Record* value_type) {
  if (value_type == nullptr) return {};
  const int64_t bits = Int(value_type, "Bits");
  const int64_t lanes = Int(value_type, "Lanes");
  if (bits < 8 || bits > 128 || lanes < 0 || lanes > Type::kMaxLanes) {
    Fail(value_type, "a register's elements have from 8 to 128 bits");
    return {};
  }
  if (Bit(value_type, "IsFloat") && !IsFloatWidth(bits)) {
    Fail(value_type, "a float has 16, 32, 64, 80 or 128 bits");
    return {};
  }
  return {Bit(value_type, "IsFloat") ? Type::Kind::kFloat : Type::Kind::kInteger,
          static_cast<unsigned>(bits), static_cast<unsigned>(lanes)};
}

std::vector<Type> Records::Types(const Record* record, llvm::StringRef field) {
  std::vector<Type> types;
  for (const Record* type : Defs(record, field)) types.push_back(TypeOf(type));
  return types;
}

std::vector<PhysReg> Records::Regs(const Record* record, llvm::StringRef field) {
  std::vector<PhysReg> regs;
  for (const Record* reg : Defs(record, field)) regs.push_back(Reg(reg));
  return regs;
}

UnitMask Records::Units(const Record* record, llvm::StringRef field) {
  UnitMask units = 0;
  for (const Record* reg : Defs(record, field)) units |= tables().registers[IndexOf(reg)].units;
  return units;
}

FeatureMask Records::Requirements(const Record* record) {
  FeatureMask mask = 0;
  for (const Record* feature : Defs(record, "Requires")) mask |= FeatureMask{1} << IndexOf(feature);
  return mask;
}

ClassId Records::ClassOf(const Record* record) {
  if (record != nullptr && record->isSubClassOf("FlagsRegister")) {
    // Their classes follow the declared ones.
    const RecordList flags = All("FlagsRegister");
    return static_cast<ClassId>(All("RegisterClass").size() +
                                (std::ranges::find(flags, record) - flags.begin()));
  }
  const bool is_view = record != nullptr && record->isSubClassOf("RegisterView");
  return static_cast<ClassId>(IndexOf(is_view ? Def(record, "Class") : record));
}

MachineOpcode Records::OpcodeOf(const Record* record, llvm::StringRef field) {
  const Record* instruction = OptionalDef(record, field);
  return instruction != nullptr ? static_cast<MachineOpcode>(IndexOf(instruction)) : kNoOpcode;
}

}  // namespace chaindag
