// Parses a description, and takes it through the stages of reading.

#include "chaindag/target/reader.h"

#include <utility>

#include "absl/strings/str_cat.h"
#include "chaindag/dag/status.h"
#include "description_files.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include "records.h"

namespace chaindag {
namespace {

absl::Span<const absl::string_view> ReadNames(Records& records, llvm::StringRef class_name,
                                              size_t first, size_t limit) {
  std::vector<absl::string_view> names(first);
  for (const Record* record : records.Number(class_name, first, limit)) {
    names.push_back(class_name == "Feature" ? records.Text(record, "Name") : records.Name(record));
  }
  return records.out().Keep(std::move(names));
}

void CheckFeatures(Records& records) {
  for (const Record* feature : records.All("Feature")) {
    const absl::string_view name = records.Text(feature, "Name");
    if (name.empty() || name[0] == '+' || name[0] == '-')
      records.Report(feature, "a Feature needs a Name, without a + or - before it");
  }
}

// `Instruction` is only the type of a field that names an Instr.
void RefuseBareInstructions(Records& records) {
  for (const Record* record : records.All("Instruction")) {
    if (record->isSubClassOf("Instr")) continue;
    records.Report(record,
                   "it derives from Instruction, as in LLVM, and here you write "
                   R"(Instr<(outs ...), (ins ...), "template", [patterns]>)");
    records.Abandon(record);
  }
}

}  // namespace

void ReadTables(Records& records, const Record* machine) {
  TargetTables& tables = records.out().tables;
  tables.features = ReadNames(records, "Feature", 0, 32);
  tables.sub_reg_indices = ReadNames(records, "SubRegIndex", 1, 64);
  tables.address_modes = ReadNames(records, "AddressMode", 0, 64);
  records.Number("Instr", 0, kNoOpcode);
  CheckFeatures(records);
  RefuseBareInstructions(records);
  if (!records.ok() || !ReadRegisters(records) || !ReadClasses(records) ||
      !ReadMachine(records, machine))
    return;
  ReadTargetNodes(records);
  if (!records.ok()) return;
  std::vector<InstrDesc> instructions = ReadInstructions(records);
  ReadEncodings(records, machine, instructions);
  LinkInstructions(records, instructions);
  ReadExpansions(records, instructions);
  if (ReadPatterns(records, instructions)) CheckExpansions(records, instructions);
  tables.instructions = records.out().Keep(std::move(instructions));
  if (records.base() == nullptr) CheckMoves(records);
  records.Try([&] { CheckSpellings(records, machine); });
  ReadModels(records);
}

absl::StatusOr<std::shared_ptr<const TargetTables>> ParseDescription(
    absl::string_view text, const std::string& name, absl::Span<const std::string> include_dirs,
    std::vector<std::string>* included) {
  std::vector<std::string> directories = {llvm::sys::path::parent_path(name).str()};
  directories.insert(directories.end(), include_dirs.begin(), include_dirs.end());
  ParsedFiles parsed;
  CHAINDAG_RETURN_IF_ERROR(ParseFiles({{name, text}}, directories, parsed));
  if (included != nullptr)
    included->insert(included->end(), parsed.paths.begin(), parsed.paths.end());

  const auto owned = std::make_shared<OwnedTables>();
  Records records(parsed, *owned);
  const RecordList machines = records.All("Machine");
  if (machines.empty()) CHAINDAG_RETURN_IF_ERROR(records.status());
  if (machines.empty()) return absl::InvalidArgumentError(name + ":1: no Machine is defined");
  if (machines.size() > 1) records.Fail(machines[1], "a description has only one Machine");
  if (records.ok()) ReadTables(records, machines[0]);
  CHAINDAG_RETURN_IF_ERROR(records.status());
  owned->tables.files = KeepFiles(parsed, *owned);
  return std::shared_ptr<const TargetTables>(owned, &owned->tables);
}

absl::StatusOr<std::shared_ptr<const TargetTables>> ReadDescription(
    const std::string& path, absl::Span<const std::string> include_dirs,
    std::vector<std::string>* included) {
  const auto file = llvm::MemoryBuffer::getFile(path);
  if (!file) return absl::NotFoundError(absl::StrCat(path, ": ", file.getError().message()));
  return ParseDescription(View((*file)->getBuffer()), path, include_dirs, included);
}

}  // namespace chaindag
