// The compiler for mips.td. It borrows clang's riscv32 target.

#include <memory>
#include <string>

#include "chaindag/codegen/standard_frames.h"
#include "chaindag/driver/driver.h"
#include "mips.td.h"

namespace mips {
namespace {

using namespace chaindag;  // NOLINT(google-build-using-namespace)

class Machine final : public Backend, SelectionHooks, EmissionHooks {
 public:
  const Target& target() const override { return target_; }
  const LoweringHooks& lowering() const override { return lowering_; }
  const SelectionHooks& selection() const override { return *this; }
  const FrameHooks& frames() const override { return frames_; }
  const EmissionHooks& emission() const override { return *this; }

 private:
  // The stack pointer is not the one pointer that reaches bytes.
  bool IsLegalAddress(uint8_t mode, const Address& address) const override {
    return (mode == byte_addr ? static_cast<bool>(address.base) : address.has_base()) &&
           !address.index && !address.symbol && address.offset == SignExtend(address.offset, 15);
  }

  bool HasCallFrameInformation() const override { return false; }
  void BeginFile(AsmText& out) const override { out << "\t.set\tnoreorder\n"; }
  uint32_t FunctionAlignment(bool /*optimize_for_size*/) const override { return 4; }
  void PrintAddress(AsmText& out, uint8_t mode, absl::Span<const Operand> address) const override {
    if (mode == sum) {
      out << address[kBase].phys() << ", " << address[kDisplacement].imm;
    } else {
      out << address[kDisplacement].imm << '(' << address[kBase].phys() << ')';
    }
  }

  Target target_{Tables()};
  LoweringHooks lowering_;
  StandardFrames frames_{target_, {.load_address = LEA, .frame_pointer = R16}};
};

}  // namespace
}  // namespace mips

int main(int argc, char** argv) {
  const auto handles = [](const std::string& triple) { return triple.starts_with("riscv32"); };
  const auto create = [](const chaindag::BackendOptions& /*options*/)
      -> absl::StatusOr<std::unique_ptr<chaindag::Backend>> {
    return std::make_unique<mips::Machine>();
  };
  return chaindag::RunCompiler(argc, argv,
                               {{.architecture = "mips", .handles = handles, .create = create}});
}
