#include <memory>
#include <string>

#include "chaindag/codegen/standard_frames.h"
#include "chaindag/driver/driver.h"
#include "rv32.td.h"

namespace rv32 {
namespace {

using namespace chaindag;  // NOLINT(google-build-using-namespace)

class Addresses : public SelectionHooks {
 public:
  bool IsLegalAddress(uint8_t /*mode*/, const Address& address) const override {
    return address.has_base() && !address.index && !address.symbol && address.offset >= -2048 &&
           address.offset < 2048;
  }
};

class Syntax : public EmissionHooks {
 public:
  bool HasCallFrameInformation() const override { return false; }

  void PrintAddress(AsmText& out, uint8_t mode, absl::Span<const Operand> address) const override {
    if (mode == sum) {
      out << address[kBase].phys() << ", " << address[kDisplacement].imm;
    } else {
      out << address[kDisplacement].imm << '(' << address[kBase].phys() << ')';
    }
  }
};

class Rv32 : public Backend {
 public:
  const Target& target() const override { return target_; }
  const LoweringHooks& lowering() const override { return lowering_; }
  const SelectionHooks& selection() const override { return addresses_; }
  const FrameHooks& frames() const override { return frames_; }
  const EmissionHooks& emission() const override { return syntax_; }

 private:
  Target target_{Tables()};
  LoweringHooks lowering_;
  Addresses addresses_;
  StandardFrames frames_{target_, {.load_address = LEA, .frame_pointer = S0}};
  Syntax syntax_;
};

bool Handles(const std::string& triple) { return triple.starts_with("riscv32"); }

absl::StatusOr<std::unique_ptr<Backend>> Create(const BackendOptions& /*options*/) {
  return std::make_unique<Rv32>();
}

}  // namespace
}  // namespace rv32

int main(int argc, char** argv) {
  return chaindag::RunCompiler(
      argc, argv, {{.architecture = "riscv32", .handles = rv32::Handles, .create = rv32::Create}});
}
