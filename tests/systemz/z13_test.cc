// z13's machine model, and its decoder groups.

#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <fstream>
#include <memory>
#include <sstream>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "chaindag/sched/post_ra_scheduler.h"
#include "chaindag/systemz/backend.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "hazards.h"
#include "systemz.td.h"

namespace chaindag::systemz {
namespace {

using ::testing::ElementsAre;
using Kind = OperandDesc::Kind;

// ---- The model ----

Operand SampleOperand(const Target& target, const OperandDesc& desc) {
  switch (desc.kind) {
    case Kind::kRegister:
      return Operand::Use(target.reg_class(desc.reg_class).registers[1]);
    case Kind::kFixedRegister:
      return Operand::Use(desc.reg);
    case Kind::kAddress:
      return Operand::Use(R2);
    default:
      return Operand::Immediate(2);
  }
}

std::string SampleText(const Backend& backend, const InstrDesc& instr) {
  const Module module;
  AsmText out(backend.target(), module);
  for (const AsmPiece& piece : instr.assembly) {
    out << piece.text;
    if (piece.operand == kNoIndex) continue;
    const OperandDesc& desc = instr.operands[piece.operand];
    const Operand operand = SampleOperand(backend.target(), desc);
    const bool is_relative =
        desc.kind == Kind::kAddress &&
        absl::StartsWith(backend.target().tables().address_modes[desc.mode], "relative");
    if (piece.modifier != 0) {
      backend.emission().PrintModified(out, operand, piece.modifier);
    } else if (desc.kind == Kind::kSymbol || desc.kind == Kind::kBlock || is_relative) {
      out << "somewhere";
    } else if (desc.kind == Kind::kAddress) {
      backend.emission().PrintAddress(out, desc.mode, {operand, Operand(), Operand::Immediate(0)});
    } else if (desc.kind == Kind::kCondition) {
      out << "e";
    } else if (operand.is_register()) {
      out << operand.phys();
    } else {
      out << operand.imm;
    }
  }
  return out.text();
}

// Each line's micro-operations and latency.
std::vector<std::pair<int, int>> AskLlvmMca(const std::string& assembly) {
  const std::string path = ::testing::TempDir() + absl::StrCat("z13-", getpid());
  std::ofstream(path + ".s") << assembly;
  const std::string command =
      absl::StrCat("'" CHAINDAG_LLVM_MCA "' -mtriple=s390x -mcpu=z13 -iterations=1 '", path,
                   ".s' -o '", path, ".txt'");
  EXPECT_EQ(std::system(command.c_str()), 0) << command;
  std::ifstream report(path + ".txt");
  std::string line;
  while (std::getline(report, line) && !absl::StartsWith(line, "[1]    [2]")) continue;
  std::vector<std::pair<int, int>> rows;
  while (std::getline(report, line) && !line.empty()) {
    auto& [slots, latency] = rows.emplace_back();
    std::istringstream(line) >> slots >> latency;
  }
  for (const char* suffix : {".s", ".txt"}) std::remove((path + suffix).c_str());
  return rows;
}

TEST(Z13ModelTest, EachInstructionHasTheSlotsAndLatencyThatLlvmMcaReports) {
  const absl::StatusOr<std::unique_ptr<Backend>> backend =
      Entry().create({.triple = "s390x-linux-gnu"});
  ASSERT_EQ(backend.status(), absl::OkStatus());
  const Target& target = (*backend)->target();
  std::vector<MachineOpcode> opcodes;
  std::string assembly;
  for (size_t opcode = kNumPseudos; opcode < target.tables().instructions.size(); ++opcode) {
    const InstrDesc& desc = target.instr(opcode);
    const std::string text = SampleText(**backend, desc);
    // Pseudo instructions, directives and pairs of instructions have no one row to compare.
    if (text.empty() || text[0] == '.' || text.find('\n') != std::string::npos) continue;
    opcodes.push_back(opcode);
    // llvm-mca crashes on a brasl that lacks the optional marker.
    absl::StrAppend(&assembly, text,
                    opcode == BRASL || opcode == BRASL_fentry ? ":tls_gdcall:somewhere\n" : "\n");
  }
  const std::vector<std::pair<int, int>> rows = AskLlvmMca(assembly);
  ASSERT_EQ(rows.size(), opcodes.size());
  ASSERT_GT(rows.size(), 200);
  for (size_t i = 0; i < rows.size(); ++i) {
    const TimingDesc& timing = target.timing(opcodes[i]);
    EXPECT_EQ((std::pair<int, int>(timing.slots, timing.latency)), rows[i])
        << target.instr(opcodes[i]).name;
    EXPECT_FALSE(timing.units.empty()) << target.instr(opcodes[i]).name << " has no Timing";
  }
}

// ---- Decoder groups ----

// The tables, with two more kinds of instruction than selection has use for.
class DecoderGroupsTest : public ::testing::Test {
 protected:
  static constexpr MachineOpcode kNormal = LGR;
  static constexpr MachineOpcode kCracked = CDGBR;
  static constexpr MachineOpcode kAlone = MLGR;
  static constexpr MachineOpcode kGroupEnding = LGHI;
  static constexpr MachineOpcode kFourRegisters = VN;

