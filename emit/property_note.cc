// The note by which an object tells the linker that the processor may check its control flow.

#include "absl/strings/str_cat.h"
#include "chaindag/emit/module_writer.h"
#include "llvm/BinaryFormat/ELF.h"

namespace chaindag {

absl::Status ModuleWriter::Protect(ControlFlowProtection protection) {
  if (!defined_names_.empty())
    return absl::FailedPreconditionError("ProtectControlFlow: it must come before any definition");
  protection_ = protection;
  property_.reset();
  if (!protection.branches && !protection.returns) return absl::OkStatus();
  property_ = syntax_.PropertyFor(protection);
  if (property_) return absl::OkStatus();
  return absl::UnimplementedError(absl::StrCat("unsupported: cf-protection-",
                                               protection.branches ? "branch" : "return",
                                               " on this machine"));
}

void ModuleWriter::WritePropertyNote() {
  if (!property_) return;
  constexpr absl::string_view kOwner("GNU\0", 4);
  constexpr uint32_t kWord = 4;
  const uint32_t align = target_.pointer_type().bytes();
  Enter({".note.gnu.property", "a", "note"});
  out_.Align(align);
  out_.Number(kOwner.size(), kWord);
  out_.Number(AlignUp(int64_t{3} * kWord, align), kWord);
  out_.Number(llvm::ELF::NT_GNU_PROPERTY_TYPE_0, kWord);
  out_.Bytes(kOwner);
  for (const uint32_t word : {property_->type, kWord, property_->bits}) out_.Number(word, kWord);
  out_.Align(align);
}

}  // namespace chaindag
