#include "repeated_instructions.h"

#include <algorithm>
#include <utility>

#include "absl/container/flat_hash_map.h"
#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "llvm/MC/MCContext.h"
#include "llvm/MC/MCParser/MCAsmParser.h"

namespace chaindag::driver {
namespace {

constexpr char kDirective[] = ".again";

// A dot would be that of a directive or a label, and a colon or semicolon that of a line with more
// than an instruction.
bool IsLoneInstruction(absl::string_view line) {
  return line.size() > 1 && line[0] == '\t' && absl::ascii_islower(line[1]) &&
         std::ranges::none_of(line, [](char c) { return c == '.' || c == ':' || c == ';'; });
}

}  // namespace

class RepeatedInstructions::Recorder : public llvm::MCStreamer {
 public:
  Recorder(llvm::MCContext& context, RepeatedInstructions& owner)
      : MCStreamer(context), owner_(owner) {}

  void emitInstruction(const llvm::MCInst& instruction,
                       const llvm::MCSubtargetInfo& /*subtarget*/) override {
    const size_t offset = instruction.getLoc().getPointer() - owner_.distinct_.data();
    Repeat& repeat = std::ranges::upper_bound(owner_.repeats_, offset, {}, &Repeat::offset)[-1];
    ++repeat.num_recorded;
    // A symbol belongs to this context alone.
    repeat.names_symbol |= std::ranges::any_of(instruction, &llvm::MCOperand::isExpr);
    repeat.instruction = instruction;
    repeat.instruction.setLoc({});
  }
  bool emitSymbolAttribute(llvm::MCSymbol* /*symbol*/, llvm::MCSymbolAttr /*attribute*/) override {
    return true;
  }
  void emitCommonSymbol(llvm::MCSymbol* /*symbol*/, uint64_t /*size*/,
                        llvm::Align /*align*/) override {}

 private:
  RepeatedInstructions& owner_;
};

RepeatedInstructions::RepeatedInstructions(absl::string_view text) {
  absl::flat_hash_map<absl::string_view, size_t> first_lines;
  for (const absl::string_view line : absl::StrSplit(text, '\n')) {
    lines_.push_back({line, kNone});
    if (!IsLoneInstruction(line)) continue;
    const auto [found, is_new] = first_lines.try_emplace(line, lines_.size() - 1);
    if (is_new) continue;
    uint32_t& repeat = lines_[found->second].repeat;
    if (repeat == kNone) {
      repeat = repeats_.size();
      repeats_.push_back({.offset = distinct_.size()});
      absl::StrAppend(&distinct_, line, "\n");
    }
    lines_.back().repeat = repeat;
  }
}

std::unique_ptr<llvm::MCStreamer> RepeatedInstructions::MakeRecorder(llvm::MCContext& context) {
  return std::make_unique<Recorder>(context, *this);
}

std::string RepeatedInstructions::Shorten() {
  std::string text;
  bool is_in_run = false;
  for (const Line& line : lines_) {
    const bool is_recorded = line.repeat != kNone && repeats_[line.repeat].num_recorded == 1 &&
                             !repeats_[line.repeat].names_symbol;
    if (is_recorded || is_in_run) runs_.push_back(is_recorded ? line.repeat : kNone);
    if (std::exchange(is_in_run, is_recorded) && is_recorded) continue;
    absl::StrAppend(&text, is_recorded ? kDirective : line.text, "\n");
  }
  runs_.push_back(kNone);
  return text;
}

void RepeatedInstructions::Initialize(llvm::MCAsmParser& parser) {
  MCAsmParserExtension::Initialize(parser);
  parser.addDirectiveHandler(
      kDirective, {this, HandleDirective<RepeatedInstructions, &RepeatedInstructions::EmitRun>});
}

bool RepeatedInstructions::EmitRun(llvm::StringRef /*directive*/, llvm::SMLoc /*place*/) {
  const llvm::MCSubtargetInfo& subtarget = *getContext().getSubtargetInfo();
  for (uint32_t repeat = runs_[next_++]; repeat != kNone; repeat = runs_[next_++])
    getStreamer().emitInstruction(repeats_[repeat].instruction, subtarget);
  return parseEOL();
}

}  // namespace chaindag::driver
