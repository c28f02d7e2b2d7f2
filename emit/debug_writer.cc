#include "debug_writer.h"

#include <algorithm>
#include <initializer_list>

#include "llvm/BinaryFormat/Dwarf.h"

namespace chaindag {
namespace {

namespace dwarf = llvm::dwarf;

// Of an offset in a section.
constexpr uint32_t kOffsetSize = 4;

// The kinds of entry. Whoever writes one follows the order of its fields in WriteAbbreviations.
enum Abbreviation : uint8_t {
  kEndOfChildren,
  kCompileUnit,
  kFunction,
  kDeclaration,
  kOrigin,
  kInlinedCall,
  kDirectCall,
  kIndirectCall,
};

void WriteAbbreviations(DataBuffer& out) {
  using enum dwarf::Attribute;
  using enum dwarf::Form;
  using enum dwarf::Tag;
  using Field = std::pair<int, int>;
  const auto define = [&](int code, int tag, bool has_children, std::initializer_list<Field> all) {
    out.Unsigned(code, tag, has_children ? 1 : 0);
    for (const auto& [attribute, form] : all) out.Unsigned(attribute, form);
    out.Unsigned(0, 0);
  };
  constexpr Field kName = {DW_AT_name, DW_FORM_string};
  constexpr Field kFile = {DW_AT_decl_file, DW_FORM_udata};
  constexpr Field kLine = {DW_AT_decl_line, DW_FORM_udata};
  constexpr Field kStart = {DW_AT_low_pc, DW_FORM_addr};
  constexpr Field kExtent = {DW_AT_ranges, DW_FORM_sec_offset};
  constexpr Field kCallee = {DW_AT_abstract_origin, DW_FORM_ref4};
  constexpr Field kIsTailCall = {DW_AT_GNU_tail_call, DW_FORM_flag};
  // clang-format off
  define(kCompileUnit, DW_TAG_compile_unit, true,
         {{DW_AT_producer, DW_FORM_string}, kName, {DW_AT_comp_dir, DW_FORM_string},
          {DW_AT_language, DW_FORM_data2}, {DW_AT_stmt_list, DW_FORM_sec_offset}, kStart, kExtent});
  define(kFunction, DW_TAG_subprogram, true,
         {kName, kFile, kLine, kStart, {DW_AT_high_pc, DW_FORM_data4},
          {DW_AT_external, DW_FORM_flag}, {DW_AT_GNU_all_call_sites, DW_FORM_flag_present}});
  define(kDeclaration, DW_TAG_subprogram, false,
         {kName, {DW_AT_declaration, DW_FORM_flag_present}, {DW_AT_external, DW_FORM_flag_present}});
  define(kOrigin, DW_TAG_subprogram, false, {kName, kFile, kLine, {DW_AT_inline, DW_FORM_data1}});
  define(kInlinedCall, DW_TAG_inlined_subroutine, true,
         {kCallee, kExtent, {DW_AT_call_file, DW_FORM_udata}, {DW_AT_call_line, DW_FORM_udata},
          {DW_AT_call_column, DW_FORM_udata}});
  // clang-format on
  define(kDirectCall, DW_TAG_GNU_call_site, false, {kStart, kIsTailCall, kCallee});
  define(kIndirectCall, DW_TAG_GNU_call_site, false, {kStart, kIsTailCall});
  out.Byte(0);
}

uint32_t NumberOf(SourceFileId file) { return file.index() + 1; }

}  // namespace

DebugWriter::DebugWriter(const Target& target, const AsmSyntax& syntax, const Module& module,
                         Streamer& out)
    : module_(module),
      info_(module.debug_info),
      big_endian_(target.properties().big_endian),
      // Where pointers count words of code, its byte addresses need more room.
      address_size_(target.pointer_type().bytes() * std::min(syntax.CodeWordSize(), 2U)),
      marks_prologue_end_(syntax.MarksPrologueEnd()),
      out_(out),
      unit_(out.NewLabel()),
      entries_(big_endian_),
      range_lists_(big_endian_) {}

Label DebugWriter::PlaceLabel() {
  const Label label = out_.NewLabel();
  out_.Define(label);
  return label;
}

void DebugWriter::BeginFunction(PositionId opening) {
  for (; declared_files_ < info_.files.size(); ++declared_files_) {
    const SourceFileId file(static_cast<uint32_t>(declared_files_));
    out_.SourceFile(NumberOf(file), info_.files[file]);
  }
  scopes_.assign(1, {.subprogram = info_.positions[opening].subprogram});
  scopes_[kOutermost].ranges.emplace_back(PlaceLabel(), Label());
  scope_numbers_.clear();
  calls_.clear();
  scope_ = kOutermost;
  position_ = PositionId();
  in_prologue_ = true;
  settled_ = 0;
  MoveTo(opening, false);
}

// Constants, copies and reloads have no position. They prepare for the next instruction that has.
void DebugWriter::BeforeInstr(const MachineFunction& function,
                              absl::Span<const InstrId> rest_of_block) {
  if (settled_ != 0) {
    --settled_;
    return;
  }
  const auto has_position = [&](InstrId id) { return static_cast<bool>(function.PositionOf(id)); };
  if (in_prologue_ && function.instr(rest_of_block[0]).pinned && !has_position(rest_of_block[0]))
    return;
  const auto* next = std::ranges::find_if(rest_of_block, has_position);
  const bool found = next != rest_of_block.end();
  settled_ = found ? next - rest_of_block.begin() : rest_of_block.size() - 1;
  MoveTo(found ? function.PositionOf(*next) : position_, std::exchange(in_prologue_, false));
}

void DebugWriter::MoveTo(PositionId id, bool ends_prologue) {
  const PositionId previous = std::exchange(position_, id);
  if (previous == id && !ends_prologue) return;
  const DebugInfo::Position& position = info_.positions[id];
  const uint32_t scope = ScopeOf(id);
  // A debugger sets breakpoints by the row, so one line has as few as it can.
  if (previous && !ends_prologue && scope == scope_ &&
      info_.positions[previous].line == position.line &&
      info_.positions[previous].file == position.file) {
    return;
  }
  EnterScope(scope);
  out_.Line({NumberOf(position.file), position.line, position.column,
             ends_prologue && marks_prologue_end_});
}

uint32_t DebugWriter::ScopeOf(PositionId id) {
  absl::InlinedVector<const DebugInfo::Position*, 8> unseen;
  uint32_t scope = kOutermost;
  for (const DebugInfo::Position* at = &info_.positions[id]; at->inlined_at;
       at = &info_.positions[at->inlined_at]) {
    const auto known = scope_numbers_.find({at->inlined_at, at->subprogram});
    if (known != scope_numbers_.end()) {
      scope = known->second;
      break;
    }
    unseen.push_back(at);
  }
  for (; !unseen.empty(); unseen.pop_back()) {
    const DebugInfo::Position& at = *unseen.back();
    const uint32_t parent = std::exchange(scope, static_cast<uint32_t>(scopes_.size()));
    scopes_.push_back({at.subprogram, at.inlined_at, parent, scopes_[parent].depth + 1});
    scopes_[parent].children.push_back(scope);
    scope_numbers_[{at.inlined_at, at.subprogram}] = scope;
    inlined_.insert(at.subprogram);
  }
  return scope;
}

// Ends the ranges of the scopes that it leaves, and begins one in each that it enters.
void DebugWriter::EnterScope(uint32_t scope) {
  if (scope == scope_) return;
  const Label here = PlaceLabel();
  for (uint32_t left = std::exchange(scope_, scope); left != scope;) {
    if (scopes_[left].depth >= scopes_[scope].depth) {
      scopes_[left].ranges.back().second = here;
      left = scopes_[left].parent;
    } else {
      scopes_[scope].ranges.emplace_back(here, here);
      scope = scopes_[scope].parent;
    }
  }
}

void DebugWriter::AfterInstr(const MachineFunction& function, InstrId id) {
  const InstrDesc& desc = function.desc(id);
  // A return names no destination.
  const bool is_tail_call = desc.is_exit && !desc.operands.empty();
  if (!desc.is_call && !is_tail_call) return;
  SymbolId callee;
  for (const Operand& operand : function.operands(id)) {
    if (operand.kind == Operand::Kind::kSymbol &&
        function.module()[operand.symbol()].kind == Symbol::Kind::kFunction) {
      callee = operand.symbol();
    }
  }
  if (callee) called_.insert(callee);
  if (callee || is_tail_call) calls_.push_back({PlaceLabel(), callee, is_tail_call});
}

void DebugWriter::WriteAddress(DataBuffer& out, Label label) const {
  out.Refer({.size = address_size_, .plus = label});
}

// Writes the list, and the field that refers to it.
void DebugWriter::WriteRanges(DataBuffer& out, absl::Span<const Range> ranges) {
  const Label list = out_.NewLabel();
  out.Refer({.size = kOffsetSize, .plus = list});
  range_lists_.Define(list);
  for (const auto& [begin, end] : ranges) {
    WriteAddress(range_lists_, begin);
    WriteAddress(range_lists_, end);
  }
  range_lists_.Number(0, address_size_);
  range_lists_.Number(0, address_size_);
}

Label DebugWriter::EntryOf(SymbolId function) {
  return function_entries_.try_emplace(function, out_.NewLabel()).first->second;
}

Label DebugWriter::EntryOf(SubprogramId origin) {
  return origin_entries_.try_emplace(origin, out_.NewLabel()).first->second;
}

void DebugWriter::WriteLink(Label entry) {
  entries_.Refer({.size = kOffsetSize, .plus = entry, .minus = unit_});
}

void DebugWriter::WriteNameAndPlace(SubprogramId id) {
  const DebugInfo::Subprogram& subprogram = info_.subprograms[id];
  entries_.String(subprogram.name);
  entries_.Unsigned(NumberOf(subprogram.file), subprogram.line);
}

// Depth first. The outermost scope is never a child, so on the stack it stands for a list's end.
void DebugWriter::WriteInlinedCalls() {
  std::vector<uint32_t> stack(scopes_[kOutermost].children.rbegin(),
                              scopes_[kOutermost].children.rend());
  while (!stack.empty()) {
    if (stack.back() == kOutermost) {
      entries_.Byte(kEndOfChildren);
      stack.pop_back();
      continue;
    }
    const Scope& scope = scopes_[std::exchange(stack.back(), kOutermost)];
    const DebugInfo::Position& call = info_.positions[scope.call];
    entries_.Byte(kInlinedCall);
    WriteLink(EntryOf(scope.subprogram));
    WriteRanges(entries_, scope.ranges);
    entries_.Unsigned(NumberOf(call.file), call.line, call.column);
    stack.insert(stack.end(), scope.children.rbegin(), scope.children.rend());
  }
}

void DebugWriter::EndFunction(SymbolId function) {
  EnterScope(kOutermost);
  const Range whole = {scopes_[kOutermost].ranges[0].first, PlaceLabel()};
  functions_.push_back(whole);
  defined_.insert(function);

  entries_.Define(EntryOf(function));
  entries_.Byte(kFunction);
  WriteNameAndPlace(scopes_[kOutermost].subprogram);
  WriteAddress(entries_, whole.first);
  entries_.Refer({.size = 4, .plus = whole.second, .minus = whole.first});
  entries_.Byte(module_[function].is_internal() ? 0 : 1);
  WriteInlinedCalls();
  for (const CallSite& call : calls_) {
    entries_.Byte(call.callee ? kDirectCall : kIndirectCall);
    WriteAddress(entries_, call.after);
    entries_.Byte(call.is_tail_call ? 1 : 0);
    if (call.callee) WriteLink(EntryOf(call.callee));
  }
  entries_.Byte(kEndOfChildren);
}

void DebugWriter::WriteReferencedFunctions() {
  for (const SubprogramId subprogram : inlined_) {
    entries_.Define(EntryOf(subprogram));
    entries_.Byte(kOrigin);
    WriteNameAndPlace(subprogram);
    entries_.Byte(dwarf::DW_INL_inlined);
  }
  for (const SymbolId callee : called_) {
    if (defined_.contains(callee)) continue;
    entries_.Define(EntryOf(callee));
    entries_.Byte(kDeclaration);
    entries_.String(module_[callee].name);
  }
}

void DebugWriter::Finish(SectionSwitcher& sections) {
  constexpr int kVersion = 4;
  const Label abbreviations = out_.NewLabel();
  const Label lines = out_.NewLabel();
  const Label end = out_.NewLabel();
  WriteReferencedFunctions();
  entries_.Byte(kEndOfChildren);
  entries_.Define(end);

  DataBuffer head(big_endian_);
  head.Define(unit_);
  head.Refer({.size = kOffsetSize, .plus = end, .minus = unit_, .addend = -int64_t{kOffsetSize}});
  head.Number(kVersion, 2);
  head.Refer({.size = kOffsetSize, .plus = abbreviations});
  head.Byte(address_size_);
  head.Byte(kCompileUnit);
  head.String(info_.producer);
  head.String(info_.main_file);
  head.String(info_.directory);
  head.Number(info_.language, 2);
  head.Refer({.size = kOffsetSize, .plus = lines});
  head.Number(0, address_size_);
  WriteRanges(head, functions_);

  DataBuffer table(big_endian_);
  table.Define(abbreviations);
  WriteAbbreviations(table);

  sections.EnterSpecial(".debug_abbrev");
  table.WriteTo(out_);
  sections.EnterSpecial(".debug_info");
  head.WriteTo(out_);
  entries_.WriteTo(out_);
  sections.EnterSpecial(".debug_ranges");
  range_lists_.WriteTo(out_);
  sections.EnterSpecial(".debug_line");
  out_.Define(lines);
}

}  // namespace chaindag
