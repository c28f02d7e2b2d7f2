#include "assembler.h"

#include <memory>

#include "absl/functional/function_ref.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "chaindag/dag/status.h"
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
#include "repeated_instructions.h"

namespace chaindag::driver {
namespace {

struct Reporter {
  // The user never sees the text, so a message quotes the line instead of numbering it.
  void Report(const llvm::SMDiagnostic& diagnostic) {
    std::string message = absl::StrCat("assembler: ", diagnostic.getMessage().str());
    if (const llvm::StringRef line = diagnostic.getLineContents().trim(); !line.empty()) {
      absl::StrAppend(&message, ", at `", line.str(), "`");
    }
    if (diagnostic.getKind() == llvm::SourceMgr::DK_Error) {
      first_error.Update(absl::InvalidArgumentError(message));
    } else if (diagnostic.getKind() == llvm::SourceMgr::DK_Warning) {
      warn(message);
    }
  }

  const Assembler::Warn& warn;
  absl::Status first_error;
};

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

// LLVM's description of the machine, which serves any number of texts.
class MachineCode {
 public:
  MachineCode(const llvm::Target& target, const BackendOptions& machine,
              const llvm::MCTargetOptions& options, const Assembler::Warn& warn)
      : target_(target),
        triple_(machine.triple),
        position_independent_(machine.position_independent),
        options_(options),
        warn_(warn),
        registers_(target.createMCRegInfo(triple_)),
        syntax_(target.createMCAsmInfo(*registers_, triple_, options_)),
        instructions_(target.createMCInstrInfo()),
        subtarget_(target.createMCSubtargetInfo(triple_, machine.cpu,
                                                absl::StrJoin(machine.features, ","))) {}

  std::unique_ptr<llvm::MCStreamer> MakeObjectStreamer(llvm::MCContext& context,
                                                       llvm::raw_pwrite_stream& out) const {
    std::unique_ptr<llvm::MCAsmBackend> backend(
        target_.createMCAsmBackend(*subtarget_, *registers_, options_));
    std::unique_ptr<llvm::MCObjectWriter> writer = backend->createObjectWriter(out);
    std::unique_ptr<llvm::MCCodeEmitter> encoder(
        target_.createMCCodeEmitter(*instructions_, context));
    return std::unique_ptr<llvm::MCStreamer>(target_.createMCObjectStreamer(
        triple_, context, std::move(backend), std::move(writer), std::move(encoder), *subtarget_));
  }

  absl::Status Parse(
      const std::string& text, absl::Span<const std::string> data,
      absl::FunctionRef<std::unique_ptr<llvm::MCStreamer>(llvm::MCContext&)> make_streamer,
      llvm::MCAsmParserExtension* extension = nullptr) const {
    Reporter reporter = {warn_};
    llvm::SourceMgr sources(llvm::makeIntrusiveRefCnt<FilesWithData>(data));
    sources.AddNewSourceBuffer(llvm::MemoryBuffer::getMemBuffer(text), llvm::SMLoc());
    sources.setIncludeDirs(options_.IASSearchPaths);
    sources.setDiagHandler([](const llvm::SMDiagnostic& diagnostic,
                              void* self) { static_cast<Reporter*>(self)->Report(diagnostic); },
                           &reporter);
    llvm::MCContext context(triple_, syntax_.get(), registers_.get(), subtarget_.get(), &sources,
                            &options_);
    context.setDiagnosticHandler(
        [&](const llvm::SMDiagnostic& diagnostic, auto&&...) { reporter.Report(diagnostic); });
    const std::unique_ptr<llvm::MCObjectFileInfo> sections(
        target_.createMCObjectFileInfo(context, position_independent_));
    context.setObjectFileInfo(sections.get());

    const std::unique_ptr<llvm::MCStreamer> streamer = make_streamer(context);
    const std::unique_ptr<llvm::MCAsmParser> parser(
        llvm::createMCAsmParser(sources, context, *streamer, *syntax_));
    const std::unique_ptr<llvm::MCTargetAsmParser> instruction_parser(
        target_.createMCAsmParser(*subtarget_, *parser, *instructions_, options_));
    parser->setTargetParser(*instruction_parser);
    if (extension != nullptr) extension->Initialize(*parser);
    if (parser->Run(/*NoInitialTextSection=*/false)) {
      reporter.first_error.Update(absl::InvalidArgumentError("the assembler failed"));
    }
    return reporter.first_error;
  }