  const TargetTables& Adapt() {
    instructions[kFourRegisters].operands = four_registers;
    instructions[kFourRegisters].num_machine_operands = 4;
    timings[kGroupEnding].ends_group = true;
    model.timings = timings;
    tables.instructions = instructions;
    tables.models = {&model, 1};
    return tables;
  }

  // The slots in use after each of them.
  std::vector<int> Issue(const std::vector<MachineOpcode>& opcodes) {
    groups.Reset();
    std::vector<int> used;
    for (const MachineOpcode opcode : opcodes) {
      groups.Issue(function, function.AddInstr(opcode, {}));
      used.push_back(groups.slots_used());
    }
    return used;
  }
  // With none, one and two slots in use.
  std::vector<int> Costs(MachineOpcode opcode) {
    std::vector<int> costs;
    for (size_t used = 0; used < 3; ++used) {
      Issue(std::vector(used, kNormal));
      costs.push_back(groups.Cost(function, function.AddInstr(opcode, {})));
    }
    return costs;
  }

  TargetTables tables = Tables();
  MachineModel model = tables.models[0];
  std::vector<InstrDesc> instructions{tables.instructions.begin(), tables.instructions.end()};
  std::vector<TimingDesc> timings{model.timings.begin(), model.timings.end()};
  // As a multiply-and-add from memory: the tied input does not count, and the address counts twice.
  std::vector<OperandDesc> four_registers = {
      {}, {.tied_to = 0}, {}, {.kind = Kind::kAddress, .mode = bdx12}};
  Target target{Adapt()};
  Module module;
  MachineFunction function{target, module};
  DecoderGroups groups;
};

TEST_F(DecoderGroupsTest, AGroupHoldsThree) {
  EXPECT_THAT(Issue({kNormal, AG, CFI_BASE, AGRK, kNormal}), ElementsAre(1, 2, 2, 0, 1));
  EXPECT_THAT(Costs(AG), ElementsAre(0, 0, 0));
}

TEST_F(DecoderGroupsTest, ACrackedInstructionBeginsAGroupAndLeavesOneSlot) {
  EXPECT_THAT(Issue({kNormal, kCracked, kNormal}), ElementsAre(1, 2, 0));
  EXPECT_THAT(Costs(kCracked), ElementsAre(-1, 2, 1));
}

TEST_F(DecoderGroupsTest, SomeTakeWholeGroups) {
  EXPECT_THAT(Issue({kNormal, kAlone, kNormal, CXGBR}), ElementsAre(1, 0, 1, 0));
  EXPECT_THAT(Costs(kAlone), ElementsAre(-1, 2, 1));
}

TEST_F(DecoderGroupsTest, AGroupEndingInstructionIsBestInTheLastSlot) {
  EXPECT_THAT(Issue({kGroupEnding, kNormal, kGroupEnding}), ElementsAre(0, 1, 0));
  EXPECT_THAT(Costs(kGroupEnding), ElementsAre(2, 1, -1));
}

TEST_F(DecoderGroupsTest, FourRegistersLeaveNoThirdSlot) {
  EXPECT_THAT(Issue({kFourRegisters, kNormal, kNormal, kFourRegisters}), ElementsAre(1, 0, 1, 0));
  EXPECT_THAT(Issue({kNormal, kNormal, kFourRegisters, kNormal}), ElementsAre(1, 2, 1, 0));
  EXPECT_THAT(Costs(kFourRegisters), ElementsAre(0, 0, 1));
}

TEST_F(DecoderGroupsTest, ATakenBranchEndsItsGroup) {
  EXPECT_THAT(Issue({J, kNormal, BR_return}), ElementsAre(0, 1, 0));
}

TEST_F(DecoderGroupsTest, ABranchThatIsNotTakenEndsItsGroupOnlyAfterTheFirstSlot) {
  EXPECT_THAT(Issue({CGRJ, kNormal, kNormal, kNormal, BRC}), ElementsAre(1, 2, 0, 1, 0));
}

TEST_F(DecoderGroupsTest, TheSchedulerFillsTheGroupThatThePreviousBlockLeftOpen) {
  const auto move = [&](PhysReg to) {
    return function.AddInstr(LGR, {Operand::Def(to), Operand::Use(R1)});
  };
  const InstrId multiply =
      function.AddInstr(MLGR, {Operand::Def(R2Q), Operand::Use(R2Q), Operand::Use(R1)});
  const std::vector<InstrId> second = {multiply, move(R4), move(R5), move(R6)};
  function.layout = {function.AddBlock(), function.AddBlock()};
  function.block(function.layout[0]).instrs = {move(R7)};
  const auto schedule = [&] {
    function.block(function.layout[1]).instrs = second;
    BasicOracle oracle;
    PostRaScheduler(function, std::make_unique<DecoderGroups>()).Run(oracle);
    return function.block(function.layout[1]).instrs;
  };
  EXPECT_EQ(schedule(), second);
  function.block(function.layout[0]).successors = {{function.layout[1], 1}};
  EXPECT_THAT(schedule(), ElementsAre(second[1], second[2], multiply, second[3]));
}

}  // namespace
}  // namespace chaindag::systemz
