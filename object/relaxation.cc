#include "relaxation.h"

#include <cstdint>
#include <vector>

#include "absl/strings/str_cat.h"
#include "chaindag/dag/status.h"
#include "chaindag/emit/code_bytes.h"

namespace chaindag::object {
namespace {

constexpr uint32_t kNone = UINT32_MAX;
// A branch that grows can push another out of reach, and so on, one in each round. After this many,
// distances are measured as if every branch were long, which ends the chain.
constexpr int kMostExactRounds = 24;

// Something whose size can change: a branch, or the padding for an alignment.
struct Joint {
  int64_t fixed = 0;  // The bytes of the stretch before it, without those of joints.
  uint32_t branch = kNone;
  uint32_t align = 0;
};

struct Place {
  uint32_t stretch = kNone;
  uint32_t joints = 0;  // Before it.
  int64_t fixed = 0;
};

struct Stretch {
  uint64_t align = 1;  // Of its start.
  uint32_t texts = 0;  // How many had been met when it began.
  int64_t fixed = 0;
  std::vector<Joint> joints;
};

class Relaxer {
 public:
  Relaxer(Recording& recording, const Target& target, const Module& module)
      : recording_(recording),
        fixups_(target.tables().fixups),
        big_endian_(target.properties().big_endian),
        module_(module),
        blocks_(recording.blocks.size()),
        symbols_((*module.symbols().end()).index()) {}

  absl::Status Run() {
    FindStretches();
    for (uint32_t stretch = 0; stretch < stretches_.size(); ++stretch) {
      for (int round = 0; Grow(stretch, /*assume_longest=*/round >= kMostExactRounds);) ++round;
      CHAINDAG_RETURN_IF_ERROR(Resolve(stretch));
    }
    return absl::OkStatus();
  }

 private:
  void FindStretches() {
    std::vector<uint32_t> by_section(recording_.sections.size(), kNone);
    uint32_t* current = nullptr;
    uint32_t texts = 0;
    const auto begin = [&](uint64_t align) {
      *current = static_cast<uint32_t>(stretches_.size());
      stretches_.push_back({align, texts});
    };
    size_t offset = 0;
    for (const Item& item : recording_.items) {
      if (current != nullptr)
        stretches_[*current].fixed += static_cast<int64_t>(item.offset - offset);
      offset = item.offset;
      if (item.kind == Item::Kind::kText) ++texts;
      if (item.kind == Item::Kind::kSection) current = &by_section[item.id];
      if (current == nullptr) continue;
      // A section starts on whatever boundary it needs.
      if (*current == kNone || stretches_[*current].texts != texts)
        begin(texts == 0 ? UINT32_MAX : 1);
      if (item.kind == Item::Kind::kAlign &&
          std::cmp_greater(item.value, stretches_[*current].align))
        begin(item.value);
      Note(item, *current);
    }
  }

  void Note(const Item& item, uint32_t index) {
    Stretch& stretch = stretches_[index];
    if (item.kind == Item::Kind::kBranch) {
      stretch.joints.push_back({.fixed = stretch.fixed, .branch = item.id});
    } else if (item.kind == Item::Kind::kAlign) {
      stretch.joints.push_back(
          {.fixed = stretch.fixed, .align = static_cast<uint32_t>(item.value)});
    } else if (item.kind == Item::Kind::kZeros) {
      stretch.fixed += item.value;
    } else if (item.kind == Item::Kind::kReference) {
      stretch.fixed += recording_.references[item.value].size;
    } else if (item.kind == Item::Kind::kLabel && item.label_kind != Label::Kind::kLocal) {
      // The linker may put another definition in place of one that is not internal.
      const bool is_block = item.label_kind == Label::Kind::kBlock;
      if (is_block || module_[SymbolId(item.id)].is_internal())
        PlaceOf(item.label()) = {index, static_cast<uint32_t>(stretch.joints.size()),
                                 stretch.fixed};
    }
  }

