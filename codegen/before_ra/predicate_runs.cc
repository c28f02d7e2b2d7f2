#include "before_ra/predicate_runs.h"

#include <algorithm>
#include <vector>

#include "absl/algorithm/container.h"

namespace chaindag {
namespace {

// The most instructions that are rearranged for one run.
constexpr size_t kWindow = 32;

using Instrs = absl::InlinedVector<InstrId, 8>;

class RunGatherer {
 public:
  explicit RunGatherer(MachineFunction& function) : function_(function) {}

  void Run(std::vector<InstrId>& instrs) {
    if (absl::c_none_of(instrs, [&](InstrId id) { return MayJoin(id); })) return;
    out_.clear();
    for (size_t next = 0; next < instrs.size();) {
      const absl::Span<InstrId> rest = absl::MakeSpan(instrs).subspan(next);
      const auto is_partner = [&](InstrId id) {
        return MayJoin(id) && HaveOneCondition(id, rest[0]);
      };
      if (MayJoin(rest[0]) && absl::c_any_of(rest.subspan(1, kWindow), is_partner)) {
        next += Gather(rest);
      } else {
        out_.push_back(instrs[next++]);
      }
    }
    instrs = out_;
  }

 private:
  bool MayJoin(InstrId id) const {
    return function_.desc(id).is_predicated && !function_.instr(id).memory[0];
  }

  // Each reader of flags names them in its last operand.
  bool HaveOneCondition(InstrId a, InstrId b) const {
    return function_.PredicateOf(a) == function_.PredicateOf(b) &&
           function_.operands(a).back().id == function_.operands(b).back().id;
  }

  bool Defines(InstrId id, const Operand& reg) const {
    return reg.is_virtual() && absl::c_any_of(function_.operands(id), [&](const Operand& operand) {
             return operand.is_def && operand.is_virtual() && operand.id == reg.id;
           });
  }

  bool Needs(InstrId later, absl::Span<const InstrId> earlier) const {
    const UnitMask writes = function_.Writes(later);
    const UnitMask touches = writes | function_.Reads(later);
    return absl::c_any_of(earlier, [&](InstrId id) {
      return (function_.Writes(id) & touches) != 0 || (function_.Reads(id) & writes) != 0 ||
             absl::c_any_of(function_.operands(later),
                            [&](const Operand& operand) { return Defines(id, operand); });
    });
  }

  // Whether it has an effect that its registers do not show.
  bool IsOrdered(InstrId id) const {
    return function_.instr(id).memory[0] || function_.instr(id).opcode == kInlineAsm;
  }

  // A physical register may belong to a call's sequence.
  bool EndsSearch(InstrId id) const {
    return function_.desc(id).is_terminator || function_.desc(id).is_call ||
           absl::c_any_of(function_.operands(id),
                          [](const Operand& operand) { return operand.is_physical(); });
  }

  // Puts out the run that starts `rest`, and what must precede it. Returns how many instructions
  // that took from the front of `rest`, where it leaves the others in their order.
  size_t Gather(absl::Span<InstrId> rest) {
    Instrs run = {rest[0]};
    Instrs above;
    Instrs below;
    size_t end = 1;
    size_t above_size = 0;
    size_t below_size = 0;
    for (size_t i = 1; i < kWindow && !EndsSearch(rest[i]); ++i) {
      const InstrId id = rest[i];
      if (MayJoin(id) && HaveOneCondition(id, run[0]) && !Needs(id, below)) {
        run.push_back(id);
        end = i + 1;
        above_size = above.size();
        below_size = below.size();
        continue;
      }
      const auto is_ordered = [&](InstrId other) { return IsOrdered(other); };
      const bool stays = Needs(id, run) || Needs(id, below) || absl::c_any_of(below, is_ordered);
      (stays ? below : above).push_back(id);
    }
    out_.insert(out_.end(), above.begin(), above.begin() + above_size);
    if (run.size() > 1) CopyTiedInputs(run);
    out_.insert(out_.end(), run.begin(), run.end());
    std::copy_n(below.begin(), below_size, rest.begin() + (end - below_size));
    return end - below_size;
  }

  // Where the inputs may change places, the allocator picks one that needs no copy.
  void CopyTiedInputs(const Instrs& run) {
    for (const InstrId id : run) {
      if (function_.desc(id).commutation.first != kNoIndex) continue;
      for (size_t i = 0; i < function_.instr(id).num_operands; ++i) {
        const Operand input = function_.operands(id)[i];
        const auto defines = [&](InstrId member) { return Defines(member, input); };
        if (!input.is_tied || absl::c_any_of(run, defines)) continue;
        const VReg copy = function_.AddVReg(function_.vreg_classes[input.vreg()]);
        function_.operands(id)[i].id = copy.index();
        out_.push_back(function_.AddInstr(kCopy, {Operand::Def(copy), Operand::Use(input.vreg())}));
      }
    }
  }

  MachineFunction& function_;
  std::vector<InstrId> out_;
};

}  // namespace

void GatherPredicateRuns(MachineFunction& function) {
  RunGatherer gatherer(function);
  for (const BlockId block : function.layout) gatherer.Run(function.block(block).instrs);
}

}  // namespace chaindag
