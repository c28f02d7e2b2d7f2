// Joins the InstructionReader to LLVM's assembler, which has labels, expressions, directives and
// macros already.
//
// The reader tries many templates, and LLVM's parser cannot go back. So a statement's tokens are
// all taken first, and those of an expression are put back when the reader asks for its value.

#include <algorithm>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <system_error>
#include <utility>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"
#include "chaindag/object/instruction_reader.h"
#include "described/mc_parts.h"
#include "llvm/MC/MCExpr.h"
#include "llvm/MC/MCInstrInfo.h"
#include "llvm/MC/MCParser/MCAsmParser.h"
#include "llvm/Support/VirtualFileSystem.h"
#include "mc_file.h"

namespace chaindag::object {
namespace {

using llvm::AsmToken;

// Tokens that have been taken from the parser, and their text without comments.
class Phrase {
 public:
  explicit Phrase(llvm::MCAsmParser& parser) : parser_(parser) {}

  absl::string_view text() const { return text_; }

  void Add(const AsmToken& token) {
    if (!tokens_.empty() && tokens_.back().getEndLoc() != token.getLoc()) text_ += ' ';
    starts_.push_back(text_.size());
    tokens_.push_back(token);
    text_ += token.getString();
  }

  // Up to the end of the statement, or perhaps only to a comma.
  void Take(bool stops_at_comma) {
    const auto at = [&](AsmToken::TokenKind kind) { return parser_.getTok().is(kind); };
    for (; !at(AsmToken::EndOfStatement) && !at(AsmToken::Eof) &&
           !(stops_at_comma && at(AsmToken::Comma));
         parser_.Lex())
      Add(parser_.getTok());
  }

  void PutBack(absl::string_view part) const {
    for (const AsmToken& token : llvm::reverse(TokensOf(part))) parser_.getLexer().UnLex(token);
  }

  // Null if that part of the text is no expression.
  const llvm::MCExpr* Parse(absl::string_view part) {
    const auto [known, is_new] = expressions_.try_emplace({part.data(), part.size()}, nullptr);
    const llvm::ArrayRef<AsmToken> tokens = TokensOf(part);
    if (!is_new || tokens.empty()) return known->second;
    const llvm::SMLoc end = parser_.getTok().getLoc();
    PutBack(part);
    const llvm::MCExpr* parsed = nullptr;
    if (!parser_.parseExpression(parsed) && parser_.getTok().getLoc() == end)
      known->second = parsed;
    parser_.clearPendingErrors();
    while (parser_.getTok().getLoc() != end) parser_.getLexer().Lex();
    return known->second;
  }

  std::optional<InstructionReader::Value> Evaluate(absl::string_view part) {
    const llvm::MCExpr* expression = Parse(part);
    if (expression == nullptr) return std::nullopt;
    InstructionReader::Value value = {
        .has_names = llvm::any_of(TokensOf(part), [](const AsmToken& token) {
          return token.is(AsmToken::Identifier) || token.is(AsmToken::String);
        })};
    if (int64_t number = 0;
        expression->evaluateAsAbsolute(number, parser_.getStreamer().getAssemblerPtr()))
      value.number = number;
    return value;
  }

 private:
  // Empty unless the part is made of whole tokens.
  llvm::ArrayRef<AsmToken> TokensOf(absl::string_view part) const {
    const size_t begin = part.data() - text_.data();
    const size_t first = llvm::lower_bound(starts_, begin) - starts_.begin();
    const size_t end = llvm::lower_bound(starts_, begin + part.size()) - starts_.begin();
    if (first == end || starts_[first] != begin ||
        starts_[end - 1] + tokens_[end - 1].getString().size() != begin + part.size())
      return {};
    return llvm::ArrayRef(tokens_).slice(first, end - first);
  }

  llvm::MCAsmParser& parser_;
  std::string text_;
  llvm::SmallVector<AsmToken, 12> tokens_;
  llvm::SmallVector<size_t, 12> starts_;  // In `text_`.
  std::map<std::pair<const char*, size_t>, const llvm::MCExpr*> expressions_;
};

constexpr int kDeepestInclude = 64;

// Gives files without their byte order marks.
class TextFiles final : public llvm::vfs::ProxyFileSystem {
 public:
  using ProxyFileSystem::ProxyFileSystem;

  llvm::ErrorOr<std::unique_ptr<llvm::vfs::File>> openFileForRead(
      const llvm::Twine& path) override {
    const auto file = getUnderlyingFS().getBufferForFile(path);
    if (!file) return file.getError();
    llvm::StringRef text = (*file)->getBuffer();
    text.consume_front("\xEF\xBB\xBF");
    return std::make_unique<Text>(text);
  }

 private:
  class Text final : public llvm::vfs::File {
   public:
    explicit Text(llvm::StringRef text) : text_(text) {}

