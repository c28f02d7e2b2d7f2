// Adds instructions and patterns to a machine's tables.
//
// The description is read again with the new file after it. Instructions are numbered in order of
// definition, so the old ones keep their numbers. Only what is new is taken from that reading: the
// rest stays as the back end has it, which may have adapted it to a processor.

#include <algorithm>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "chaindag/dag/status.h"
#include "chaindag/target/reader.h"
#include "description_files.h"
#include "llvm/Support/Path.h"
#include "records.h"

namespace chaindag {
namespace {

// The back end's hooks were compiled against these, and would know nothing of new ones.
bool RefuseFixedRecords(Records& records) {
  bool found = false;
  for (const char* kind :
       {"Machine", "CallingConv", "Feature", "SubRegIndex", "Register", "RegisterClass",
        "RegisterView", "Moves", "FlagsCopy", "AddressMode", "AddressSpace", "Format"}) {
    for (const Record* record : records.All(kind)) {
      if (!records.IsExtra(record)) continue;
      records.Report(record, absl::StrCat("a new ", kind, " needs the back end to be built again"));
      found = true;
    }
  }
  return found;
}

void CheckSizes(Records& records, const TargetTables& base) {
  const auto has_reach = [](const InstrDesc& desc) {
    return (desc.max_reach != 0 && desc.is_terminator) || desc.literal_reach != 0;
  };
  if (std::ranges::none_of(base.instructions, has_reach)) return;
  for (const Record* record : records.All("Instr")) {
    const InstrDesc& desc = records.tables().instructions[records.IndexOf(record)];
    if (records.IsExtra(record) && desc.size == 0 &&
        (!desc.assembly.empty() || !desc.expansion.empty())) {
      records.Report(record, "it needs a Size, as this machine's branches have a limited reach");
    }
  }
}

TargetTables Join(const TargetTables& base, OwnedTables& read) {
  std::vector<InstrDesc> instructions(base.instructions.begin(), base.instructions.end());
  UnitMask call_clobbers = 0;  // The back end's ABI may differ from the description's.
  for (const InstrDesc& desc : instructions) call_clobbers |= desc.defs & ~desc.own_defs;
  for (const InstrDesc& desc : read.tables.instructions.subspan(instructions.size()))
    instructions.emplace_back(desc).defs |= desc.is_call ? call_clobbers : 0;
  std::vector<FoldDesc> folds;
  for (const FoldDesc& fold : read.tables.folds) {
    if (fold.memory_form >= base.instructions.size()) folds.push_back(fold);
  }
  folds.insert(folds.end(), base.folds.begin(), base.folds.end());

  TargetTables tables = base;
  tables.instructions = read.Keep(std::move(instructions));
  tables.folds = read.Keep(std::move(folds));
  tables.nodes = read.tables.nodes;
  tables.patterns = read.tables.patterns;
  tables.models = read.tables.models;
  tables.encodings = read.tables.encodings;
  tables.condition_encodings = read.tables.condition_encodings;
  tables.fixups = read.tables.fixups;
  return tables;
}

}  // namespace

absl::StatusOr<std::shared_ptr<const TargetTables>> ExtendDescription(const TargetTables& base,
                                                                      absl::string_view text,
                                                                      const std::string& name) {
  if (base.files.empty()) {
    return absl::FailedPreconditionError(
        absl::StrCat(name, ": the back end's tables were not made from a description"));
  }
  // The parser meets the end of an unfinished file in the one that includes it. That one takes the
  // same name and length, so the error is put in the right place.
  const auto lines = static_cast<size_t>(std::ranges::count(text.substr(0, text.size() - 1), '\n'));
  const std::string both =
      absl::StrCat("include \"base\" ", std::string(lines, '\n'), "include \"extra\"");
  std::vector<DescriptionFile> given = {{name, both}};
  given.insert(given.end(), base.files.begin(), base.files.end());
  given.push_back({name, text});
  ParsedFiles parsed;
  CHAINDAG_RETURN_IF_ERROR(ParseFiles(given, {llvm::sys::path::parent_path(name).str()}, parsed));

  const auto owned = std::make_shared<OwnedTables>();
  Records records(parsed, *owned);
  records.Extend(base, /*first_extra_file=*/given.size());
  if (!RefuseFixedRecords(records)) ReadTables(records, records.All("Machine")[0]);
  if (records.status().ok()) CheckSizes(records, base);
  CHAINDAG_RETURN_IF_ERROR(records.status());
  owned->tables = Join(base, *owned);
  owned->tables.files = KeepFiles(parsed, *owned);
  return std::shared_ptr<const TargetTables>(owned, &owned->tables);
}

}  // namespace chaindag
