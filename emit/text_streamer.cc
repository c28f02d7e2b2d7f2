#include "chaindag/emit/text_streamer.h"

#include <algorithm>
#include <bit>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "chaindag/dag/status.h"
#include "chaindag/emit/code_bytes.h"
#include "operands.h"

namespace chaindag {
namespace {

constexpr size_t kBytesPerLine = 256;
// No symbol's name may begin so.
constexpr absl::string_view kOwnPrefix = ".LBB";

absl::string_view DataDirective(uint32_t size) {
  static constexpr absl::string_view kDirectives[] = {"\t.byte\t", "\t.short\t", "\t.long\t",
                                                      "\t.quad\t"};
  return kDirectives[std::countr_zero(size)];
}

void WriteSectionName(AsmText& out, const std::string& name) {
  const auto is_plain = [](char c) { return absl::ascii_isalnum(c) || c == '_' || c == '.'; };
  const bool is_bare = std::ranges::all_of(name, is_plain) || name == ".note.GNU-stack";
  out << (is_bare ? "" : "\"") << name << (is_bare ? "" : "\"");
}

}  // namespace

std::string TextStreamer::NameOf(SymbolId function, BlockId block) {
  return absl::StrCat(kOwnPrefix, function.index(), "_", block.index());
}

AsmText& TextStreamer::Write(Label label) {
  if (label.kind == Label::Kind::kSymbol) return out_ << SymbolId(label.id);
  out_ << kOwnPrefix;
  if (label.kind == Label::Kind::kBlock) out_ << function_.index();
  return out_ << '_' << label.id;
}

absl::StatusOr<std::string> TextStreamer::Finish() {
  CHAINDAG_RETURN_IF_ERROR(status());
  return std::move(out_.text());
}

// ---- Sections and symbols ----

void TextStreamer::Enter(const Section& section) {
  WriteSectionName(out_ << "\t.section\t", section.name);
  out_ << ",\"" << section.flags << (section.kept_with ? "o" : "")
       << (section.group.empty() ? "" : "G") << "\",%" << section.type;
  if (section.entry_size != 0) out_ << ',' << section.entry_size;
  if (section.kept_with) *section.kept_with ? out_ << ',' << *section.kept_with : out_ << ",0";
  if (!section.group.empty()) {
    WriteSectionName(out_ << ',', section.group);
    if (!section.keeps_duplicates) out_ << ",comdat";
  }
  if (section.variant != 0) out_ << ",unique," << section.variant;
  out_ << '\n';
}

void TextStreamer::Align(uint64_t bytes) {
  if (bytes > 1) out_ << "\t.p2align\t" << std::countr_zero(bytes) << '\n';
}

void TextStreamer::Define(Label label) { Write(label) << ":\n"; }

void TextStreamer::Declare(SymbolId id, bool is_defined) {
  const Symbol& symbol = module_[id];
  if (symbol.linkage == Symbol::Linkage::kWeak) out_ << "\t.weak\t" << id << '\n';
  if (symbol.linkage == Symbol::Linkage::kExternal && is_defined)
    out_ << "\t.globl\t" << id << '\n';
  if (symbol.visibility != Symbol::Visibility::kDefault) {
    out_ << (symbol.visibility == Symbol::Visibility::kHidden ? "\t.hidden\t" : "\t.protected\t")
         << id << '\n';
  }
  if (!is_defined) return;
  out_ << "\t.type\t" << id
       << (symbol.is_ifunc                          ? ",%gnu_indirect_function\n"
           : symbol.kind == Symbol::Kind::kFunction ? ",%function\n"
                                                    : ",%object\n");
}

void TextStreamer::SetSize(SymbolId symbol, std::optional<uint64_t> size) {
  out_ << "\t.size\t" << symbol << ", ";
  (size ? out_ << *size : out_ << ".-" << symbol) << '\n';
}

void TextStreamer::Alias(SymbolId alias, SymbolId target, int64_t offset) {
  (out_ << "\t.set\t" << alias << ", " << target).Offset(offset) << '\n';
}

void TextStreamer::Common(SymbolId symbol) {
  out_ << "\t.comm\t" << symbol << ',' << std::max<uint64_t>(module_[symbol].size, 1) << ','
       << module_[symbol].align << '\n';
}

// ---- Data ----

void TextStreamer::Bytes(absl::string_view bytes) {
  for (size_t first = 0; first < bytes.size(); first += kBytesPerLine)
    (out_ << "\t.ascii\t").Quoted(bytes.substr(first, kBytesPerLine)) << '\n';
}

void TextStreamer::Zeros(uint64_t count) { out_ << "\t.zero\t" << count << '\n'; }

void TextStreamer::Number(int64_t value, uint32_t size) {
  out_ << DataDirective(size) << value << '\n';
}

void TextStreamer::Refer(const Reference& reference) {
  const auto& [size, plus, minus, addend, variant, uses_plt, counts_words, is_thread_offset] =
      reference;
  out_ << (size == Reference::kLeb128 ? "\t.uleb128\t" : DataDirective(size));
  if (variant != 0) {
    syntax_->PrintSymbol(out_, Operand::Symbol(SymbolId(plus.id), addend, variant));
  } else if (is_thread_offset) {
    Write(plus) << syntax_->ThreadOffsetSuffix();
  } else if (counts_words) {
    out_ << (minus ? "" : syntax_->CodeAddressOperator()) << '(';
    Write(plus) << (minus ? "-" : "");
    (minus ? Write(minus) : out_).Offset(addend * syntax_->CodeWordSize()) << ')';
    if (minus) out_ << '/' << syntax_->CodeWordSize();
  } else {
    // Some assemblers misread a difference that is not in parentheses.
    out_ << (minus ? "(" : "");
    Write(plus) << (uses_plt ? syntax_->PltSuffix() : "") << (minus ? "-" : "");
    (minus ? Write(minus) << ')' : out_).Offset(addend);
  }
  out_ << '\n';
}

// ---- Code ----

void TextStreamer::SetCpu(const Target& target, const AsmSyntax& syntax) {
  target_ = &target;
  syntax_ = &syntax;
}

void TextStreamer::Instruction(const FinalInstr& instr) {
  const EncodingDesc* encoding = target_->encoding(instr.opcode);
  out_ << '\t';
  encoding != nullptr && encoding->is_added ? WriteAddedInstruction(instr) : WriteTemplate(instr);
  out_ << '\n';
}

// It goes as bytes, with its text as a comment. One that names a symbol or a label has no bytes
// yet.
void TextStreamer::WriteAddedInstruction(const FinalInstr& instr) {
  CodeBytes code(*target_, *syntax_);
  code.predicate = instr.predicate;
  code.Add(instr.opcode, instr.operands);
  if (!code.status().ok()) return out_.Fail(code.status().message());
  if (!code.references().empty()) return WriteTemplate(instr);
  syntax_->PrintEncoded(out_, code.bytes());
  const size_t start = (out_ << '\t' << syntax_->CommentPrefix() << ' ').size();
  WriteTemplate(instr);
  std::string& text = out_.text();
  std::replace(text.begin() + static_cast<ptrdiff_t>(start), text.end(), '\n', ' ');
}

void TextStreamer::WriteConstant(const Operand& operand) {
  if (operand.kind == Operand::Kind::kSymbol) {
    syntax_->PrintSymbol(out_, operand);
  } else {
    out_ << operand.imm;
  }
}

void TextStreamer::WriteTemplate(const FinalInstr& instr) {
  const InstrDesc& desc = target_->instr(instr.opcode);
  for (const AsmPiece& piece : desc.assembly) {
    out_ << piece.text;
    if (instr.predicate && piece.predicate) out_ << target_->spelling(*instr.predicate);
    if (piece.operand == kNoIndex) continue;
    const OperandDesc& declared = desc.operands[piece.operand];
    const Operand& operand = instr.operands[declared.position];
    if (piece.modifier != 0) {
      syntax_->PrintModified(out_, operand, piece.modifier);
      continue;
    }
    switch (declared.kind) {
      case OperandDesc::Kind::kRegister:
      case OperandDesc::Kind::kFixedRegister: {
        const PhysReg part = target_->SubRegister(operand.phys(), piece.view);
        if (part == PhysReg::kNone && piece.view != 0) [[unlikely]]
          out_.Fail(MissingPart(*target_, operand.phys(), piece.view));
        out_ << part;
        break;
      }
      case OperandDesc::Kind::kOptionalDef:
        if (!operand.is_none()) out_ << declared.suffix;
        break;
      case OperandDesc::Kind::kImmediate:
      case OperandDesc::Kind::kSymbol:
        WriteConstant(operand);
        break;
      case OperandDesc::Kind::kAddress:
        syntax_->PrintAddress(out_, declared.mode,
                              instr.operands.subspan(declared.position, kAddressOperands));
        break;
      case OperandDesc::Kind::kCondition:
        out_ << target_->spelling(piece.inverse ? Inverse(operand.cond()) : operand.cond());
        break;
      case OperandDesc::Kind::kBlock:
        if (operand.kind == Operand::Kind::kSuccessor) {
          Write(instr.successors[operand.id].block);
        } else {
          WriteConstant(operand);
        }
        break;
    }
  }
}

// ---- Call frame information, and lines ----

void TextStreamer::DescribeFrame(FrameRule rule, const Operand& reg, int64_t offset) {
  out_ << (rule == FrameRule::kBase ? "\t.cfi_def_cfa " : "\t.cfi_offset ");
  (reg.is_physical() ? out_ << reg.phys() : out_ << reg.imm) << ", " << offset << '\n';
}

void TextStreamer::Personality(SymbolId pointer, Label table) {
  out_ << "\t.cfi_personality " << int{kThroughPointer} << ", " << pointer << '\n';
  out_ << "\t.cfi_lsda " << int{kByDistance} << ", ";
  Write(table) << '\n';
}

void TextStreamer::KeepFramesForDebugger() {
  out_.text().insert(0, "\t.cfi_sections\t.debug_frame\n");
}

void TextStreamer::MainFile(absl::string_view directory, absl::string_view path) {
  ((out_ << "\t.file\t0 ").Quoted(directory) << ' ').Quoted(path) << '\n';
}

void TextStreamer::SourceFile(uint32_t number, absl::string_view path) {
  (out_ << "\t.file\t" << number << ' ').Quoted(path) << '\n';
}

void TextStreamer::Line(const SourceLine& line) {
  out_ << "\t.loc\t" << line.file << ' ' << line.line << ' ' << line.column
       << (line.ends_prologue ? " prologue_end\n" : "\n");
}

}  // namespace chaindag
