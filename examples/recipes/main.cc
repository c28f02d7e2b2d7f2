// The tutorial's back end, with a custom lowering, a combine and a pass. See docs/recipes.md.

#include <bit>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "chaindag/codegen/standard_frames.h"
#include "chaindag/driver/driver.h"
#include "recipes.td.h"

namespace recipes {
namespace {

using namespace chaindag;  // NOLINT(google-build-using-namespace)

class Operations : public LoweringHooks {
 public:
  std::vector<Opcode> LoweredOpcodes() const override { return {Opcode::kPopCount}; }

  // for (count = 0; rest != 0; ++count) rest &= rest - 1;
  std::optional<Value> Lower(Builder& builder, const DagOperation& operation) const override {
    if (operation.type != i32) return std::nullopt;
    const BlockId before = builder.current_block();
    const BlockId test = builder.AddBlock();
    const BlockId body = builder.AddBlock();
    const BlockId done = builder.AddBlock();
    const Value zero = builder.Constant(i32, 0);
    const Value rest = builder.Phi(test, i32);
    const Value count = builder.Phi(test, i32);
    builder.AddIncoming(rest, before, operation.operands[0]);
    builder.AddIncoming(count, before, zero);
    builder.Branch(test);

    builder.BeginBlock(test);
    builder.Branch(builder.Compare(Cond::kEq, rest, zero), done, body);

    builder.BeginBlock(body);
    builder.AddIncoming(rest, body, builder.And(rest, builder.Add(rest, -1)));
    builder.AddIncoming(count, body, builder.Add(count, 1));
    builder.Branch(test);

    builder.BeginBlock(done);
    return count;
  }

  std::vector<Opcode> CombinedOpcodes() const override { return {Opcode::kMul}; }

  // x * 3, x * 5 and x * 9 are (x << count) + x.
  std::optional<Value> Combine(Builder& builder, const DagOperation& node) const override {
    const int64_t factor = builder.AsConstant(node.operands[1]).value_or(0);
    if (factor != 3 && factor != 5 && factor != 9) return std::nullopt;
    const Value x = node.operands[0];
    const Value count = builder.Constant(i32, std::countr_zero(static_cast<uint32_t>(factor - 1)));
    return builder.TargetNode(shift_add, {x, count, x})[0];
  }
};

// Suppose that a division goes wrong if the very next instruction runs too early.
absl::Status PadDivisions(MachineEditor& editor) {
  editor.ForEachInstr([&] {
    if (editor.opcode() == DIV || editor.opcode() == DIVU) editor.InsertAfter(NOP);
  });
  return absl::OkStatus();
}

// The second word of a pair must be in reach too.
class Addresses : public SelectionHooks {
 public:
  bool IsLegalAddress(uint8_t /*mode*/, const Address& address) const override {
    return address.has_base() && !address.index && !address.symbol && address.offset >= -2048 &&
           address.offset < 2044;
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

class Machine : public Backend {
 public:
  std::vector<MachinePass> passes() const override {
    return {{.name = "pad-divisions", .before = "relax-branches", .run = PadDivisions}};
  }

  const Target& target() const override { return target_; }
  const LoweringHooks& lowering() const override { return operations_; }
  const SelectionHooks& selection() const override { return addresses_; }
  const FrameHooks& frames() const override { return frames_; }
  const EmissionHooks& emission() const override { return syntax_; }

 private:
  Target target_{Tables()};
  Operations operations_;
  Addresses addresses_;
  StandardFrames frames_{target_, {.load_address = LEA, .frame_pointer = S0}};
  Syntax syntax_;
};

bool Handles(const std::string& triple) { return triple.starts_with("riscv32"); }

absl::StatusOr<std::unique_ptr<Backend>> Create(const BackendOptions& /*options*/) {
  return std::make_unique<Machine>();
}

}  // namespace
}  // namespace recipes

int main(int argc, char** argv) {
  return chaindag::RunCompiler(
      argc, argv,
      {{.architecture = "riscv32", .handles = recipes::Handles, .create = recipes::Create}});
}
