#include "images.h"

#include <memory>
#include <utility>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "chaindag/dag/status.h"
#include "chaindag/image/disassembler.h"
#include "llvm/Support/Path.h"

namespace chaindag::driver {
namespace {

using Kind = ImageFormat::Kind;
using DataLoad = ImageLayout::DataLoad;

bool IsGiven(const llvm::cl::Option& option) { return option.getNumOccurrences() != 0; }

// Decimal or 0x hexadecimal, perhaps with K or M.
bool ParseNumber(llvm::StringRef text, uint64_t& number) {
  const int shift = text.consume_back("K") ? 10 : text.consume_back("M") ? 20 : 0;
  const unsigned radix = text.consume_front_insensitive("0x") ? 16 : 10;
  if (text.getAsInteger(radix, number) || number > UINT64_MAX >> shift) return false;
  number <<= shift;
  return true;
}

absl::Status BadValue(const llvm::cl::Option& option, const std::string& value,
                      const char* example) {
  return absl::InvalidArgumentError(absl::StrCat("--", option.ArgStr.str(), " takes ",
                                                 option.ValueStr.str(), ", such as ", example,
                                                 ", and not '", value, "'"));
}

absl::Status ReadMemory(const ImageFlags::Text& option, ImageLayout::Memory& memory) {
  const auto [address, size] = llvm::StringRef(option).split(',');
  if (ParseNumber(address, memory.address) &&
      (!absl::StrContains(option.getValue(), ',') || ParseNumber(size, memory.size.emplace())))
    return absl::OkStatus();
  return BadValue(option, option, "0x8000,32K");
}

absl::Status ReadLayout(const ImageFlags& flags, ImageLayout& layout) {
  if (IsGiven(flags.code)) CHAINDAG_RETURN_IF_ERROR(ReadMemory(flags.code, layout.code));
  if (IsGiven(flags.data)) CHAINDAG_RETURN_IF_ERROR(ReadMemory(flags.data, layout.data.emplace()));
  layout.separate_data = flags.separate_data;
  if (IsGiven(flags.data_image)) layout.data_load = DataLoad::kOwnImage;
  if (IsGiven(flags.data_load)) {
    if (IsGiven(flags.data_image))
      return absl::InvalidArgumentError("--data-load and --data-image exclude each other");
    layout.data_load =
        flags.data_load == "after-code" ? DataLoad::kAfterCode : DataLoad::kAtAddress;
    if (layout.data_load == DataLoad::kAtAddress &&
        !ParseNumber(flags.data_load, layout.data_load_address))
      return BadValue(flags.data_load, flags.data_load, "0x4000");
  }
  for (const std::string& place : flags.place) {
    const auto [section, address] = llvm::StringRef(place).rsplit('=');
    if (layout.sections.contains(section.str()))
      return absl::InvalidArgumentError(absl::StrCat("--place names ", section.str(), " twice"));
    if (!ParseNumber(address, layout.sections[section.str()]))
      return BadValue(flags.place, place, ".vectors=0xffe0");
  }
  return absl::OkStatus();
}

Kind KindOfFile(const std::string& path) {
  const std::string extension = llvm::sys::path::extension(path).lower();
  if (extension == ".hex" || extension == ".ihex") return Kind::kIntelHex;
  return extension == ".mem" || extension == ".memh" ? Kind::kReadmemh : Kind::kBinary;
}

}  // namespace

absl::Status ImageFlags::Read(std::optional<Kind> kind, Invocation& invocation) const {
  invocation.disassemble = disassemble;
  const bool links = kind && !disassemble;
  const llvm::cl::Option* const dependents[] = {&data,
                                                &data_load,
                                                &data_image,
                                                &separate_data,
                                                std::addressof(place),
                                                &map,
                                                disassemble ? nullptr : &code};
  for (const llvm::cl::Option* option : dependents) {
    if (links || option == nullptr || !IsGiven(*option)) continue;
    return absl::InvalidArgumentError(absl::StrCat(
        "--", option->ArgStr.str(), " is for linking an image, with -filetype=bin, ihex or memh"));
  }
  ImageRequest& request = invocation.image;
  request.format = {kind.value_or(disassemble ? KindOfFile(invocation.input) : Kind::kBinary),
                    word_bits};
  if (IsGiven(word_bits) && request.format.kind != Kind::kReadmemh)
    return absl::InvalidArgumentError("--word-bits needs -filetype=memh");
  for (const Text* file : {&map, &data_image}) {
    if (IsGiven(*file) && file->empty())
      return absl::InvalidArgumentError(
          absl::StrCat("--", file->ArgStr.str(), " needs a file's name"));
  }
  request.names_format = kind || IsGiven(word_bits);
  request.names_address = IsGiven(code);
  request.map = map;
  request.data_image = data_image;
  CHAINDAG_RETURN_IF_ERROR(ReadLayout(*this, request.layout));
  if (disassemble && request.layout.code.size)
    return absl::InvalidArgumentError("with --disassemble, --code takes an address and no size");
  return absl::OkStatus();
}

absl::StatusOr<std::vector<OutputFile>> MakeImage(const Invocation& invocation,
                                                  const ObjectTarget& machine,
                                                  absl::Span<const ObjectFile> objects) {
  const ImageRequest& request = invocation.image;
  absl::StatusOr<Program> program = Link(machine, objects, request.layout);
  if (!program.ok()) return program.status();
  ImageFormat format = request.format;
  format.big_endian = machine.target.properties().big_endian;
  std::vector<OutputFile> files;
  const auto add = [&](const std::string& path, const Image& image) {
    absl::StatusOr<std::string> contents = WriteImage(image, format);
    if (!contents.ok()) return contents.status();
    files.push_back({path, *std::move(contents)});
    return absl::OkStatus();
  };
  if (!request.map.empty()) files.push_back({request.map, std::move(program->map)});
  if (!request.data_image.empty())
    CHAINDAG_RETURN_IF_ERROR(add(request.data_image, program->data_image));
  CHAINDAG_RETURN_IF_ERROR(add(invocation.output, program->image));
  return files;
}

absl::StatusOr<std::string> Disassemble(const Invocation& invocation, const ObjectTarget& machine,
                                        const std::string& file) {
  const ImageRequest& request = invocation.image;
  const bool is_object = !request.names_format && absl::StartsWith(file, "\177ELF");
  if (request.names_address && (is_object || request.format.kind == Kind::kIntelHex)) {
    return absl::InvalidArgumentError(
        absl::StrCat("--code is for an image without addresses, but this is ",
                     is_object ? "an object" : "Intel HEX"));
  }
  if (is_object) return DisassembleObject(machine, file);
  ImageFormat format = request.format;
  format.big_endian = machine.target.properties().big_endian;
  const absl::StatusOr<Image> image = ReadImage(file, format, request.layout.code.address);
  if (!image.ok()) return image.status();
  return DisassembleImage(machine, *image);
}

}  // namespace chaindag::driver
