#include "mc_file.h"

#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "chaindag/dag/status.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/MC/MCInst.h"
#include "llvm/MC/MCParser/MCAsmParser.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/VirtualFileSystem.h"

namespace chaindag::object {
namespace {

llvm::MCTargetOptions OptionsFor(const McMachine& machine, const ObjectOptions& given) {
  llvm::MCTargetOptions options =
      given.llvm_options != nullptr ? *given.llvm_options : llvm::MCTargetOptions();
  machine.Complete(options);
  return options;
}

}  // namespace

// Our code reaches the streamer as an instruction, and not as data, so that it gets what the
// streamer does for those: an entry in the line table, a mapping symbol, a fragment of its own
// where the linker may shorten it. That instruction has the opcode of a phi, which no parser gives.
class McFile::Encoder final : public llvm::MCCodeEmitter {
 public:
  explicit Encoder(std::unique_ptr<llvm::MCCodeEmitter> for_parsed)
      : for_parsed_(std::move(for_parsed)) {}

  void encodeInstruction(const llvm::MCInst& instruction, llvm::SmallVectorImpl<char>& out,
                         llvm::SmallVectorImpl<llvm::MCFixup>& out_fixups,
                         const llvm::MCSubtargetInfo& subtarget) const override {
    if (instruction.getOpcode() != 0)
      return for_parsed_->encodeInstruction(instruction, out, out_fixups, subtarget);
    out.append(bytes.begin(), bytes.end());
    out_fixups.append(fixups.begin(), fixups.end());
  }

  llvm::StringRef bytes;
  llvm::ArrayRef<llvm::MCFixup> fixups;

 private:
  std::unique_ptr<llvm::MCCodeEmitter> for_parsed_;
};

McFile::McFile(const McMachine& machine, const ObjectOptions& options, absl::string_view path)
    : machine_(machine),
      options_(options),
      path_(path),
      llvm_options_(OptionsFor(machine, options)),
      sources_(llvm::vfs::getRealFileSystem()),
      context_(machine.subtarget().getTargetTriple(), &machine.syntax(), &machine.registers(),
               &machine.subtarget(), &sources_, &llvm_options_),
      sections_(machine.MakeSections(context_)) {
  std::vector<std::string> folders = llvm_options_.IASSearchPaths;
  if (!path_.empty()) folders.push_back(llvm::sys::path::parent_path(path_).str());
  sources_.setIncludeDirs(folders);
  sources_.setDiagHandler([](const llvm::SMDiagnostic& diagnostic,
                             void* self) { static_cast<McFile*>(self)->Report(diagnostic); },
                          this);
  context_.setDiagnosticHandler(
      [this](const llvm::SMDiagnostic& diagnostic, auto&&...) { Report(diagnostic); });
  context_.setObjectFileInfo(sections_.get());

  std::unique_ptr<llvm::MCAsmBackend> backend = machine.MakeBackend(llvm_options_);
  std::unique_ptr<llvm::MCObjectWriter> writer = backend->createObjectWriter(stream_);
  auto encoder = std::make_unique<Encoder>(machine.MakeEncoder(context_));
  backend_ = backend.get();
  encoder_ = encoder.get();
  streamer_ =
      machine.MakeStreamer(context_, std::move(backend), std::move(writer), std::move(encoder));
}

void McFile::Report(const llvm::SMDiagnostic& diagnostic) {
  std::string cause = diagnostic.getMessage().str();
  const llvm::StringRef line = diagnostic.getLineContents().trim();
  if (cause == "invalid character in input" && !llvm::isASCII(line))
    cause += "; put a name that is not plain ASCII in double quotes";
  const std::string quoted = line.empty() ? "" : absl::StrCat(", at `", line.str(), "`");
  const std::string place =
      absl::StrCat(diagnostic.getFilename().str(), ":", diagnostic.getLineNo(), ": ");
  // A macro's text is in no file. Notes that follow an error there say where it was used.
  const bool is_in_macro = !path_.empty() && diagnostic.getFilename() == "<instantiation>";
  const std::string message = path_.empty()                 ? "assembler: " + cause + quoted
                              : line.empty() || is_in_macro ? path_ + ": " + cause + quoted
                                                            : place + cause;
  if (diagnostic.getKind() == llvm::SourceMgr::DK_Error) {
    error_in_macro_ = is_in_macro && status_.ok() ? cause + quoted : "";
    Fail(absl::InvalidArgumentError(message));
  } else if (diagnostic.getKind() == llvm::SourceMgr::DK_Note) {
    if (!is_in_macro && !error_in_macro_.empty())
      status_ = absl::InvalidArgumentError(place + std::exchange(error_in_macro_, ""));
  } else if (diagnostic.getKind() == llvm::SourceMgr::DK_Warning && options_.warn) {
    options_.warn(message);
  }
}

void McFile::AddCode(llvm::StringRef bytes, llvm::ArrayRef<llvm::MCFixup> fixups) {
  for (const llvm::MCFixup& fixup : fixups) streamer_->visitUsedExpr(*fixup.getValue());
  encoder_->bytes = bytes;
  encoder_->fixups = fixups;
  const llvm::MCSubtargetInfo* own = machine_.subtarget_of_encoded();
  streamer_->emitInstruction(llvm::MCInst(), own != nullptr ? *own : subtarget());
}

void McFile::Begin() { streamer_->initSections(/*NoExecStack=*/false, subtarget()); }

void McFile::Parse(const std::string& text, llvm::MCAsmParserExtension* extension) {
  sources_.AddNewSourceBuffer(llvm::MemoryBuffer::getMemBuffer(text, path_), llvm::SMLoc());
  const std::unique_ptr<llvm::MCAsmParser> parser(
      llvm::createMCAsmParser(sources_, context_, *streamer_, machine_.syntax()));
  const std::unique_ptr<llvm::MCTargetAsmParser> own = machine_.MakeParser(*this, *parser);
  parser->setTargetParser(*own);
  parser_ = own.get();
  if (extension != nullptr) extension->Initialize(*parser);
  if (parser->Run(/*NoInitialTextSection=*/false))
    Fail(absl::InvalidArgumentError("the assembler failed"));
  parser_ = nullptr;
  is_written_ = true;
}

absl::StatusOr<std::string> McFile::Finish() {
  if (status_.ok() && !std::exchange(is_written_, true)) streamer_->finish();
  CHAINDAG_RETURN_IF_ERROR(status_);
  return std::string(object_);
}

}  // namespace chaindag::object
