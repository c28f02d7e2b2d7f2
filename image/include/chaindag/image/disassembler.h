// Turns bytes back into assembly text, for a machine whose objects are made from its encodings
// alone. The text assembles to the same bytes: whatever would not is printed as data.

#ifndef CHAINDAG_IMAGE_DISASSEMBLER_H_
#define CHAINDAG_IMAGE_DISASSEMBLER_H_

#include <string>

#include "absl/status/statusor.h"
#include "chaindag/image/image.h"
#include "chaindag/object/objects.h"

namespace chaindag {

// The sections that an image would hold, with their symbols and relocations.
absl::StatusOr<std::string> DisassembleObject(const ObjectTarget& machine,
                                              const std::string& object);

// The targets of branches get labels. The first segment is the section .text, and each other has a
// section that is named for its address, such as .at_8000. The first line is a comment with the
// options that link them at those addresses again.
absl::StatusOr<std::string> DisassembleImage(const ObjectTarget& machine, const Image& image);

}  // namespace chaindag

#endif  // CHAINDAG_IMAGE_DISASSEMBLER_H_