  Place& PlaceOf(Label label) {
    return (label.kind == Label::Kind::kBlock ? blocks_ : symbols_)[label.id];
  }

  // Works out how many bytes the joints before each one take.
  void LayOut(const Stretch& stretch, bool assume_longest) {
    grown_.assign(1, 0);
    for (const Joint& joint : stretch.joints) {
      int64_t size = 0;
      if (joint.branch == kNone) {
        size = (assume_longest ? -1 : -(joint.fixed + grown_.back())) & (joint.align - 1);
      } else {
        const Branch& branch = recording_.branches[joint.branch];
        size = recording_.forms[assume_longest ? branch.last_form : branch.form].size;
      }
      grown_.push_back(grown_.back() + size);
    }
  }

  int64_t DistanceOf(const Stretch& stretch, size_t joint, const Branch& branch) {
    const Place& there = PlaceOf(branch.target);
    const int64_t here = stretch.joints[joint].fixed + grown_[joint];
    return there.fixed + grown_[there.joints] + branch.addend - here -
           recording_.forms[branch.form].fixup_offset;
  }

  bool IsNear(const Branch& branch, uint32_t stretch) {
    return PlaceOf(branch.target).stretch == stretch &&
           fixups_[recording_.forms[branch.form].fixup].is_relative;
  }

  // One round. Returns whether any branch grew.
  bool Grow(uint32_t index, bool assume_longest) {
    const Stretch& stretch = stretches_[index];
    LayOut(stretch, assume_longest);
    bool grew = false;
    for (size_t joint = 0; joint < stretch.joints.size(); ++joint) {
      if (stretch.joints[joint].branch == kNone) continue;
      Branch& branch = recording_.branches[stretch.joints[joint].branch];
      if (branch.form == branch.last_form ||
          (IsNear(branch, index) && Reaches(fixups_[recording_.forms[branch.form].fixup],
                                            DistanceOf(stretch, joint, branch))))
        continue;
      ++branch.form;
      grew = true;
    }
    return grew;
  }

  absl::Status Resolve(uint32_t index) {
    const Stretch& stretch = stretches_[index];
    LayOut(stretch, /*assume_longest=*/false);
    for (size_t joint = 0; joint < stretch.joints.size(); ++joint) {
      if (stretch.joints[joint].branch == kNone) continue;
      Branch& branch = recording_.branches[stretch.joints[joint].branch];
      const bool is_block = branch.target.kind == Label::Kind::kBlock;
      branch.is_resolved = IsNear(branch, index) && !branch.is_relaxable;
      if (!branch.is_resolved && is_block && recording_.blocks[branch.target.id] == Use::kNone)
        recording_.blocks[branch.target.id] = Use::kByFixup;
      if (!IsNear(branch, index)) continue;
      Form form = recording_.forms[branch.form];
      const absl::Status fit = ApplyFixup(fixups_[form.fixup], DistanceOf(stretch, joint, branch),
                                          big_endian_, &form.bytes[form.fixup_offset]);
      if (branch.is_resolved) recording_.forms[branch.form] = form;
      if (fit.ok()) continue;
      const SymbolId named =
          is_block ? recording_.FunctionOf(branch.target.id).symbol : SymbolId(branch.target.id);
      return absl::OutOfRangeError(absl::StrCat("the target of a branch ",
                                                is_block ? "in @" : "to @",
                                                module_.DisplayName(named), " ", fit.message()));
    }
    return absl::OkStatus();
  }

  Recording& recording_;
  const absl::Span<const FixupDesc> fixups_;
  const bool big_endian_;
  const Module& module_;
  std::vector<Stretch> stretches_;
  std::vector<Place> blocks_;
  std::vector<Place> symbols_;
  std::vector<int64_t> grown_;  // By joint, for the stretch in hand.
};

}  // namespace

absl::Status Relax(Recording& recording, const Target& target, const Module& module) {
  if (recording.branches.empty()) return absl::OkStatus();
  return Relaxer(recording, target, module).Run();
}

}  // namespace chaindag::object
