// Data that is made while functions are written, and goes into a section of its own afterwards.

#ifndef CHAINDAG_EMIT_DATA_BUFFER_H_
#define CHAINDAG_EMIT_DATA_BUFFER_H_

#include <cstdint>
#include <string>
#include <vector>

#include "chaindag/emit/streamer.h"

namespace chaindag {

class DataBuffer {
 public:
  explicit DataBuffer(bool big_endian) : big_endian_(big_endian) {}

  void Byte(uint64_t value) { bytes_ += static_cast<char>(value); }
  void Number(uint64_t value, uint32_t size);
  // Each as ULEB128.
  template <typename... Numbers>
  void Unsigned(Numbers... numbers) {
    (AddUnsigned(static_cast<uint64_t>(numbers)), ...);
  }
  void Signed(int64_t value);  // As SLEB128.
  void Bytes(absl::string_view bytes) { bytes_.append(bytes.data(), bytes.size()); }
  // Up to its first zero, and then a zero.
  void String(absl::string_view text);
  void Define(Label label) { marks_.push_back({bytes_.size(), {.plus = label}}); }
  void Refer(const Reference& reference) { marks_.push_back({bytes_.size(), reference}); }

  // These two count only the bytes that are no references.
  size_t size() const { return bytes_.size(); }
  void Overwrite(size_t offset, uint64_t value, uint32_t size);

  void WriteTo(Streamer& out) const;

 private:
  // A reference, or with no size, the definition of its `plus`.
  struct Mark {
    size_t offset = 0;
    Reference reference;
  };

  void AddUnsigned(uint64_t value);

  bool big_endian_;
  std::string bytes_;
  std::vector<Mark> marks_;
};

}  // namespace chaindag

#endif  // CHAINDAG_EMIT_DATA_BUFFER_H_