    llvm::ErrorOr<std::unique_ptr<llvm::MemoryBuffer>> getBuffer(const llvm::Twine& name,
                                                                 int64_t /*size*/,
                                                                 bool /*needs_terminator*/,
                                                                 bool /*is_volatile*/) override {
      return llvm::MemoryBuffer::getMemBufferCopy(text_, name);
    }
    llvm::ErrorOr<llvm::vfs::Status> status() override { return std::errc::not_supported; }
    std::error_code close() override { return {}; }

   private:
    const std::string text_;
  };
};

// LLVM's parser keeps a reference to one of these, and asks it nothing.
struct NoInstructions {
  llvm::MCInstrInfo instructions = {};
};

class Parser final : private NoInstructions, public llvm::MCTargetAsmParser {
 public:
  Parser(const ObjectTarget& machine, McFile& file, llvm::MCAsmParser& parser)
      : MCTargetAsmParser(file.options(), file.subtarget(), instructions),
        machine_(machine),
        reader_(machine),
        files_(parser.getSourceManager().getVirtualFileSystem()) {
    const Target& target = machine.target;
    parser.getLexer().setAllowAtInIdentifier(false);
    parser.addAliasForDirective(".word", absl::StrCat(".", target.pointer_type().bytes(), "byte"));
    for (const InstrDesc& desc : target.tables().instructions) {
      for (const AsmPiece& piece : desc.assembly)
        is_algebraic_ |= absl::StrContains(piece.text, " = ");
    }
  }

  bool equalIsAsmAssignment() override { return !is_algebraic_; }
  bool tokenIsStartOfStatement(AsmToken::TokenKind kind) override {
    return is_algebraic_ &&
           llvm::is_contained(
               {AsmToken::Percent, AsmToken::Star, AsmToken::LBrac, AsmToken::LParen}, kind);
  }

  // It only prepares for the directives that read files, which LLVM then carries out.
  llvm::ParseStatus parseDirective(AsmToken directive) override {
    llvm::SourceMgr& sources = getParser().getSourceManager();
    if (directive.getString().equals_insensitive(".incbin")) sources.setVirtualFileSystem(files_);
    if (!directive.getString().equals_insensitive(".include")) return llvm::ParseStatus::NoMatch;
    sources.setVirtualFileSystem(llvm::makeIntrusiveRefCnt<TextFiles>(files_));
    // The parser goes on after an error, and a file may include itself more than once.
    int depth = 0;
    for (llvm::SMLoc place = directive.getLoc(); place.isValid() && !is_too_deep_;
         place = sources.getParentIncludeLoc(sources.FindBufferContainingLoc(place)))
      is_too_deep_ = ++depth > kDeepestInclude;
    if (!is_too_deep_) return llvm::ParseStatus::NoMatch;
    return Error(directive.getLoc(), "files are included more than " +
                                         llvm::Twine(kDeepestInclude) +
                                         " deep; does one include itself?");
  }

  bool parseInstruction(llvm::ParseInstructionInfo& /*info*/, llvm::StringRef /*name*/,
                        AsmToken first, llvm::OperandVector& /*operands*/) override {
    Phrase phrase(getParser());
    phrase.Add(first);
    phrase.Take(/*stops_at_comma=*/false);
    if (getParser().hasPendingError()) return true;
    const absl::StatusOr<std::vector<InstructionReader::Form>> forms =
        reader_.Read(phrase.text(), [&](absl::string_view part) { return phrase.Evaluate(part); });
    if (!forms.ok()) return Error(first.getLoc(), std::string(forms.status().message()));
    const ParsedForm* shortest = nullptr;
    for (const InstructionReader::Form& form : llvm::reverse(*forms))
      shortest = Keep(form, shortest, phrase, first.getLoc());
    StartInstruction(getStreamer(), first.getLoc());
    getStreamer().emitInstruction(shortest->AsInstruction(), getSTI());
    return parseEOL();
  }

  bool parseDataExpr(const llvm::MCExpr*& result) override {
    const llvm::SMLoc place = getTok().getLoc();
    if (getTok().is(AsmToken::Integer)) return MCTargetAsmParser::parseDataExpr(result);
    Phrase phrase(getParser());
    phrase.Take(/*stops_at_comma=*/true);
    if (getParser().hasPendingError()) return true;
    uint16_t specifier = kCodeAddressSpecifier;
    const llvm::MCExpr* operand = ReadCodeAddress(phrase);
    if (const auto variant =
            operand == nullptr ? reader_.ReadVariant(phrase.text()) : std::nullopt) {
      specifier = variant->variant;
      operand = phrase.Parse(variant->expression);
      if (operand != nullptr && !variant->offset.empty()) {
        const llvm::MCExpr* offset = phrase.Parse(variant->offset);
        operand = offset != nullptr
                      ? llvm::MCBinaryExpr::createAdd(operand, offset, getContext(), place)
                      : nullptr;
      }
    }
    if (operand == nullptr) {
      phrase.PutBack(phrase.text());
      return MCTargetAsmParser::parseDataExpr(result);
    }
    result = llvm::MCSpecifierExpr::create(operand, specifier, getContext(), place);
    return false;
  }

