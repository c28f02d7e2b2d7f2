// One object in LLVM's MC layer, which lays out its sections, resolves what it can, makes the
// unwind and line tables, and writes the ELF file.

#ifndef CHAINDAG_OBJECT_MC_FILE_H_
#define CHAINDAG_OBJECT_MC_FILE_H_

#include <memory>
#include <string>

#include "absl/status/statusor.h"
#include "llvm/MC/MCParser/MCAsmParserExtension.h"
#include "llvm/Support/SourceMgr.h"
#include "llvm/Support/raw_ostream.h"
#include "mc_machine.h"

namespace chaindag::object {

class McFile {
 public:
  // Both must outlive it. See Assemble for `path`.
  McFile(const McMachine& machine, const ObjectOptions& options, absl::string_view path = "");

  const McMachine& machine() const { return machine_; }
  const llvm::MCTargetOptions& options() const { return llvm_options_; }
  llvm::MCContext& context() { return context_; }
  llvm::MCStreamer& streamer() { return *streamer_; }
  const llvm::MCAsmBackend& backend() const { return *backend_; }
  // As the text so far has left it.
  const llvm::MCSubtargetInfo& subtarget() const {
    return parser_ != nullptr ? parser_->getSTI() : machine_.subtarget();
  }

  // Any number of instructions that are encoded already. Only the last may be one that the linker
  // can shorten.
  void AddCode(llvm::StringRef bytes, llvm::ArrayRef<llvm::MCFixup> fixups);
  void Fail(const absl::Status& error) { status_.Update(error); }

  // Fill it in one of two ways: call Begin and then the streamer, or have it parse text, for which
  // `extension` may add directives.
  void Begin();
  void Parse(const std::string& text, llvm::MCAsmParserExtension* extension = nullptr);
  // The object, or the first error.
  absl::StatusOr<std::string> Finish();

 private:
  class Encoder;

  void Report(const llvm::SMDiagnostic& diagnostic);

  const McMachine& machine_;
  const ObjectOptions& options_;
  const std::string path_;
  const llvm::MCTargetOptions llvm_options_;
  llvm::SourceMgr sources_;
  llvm::MCContext context_;
  std::unique_ptr<llvm::MCObjectFileInfo> sections_;
  llvm::SmallString<0> object_;
  llvm::raw_svector_ostream stream_{object_};
  std::unique_ptr<llvm::MCStreamer> streamer_;
  const llvm::MCAsmBackend* backend_ = nullptr;  // These two are the streamer's.
  Encoder* encoder_ = nullptr;
  const llvm::MCTargetAsmParser* parser_ = nullptr;  // While it parses.
  bool is_written_ = false;
  absl::Status status_;
  std::string error_in_macro_;  // While that is the first error, and has no line.
};

}  // namespace chaindag::object

#endif  // CHAINDAG_OBJECT_MC_FILE_H_
