#include "records.h"

#include <algorithm>

#include "absl/strings/str_cat.h"
#include "llvm/Support/Path.h"

namespace chaindag {
namespace {

std::string PlaceOf(const llvm::SourceMgr& sources, llvm::SMLoc location) {
  const unsigned buffer = sources.FindBufferContainingLoc(location);
  if (buffer == 0) return "?";
  const llvm::StringRef path = sources.getMemoryBuffer(buffer)->getBufferIdentifier();
  return absl::StrCat(View(llvm::sys::path::filename(path)), ":",
                      sources.FindLineNumber(location, buffer));
}

}  // namespace

std::string Records::Place(const Record* record) const {
  return PlaceOf(sources_, record->getLoc().front());
}

void Records::Fail(const Record* record, absl::string_view cause) {
  if (!ok()) return;
  std::string message = absl::StrCat(Place(record), ": ");
  if (!record->isAnonymous()) absl::StrAppend(&message, View(record->getName()), ": ");
  absl::StrAppend(&message, cause);
  if (const std::string outer = PlaceOf(sources_, record->getLoc().back());
      outer != Place(record)) {
    absl::StrAppend(&message, " (instantiated at ", outer, ")");
  }
  status_ = absl::InvalidArgumentError(message);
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

}  // namespace chaindag
