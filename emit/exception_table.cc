#include "exception_table.h"

#include <algorithm>
#include <array>

#include "llvm/BinaryFormat/Dwarf.h"
#include "llvm/Support/LEB128.h"

namespace chaindag {
namespace {

namespace dwarf = llvm::dwarf;

static_assert(Streamer::kByDistance == (dwarf::DW_EH_PE_pcrel | dwarf::DW_EH_PE_sdata4));
static_assert(Streamer::kThroughPointer == (Streamer::kByDistance | dwarf::DW_EH_PE_indirect));
constexpr uint32_t kDistanceSize = 4;

using Leb128 = std::array<uint8_t, 10>;

void AppendUnsigned(std::string& out, uint64_t value) {
  Leb128 bytes;
  out.append(bytes.begin(), bytes.begin() + llvm::encodeULEB128(value, bytes.data()));
}

void AppendSigned(std::string& out, int64_t value) {
  Leb128 bytes;
  out.append(bytes.begin(), bytes.begin() + llvm::encodeSLEB128(value, bytes.data()));
}

void WriteUnsigned(Streamer& out, uint64_t value) {
  std::string bytes;
  AppendUnsigned(bytes, value);
  out.Bytes(bytes);
}

// Every call counts, whatever is known of it: tail sharing may have made it stand for another.
bool MayThrow(const MachineFunction& function, InstrId id) {
  return function.instr(id).opcode == kInlineAsm || function.desc(id).is_call;
}

}  // namespace

ExceptionTable::ExceptionTable(const MachineFunction& function, const AsmSyntax& syntax,
                               ModuleWriter& module)
    : function_(function),
      syntax_(syntax),
      module_(module),
      out_(module.out()),
      table_(out_.NewLabel()) {
  if (!is_in_entry_)
    out_.Personality(module.PointerTo(function.exceptions.personality, function.module()), table_);
  // Another file's copy may take the place of the function's own symbol.
  start_ = Here();
}

Label ExceptionTable::Here() {
  const Label label = out_.NewLabel();
  out_.Define(label);
  return label;
}

// ---- Call sites ----

void ExceptionTable::CoverOtherCalls(Label end) {
  if (std::exchange(has_other_calls_, false))
    sites_.push_back({sites_.empty() ? start_ : sites_.back().end, end});
}

void ExceptionTable::BeforeInstr(const MachineBlock& block, InstrId id) {
  if (std::exchange(block_, &block) != &block) invoked_ = function_.InvokedCall(block);
  if (id != invoked_) {
    has_other_calls_ |= MayThrow(function_, id);
    return;
  }
  const BlockId pad = block.successors[kUnwindEdge].block;
  const uint32_t action = FirstAction(function_.exceptions.clauses(block.invoke));
  // Neighbours that unwind alike share a call site.
  if (!has_other_calls_ && !sites_.empty() && sites_.back().pad == pad &&
      sites_.back().action == action) {
    return;
  }
  const Label begin = Here();
  CoverOtherCalls(begin);
  sites_.push_back({.begin = begin, .pad = pad, .action = action});
}

void ExceptionTable::AfterInstr(InstrId id) {
  if (id == invoked_) sites_.back().end = Here();
}

void ExceptionTable::EndCode() {
  if (has_other_calls_) CoverOtherCalls(Here());
}

// ---- Actions ----

// A list is built from its end, so that lists which end alike share those records.
uint32_t ExceptionTable::FirstAction(const Clauses& clauses) {
  const auto cleanups = std::ranges::count(clauses, Clause::Kind::kCleanup, &Clause::kind);
  if (cleanups == std::ssize(clauses)) return 0;
  uint32_t next = cleanups != 0 ? AddAction(0, 0) : 0;
  for (auto clause = clauses.rbegin(); clause != clauses.rend(); ++clause) {
    if (clause->kind == Clause::Kind::kCatch)
      next = AddAction(function_.exceptions.NumberOf(clause->types[0]), next);
    if (clause->kind == Clause::Kind::kFilter) next = AddAction(AddFilter(clause->types), next);
  }
  return next;
}

uint32_t ExceptionTable::AddAction(int64_t selector, uint32_t next) {
  const auto [entry, is_new] = known_actions_.try_emplace({selector, next}, actions_.size() + 1);
  if (is_new) {
    AppendSigned(actions_, selector);
    AppendSigned(actions_, next != 0 ? int64_t{next} - 1 - std::ssize(actions_) : 0);
  }
  return entry->second;
}

// Gives its selector, which is the complement of its place.
int64_t ExceptionTable::AddFilter(const std::vector<SymbolId>& types) {
  const auto [entry, is_new] = known_filters_.try_emplace(types, -1 - filters_size_);
  if (is_new) {
    filters_.push_back(types);
    for (const SymbolId type : types)
      filters_size_ += is_in_entry_ ? 1 : llvm::getULEB128Size(function_.exceptions.NumberOf(type));
    ++filters_size_;
  }
  return entry->second;
}

// ---- The table ----

// Where a linker may shorten code, GNU's assembler takes no ULEB128 but a plain number, even with
// relaxation off. So there distances take four bytes, and the table's own sizes are counted here.
bool ExceptionTable::HasFixedSizes() const {
  return std::ranges::any_of(function_.target().tables().fixups, &FixupDesc::is_relaxable);
}

uint64_t ExceptionTable::FixedSizeOfCallSites() const {
  uint64_t size = 0;
  for (const CallSite& site : sites_) size += 3 * kDistanceSize + llvm::getULEB128Size(site.action);
  return size;
}

Label ExceptionTable::BeginSized(std::optional<uint64_t> size) {
  const Label end = out_.NewLabel();
  if (size) {
    WriteUnsigned(out_, *size);
  } else {
    const Label begin = out_.NewLabel();
    out_.Refer({Reference::kLeb128, end, begin});
    out_.Define(begin);
  }
  return end;
}

void ExceptionTable::WriteCallSites(std::optional<uint64_t> fixed_size) {
  const auto distance = [&](Label to, Label from) {
    if (fixed_size) return out_.Refer({kDistanceSize, to, from});
    out_.Refer({Reference::kLeb128, to, from});
  };
  out_.Number(fixed_size ? dwarf::DW_EH_PE_udata4 : dwarf::DW_EH_PE_uleb128, 1);
  const Label end = BeginSized(fixed_size);
  for (const CallSite& site : sites_) {
    distance(site.begin, start_);
    distance(site.end, site.begin);
    if (site.pad) {
      distance(site.pad, start_);
    } else {
      out_.Number(0, fixed_size ? kDistanceSize : 1);
    }
    WriteUnsigned(out_, site.action);
  }
  out_.Define(end);
}

void ExceptionTable::WriteType(SymbolId type) {
  if (!type) return out_.Number(0, kDistanceSize);
  if (is_in_entry_)
    return out_.Refer({.size = kDistanceSize, .plus = type, .variant = syntax_.TypeVariant()});
  const SymbolId pointer = module_.PointerTo(type, function_.module());
  out_.Refer({kDistanceSize, pointer, Here()});
}

void ExceptionTable::WriteFilters() {
  for (const std::vector<SymbolId>& filter : filters_) {
    for (const SymbolId type : filter)
      is_in_entry_ ? WriteType(type) : WriteUnsigned(out_, function_.exceptions.NumberOf(type));
    out_.Number(0, is_in_entry_ ? kDistanceSize : 1);
  }
}

void ExceptionTable::Write() {
  std::optional<uint64_t> sites_size;
  std::optional<uint64_t> whole_size;  // From the call sites' encoding to the end of the types.
  if (HasFixedSizes()) {
    const uint64_t size = FixedSizeOfCallSites();
    sites_size = size;
    whole_size = 1 + llvm::getULEB128Size(size) + size + actions_.size() +
                 kDistanceSize * function_.exceptions.types().size();
  }
  is_in_entry_ ? syntax_.OpenHandlerData(out_.Text(), function_.exceptions.personality)
               : module_.EnterExceptionSection(function_.symbol());
  const uint32_t alignment = is_in_entry_ ? kDistanceSize : 1;
  out_.Define(table_);
  out_.Number(dwarf::DW_EH_PE_omit, 1);  // Landing pads count from the function's start.
  if (actions_.empty()) {
    out_.Number(dwarf::DW_EH_PE_omit, 1);
    WriteCallSites(sites_size);
    return out_.Align(alignment);
  }
  out_.Number(is_in_entry_ ? +dwarf::DW_EH_PE_absptr : +Streamer::kThroughPointer, 1);
  const Label types_end = BeginSized(whole_size);
  WriteCallSites(sites_size);
  out_.Bytes(actions_);
  out_.Align(alignment);
  const std::vector<SymbolId>& types = function_.exceptions.types();
  for (auto type = types.rbegin(); type != types.rend(); ++type) WriteType(*type);
  out_.Define(types_end);
  WriteFilters();
}

}  // namespace chaindag
