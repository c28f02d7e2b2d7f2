// Links objects into an image, for a machine whose objects are made from its encodings alone.
// docs/images.md shows it in use, and lists the symbols that it defines for start-up code.

#ifndef CHAINDAG_IMAGE_LINKER_H_
#define CHAINDAG_IMAGE_LINKER_H_

#include <cstdint>
#include <map>
#include <optional>
#include <string>

#include "absl/status/statusor.h"
#include "absl/types/span.h"
#include "chaindag/image/image.h"
#include "chaindag/object/objects.h"

namespace chaindag {

struct ObjectFile {
  std::string name;  // For messages and the map.
  std::string bytes;
};

// All addresses and sizes count bytes.
struct ImageLayout {
  struct Memory {
    uint64_t address = 0;
    std::optional<uint64_t> size;  // Without one, it goes on to the last address.
  };
  // Where the image holds the first values of variables.
  enum class DataLoad : uint8_t {
    kInPlace,
    kAfterCode,  // Start-up code copies them from there,
    kAtAddress,  // or from `data_load_address`.
    kOwnImage,   // In place, but in Program::data_image.
  };

  Memory code;
  std::optional<Memory> data;  // Without it, variables follow the code.
  DataLoad data_load = DataLoad::kInPlace;
  uint64_t data_load_address = 0;
  // Data has addresses of its own, which loads use. So constants lie there too.
  bool separate_data = false;
  std::map<std::string, uint64_t> sections;  // These lie at these addresses instead.
};

struct Program {
  Image image;
  Image data_image;
  std::map<std::string, uint64_t> symbols;  // The global ones.
  std::string map;                          // Where each section and symbol lies, as text.
};

// It fails for a machine that has an assembler in LLVM, or no encodings.
absl::Status CheckHasImages(const ObjectTarget& machine);

// The code begins with that of the first object.
absl::StatusOr<Program> Link(const ObjectTarget& machine, absl::Span<const ObjectFile> objects,
                             const ImageLayout& layout = {});

}  // namespace chaindag

#endif  // CHAINDAG_IMAGE_LINKER_H_
