// What LLVM's MC layer needs to know of a machine, in order to lay out and write an object.

#ifndef CHAINDAG_OBJECT_MC_MACHINE_H_
#define CHAINDAG_OBJECT_MC_MACHINE_H_

#include <cstdint>
#include <memory>

#include "absl/status/statusor.h"
#include "chaindag/object/objects.h"
#include "llvm/MC/MCAsmBackend.h"
#include "llvm/MC/MCAsmInfo.h"
#include "llvm/MC/MCCodeEmitter.h"
#include "llvm/MC/MCContext.h"
#include "llvm/MC/MCObjectFileInfo.h"
#include "llvm/MC/MCObjectWriter.h"
#include "llvm/MC/MCParser/MCTargetAsmParser.h"
#include "llvm/MC/MCRegisterInfo.h"
#include "llvm/MC/MCStreamer.h"
#include "llvm/MC/MCSubtargetInfo.h"
#include "llvm/MC/MCTargetOptions.h"

namespace chaindag::object {

class McFile;

// One of our fixups, in the MC layer's terms.
struct McFixup {
  llvm::MCFixupKind kind = llvm::FK_NONE;
  bool is_relative = false;
  uint16_t specifier = 0;
  bool has_operator = false;  // Its expression is one such as %lo(x), and not x or x@PLT.
  uint8_t offset = 0;         // From the start of ours.
};

// It is immutable, and serves any number of files.
class McMachine {
 public:
  virtual ~McMachine() = default;

  virtual const llvm::MCAsmInfo& syntax() const = 0;
  virtual const llvm::MCRegisterInfo& registers() const = 0;
  virtual const llvm::MCSubtargetInfo& subtarget() const = 0;
  // For code that is encoded already. Null if that needs none of its own.
  virtual const llvm::MCSubtargetInfo* subtarget_of_encoded() const { return nullptr; }

  virtual void Complete(llvm::MCTargetOptions& /*options*/) const {}
  virtual std::unique_ptr<llvm::MCObjectFileInfo> MakeSections(llvm::MCContext& context) const = 0;
  virtual std::unique_ptr<llvm::MCAsmBackend> MakeBackend(
      const llvm::MCTargetOptions& options) const = 0;
  // For the instructions that its parser gives. Null if that gives only bytes.
  virtual std::unique_ptr<llvm::MCCodeEmitter> MakeEncoder(llvm::MCContext& context) const = 0;
  virtual std::unique_ptr<llvm::MCStreamer> MakeStreamer(
      llvm::MCContext& context, std::unique_ptr<llvm::MCAsmBackend> backend,
      std::unique_ptr<llvm::MCObjectWriter> writer,
      std::unique_ptr<llvm::MCCodeEmitter> encoder) const = 0;
  virtual std::unique_ptr<llvm::MCTargetAsmParser> MakeParser(McFile& file,
                                                              llvm::MCAsmParser& parser) const = 0;
  virtual absl::StatusOr<McFixup> Translate(FixupId id, const FixupDesc& fixup,
                                            const llvm::MCAsmBackend& backend) const = 0;
};

// LLVM's own description of the machine, or else one that is made from its encodings.
absl::StatusOr<std::shared_ptr<const McMachine>> McMachineFor(const ObjectTarget& machine);

}  // namespace chaindag::object

#endif  // CHAINDAG_OBJECT_MC_MACHINE_H_
