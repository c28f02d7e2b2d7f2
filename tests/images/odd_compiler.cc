// A compiler for the machine in inputs/odd.td. It takes IR for mips, or with wider pointers for
// mips64. With -mcpu=words, its pointers to code count words of two bytes.

#include <memory>
#include <string>
#include <utility>

#include "chaindag/codegen/standard_frames.h"
#include "chaindag/driver/driver.h"
#include "chaindag/target/reader.h"
#include "odd_syntax.h"

namespace chaindag {
namespace {

class Addresses final : public SelectionHooks {
 public:
  bool IsLegalAddress(uint8_t mode, const Address& address) const override {
    return std::in_range<int16_t>(address.offset) && (mode == 0 || address.frame);
  }
};

class Odd final : public Backend {
 public:
  Odd(std::shared_ptr<const TargetTables> tables, uint32_t code_word)
      : tables_(std::move(tables)), syntax_(code_word) {}

  const Target& target() const override { return target_; }
  const LoweringHooks& lowering() const override { return lowering_; }
  const SelectionHooks& selection() const override { return addresses_; }
  const FrameHooks& frames() const override { return frames_; }
  const EmissionHooks& emission() const override { return syntax_; }

 private:
  std::shared_ptr<const TargetTables> tables_;
  Target target_{*tables_};
  LoweringHooks lowering_;
  Addresses addresses_;
  StandardFrames frames_{target_,
                         {.load_address = OpcodeNamed(target_, "LEA"),
                          .frame_pointer = target_.convention().callee_saved[0]}};
  OddSyntax<EmissionHooks> syntax_;
};

absl::StatusOr<std::unique_ptr<Backend>> Create(const BackendOptions& options) {
  const auto tables = ReadDescription(
      options.triple.starts_with("mips64") ? INPUTS_DIR "/odd64.td" : INPUTS_DIR "/odd32.td",
      {VOCABULARY_DIR});
  if (!tables.ok()) return tables.status();
  return std::make_unique<Odd>(*tables, options.cpu == "words" ? 2 : 1);
}

bool Handles(const std::string& triple) { return triple.starts_with("mips"); }

}  // namespace
}  // namespace chaindag

int main(int argc, char** argv) {
  return chaindag::RunCompiler(
      argc, argv,
      {{.architecture = "mips", .handles = chaindag::Handles, .create = chaindag::Create}});
}