 private:
  const llvm::Target& target_;
  const llvm::Triple triple_;
  const bool position_independent_;
  const llvm::MCTargetOptions& options_;
  const Assembler::Warn& warn_;
  const std::unique_ptr<llvm::MCRegisterInfo> registers_;
  const std::unique_ptr<llvm::MCAsmInfo> syntax_;
  const std::unique_ptr<llvm::MCInstrInfo> instructions_;
  const std::unique_ptr<llvm::MCSubtargetInfo> subtarget_;
};

absl::StatusOr<const llvm::Target*> FindTarget(const MachineChoice& machine) {
  if (machine.entry->initialize_assembler == nullptr) {
    return absl::UnimplementedError(
        absl::StrCat(machine.entry->architecture, " has no assembler; use -filetype=asm"));
  }
  machine.entry->initialize_assembler();
  std::string error;
  const llvm::Target* target =
      llvm::TargetRegistry::lookupTarget(llvm::Triple(machine.options.triple), error);
  if (target == nullptr) return absl::InternalError(error);
  return target;
}

llvm::StringSet<> FeaturesOf(const llvm::Target& target, const std::string& triple) {
  const std::unique_ptr<llvm::MCSubtargetInfo> baseline(
      target.createMCSubtargetInfo(llvm::Triple(triple), /*CPU=*/"", /*Features=*/""));
  llvm::StringSet<> names;
  for (const llvm::SubtargetFeatureKV& feature : baseline->getAllProcessorFeatures())
    names.insert(feature.Key);
  return names;
}

}  // namespace

std::optional<llvm::StringSet<>> FeaturesKnownToLlvm(const MachineChoice& machine) {
  const absl::StatusOr<const llvm::Target*> target = FindTarget(machine);
  if (!target.ok()) return std::nullopt;
  return FeaturesOf(**target, machine.options.triple);
}

void Assembler::TakeDataFrom(CompileOptions& options) {
  options.store_data = [this](absl::string_view bytes) {
    data_.emplace_back(bytes);
    return DataPath(data_.size() - 1);
  };
}

absl::StatusOr<std::string> Assembler::Assemble(const std::string& text,
                                                const MachineChoice& machine,
                                                bool has_users_text) const {
  const absl::StatusOr<const llvm::Target*> target = FindTarget(machine);
  if (!target.ok()) return target.status();
  // LLVM would complain of an unknown feature, which has had its message.
  BackendOptions cpu = machine.options;
  std::erase_if(cpu.features, [known = FeaturesOf(**target, cpu.triple)](llvm::StringRef feature) {
    return !known.contains(feature.drop_front());
  });
  llvm::MCTargetOptions options = options_;
  if (options.ABIName.empty()) options.ABIName = cpu.abi;
  const MachineCode code(**target, cpu, options, warn_);
  llvm::SmallString<0> object;
  llvm::raw_svector_ostream stream(object);
  const auto make_writer = [&](llvm::MCContext& context) {
    return code.MakeObjectStreamer(context, stream);
  };
  if (has_users_text || !machine.entry->lines_stand_alone) {
    CHAINDAG_RETURN_IF_ERROR(code.Parse(text, data_, make_writer));
    return std::string(object);
  }
  RepeatedInstructions repeated(text);
  const auto make_recorder = [&](llvm::MCContext& context) {
    return repeated.MakeRecorder(context);
  };
  // A line that fails here goes unrecorded, and is judged in its own place.
  code.Parse(repeated.distinct(), {}, make_recorder).IgnoreError();
  CHAINDAG_RETURN_IF_ERROR(code.Parse(repeated.Shorten(), data_, make_writer, &repeated));
  return std::string(object);
}

}  // namespace chaindag::driver
