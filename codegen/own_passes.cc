#include "own_passes.h"

#include <algorithm>

#include "absl/strings/str_cat.h"

namespace chaindag {
namespace {

// The index at which the pass goes, and that of the pass which gives it its stage.
struct Place {
  size_t index;
  size_t neighbour;
};

// A stage's name counts before a pass's, as it does for --print-after. A pass that this machine
// lacks still marks its place.
std::optional<Place> FindPlace(const std::vector<Pass>& passes, absl::string_view name,
                               bool is_after) {
  std::vector<size_t> named;
  for (const bool must_exist : {true, false}) {
    for (size_t i = 0; i < passes.size(); ++i) {
      if ((passes[i].exists || !must_exist) &&
          (NameOf(passes[i].stage) == name || passes[i].name == name))
        named.push_back(i);
    }
    if (!named.empty()) break;
  }
  if (named.empty()) return std::nullopt;
  if (!passes[named[0]].exists) named.resize(1);
  if (!is_after) return Place{named.front(), named.front()};
  // Passes that follow the same one keep the order of their list.
  size_t index = named.back() + 1;
  while (index < passes.size() && passes[index].follows == name) ++index;
  return Place{index, named.back()};
}

}  // namespace

absl::Status MachinePass::RunOn(MachineFunction& function, UnitMask reserved) const {
  MachineEditor editor(function, reserved);
  absl::Status status = run(editor);
  status.Update(editor.status());
  if (status.ok()) return status;
  return {status.code(), absl::StrCat("in the pass ", name, ": ", status.message())};
}

absl::Status InsertOwnPass(std::vector<Pass>& passes, const MachinePass& own,
                           std::function<absl::Status()> run) {
  const auto bad = [&](const auto&... parts) {
    return absl::InvalidArgumentError(
        absl::StrCat("the back end's pass '", own.name, "' ", parts...));
  };
  if (own.name.empty() || own.name == "all" || FindPlace(passes, own.name, false))
    return bad("needs a name that no other pass or stage has");
  if (own.before.empty() == own.after.empty() || !own.run)
    return bad("needs a function to run, and exactly one of `before` and `after`");
  const std::string& anchor = own.after.empty() ? own.before : own.after;
  const std::optional<Place> place = FindPlace(passes, anchor, own.before.empty());
  if (!place)
    return bad("is placed by '", anchor, "', which is no pass or stage; see --print-pipeline");

  size_t previous = place->index;
  while (previous != 0 && !passes[previous - 1].exists) --previous;
  const Form form = previous != 0 ? passes[previous - 1].leaves : Form::kDag;
  if (!IsMachineCode(form))
    return bad("must run after list-sched and before emit, where there is machine code");
  const Pass& neighbour = passes[passes[place->neighbour].exists ? place->neighbour : previous - 1];
  const Pass pass = {{own.name, neighbour.stage}, form, nullptr, std::move(run), true, own.after};
  passes.insert(passes.begin() + static_cast<ptrdiff_t>(place->index), pass);
  return absl::OkStatus();
}

}  // namespace chaindag