  // For the .cfi directives.
  bool parseRegister(llvm::MCRegister& reg, llvm::SMLoc& start, llvm::SMLoc& end) override {
    start = getTok().getLoc();
    Phrase phrase(getParser());
    phrase.Take(/*stops_at_comma=*/true);
    end = getTok().getLoc();
    const absl::Span<const RegisterDesc> all = machine_.target.tables().registers;
    const auto* found = std::ranges::find_if(all, [&](const RegisterDesc& each) {
      return each.dwarf_number >= 0 && absl::EqualsIgnoreCase(each.asm_name, phrase.text());
    });
    if (found == all.end()) return Error(start, "expected a register that has a DwarfNumber");
    reg = static_cast<unsigned>(found - all.begin());
    return false;
  }

  // The other parseInstruction does all the work, and the rest serve only other dialects.
  bool parseInstruction(llvm::ParseInstructionInfo& info, llvm::StringRef name, llvm::SMLoc place,
                        llvm::OperandVector& operands) override {
    return parseInstruction(
        info, name, AsmToken(AsmToken::Identifier, {place.getPointer(), name.size()}), operands);
  }
  bool matchAndEmitInstruction(llvm::SMLoc /*place*/, unsigned& /*opcode*/,
                               llvm::OperandVector& /*operands*/, llvm::MCStreamer& /*out*/,
                               uint64_t& /*error*/, bool /*is_inline*/) override {
    return false;
  }
  llvm::ParseStatus tryParseRegister(llvm::MCRegister& /*reg*/, llvm::SMLoc& /*start*/,
                                     llvm::SMLoc& /*end*/) override {
    return llvm::ParseStatus::NoMatch;
  }
  void convertToMapAndConstraints(unsigned /*kind*/,
                                  const llvm::OperandVector& /*operands*/) override {}

 private:
  // What stands in the brackets of pm(f), or null.
  const llvm::MCExpr* ReadCodeAddress(Phrase& phrase) const {
    const absl::string_view name = machine_.syntax.CodeAddressOperator();
    absl::string_view text = phrase.text();
    if (name.empty() || !absl::ConsumePrefix(&text, name) || !absl::ConsumePrefix(&text, "(") ||
        !absl::ConsumeSuffix(&text, ")"))
      return nullptr;
    return phrase.Parse(absl::StripAsciiWhitespace(text));
  }

  template <typename T>
  llvm::ArrayRef<T> InContext(llvm::ArrayRef<T> items) {
    auto* room = static_cast<T*>(getContext().allocate(items.size() * sizeof(T), alignof(T)));
    return {room, std::uninitialized_copy(items.begin(), items.end(), room)};
  }

  const ParsedForm* Keep(const InstructionReader::Form& form, const ParsedForm* longer,
                         Phrase& phrase, llvm::SMLoc place) {
    llvm::MCContext& context = getContext();
    llvm::SmallVector<llvm::MCFixup> fixups;
    for (const auto& [offset, id, text, addend] : form.references) {
      const llvm::MCExpr* target = text.empty() ? Here() : phrase.Parse(text);
      const llvm::MCExpr* sum = llvm::MCBinaryExpr::createAdd(
          target, llvm::MCConstantExpr::create(addend, context), context, place);
      getStreamer().visitUsedExpr(*sum);
      fixups.push_back(llvm::MCFixup::create(offset, sum, KindOf(id),
                                             machine_.target.tables().fixups[id].is_relative));
    }
    const ParsedForm kept = {InContext<char>({form.bytes.data(), form.bytes.size()}),
                             InContext<llvm::MCFixup>(fixups), longer};
    return InContext<ParsedForm>(kept).data();
  }

  const llvm::MCExpr* Here() {
    llvm::MCSymbol* label = getContext().createTempSymbol();
    getStreamer().emitLabel(label);
    return llvm::MCSymbolRefExpr::create(label, getContext());
  }

  const ObjectTarget& machine_;
  const InstructionReader reader_;
  const llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> files_;
  bool is_too_deep_ = false;
  bool is_algebraic_ = false;  // Its instructions look like `r1 = r2 + r3`.
};

}  // namespace

std::unique_ptr<llvm::MCTargetAsmParser> MakeDescribedParser(const ObjectTarget& machine,
                                                             McFile& file,
                                                             llvm::MCAsmParser& parser) {
  return std::make_unique<Parser>(machine, file, parser);
}

}  // namespace chaindag::object
