// The contents of a memory, and the files in which ROM programmers and simulators take them.

#ifndef CHAINDAG_IMAGE_IMAGE_H_
#define CHAINDAG_IMAGE_IMAGE_H_

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"

namespace chaindag {

struct ImageSegment {
  uint64_t address = 0;
  std::string bytes;

  bool operator==(const ImageSegment&) const = default;
};

struct Image {
  // In order of address. None is empty, and none overlaps another. Nothing lies between them.
  std::vector<ImageSegment> segments;
  // Where a file without addresses begins, if that is before the first segment.
  std::optional<uint64_t> origin;
};

struct ImageFormat {
  enum class Kind : uint8_t {
    kBinary,    // From the origin to the last, with zeros in the gaps.
    kIntelHex,  // With its addresses.
    kReadmemh,  // For Verilog: a word on each line, from the word that holds the origin.
  };

  Kind kind = Kind::kBinary;
  // These two are for kReadmemh.
  uint32_t word_bits = 8;
  bool big_endian = false;
};

absl::StatusOr<std::string> WriteImage(const Image& image, const ImageFormat& format);
// `address` is where the file starts, if its format does not say.
absl::StatusOr<Image> ReadImage(absl::string_view file, const ImageFormat& format,
                                uint64_t address = 0);

}  // namespace chaindag

#endif  // CHAINDAG_IMAGE_IMAGE_H_
