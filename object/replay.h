// Hands a recording to LLVM's MC layer.
//
// That layer's cost is in its labels, fixups and fragments. So code goes in runs that are as long
// as possible, and a block gets a label only if something that is not yet resolved names it.

#ifndef CHAINDAG_OBJECT_REPLAY_H_
#define CHAINDAG_OBJECT_REPLAY_H_

#include <array>
#include <cstdint>
#include <optional>
#include <vector>

#include "llvm/MC/MCParser/MCAsmParserExtension.h"
#include "mc_file.h"
#include "recording.h"

namespace chaindag::object {

class Replay final : public llvm::MCAsmParserExtension {
 public:
  // Followed by a number, it calls UpTo.
  static constexpr absl::string_view kDirective = ".replay";

  // All four must outlive it.
  Replay(const Recording& recording, const ObjectTarget& target, const Module& module,
         McFile& file);

  // Goes on to just before this item.
  void UpTo(size_t end);
  void Initialize(llvm::MCAsmParser& parser) override;

 private:
  bool ReadDirective(llvm::StringRef directive, llvm::SMLoc place);

  llvm::MCSymbol* SymbolOf(Label label);
  llvm::MCSection* SectionOf(uint32_t index);
  const llvm::MCExpr* Sum(Label label, uint16_t specifier, Label minus, int64_t addend);

  // Takes the recording's bytes up to here.
  void Take(size_t offset);
  void Flush();
  void AddFixup(FixupId id, Label target, int64_t addend, bool is_relaxable, size_t offset);
  void AddBranch(const Branch& branch);
  // Of those that end a run of code.
  void Perform(const Item& item);
  void Declare(SymbolId id, bool is_defined);
  // Null, after an error, if it is defined already.
  llvm::MCSymbol* Undefined(SymbolId id);
  void Refer(const Reference& reference);

  const Recording& recording_;
  const ObjectTarget& target_;
  const Module& module_;
  McFile& file_;
  llvm::MCContext& context_;
  llvm::MCStreamer& out_;

  size_t next_ = 0;
  size_t taken_ = 0;
  bool is_code_ = false;
  llvm::SmallString<256> run_;
  llvm::SmallVector<llvm::MCFixup> run_fixups_;

  std::array<std::vector<llvm::MCSymbol*>, 4> symbols_;  // By the label's kind.
  std::vector<llvm::MCSection*> sections_;
  std::vector<std::optional<McFixup>> fixups_;
};

}  // namespace chaindag::object

#endif  // CHAINDAG_OBJECT_REPLAY_H_
