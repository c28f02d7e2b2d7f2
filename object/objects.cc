#include "chaindag/object/objects.h"

#include <utility>

#include "absl/strings/strip.h"
#include "chaindag/dag/status.h"
#include "chaindag/object/described.h"
#include "described/mc_parts.h"
#include "mc_file.h"
#include "mc_machine.h"
#include "object_streamer.h"

namespace chaindag {

absl::StatusOr<std::shared_ptr<const object::McMachine>> object::McMachineFor(
    const ObjectTarget& machine) {
  if (machine.assembler == nullptr) {
    CHAINDAG_RETURN_IF_ERROR(CheckDescribed(machine));
    return MakeDescribedMachine(machine);
  }
  const absl::StatusOr<const McMachine*> known = machine.assembler->Load();
  if (!known.ok()) return known.status();
  return std::shared_ptr<const McMachine>(*known,
                                          [](const McMachine*) {});  // The assembler owns it.
}

absl::StatusOr<std::unique_ptr<Streamer>> MakeObjectStreamer(const ObjectTarget& machine,
                                                             const Module& module,
                                                             ObjectOptions options) {
  auto for_mc = object::McMachineFor(machine);
  if (!for_mc.ok()) return for_mc.status();
  return std::make_unique<object::ObjectStreamer>(machine, *std::move(for_mc), module,
                                                  std::move(options));
}

absl::StatusOr<std::string> Assemble(const ObjectTarget& machine, const std::string& text,
                                     const ObjectOptions& options, absl::string_view path) {
  const auto for_mc = object::McMachineFor(machine);
  if (!for_mc.ok()) return for_mc.status();
  const std::string plain(absl::StripPrefix(text, "\xEF\xBB\xBF"));  // A byte order mark.
  object::McFile file(**for_mc, options, path);
  file.Parse(plain);
  return file.Finish();
}

}  // namespace chaindag
