#include "assembler.h"

#include <memory>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "llvm/MC/MCAsmBackend.h"
#include "llvm/MC/MCAsmInfo.h"
#include "llvm/MC/MCCodeEmitter.h"
#include "llvm/MC/MCContext.h"
#include "llvm/MC/MCInstrInfo.h"
#include "llvm/MC/MCObjectFileInfo.h"
#include "llvm/MC/MCObjectWriter.h"
#include "llvm/MC/MCParser/MCAsmParser.h"
#include "llvm/MC/MCParser/MCTargetAsmParser.h"
#include "llvm/MC/MCRegisterInfo.h"
#include "llvm/MC/MCStreamer.h"
#include "llvm/MC/MCSubtargetInfo.h"
#include "llvm/MC/MCTargetOptions.h"
#include "llvm/MC/TargetRegistry.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/SourceMgr.h"
#include "llvm/Support/VirtualFileSystem.h"

namespace chaindag::driver {
namespace {

// The user never sees the text, so a message quotes the line instead of numbering it.
void Report(const llvm::SMDiagnostic& diagnostic, void* first_error) {
  std::string message = absl::StrCat("assembler: ", diagnostic.getMessage().str());
  if (const llvm::StringRef line = diagnostic.getLineContents().trim(); !line.empty()) {
    absl::StrAppend(&message, ", at `", line.str(), "`");
  }
  if (diagnostic.getKind() == llvm::SourceMgr::DK_Error) {
    static_cast<absl::Status*>(first_error)->Update(absl::InvalidArgumentError(message));
  } else if (diagnostic.getKind() == llvm::SourceMgr::DK_Warning) {
    llvm::errs() << "warning: " << message << '\n';
  }
}

std::string DataPath(size_t index) { return absl::StrCat("/<chaindag data>/", index); }

// Inline assembly may include real files too. LLVM's OverlayFileSystem will not do, since it
// crashes if the working directory is gone.
class FilesWithData : public llvm::vfs::ProxyFileSystem {
 public:
  explicit FilesWithData(absl::Span<const std::string> data)
      : ProxyFileSystem(llvm::vfs::getRealFileSystem()) {
    for (size_t i = 0; i < data.size(); ++i)
      data_.addFile(DataPath(i), /*ModificationTime=*/0, llvm::MemoryBuffer::getMemBuffer(data[i]));
  }

  llvm::ErrorOr<std::unique_ptr<llvm::vfs::File>> openFileForRead(
      const llvm::Twine& path) override {
    if (auto file = data_.openFileForRead(path)) return file;
    return ProxyFileSystem::openFileForRead(path);
  }

 private:
  llvm::vfs::InMemoryFileSystem data_;
};

absl::StatusOr<std::string> RunAssembler(const std::string& text,
                                         absl::Span<const std::string> data,
                                         const llvm::Target& target,
                                         const BackendOptions& machine) {
  const llvm::Triple triple(machine.triple);
  const llvm::MCTargetOptions options;
  const std::unique_ptr<llvm::MCRegisterInfo> registers(target.createMCRegInfo(triple));
  const std::unique_ptr<llvm::MCAsmInfo> syntax(
      target.createMCAsmInfo(*registers, triple, options));
  const std::unique_ptr<llvm::MCInstrInfo> instructions(target.createMCInstrInfo());
  const std::unique_ptr<llvm::MCSubtargetInfo> subtarget(
      target.createMCSubtargetInfo(triple, machine.cpu, absl::StrJoin(machine.features, ",")));

  absl::Status status;
  llvm::SourceMgr sources(llvm::makeIntrusiveRefCnt<FilesWithData>(data));
  sources.AddNewSourceBuffer(llvm::MemoryBuffer::getMemBuffer(text), llvm::SMLoc());
  sources.setDiagHandler(Report, &status);
  llvm::MCContext context(triple, syntax.get(), registers.get(), subtarget.get(), &sources,
                          &options);
  context.setDiagnosticHandler(
      [&](const llvm::SMDiagnostic& diagnostic, auto&&...) { Report(diagnostic, &status); });
  const std::unique_ptr<llvm::MCObjectFileInfo> sections(
      target.createMCObjectFileInfo(context, machine.position_independent));
  context.setObjectFileInfo(sections.get());

  llvm::SmallString<0> object;
  llvm::raw_svector_ostream stream(object);
  std::unique_ptr<llvm::MCAsmBackend> backend(
      target.createMCAsmBackend(*subtarget, *registers, options));
  std::unique_ptr<llvm::MCObjectWriter> writer = backend->createObjectWriter(stream);
  std::unique_ptr<llvm::MCCodeEmitter> encoder(target.createMCCodeEmitter(*instructions, context));
  const std::unique_ptr<llvm::MCStreamer> streamer(target.createMCObjectStreamer(
      triple, context, std::move(backend), std::move(writer), std::move(encoder), *subtarget));

  const std::unique_ptr<llvm::MCAsmParser> parser(
      llvm::createMCAsmParser(sources, context, *streamer, *syntax));
  const std::unique_ptr<llvm::MCTargetAsmParser> instruction_parser(
      target.createMCAsmParser(*subtarget, *parser, *instructions, options));
  parser->setTargetParser(*instruction_parser);
  if (parser->Run(/*NoInitialTextSection=*/false)) {
    status.Update(absl::InvalidArgumentError("the assembler failed"));
  }
  if (!status.ok()) return status;
  return std::string(object);
}

}  // namespace

void Assembler::TakeDataFrom(CompileOptions& options) {
  options.store_data = [this](absl::string_view bytes) {
    data_.emplace_back(bytes);
    return DataPath(data_.size() - 1);
  };
}

absl::StatusOr<std::string> Assembler::Assemble(const std::string& text,
                                                const MachineChoice& machine) const {
  if (machine.entry->initialize_assembler == nullptr) {
    return absl::UnimplementedError(
        absl::StrCat(machine.entry->architecture, " has no assembler; use -filetype=asm"));
  }
  machine.entry->initialize_assembler();
  std::string error;
  const llvm::Target* target =
      llvm::TargetRegistry::lookupTarget(llvm::Triple(machine.options.triple), error);
  if (target == nullptr) return absl::InternalError(error);
  return RunAssembler(text, data_, *target, machine.options);
}

}  // namespace chaindag::driver
