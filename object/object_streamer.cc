#include "object_streamer.h"

#include <algorithm>
#include <utility>

#include "absl/functional/function_ref.h"
#include "absl/strings/str_cat.h"
#include "chaindag/dag/status.h"
#include "mc_file.h"
#include "relaxation.h"
#include "replay.h"

namespace chaindag::object {
namespace {

using Kind = Item::Kind;

// A longer run of zeros is kept as its length.
constexpr uint64_t kMostStoredZeros = 64;

// A host may ask LLVM's assembler to rewrite or pad instructions, for which it must see each.
bool AssemblerEditsCode(const McMachine& machine, const ObjectOptions& options) {
  return options.llvm_options != nullptr &&
         (options.llvm_options->X86Sse2Avx ||
          machine.MakeBackend(*options.llvm_options)->allowAutoPadding());
}

bool NeedsText(const Target& target, MachineOpcode opcode) {
  const InstrDesc& desc = target.instr(opcode);
  if (!desc.assembly.empty())
    return target.encoding(opcode) == nullptr && desc.frame_rule == FrameRule::kNone;
  return std::ranges::any_of(
      desc.expansion, [&](const ExpansionStep& step) { return NeedsText(target, step.opcode); });
}

bool HasInlineAsm(const MachineFunction& function) {
  return std::ranges::any_of(function.asm_blocks,
                             [](const InlineAsm& block) { return !block.text.empty(); });
}

bool AnyInstr(const MachineFunction& function, absl::FunctionRef<bool(InstrId)> holds) {
  return std::ranges::any_of(function.layout, [&](BlockId block) {
    return std::ranges::any_of(function.block(block).instrs, holds);
  });
}

// Whether its text bears on how other instructions are encoded. The assembler may have to lengthen
// one that reaches over inline assembly, and must see a whole predicated bundle or none of it.
bool DependsOnText(const MachineFunction& function) {
  const bool has_inline_asm = HasInlineAsm(function);
  return AnyInstr(function, [&](InstrId id) {
    const InstrDesc& desc = function.desc(id);
    const Instr& instr = function.instr(id);
    return (has_inline_asm && (desc.max_reach != 0 || desc.literal_reach != 0)) ||
           ((desc.is_predicated || instr.predicate) && NeedsText(function.target(), instr.opcode));
  });
}

bool IsOwnLabel(const Operand& target) {
  return target.kind == Operand::Kind::kSuccessor && target.id >= CodeBytes::kOwnStart;
}

}  // namespace

ObjectStreamer::ObjectStreamer(const ObjectTarget& target, std::shared_ptr<const McMachine> machine,
                               const Module& module, ObjectOptions options)
    : file_target_(target),
      machine_(std::move(machine)),
      module_(module),
      options_(std::move(options)),
      prints_all_(AssemblerEditsCode(*machine_, options_)),
      text_(target.target, target.syntax, module),
      code_(target.target, target.syntax) {
  SetCpu(target.target, target.syntax);
}

AsmText& ObjectStreamer::Text() {
  AsmText& text = text_.Text();
  std::vector<Item>& items = recording_.items;
  if (announced_ == items.size() && announced_ != 0 &&
      items.back().offset == recording_.bytes.size())
    return text;
  if (announced_ != 0 && text.size() == directive_end_) {  // Nothing followed the last directive.
    items[announced_ - 1].kind = Kind::kNothing;
    text.text().resize(directive_begin_);
  }
  Add({Kind::kText});
  announced_ = items.size();
  directive_begin_ = text.size();
  directive_end_ = (text << '\t' << Replay::kDirective << ' ' << announced_ << '\n').size();
  return text;
}

TextStreamer& ObjectStreamer::Printer() {
  Text();
  return text_;
}

absl::StatusOr<std::string> ObjectStreamer::Finish() {
  const std::string& text = Text().text();
  CHAINDAG_RETURN_IF_ERROR(status());
  CHAINDAG_RETURN_IF_ERROR(Relax(recording_, file_target_.target, module_));
  McFile file(*machine_, options_);
  if (frames_are_for_debugger_) file.streamer().emitCFISections(false, /*Debug=*/true, false);
  Replay replay(recording_, file_target_, module_, file);
  if (directive_begin_ == 0 && directive_end_ == text.size()) {
    file.Begin();
    replay.UpTo(announced_);
  } else {
    file.Parse(text, &replay);
  }
  return file.Finish();
}

// ---- Sections and symbols ----

Label ObjectStreamer::Recorded(Label label, Use use) {
  if (label.kind == Label::Kind::kSymbol) text_.Text().Mention(SymbolId(label.id));
  if (label.kind != Label::Kind::kBlock) return label;
  label.id += recording_.functions.back().first_block;
  recording_.blocks[label.id] = std::max(recording_.blocks[label.id], use);
  return label;
}

void ObjectStreamer::Enter(const Section& section) {
  if (recording_.sections.size() <= section.index) recording_.sections.resize(section.index + 1);
  recording_.sections[section.index] = &section;
  if (section.kept_with && *section.kept_with) Recorded(*section.kept_with, Use::kNone);
  Add({.kind = Kind::kSection, .id = section.index});
}

void ObjectStreamer::Align(uint64_t bytes) {
  if (bytes > 1) Add({.kind = Kind::kAlign, .value = static_cast<int64_t>(bytes)});
}

void ObjectStreamer::Define(Label label) {
  label = Recorded(label, Use::kNone);
  Add({.kind = Kind::kLabel, .label_kind = label.kind, .id = label.id});
}

void ObjectStreamer::Declare(SymbolId symbol, bool is_defined) {
  Add({.kind = Kind::kDeclare, .flag = is_defined, .id = Recorded(symbol, Use::kNone).id});
}

void ObjectStreamer::SetSize(SymbolId symbol, std::optional<uint64_t> size) {
  Add({.kind = size ? Kind::kSize : Kind::kEnd,
       .id = symbol.index(),
       .value = static_cast<int64_t>(size.value_or(0))});
}

void ObjectStreamer::Alias(SymbolId alias, SymbolId target, int64_t offset) {
  Add({.kind = Kind::kAlias, .id = alias.index(), .value = std::ssize(recording_.references)});
  recording_.references.push_back({.plus = Recorded(target, Use::kNone), .addend = offset});
}

void ObjectStreamer::Common(SymbolId symbol) { Add({.kind = Kind::kCommon, .id = symbol.index()}); }

// ---- Data ----

void ObjectStreamer::Bytes(absl::string_view bytes) {
  Expect(Kind::kData);
  recording_.bytes.append(bytes.data(), bytes.size());
}

void ObjectStreamer::Zeros(uint64_t count) {
  if (count > kMostStoredZeros)
    return Add({.kind = Kind::kZeros, .value = static_cast<int64_t>(count)});
  Expect(Kind::kData);
  recording_.bytes.append(count, '\0');
}

void ObjectStreamer::Number(int64_t value, uint32_t size) {
  std::array<char, sizeof(value)> bytes;
  WriteNumber(bytes.data(), size, target_->properties().big_endian, value);
  Bytes({bytes.data(), size});
}

void ObjectStreamer::Refer(const Reference& reference) {
  // Only the assembler knows what the back end's operators mean.
  const bool has_operator =
      reference.variant != 0 || reference.counts_words || reference.is_thread_offset;
  Reference recorded = reference;
  recorded.plus = Recorded(reference.plus, has_operator ? Use::kByName : Use::kByFixup);
  recorded.minus = Recorded(reference.minus, has_operator ? Use::kByName : Use::kByFixup);
  if (has_operator) return Printer().Refer(reference);
  Add({.kind = Kind::kReference, .value = std::ssize(recording_.references)});
  recording_.references.push_back(recorded);
}

// ---- Code ----

void ObjectStreamer::SetCpu(const Target& target, const AsmSyntax& syntax) {
  if ((&target == target_ && &syntax == syntax_) || !code_.status().ok()) return;
  target_ = &target;
  syntax_ = &syntax;
  text_.SetCpu(target, syntax);
  code_ = CodeBytes(target, syntax);
  linker_relaxes_ = syntax.LetsLinkerRelax();
  encodes_all_ = true;
  for (size_t opcode = 0; opcode < target.tables().instructions.size() && encodes_all_; ++opcode)
    encodes_all_ = !NeedsText(target, static_cast<MachineOpcode>(opcode));
}

bool ObjectStreamer::HasText(const MachineFunction& function) const {
  const auto needs_text = [&](InstrId id) {
    return NeedsText(*target_, function.instr(id).opcode);
  };
  return prints_all_ || HasInlineAsm(function) || (!encodes_all_ && AnyInstr(function, needs_text));
}

void ObjectStreamer::BeginFunction(const MachineFunction& function) {
  text_.BeginFunction(function);
  function_has_text_ = HasText(function);
  prints_function_ = prints_all_ || (function_has_text_ && DependsOnText(function));
  std::vector<Use>& blocks = recording_.blocks;
  recording_.functions.push_back({function.symbol(), static_cast<uint32_t>(blocks.size())});
  blocks.resize(blocks.size() + function.num_blocks(),
                function_has_text_ ? Use::kByName : Use::kNone);
}

void ObjectStreamer::Instruction(const FinalInstr& instr) {
  if (prints_function_ || target_->encoding(instr.opcode) == nullptr)
    return Printer().Instruction(instr);
  code_.Clear();
  code_.predicate = instr.predicate;
  code_.Add(instr.opcode, instr.operands);
  // Only the assembler can tell how far a branch over text must go.
  if (!code_.form_ends().empty() && function_has_text_) return Printer().Instruction(instr);
  Expect(Kind::kCode);
  if (!code_.form_ends().empty()) return AddBranch(instr);
  if (!code_.references().empty()) return AddWithFixups(instr);
  recording_.bytes.append(code_.bytes().data(), code_.bytes().size());
}

Label ObjectStreamer::TargetOf(const Operand& target, const FinalInstr& instr, Use use) {
  if (target.kind == Operand::Kind::kSymbol) return Recorded(target.symbol(), use);
  if (target.id < instr.successors.size()) return Recorded(instr.successors[target.id].block, use);
  code_.Fail("a Fixup needs a symbol or a block");
  return {};
}

void ObjectStreamer::AddWithFixups(const FinalInstr& instr) {
  const absl::Span<const CodeBytes::Reference> references = code_.references();
  const auto own_label = [&](uint32_t id) {
    const bool is_used = std::ranges::any_of(references, [&](const CodeBytes::Reference& each) {
      return IsOwnLabel(each.target) && each.target.id == id;
    });
    return is_used ? NewLabel() : Label();
  };
  const Label start = own_label(CodeBytes::kOwnStart);
  const Label end = own_label(CodeBytes::kOwnEnd);
  if (start) Define(start);
  for (const auto& [offset, fixup, target] : references) {
    const Label label = !IsOwnLabel(target)                 ? TargetOf(target, instr, Use::kByFixup)
                        : target.id == CodeBytes::kOwnStart ? start
                                                            : end;
    Add({.kind = Kind::kFixup,
         .label_kind = label.kind,
         .detail = fixup,
         .flag = linker_relaxes_ && target_->tables().fixups[fixup].is_relaxable,
         .id = label.id,
         .value = target.imm});
    recording_.items.back().offset += offset;
  }
  recording_.bytes.append(code_.bytes().data(), code_.bytes().size());
  if (end) Define(end);
}

void ObjectStreamer::AddBranch(const FinalInstr& instr) {
  const absl::Span<const CodeBytes::Reference> references = code_.references();
  const absl::Span<const uint32_t> ends = code_.form_ends();
  if (references.size() != ends.size() + 1 || IsOwnLabel(references[0].target)) {
    return code_.Fail(absl::StrCat("each form of the branch in ", target_->instr(instr.opcode).name,
                                   " must name one target, which is no label of its own"));
  }
  const Operand& target = references[0].target;
  Branch branch = {.target = TargetOf(target, instr, Use::kNone),
                   .form = static_cast<uint32_t>(recording_.forms.size()),
                   .addend = static_cast<int32_t>(target.imm)};
  branch.last_form = branch.form + static_cast<uint32_t>(ends.size());
  for (size_t i = 0, begin = 0; i < references.size(); ++i) {
    const size_t end = i < ends.size() ? ends[i] : code_.bytes().size();
    const CodeBytes::Reference& reference = references[i];
    if (end - begin > Form::kLongest || reference.offset < begin || reference.offset >= end) {
      return code_.Fail(absl::StrCat("each form of a branch must name its target once, in at most ",
                                     Form::kLongest, " bytes"));
    }
    Form& form = recording_.forms.emplace_back();
    form.size = static_cast<uint8_t>(code_.bytes().copy(form.bytes.data(), end - begin, begin));
    form.fixup_offset = static_cast<uint8_t>(reference.offset - std::exchange(begin, end));
    form.fixup = reference.fixup;
    branch.is_relaxable |= linker_relaxes_ && target_->tables().fixups[form.fixup].is_relaxable;
  }
  Add({.kind = Kind::kBranch, .id = static_cast<uint32_t>(recording_.branches.size())});
  recording_.branches.push_back(branch);
}

// ---- Call frame information, and lines ----

void ObjectStreamer::DescribeFrame(FrameRule rule, const Operand& reg, int64_t offset) {
  const int64_t number = reg.is_physical() ? target_->reg(reg.phys()).dwarf_number : reg.imm;
  // The assembler may know the number.
  if (number < 0) return Printer().DescribeFrame(rule, reg, offset);
  Add({.kind = Kind::kRule,
       .detail = static_cast<uint8_t>(rule),
       .id = static_cast<uint32_t>(number),
       .value = offset});
}

void ObjectStreamer::Personality(SymbolId pointer, Label table) {
  Add({.kind = Kind::kPersonality,
       .label_kind = table.kind,
       .id = table.id,
       .value = Recorded(pointer, Use::kByFixup).id});
}

void ObjectStreamer::MainFile(absl::string_view directory, absl::string_view path) {
  SourceFile(0, path);
  recording_.paths.emplace_back(directory);
}

void ObjectStreamer::SourceFile(uint32_t number, absl::string_view path) {
  Add({.kind = Kind::kFile, .id = number, .value = std::ssize(recording_.paths)});
  recording_.paths.emplace_back(path);
}

void ObjectStreamer::Line(const SourceLine& line) {
  Add({.kind = Kind::kLine, .value = std::ssize(recording_.lines)});
  recording_.lines.push_back(line);
}

}  // namespace chaindag::object
