#include "data_buffer.h"

#include <array>

#include "chaindag/emit/code_bytes.h"
#include "llvm/Support/LEB128.h"

namespace chaindag {

void DataBuffer::Number(uint64_t value, uint32_t size) {
  bytes_.resize(bytes_.size() + size);
  WriteNumber(&bytes_[bytes_.size() - size], size, big_endian_, value);
}

void DataBuffer::AddUnsigned(uint64_t value) {
  std::array<uint8_t, 10> encoded;
  bytes_.append(encoded.begin(), encoded.begin() + llvm::encodeULEB128(value, encoded.data()));
}

void DataBuffer::Signed(int64_t value) {
  std::array<uint8_t, 10> encoded;
  bytes_.append(encoded.begin(), encoded.begin() + llvm::encodeSLEB128(value, encoded.data()));
}

void DataBuffer::Overwrite(size_t offset, uint64_t value, uint32_t size) {
  WriteNumber(&bytes_[offset], size, big_endian_, value);
}

void DataBuffer::String(absl::string_view text) {
  text = text.substr(0, text.find('\0'));
  bytes_.append(text.data(), text.size()).push_back('\0');
}

void DataBuffer::WriteTo(Streamer& out) const {
  size_t written = 0;
  const auto write_to = [&](size_t end) {
    if (end > written) out.Bytes(absl::string_view(bytes_).substr(written, end - written));
    written = end;
  };
  for (const auto& [offset, reference] : marks_) {
    write_to(offset);
    reference.size == 0 ? out.Define(reference.plus) : out.Refer(reference);
  }
  write_to(bytes_.size());
}

}  // namespace chaindag
