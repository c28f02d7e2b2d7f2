#include "debug/location_walk.h"

#include <algorithm>

#include "absl/strings/match.h"

namespace chaindag::debug {
namespace {

// No variable moves at a directive, since the stretch of code before the next move might be empty.
bool MayBeEmpty(const MachineFunction& function, InstrId id) {
  const MachineOpcode opcode = function.instr(id).opcode;
  if (opcode == kInlineAsm) return function.asm_blocks[function.operands(id)[0].imm].text.empty();
  const InstrDesc& desc = function.desc(id);
  return opcode < kNumPseudos ||
         (!desc.assembly.empty() && absl::StartsWith(desc.assembly[0].text, "."));
}

// A debugger may stop in the middle of it, where some of its registers have been written.
bool IsSeveral(const MachineFunction& function, InstrId id) {
  const MachineOpcode opcode = function.instr(id).opcode;
  const InstrDesc& desc = function.desc(id);
  const auto ends_line = [](const AsmPiece& piece) { return absl::StrContains(piece.text, '\n'); };
  const EncodingDesc* encoding = function.target().encoding(opcode);
  return opcode == kInlineAsm || desc.expansion.size() > 1 ||
         std::ranges::any_of(desc.assembly, ends_line) ||
         (encoding != nullptr &&
          std::ranges::count(encoding->steps, false, &EncodingStep::is_format) > 1);
}

// Whether the padding that aligns a loop may run after the block's last instruction.
bool MayBePadded(const MachineFunction& function, BlockId id) {
  return std::ranges::any_of(function.block(id).successors, [&](const Successor& edge) {
    return function.block(edge.block).predecessors.size() > 1;
  });
}

bool IsCall(const InstrDesc& desc) {
  return desc.is_call || (desc.is_exit && !desc.operands.empty());
}

}  // namespace

void DescribeArguments(const Dag& dag, const MachineFunction& function, InstrId id,
                       VariableLocations::Moment moment, Locator& locator, VariableLocations& out) {
  const NodeId call = IsCall(function.desc(id)) ? function.OriginOf(id).node : NodeId();
  if (!call) return;
  const PositionId position = function.PositionOf(id);
  locator.is_inlined = !position || dag.module().debug_info.positions[position].inlined_at;
  for (ValueId glue = dag.GlueIn(dag.node(call)); glue && dag.Is(glue, Opcode::kCopyToReg);
       glue = dag.GlueIn(dag.Def(glue))) {
    const int reg = function.target().reg(dag.Def(glue).reg()).dwarf_number;
    const ValueId value = dag.DataOperand(glue, 0);
    // Unoptimised code keeps its parameters in memory, except those that it gets by reference.
    if (reg < 0 || (!out.lists_all_calls && !AsObjectAddress(dag, value).object)) continue;
    locator.expression.clear();
    if (locator.Push(value))
      out.arguments.push_back({moment, static_cast<uint32_t>(reg), out.Keep(locator.expression)});
  }
}

LocationWalk::LocationWalk(const Dag& dag, const MachineFunction& function,
                           const SlotSharing& slots, const Definitions& definitions,
                           ValuePlaces& places, Locator& locator, VariableLocations& out)
    : dag_(dag),
      function_(function),
      slots_(slots),
      definitions_(definitions),
      places_(places),
      locator_(locator),
      out_(out),
      values_(dag, slots),
      stores_(function),
      locations_(values_.locals().size()),
      value_watchers_(definitions.num_names()),
      object_watchers_(function.frame.objects.size()) {}

void LocationWalk::Run() {
  VariableLocations::Moment moment = 0;
  bool has_code = false;
  for (const BlockId block : function_.layout) {
    const std::vector<InstrId>& instrs = function_.block(block).instrs;
    FindNodes(block);
    places_.EnterBlock(block);
    stores_.EnterBlock(block);
    for (size_t index = 0; index < instrs.size(); ++index, moment += 2) {
      const InstrId id = instrs[index];
      const bool is_call = IsCall(function_.desc(id));
      const bool begins_early = !is_call && IsSeveral(function_, id);
      if (begins_early) places_.Begin(id);
      if (!MayBeEmpty(function_, id)) {
        values_.MoveTo(nodes_[index]);
        stores_.MoveTo(index, nodes_[index]);
        Record(std::exchange(has_code, true) ? moment : 0);
      }
      if (!begins_early) places_.Begin(id);
      if (is_call) {
        has_code = true;
        Record(moment + 1);
        DescribeArguments(dag_, function_, id, moment + 1, locator_, out_);
      } else if (index + 1 == instrs.size() && MayBePadded(function_, block) &&
                 !MayBeEmpty(function_, id)) {
        Record(moment + 1);
      }
      places_.End(id);
    }
  }
}

// An instruction without a position stands with the next that has one, or else at the block's end.
// Code that has come from another block runs on other paths than its node does. Only a return may
// be copied with no harm.
void LocationWalk::FindNodes(BlockId block) {
  const std::vector<InstrId>& instrs = function_.block(block).instrs;
  const BlockId source = definitions_.SourceOf(block);
  nodes_.resize(instrs.size());
  NodeId node = source ? dag_.block(source).terminator : NodeId();
  for (size_t index = instrs.size(); index-- > 0;) {
    const Origin origin = function_.OriginOf(instrs[index]);
    if (origin.position && origin.node) {
      const BlockId home = dag_.node(origin.node).block;
      node = home == source || dag_.block(home).successors.empty() ? origin.node : NodeId();
    }
    // A debugger sees a call from its callee too, wherever the line table has put it.
    const bool is_own = !origin.position && origin.node && function_.desc(instrs[index]).is_call;
    nodes_[index] = origin.is_shared ? NodeId() : is_own ? origin.node : node;
  }
}

void LocationWalk::Wake(Watchers& watchers) {
  woken_.insert(woken_.end(), watchers.begin(), watchers.end());
  watchers.clear();
}

void LocationWalk::Record(VariableLocations::Moment moment) {
  woken_.swap(values_.changed_locals);
  for (const NameId name : places_.moved) Wake(value_watchers_[name]);
  for (const FrameId object : values_.changed_objects) Wake(object_watchers_[object]);
  for (const FrameId slot : stores_.changed) Wake(slot ? object_watchers_[slot] : call_watchers_);
  places_.moved.clear();
  values_.changed_objects.clear();
  stores_.changed.clear();
  std::ranges::sort(woken_);
  woken_.erase(std::ranges::unique(woken_).begin(), woken_.end());

  for (const Index index : woken_) {
    Locate(index);
    if (locator_.expression == out_.BytesOf(locations_[index])) continue;
    locations_[index] = out_.Keep(locator_.expression);
    out_.changes.push_back({moment, values_.locals()[index].id, locations_[index]});
  }
  woken_.clear();
}

// Whether the stack object that the note reads, if there is one, holds what the program would.
bool LocationWalk::IsReadable(const DebugNote& note, Index local) {
  if (note.formula.gives != DebugFormula::Gives::kAddress || note.num_operands == 0) return true;
  const FrameId object =
      AsObjectAddress(dag_, dag_.debug_operands[note.first_operand].value).object;
  if (!object) return true;
  const FrameId slot = slots_.SharedSlotOf(object) ? slots_.SharedSlotOf(object) : object;
  for (Watchers* watchers : {&object_watchers_[object], &object_watchers_[slot], &call_watchers_}) {
    if (watchers->empty() || watchers->back() != local) watchers->push_back(local);
  }
  return values_.OwnsItsSlot(object) && stores_.IsUpToDate(slot);
}

// A piece for each run of slices that have one note.
void LocationWalk::Locate(Index index) {
  const LocalValues::Local& local = values_.locals()[index];
  const auto note_of = [&](size_t slice) {
    return values_.NoteOf(LocalValues::SliceId(local.first_slice.index() + slice));
  };
  locator_.expression.clear();
  locator_.consulted.clear();
  const DebugInfo& info = dag_.module().debug_info;
  locator_.is_inlined = static_cast<bool>(info.positions[info.locals[local.id].scope].inlined_at);
  DwarfExpression out(locator_.expression);
  const size_t num_slices = local.bounds.size() - 1;
  bool has_any = false;
  for (size_t first = 0, last = 1; first < num_slices; first = last++) {
    const DebugNote* note = note_of(first);
    while (last < num_slices && note_of(last) == note) ++last;
    const uint32_t start = local.bounds[first];
    const uint32_t bytes =
        local.bounds[last] == LocalValues::kOpenEnd ? 0 : local.bounds[last] - start;
    const bool is_piece = last - first != num_slices;
    if (is_piece && bytes == 0) break;
    // What is left of a value that was partly overwritten is not worth describing.
    const bool fits =
        note != nullptr &&
        (note->formula.gives == DebugFormula::Gives::kAddress ||
         (note->formula.num_bytes == 0 ? !is_piece : note->formula.num_bytes == bytes));
    if (fits && IsReadable(*note, index) && locator_.Locate(*note, start, bytes, is_piece)) {
      has_any = true;
    } else if (is_piece) {
      out.Piece(bytes);
    }
  }
  if (!has_any) locator_.expression.clear();
  for (const NameId name : locator_.consulted) value_watchers_[name].push_back(index);
}

}  // namespace chaindag::debug
