// The compiler for the invented machines. The triple chooses one, as in
// `--target=riscv32-wide-elf`.

#include <memory>
#include <string>
#include <vector>

#include "accumulator.td.h"
#include "bytes.td.h"
#include "chaindag/codegen/standard_frames.h"
#include "chaindag/driver/driver.h"
#include "promoting.td.h"
#include "wide.td.h"

namespace {

using namespace chaindag;  // NOLINT(google-build-using-namespace)

class Machine final : public Backend, LoweringHooks, SelectionHooks, EmissionHooks {
 public:
  Machine(const TargetTables& tables, MachineOpcode load_address, PhysReg frame_pointer,
          MachineOpcode handler_return)
      : target_(tables),
        frames_(target_, {.load_address = load_address,
                          .frame_pointer = frame_pointer,
                          .has_return_stack = true,
                          .handler_return = handler_return}) {}

  const Target& target() const override { return target_; }
  const LoweringHooks& lowering() const override { return *this; }
  const SelectionHooks& selection() const override { return *this; }
  const FrameHooks& frames() const override { return frames_; }
  const EmissionHooks& emission() const override { return *this; }

 private:
  // clang gives a handler for the MSP430 both.
  std::vector<std::string> HandlerKinds() const override { return {"interrupt", "cc 69"}; }

  bool IsLegalAddress(uint8_t /*mode*/, const Address& address) const override {
    return address.has_base() && !address.index && !address.symbol;
  }

  bool HasCallFrameInformation() const override { return false; }
  void PrintAddress(AsmText& out, uint8_t /*mode*/,
                    absl::Span<const Operand> address) const override {
    out << address[kBase].phys() << ", " << address[kDisplacement].imm;
  }
  bool PrintAsmOperand(AsmText& out, absl::Span<const Operand> operand, Type /*type*/,
                       char /*modifier*/) const override {
    if (operand[0].is_physical()) out << operand[0].phys();
    return operand[0].is_physical();
  }

  Target target_;
  StandardFrames frames_;
};

template <const TargetTables& (*kTables)(), MachineOpcode kLoadAddress, PhysReg kFramePointer,
          MachineOpcode kHandlerReturn = kNoOpcode>
BackendEntry Entry(const char* name, bool (*handles)(const std::string&)) {
  const auto create = [](const BackendOptions&) -> absl::StatusOr<std::unique_ptr<Backend>> {
    return std::make_unique<Machine>(kTables(), kLoadAddress, kFramePointer, kHandlerReturn);
  };
  return {.architecture = name, .handles = handles, .create = create};
}

}  // namespace

int main(int argc, char** argv) {
  return RunCompiler(
      argc, argv,
      {Entry<wide::Tables, wide::LEA, wide::R255>(
           "wide", [](const std::string& triple) { return triple.starts_with("riscv32-wide"); }),
       Entry<accumulator::Tables, accumulator::LEA, accumulator::W7>(
           "accumulator",
           [](const std::string& triple) { return triple.starts_with("msp430-accumulator"); }),
       Entry<promoting::Tables, promoting::LEA, promoting::W7>(
           "promoting",
           [](const std::string& triple) { return triple.starts_with("msp430-promoting"); }),
       Entry<bytes::Tables, bytes::LEA, bytes::W7, bytes::RETI>(
           "bytes", [](const std::string& triple) { return triple.starts_with("msp430-bytes"); })});
}
