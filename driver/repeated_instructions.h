// Spares the assembler from parsing the same instruction again and again. Parsing is most of its
// work, and over half of a module's instructions are repeats.
//
//     movq %rbx, %rdi                                 .again
//     xorl %esi, %esi       movq %rbx, %rdi           call f
//     call f           =>   xorl %esi, %esi    and    .again
//     movq %rbx, %rdi                                 call g
//     xorl %esi, %esi
//     call g
//
// The first text is parsed and recorded. In the second, each `.again` then emits the next run.
// This holds only where a line means the same wherever it stands.

#ifndef CHAINDAG_DRIVER_REPEATED_INSTRUCTIONS_H_
#define CHAINDAG_DRIVER_REPEATED_INSTRUCTIONS_H_

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "absl/strings/string_view.h"
#include "llvm/MC/MCInst.h"
#include "llvm/MC/MCParser/MCAsmParserExtension.h"
#include "llvm/MC/MCStreamer.h"

namespace chaindag::driver {

class RepeatedInstructions : public llvm::MCAsmParserExtension {
 public:
  // The text must outlive it.
  explicit RepeatedInstructions(absl::string_view text);

  // Each line that repeats, once. Parse this into a recorder.
  const std::string& distinct() const { return distinct_; }
  std::unique_ptr<llvm::MCStreamer> MakeRecorder(llvm::MCContext& context);

  // The text without the recorded lines, for a parser that Initialize has taught `.again`.
  std::string Shorten();
  void Initialize(llvm::MCAsmParser& parser) override;

 private:
  class Recorder;
  static constexpr uint32_t kNone = UINT32_MAX;

  struct Line {
    absl::string_view text;
    uint32_t repeat;  // None unless an equal line exists.
  };
  struct Repeat {
    size_t offset;  // In `distinct_`.
    uint32_t num_recorded = 0;
    bool names_symbol = false;
    llvm::MCInst instruction;
  };

  bool EmitRun(llvm::StringRef directive, llvm::SMLoc place);

  std::vector<Line> lines_;
  std::vector<Repeat> repeats_;
  std::string distinct_;
  std::vector<uint32_t> runs_;  // Of repeats. None ends each run.
  size_t next_ = 0;
};

}  // namespace chaindag::driver

#endif  // CHAINDAG_DRIVER_REPEATED_INSTRUCTIONS_H_
