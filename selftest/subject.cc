#include "subject.h"

#include <algorithm>
#include <bit>
#include <random>
#include <utility>

#include "absl/strings/str_cat.h"

namespace chaindag::selftest {
namespace {

// The program gets only as much of it as its probes use.
constexpr uint32_t kMemoryLimit = 2048;

// Where classes overlap, the widest type is the one that shows a change to any part of a register.
std::vector<RegisterFile> FindRegisterFiles(const Target& target) {
  std::vector<Type> types;
  for (const RegisterClassDesc& desc : target.tables().classes) {
    for (const Type type : desc.is_flags ? absl::Span<const Type>() : desc.types) {
      const auto is_narrower = [&](Type other) { return other.bits() < type.bits(); };
      types.insert(std::ranges::find_if(types, is_narrower), type);
    }
  }
  std::vector<RegisterFile> files;
  UnitMask taken = 0;
  for (const Type type : types) {
    uint32_t count = 0;
    for (const PhysReg reg : target.reg_class(target.ClassFor(type)).registers) {
      count += (target.units(reg) & taken) == 0 ? 1 : 0;
      taken |= target.units(reg);
    }
    if (count != 0) files.push_back({type, count});
  }
  return files;
}

}  // namespace

Symbol Area::AsSymbol() const {
  return {.name = name,
          .linkage = Symbol::Linkage::kInternal,
          .is_constant = address_space != 0,
          .align = kWidestValue,
          .size = size,
          .address_space = address_space};
}

Subject::Subject(const Backend& machine, std::vector<Meaning> node_meanings,
                 std::vector<uint64_t> scratch_addresses)
    : backend(machine),
      target(machine.target()),
      meanings(std::move(node_meanings)),
      scratch(std::move(scratch_addresses)),
      register_files(FindRegisterFiles(target)) {
  uint32_t end = 0;
  const auto add = [&](std::string name, uint32_t size, uint8_t address_space) {
    areas.push_back({std::move(name), end, size, address_space});
    end = AlignUp(end + size, kWidestValue);
  };
  uint32_t register_bytes = 0;
  for (const auto& [type, count] : register_files)
    register_bytes += count * std::bit_ceil(type.bytes());
  add("self_test_memory", kMemoryLimit, 0);
  add("self_test_registers", register_bytes, 0);
  for (const AddressSpaceDesc& space : target.tables().address_spaces)
    add(absl::StrCat("self_test_space", unsigned{space.number}), 4 * kWidestValue, space.number);
  frame_start = end;

  std::mt19937_64 random;
  background.resize(end + kFrameWords * target.pointer_type().bytes());
  for (uint8_t& byte : background) byte = 1 + random() % 0xfe;
}

const Area& Subject::InSpace(uint8_t address_space) const {
  return *std::ranges::find(areas, address_space, &Area::address_space);
}

}  // namespace chaindag::selftest
