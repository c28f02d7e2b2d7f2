#include "dwarf/debug_writer.h"

#include <algorithm>
#include <string>

#include "chaindag/dag/status.h"
#include "dwarf/global_entries.h"
#include "llvm/BinaryFormat/Dwarf.h"

namespace chaindag {
namespace {

// A front end stores the parameters in their homes before the first statement, and gives that code
// no position. This counts the instructions up to the last such store.
uint32_t CountParameterStores(const MachineFunction& function) {
  uint32_t count = 0;
  uint32_t seen = 0;
  for (const InstrId id : function.block(function.layout[0]).instrs) {
    ++seen;
    const MemOperandId memory = function.instr(id).memory[0];
    if (!memory) continue;
    if (function.PositionOf(id)) break;
    if (function.mem_operands[memory].writes && function.OriginOf(id).node) count = seen;
  }
  return count;
}

}  // namespace

DebugWriter::DebugWriter(const Target& target, const AsmSyntax& syntax, const Module& module,
                         Streamer& out)
    : module_(module),
      info_(module.debug_info),
      syntax_(syntax),
      out_(out),
      // Where pointers count words of code, its byte addresses need more room.
      format_{.address_size = static_cast<uint8_t>(target.pointer_type().bytes() *
                                                   std::min(syntax.CodeWordSize(), 2U)),
              .big_endian = target.properties().big_endian},
      addresses_(format_, out),
      range_lists_(dwarf::Lists::Of::kRanges, format_, addresses_, out),
      location_lists_(dwarf::Lists::Of::kLocations, format_, addresses_, out),
      scopes_(info_) {}

void DebugWriter::DeclareFiles() {
  if (!std::exchange(has_begun_, true) && std::min(info_.version, syntax_.NewestDwarf()) >= 5) {
    format_.version = 5;
    out_.MainFile(info_.directory, info_.main_file);
  }
  // In DWARF 5 the main file is number 0, and an assembler gives it no second number.
  while (file_numbers_.size() < info_.files.size()) {
    const std::string& path = info_.files[SourceFileId(file_numbers_.size())];
    const bool is_main = format_.version == 5 && path == info_.main_file;
    file_numbers_.push_back(is_main ? 0 : ++declared_files_);
    if (!is_main) out_.SourceFile(declared_files_, path);
  }
}

Label DebugWriter::Here() {
  if (!here_) out_.Define(here_ = out_.NewLabel());
  return here_;
}

// ---- While a function is written ----

void DebugWriter::BeginFunction(const MachineFunction& function, const AsmSyntax& syntax,
                                PositionId opening, const VariableLocations* variables) {
  DeclareFiles();
  variables_ = variables != nullptr ? variables : &no_variables_;
  functions_.push_back({.has_frame_base = variables_->has_frame_base,
                        .lists_all_calls = variables_->lists_all_calls});
  scopes_.BeginFunction(opening);
  here_ = Label();
  ranges_.assign(1, {{Here(), Label()}});
  scope_ = ScopeTree::kOutermost;
  position_ = PositionId();
  linker_relaxes_ = syntax.LetsLinkerRelax();
  instrs_ = 0;
  parameter_stores_ = CountParameterStores(function);
  in_prologue_ = true;
  settled_ = 0;
  changes_.clear();
  next_argument_ = 0;
  TakeChanges(0);
  MoveTo(opening, /*ends_prologue=*/false, /*needs_row=*/true);
}

// Constants, copies and reloads have no position. They prepare for the next instruction that has.
void DebugWriter::BeforeInstr(const MachineFunction& function,
                              absl::Span<const InstrId> rest_of_block) {
  here_ = Label();
  TakeChanges(2 * instrs_++);
  const bool is_jump_target = std::exchange(is_jump_target_, false);
  if (settled_ != 0) {
    --settled_;
    return;
  }
  const auto has_position = [&](InstrId id) { return static_cast<bool>(function.PositionOf(id)); };
  if (in_prologue_ && (instrs_ <= parameter_stores_ || (function.instr(rest_of_block[0]).pinned &&
                                                        !has_position(rest_of_block[0]))))
    return;
  const auto* next = std::ranges::find_if(rest_of_block, has_position);
  const bool found = next != rest_of_block.end();
  settled_ = found ? next - rest_of_block.begin() : rest_of_block.size() - 1;
  // A debugger that steps into the middle of a row does not stop at its line.
  const bool ends_prologue = std::exchange(in_prologue_, false);
  MoveTo(found ? function.PositionOf(*next) : position_, ends_prologue,
         ends_prologue || (found && is_jump_target));
}

void DebugWriter::MoveTo(PositionId id, bool ends_prologue, bool needs_row) {
  const PositionId previous = std::exchange(position_, id);
  if (previous == id && !needs_row) return;
  const DebugInfo::Position& position = info_.positions[id];
  const ScopeId scope = scopes_.ScopeOf(id);
  // A debugger sets breakpoints by the row, so one line has as few as it can.
  if (!needs_row && scope == scope_ && info_.positions[previous].line == position.line &&
      info_.positions[previous].file == position.file) {
    return;
  }
  EnterScope(scope);
  out_.Line({file_numbers_[position.file], position.line, position.column,
             ends_prologue && syntax_.MarksPrologueEnd()});
}

// Ends the ranges of the scopes that it leaves, and begins one in each that it enters.
void DebugWriter::EnterScope(ScopeId scope) {
  const IdVector<ScopeId, Scope>& scopes = scopes_.scopes();
  ranges_.resize(scopes.size());
  for (ScopeId left = std::exchange(scope_, scope); left != scope;) {
    if (scopes[left].depth >= scopes[scope].depth) {
      ranges_[left].back().second = Here();
      left = scopes[left].parent;
    } else {
      ranges_[scope].emplace_back(Here(), Label());
      scope = scopes[scope].parent;
    }
  }
}

// An instruction is under way from its last byte, since that is where a debugger looks for a
// caller.
void DebugWriter::TakeChanges(VariableLocations::Moment moment) {
  const std::vector<VariableLocations::Change>& all = variables_->changes;
  while (changes_.size() < all.size() && all[changes_.size()].moment <= moment)
    changes_.push_back({&all[changes_.size()], {Here(), moment % 2 == 0 ? 0 : -1}});
}

void DebugWriter::AfterInstr(const MachineFunction& function, InstrId id) {
  const VariableLocations::Moment moment = 2 * instrs_ - 1;
  here_ = Label();
  TakeChanges(moment);
  const InstrDesc& desc = function.desc(id);
  // A return names no destination.
  const bool is_tail_call = desc.is_exit && !desc.operands.empty();
  if (!desc.is_call && !is_tail_call) return;
  dwarf::FunctionCode::CallSite call = {.is_tail_call = is_tail_call};
  for (const Operand& operand : function.operands(id)) {
    if (operand.kind == Operand::Kind::kSymbol &&
        module_[operand.symbol()].kind == Symbol::Kind::kFunction) {
      call.callee = operand.symbol();
    }
  }
  const std::vector<VariableLocations::Argument>& all = variables_->arguments;
  for (; next_argument_ < all.size() && all[next_argument_].moment <= moment; ++next_argument_) {
    const VariableLocations::Argument& argument = all[next_argument_];
    call.arguments.emplace_back(argument.reg, std::string(variables_->BytesOf(argument.value)));
  }
  if (!is_tail_call && (!call.callee || (call.arguments.empty() && !variables_->lists_all_calls)))
    return;
  call.after = Here();
  functions_.back().calls.push_back(std::move(call));
}

// ---- When it ends ----

dwarf::Extent DebugWriter::ExtentOf(const Ranges& ranges, Label base) {
  if (ranges.empty()) return {};
  if (ranges.size() == 1) return {ranges[0].first, ranges[0].second};
  const dwarf::List list = range_lists_.Begin();
  range_lists_.SetBase(base);
  for (const auto& [begin, end] : ranges) range_lists_.Add({begin}, {end});
  range_lists_.End();
  return {.list = list};
}

void DebugWriter::AddLocal(absl::Span<const Change> changes, Label base, Label end) {
  const DebugInfo::Local& local = info_.locals[changes[0].what->local];
  const ScopeId scope = scopes_.ScopeOf(local.scope);
  if (scope.index() >= ranges_.size() || ranges_[scope].empty()) return;
  dwarf::FunctionCode::Local& added = functions_.back().locals.emplace_back();
  added = {scope, local.entry};
  if (changes.back().what->moment == 0) {
    added.location = std::string(variables_->BytesOf(changes.back().what->location));
    return;
  }
  added.list = location_lists_.Begin();
  location_lists_.SetBase(base);
  for (size_t i = 0; i < changes.size(); ++i) {
    if (changes[i].what->location.size == 0) continue;
    location_lists_.Add(changes[i].where,
                        i + 1 < changes.size() ? changes[i + 1].where : dwarf::CodePoint{end},
                        variables_->BytesOf(changes[i].what->location));
  }
  location_lists_.End();
}

void DebugWriter::EndFunction(SymbolId function) {
  here_ = Label();
  EnterScope(ScopeTree::kOutermost);
  auto& [begin, end] = ranges_.front()[0];
  end = Here();
  const Label base = linker_relaxes_ ? Label() : begin;

  std::ranges::sort(changes_, {}, [](const Change& change) {
    return std::pair(change.what->local, change.what);
  });
  for (size_t first = 0, last = 0; first < changes_.size(); first = last) {
    while (last < changes_.size() && changes_[last].what->local == changes_[first].what->local)
      ++last;
    AddLocal({&changes_[first], last - first}, base, end);
  }
  dwarf::FunctionCode& code = functions_.back();
  std::ranges::sort(code.locals, {}, [](const dwarf::FunctionCode::Local& local) {
    return std::pair(local.scope, local.entry);
  });
  code.symbol = function;
  code.base = base;
  code.scopes = scopes_.scopes();
  for (const Ranges& ranges : ranges_) code.extents.push_back(ExtentOf(ranges, base));
  code.extents.resize(code.scopes.size());
}

// ---- When the module ends ----

void DebugWriter::DescribeUnit(dwarf::Unit& unit, Label lines) {
  using enum llvm::dwarf::Attribute;
  const DebugEntryId root = unit.root();
  unit.SetString(root, DW_AT_producer, info_.producer);
  unit.SetString(root, DW_AT_name, info_.main_file);
  unit.SetString(root, DW_AT_comp_dir, info_.directory);
  unit.SetUnsigned(root, DW_AT_language, info_.language);
  unit.SetOffset(root, DW_AT_stmt_list, lines);
  if (functions_.empty()) return;
  unit.SetAddress(root, DW_AT_low_pc, Label());
  unit.SetExtent(root, {.list = range_lists_.Begin()});
  // Given as distances, a function that the linker drops keeps its length, as its own entry does.
  for (const dwarf::FunctionCode& function : functions_) {
    range_lists_.SetBase(function.base);
    range_lists_.Add({function.extents.front().begin}, {function.extents.front().end});
  }
  range_lists_.End();
}

// Without it gdb takes the address of each global for one of code, and warns of an internal error.
void DebugWriter::WriteAddressRanges(SectionSwitcher& sections, Label unit) {
  constexpr int kVersion = 2;
  constexpr int kHeaderSize = 12;
  const uint32_t pair = 2 * format_.address_size;
  const int64_t header = AlignUp(kHeaderSize, pair);
  sections.EnterSpecial(".debug_aranges");
  out_.Number(header + (std::ssize(functions_) + 1) * pair - dwarf::kOffsetSize,
              dwarf::kOffsetSize);
  out_.Number(kVersion, 2);
  out_.Refer({.size = dwarf::kOffsetSize, .plus = unit});
  out_.Number(format_.address_size, 1);
  out_.Number(0, 1);  // There are no segments.
  if (header != kHeaderSize) out_.Zeros(header - kHeaderSize);
  for (const dwarf::FunctionCode& function : functions_) {
    const dwarf::Extent& code = function.extents.front();
    out_.Refer({.size = format_.address_size, .plus = code.begin});
    out_.Refer({.size = format_.address_size, .plus = code.end, .minus = code.begin});
  }
  out_.Zeros(pair);
}

absl::Status DebugWriter::Finish(SectionSwitcher& sections) {
  CHAINDAG_RETURN_IF_ERROR(info_.entries.status());
  if (functions_.empty() && info_.entries.size() == 0) return absl::OkStatus();
  if (info_.version != 4 && info_.version != 5)
    return absl::InvalidArgumentError("debug_info.version must be 4 or 5");
  DeclareFiles();
  const Label lines = out_.NewLabel();
  dwarf::Unit unit(info_.entries, format_);
  DescribeUnit(unit, lines);
  CHAINDAG_RETURN_IF_ERROR(
      dwarf::LocateGlobals(module_, !syntax_.ThreadOffsetSuffix().empty(), unit));
  dwarf::AddCodeEntries(module_, functions_, unit);
  CHAINDAG_RETURN_IF_ERROR(unit.status());
  CHAINDAG_RETURN_IF_ERROR(unit.RenumberFiles(file_numbers_));

  range_lists_.Finish(sections, unit);
  location_lists_.Finish(sections, unit);
  addresses_.Finish(sections, unit);
  WriteAddressRanges(sections, unit.Write(sections, out_));
  sections.EnterSpecial(".debug_line");
  out_.Define(lines);
  return absl::OkStatus();
}

}  // namespace chaindag
