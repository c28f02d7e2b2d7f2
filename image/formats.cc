#include <algorithm>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/escaping.h"
#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "chaindag/dag/status.h"
#include "chaindag/emit/code_bytes.h"
#include "chaindag/image/image.h"

namespace chaindag {
namespace {

// A wider gap in a binary file is surely the one between ROM and RAM.
constexpr uint64_t kWidestGap = uint64_t{16} << 20;
// In text for Verilog, a gap up to this wide is filled, and a wider one is skipped.
constexpr uint64_t kWidestPadding = 64;
constexpr uint32_t kWidestWord = 1024;

constexpr size_t kBytesInRecord = 16;
constexpr uint64_t kPage = 0x10000;  // What a record's own address reaches.
enum RecordType : uint8_t { kData, kEnd, kParagraph, kParagraphStart, kUpperAddress, kStart };

uint64_t EndOf(const ImageSegment& segment) { return segment.address + segment.bytes.size(); }

uint64_t OriginOf(const Image& image) {
  return image.origin.value_or(image.segments.empty() ? 0 : image.segments[0].address);
}

absl::Status CheckOrder(const Image& image) {
  uint64_t end = OriginOf(image);
  for (const ImageSegment& segment : image.segments) {
    if (segment.address < end) {
      return absl::InvalidArgumentError(absl::StrFormat(
          "the bytes at %#x %s", segment.address,
          &segment == image.segments.data() ? "lie before the origin" : "overlap others"));
    }
    end = EndOf(segment);
  }
  return absl::OkStatus();
}

absl::Status CheckWord(const ImageFormat& format) {
  if (format.word_bits != 0 && format.word_bits % 8 == 0 && format.word_bits <= kWidestWord)
    return absl::OkStatus();
  return absl::InvalidArgumentError(absl::StrCat("a word must have a multiple of 8 bits, up to ",
                                                 kWidestWord, ", and not ", format.word_bits));
}

// ---- Writing ----

absl::StatusOr<std::string> WriteBinary(const Image& image) {
  std::string file;
  for (const ImageSegment& segment : image.segments) {
    const uint64_t offset = segment.address - OriginOf(image);
    if (offset - file.size() > kWidestGap) {
      return absl::OutOfRangeError(absl::StrFormat(
          "a binary image would have %d bytes of padding before %#x; load the data after the code, "
          "or choose a format with addresses",
          offset - file.size(), segment.address));
    }
    file.resize(offset);
    file += segment.bytes;
  }
  return file;
}

uint8_t SumOf(absl::string_view bytes) {
  uint8_t sum = 0;
  for (const char byte : bytes) sum += static_cast<uint8_t>(byte);
  return sum;
}

void AddRecord(std::string& file, RecordType type, uint64_t address, absl::string_view bytes) {
  std::string record = {static_cast<char>(bytes.size()), static_cast<char>(address >> 8),
                        static_cast<char>(address), static_cast<char>(type)};
  absl::StrAppend(&record, bytes);
  record += static_cast<char>(-SumOf(record));
  absl::StrAppend(&file, ":", absl::AsciiStrToUpper(absl::BytesToHexString(record)), "\n");
}

absl::StatusOr<std::string> WriteIntelHex(const Image& image) {
  std::string file;
  uint64_t page = 0;
  for (const ImageSegment& segment : image.segments) {
    if (EndOf(segment) > kPage * kPage)
      return absl::OutOfRangeError(
          absl::StrFormat("Intel HEX cannot reach the address %#x", EndOf(segment) - 1));
    absl::string_view rest = segment.bytes;
    for (uint64_t address = segment.address; !rest.empty();) {
      if (std::exchange(page, address / kPage) != address / kPage)
        AddRecord(file, kUpperAddress, 0,
                  std::string{static_cast<char>(page >> 8), static_cast<char>(page)});
      const absl::string_view bytes =
          rest.substr(0, std::min<uint64_t>(kBytesInRecord, kPage - address % kPage));
      AddRecord(file, kData, address, bytes);
      address += bytes.size();
      rest.remove_prefix(bytes.size());
    }
  }
  AddRecord(file, kEnd, 0, "");
  return file;
}

std::string WriteReadmemh(const Image& image, const ImageFormat& format) {
  const uint64_t size = format.word_bits / 8;
  const uint64_t origin = OriginOf(image) / size * size;
  std::vector<ImageSegment> runs;  // Each starts at a whole word, counted from there.
  for (const ImageSegment& segment : image.segments) {
    const uint64_t offset = segment.address - origin;
    if (runs.empty()) {
      runs.push_back({offset <= kWidestGap ? 0 : offset / size * size});
    } else if (offset - EndOf(runs.back()) > std::max(kWidestPadding, 2 * size)) {
      runs.push_back({offset / size * size});
    }
    runs.back().bytes.resize(offset - runs.back().address);
    runs.back().bytes += segment.bytes;
  }
  std::string file;
  for (const ImageSegment& run : runs) {
    if (run.address != 0) absl::StrAppendFormat(&file, "@%x\n", run.address / size);
    for (size_t at = 0; at < run.bytes.size(); at += size) {
      std::string word = run.bytes.substr(at, size);
      word.resize(size);
      if (!format.big_endian) std::ranges::reverse(word);
      absl::StrAppend(&file, absl::BytesToHexString(word), "\n");
    }
  }
  return file;
}

// ---- Reading ----

void Append(Image& image, uint64_t address, absl::string_view bytes) {
  if (bytes.empty()) return;
  std::vector<ImageSegment>& segments = image.segments;
  if (segments.empty() || EndOf(segments.back()) != address) segments.push_back({address});
  absl::StrAppend(&segments.back().bytes, bytes);
}

std::optional<std::string> FromHex(absl::string_view digits) {
  if (digits.size() % 2 != 0 || !std::ranges::all_of(digits, absl::ascii_isxdigit))
    return std::nullopt;
  return absl::HexStringToBytes(digits);
}

absl::Status BadLine(int number, absl::string_view expected) {
  return absl::InvalidArgumentError(absl::StrCat("line ", number, ": expected ", expected));
}

absl::Status ReadIntelHex(absl::string_view file, Image& image) {
  constexpr size_t kHeader = 4;
  uint64_t base = 0;
  bool has_ended = false;
  int number = 0;
  for (absl::string_view line : absl::StrSplit(file, '\n')) {
    ++number;
    line = absl::StripAsciiWhitespace(line);
    if (line.empty() || (has_ended && line == "\x1a")) continue;  // Old tools end a file so.
    if (has_ended) return BadLine(number, "nothing after the record that ends the file");
    const std::string record = absl::ConsumePrefix(&line, ":") ? FromHex(line).value_or("") : "";
    if (record.empty() || record.size() != kHeader + static_cast<uint8_t>(record[0]) + 1 ||
        SumOf(record) != 0)
      return BadLine(number, "a record of Intel HEX, with the right length and checksum");
    const absl::string_view bytes =
        absl::string_view(record).substr(kHeader, record.size() - kHeader - 1);
    const auto type = static_cast<uint8_t>(record[3]);
    if (type == kEnd) {
      has_ended = true;
    } else if (type == kData) {
      Append(image, base + ReadNumber(&record[1], 2, /*big_endian=*/true), bytes);
    } else if ((type == kParagraph || type == kUpperAddress) && bytes.size() == 2) {
      base = ReadNumber(bytes.data(), 2, /*big_endian=*/true) << (type == kParagraph ? 4 : 16);
    } else if (type != kParagraphStart && type != kStart) {
      return BadLine(number, "a record of data or of an address");
    }
  }
  return has_ended ? absl::OkStatus() : BadLine(number, "the record that ends the file");
}

// The words of a line, without Verilog's two kinds of comment.
std::vector<std::string> WordsOf(absl::string_view line, bool& is_in_comment) {
  std::string text;
  while (!line.empty() && (is_in_comment || !absl::StartsWith(line, "//"))) {
    if (absl::ConsumePrefix(&line, is_in_comment ? "*/" : "/*")) {
      is_in_comment = !is_in_comment;
      text += ' ';
      continue;
    }
    if (!is_in_comment && line[0] != '_') text += line[0];
    line.remove_prefix(1);
  }
  return absl::StrSplit(text, absl::ByAnyChar(" \t\r\f"), absl::SkipEmpty());
}

absl::Status ReadReadmemh(absl::string_view file, const ImageFormat& format, uint64_t start,
                          Image& image) {
  const uint64_t size = format.word_bits / 8;
  start -= start % size;
  uint64_t index = 0;
  int number = 0;
  bool is_in_comment = false;
  for (const absl::string_view line : absl::StrSplit(file, '\n')) {
    ++number;
    for (std::string& digits : WordsOf(line, is_in_comment)) {
      if (digits[0] == '@') {
        if (!absl::SimpleHexAtoi(digits.substr(1), &index) || index >= (UINT64_MAX - start) / size)
          return BadLine(number, "an address in hexadecimal after the @");
        continue;
      }
      if (digits.size() < 2 * size) digits.insert(0, 2 * size - digits.size(), '0');
      std::optional<std::string> word = FromHex(digits);
      if (!word || word->size() != size)
        return BadLine(
            number, absl::StrCat("a word of ", format.word_bits, " bits, in hexadecimal",
                                 digits.size() > 2 * size ? "; --word-bits sets the width" : ""));
      if (!format.big_endian) std::ranges::reverse(*word);
      Append(image, start + size * index++, *word);
    }
  }
  return is_in_comment ? BadLine(number, "the end of a comment") : absl::OkStatus();
}

}  // namespace

absl::StatusOr<std::string> WriteImage(const Image& image, const ImageFormat& format) {
  CHAINDAG_RETURN_IF_ERROR(CheckOrder(image));
  CHAINDAG_RETURN_IF_ERROR(CheckWord(format));
  if (format.kind == ImageFormat::Kind::kReadmemh) return WriteReadmemh(image, format);
  return format.kind == ImageFormat::Kind::kBinary ? WriteBinary(image) : WriteIntelHex(image);
}

absl::StatusOr<Image> ReadImage(absl::string_view file, const ImageFormat& format,
                                uint64_t address) {
  CHAINDAG_RETURN_IF_ERROR(CheckWord(format));
  Image image;
  if (format.kind == ImageFormat::Kind::kBinary) {
    Append(image, address, file);
    return image;
  }
  absl::ConsumePrefix(&file, "\xEF\xBB\xBF");  // A byte order mark.
  CHAINDAG_RETURN_IF_ERROR(format.kind == ImageFormat::Kind::kIntelHex
                               ? ReadIntelHex(file, image)
                               : ReadReadmemh(file, format, address, image));
  std::ranges::sort(image.segments, {}, &ImageSegment::address);
  CHAINDAG_RETURN_IF_ERROR(CheckOrder(image));
  return image;
}

}  // namespace chaindag
