// The text form: what it keeps, what it lets a writer leave out, and what it refuses.

#include <fstream>
#include <random>
#include <sstream>
#include <string>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "chaindag/dag/parse.h"
#include "chaindag/dag/print.h"
#include "chaindag/testing/fixture.h"

namespace chaindag::testing {
namespace {

using ::testing::ContainsRegex;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::StartsWith;

// This file never changes: every later version must open it.
std::string Version1() {
  std::ostringstream text;
  text << std::ifstream(CHAINDAG_STORED_DAGS "/version1.dag").rdbuf();
  return text.str();
}

class DagTextTest : public DagTest {
 protected:
  // In a module of its own. Gives the text that it prints as, or the error.
  std::string Reprinted(absl::string_view text) {
    Module fresh;
    Dag parsed(fresh);
    const absl::Status status = ParseDag(text, parsed, target.names());
    return status.ok() ? PrintDag(parsed, target.names()) : std::string(status.message());
  }
  const MemOperand& MemoryOf(const char* name) {
    return dag.mem_operand(dag.MemOperandOf(dag.node(Find(name))));
  }
};

TEST_F(DagTextTest, StoredTextPrintsAsItself) { EXPECT_EQ(Reprinted(Version1()), Version1()); }

TEST_F(DagTextTest, StoredTextKeepsItsMeaning) {
  ASSERT_EQ(Parse(Version1()), absl::OkStatus());
  EXPECT_EQ(module[dag.function()].name, "größe \"x\"\n");
  EXPECT_EQ(module[dag.function()].linkage, Symbol::Linkage::kWeak);
  EXPECT_TRUE(MemoryOf("saved").is_volatile);
  EXPECT_EQ(MemoryOf("saved").offset, 3);
  EXPECT_EQ(MemoryOf("saved").operation, 4);
  EXPECT_EQ(MemoryOf("old").ordering, Ordering::kSeqCst);
  EXPECT_FALSE(MemoryOf("called").writes);
  EXPECT_EQ(dag.NodeOf(MemoryOf("entry").base), Find("twofold"));
  EXPECT_EQ(dag.block(BlockId(0)).successors[1].probability, 0.1F);

  interpreter.Define(dag.asm_blocks[0].text, [](const BitsList& in) {
    return BitsList{in[0].AsSigned() + in[1].AsSigned()};
  });
  interpreter.Define("twice", [](const BitsList& in) { return BitsList{2 * in[0].AsSigned()}; });
  interpreter.Define(
      "DIFF", [](const BitsList& in) { return BitsList{in[0].AsSigned() - in[1].AsSigned()}; });
  EXPECT_THAT(Interpret({1, 10}), Returns(-17));
  EXPECT_THAT(Interpret({2, 10}), Returns(2 * 0x1233 - 10));
  EXPECT_THAT(Trace(), ElementsAre(StartsWith("read 0x"), "volatile write counter+3 = 10",
                                   StartsWith("read"), "atomic read 0x200 = 0",
                                   "atomic write 0x200 = 2", "fence", "call twice"));
  ASSERT_EQ(Select(), absl::OkStatus());
  EXPECT_EQ(Allocate(), absl::OkStatus());
}

TEST_F(DagTextTest, ByteOrderMarkAndCrlfChangeNothing) {
  const std::string windows = "\xEF\xBB\xBF" + absl::StrReplaceAll(Version1(), {{"\n", "\r\n"}});
  EXPECT_EQ(Reprinted(windows), Version1());
  EXPECT_EQ(Reprinted("\xEF\xBB\xBF"
                      "dag\r\n"),
            Reprinted("dag\n"));
}

TEST_F(DagTextTest, WriterMayLeaveOutWhatIsEvident) {
  EXPECT_EQ(Reprinted(R"(
    bb.0:  ; A comment.
      p: i16 = CopyFromReg<$R0>
      v: i16 = load<volatile> t0, @x+2
      f: flags = ucmp v, 0xffff
      s = store v:1, 7, p
      brcc s, eq, f, bb.1, bb.2
    bb.1:
      c = call t0, @g
      br c, bb.2
    bb.2:
      ret t0)"),
            R"(dag 1
symbol @f: function
symbol @x
symbol @g: function
function @f
  t0: ch = EntryToken
bb.0: -> bb.1, bb.2
  p: i16 = CopyFromReg<$R0>
  v: i16,ch = load<volatile load 2, align 2> t0, Symbol:i16<@x+2> {may_trap}
  f: flags = ucmp v, Constant:i16<-1>
  s: ch = store<store 2, align 2> v:1, Constant:i16<7>, p {may_trap}
  t11: ch = brcc s, eq, f, bb.1
bb.1: -> bb.2
  c: ch,glue = call<call> t0, Symbol:i16<@g> {reads, writes, may_trap, may_not_return, synchronizes}
  t14: ch = br c, bb.2
bb.2:
  t15: ch = ret t0
)");
}

TEST_F(DagTextTest, KeepsWhatTheChainsPromiseOfAVolatileAccess) {
  const std::string text = Reprinted(R"(
    bb.0:
      all: i16 = load<volatile> t0, @x {guards_all}
      writes: i16 = load<volatile> all:1, @x {guards_writes}
      unstated: i16 = load<volatile> writes:1, @x
      ret unstated:1)");
  EXPECT_EQ(Reprinted(text), text);

  ASSERT_EQ(Parse(text), absl::OkStatus());
  EXPECT_EQ(MemoryOf("all").guards, Guards::kAll);
  EXPECT_EQ(MemoryOf("writes").guards, Guards::kWrites);
  EXPECT_EQ(MemoryOf("unstated").guards, Guards::kUnstated);
}

TEST_F(DagTextTest, ErrorsGiveLineAndColumn) {
  const auto in_block = [&](const char* lines) {
    return Reprinted(absl::StrCat("bb.0:\n a: i16 = CopyFromReg<$R0>\n", lines, "\n ret t0"));
  };
  EXPECT_EQ(Reprinted("dag 3\nanything"),
            "1:5: the text has format version 3, but this chaindag reads only up to version 2");
  EXPECT_THAT(Reprinted(""), StartsWith("1:1: the text has no block"));
  EXPECT_EQ(Reprinted("\n  bb.0:\n"), "2:3: bb.0 has no terminator");
  EXPECT_EQ(Reprinted("bb.0:\n br t0, bb.7"), "2:2: bb.7 is never defined");
  EXPECT_EQ(in_block(" é: i16 = add a, c"), "3:18: 'c' is not defined before this use");
  EXPECT_EQ(in_block(" b: i16 = plus a, a"), "3:11: expected an opcode, found 'plus'");
  EXPECT_EQ(in_block(" b: i16 = add a, 65536"), "3:18: 65536 does not fit i16");
  EXPECT_EQ(in_block(" b: i16 = add a, a:1"), "3:18: 'a' has no result 1");
  EXPECT_EQ(in_block(" a: i16 = abs a"), "3:2: 'a' is defined twice");
  EXPECT_EQ(in_block(" b: i16 = CopyFromReg<$R9>"), "3:24: the target has no register 'R9'");
  EXPECT_EQ(in_block(" b: i16 = load t0, frame.0"), "3:20: frame.0 was not declared");
  EXPECT_EQ(in_block(" b: i16 = load<align 3> t0, a"), "3:22: 3 is no power of two");
  EXPECT_EQ(in_block(" b: i32 = add a, a"),
            "3:2: the types do not fit the opcode: b: i32 = add a, a");
  EXPECT_THAT(in_block(" store t0, a, a"), StartsWith("3:2: the terminator does not follow"));
}

TEST_F(DagTextTest, BuilderRefusesWhatSelectionCouldNotTake) {
  const auto complaint = [&](const char* text) { return std::string(Parse(text).message()); };
  EXPECT_THAT(complaint("bb.0:\n a: i32 = CopyFromReg<$R0>\n ret t0"),
              HasSubstr("no register for"));
  EXPECT_THAT(complaint("bb.0:\n CopyToReg<$R0> 1\n ret t0"), HasSubstr("would be lost"));
  EXPECT_THAT(complaint("bb.0:\n a: i16 = Machine<DIFF> 1\n ret t0"), HasSubstr("does not fit"));
  EXPECT_THAT(complaint(R"(bb.0:
                             a: i16 = CopyFromReg<$R0>
                             f: flags = ucmp a, 0
                             brcc t0, eq, f, bb.1, bb.2
                           bb.1:
                             b: i16 = add a, 1
                             br t0, bb.2
                           bb.2:
                             g = CopyToReg<$R0> b
                             ret t0, g)"),
              HasSubstr("not computed on every path"));
}

TEST_F(DagTextTest, ClobbersWithoutNamesMayBeLongerThanAWord) {
  const auto with_clobbers = [](absl::string_view number) {
    return absl::StrReplaceAll(Version1(),
                               {{"clobbers $R5 $FLAGS", absl::StrCat("clobbers ", number)}});
  };
  const std::string text =
      with_clobbers(absl::StrCat("0x2", std::string(16, '0'), "1", std::string(16, '0')));
  ASSERT_EQ(Parse(text), absl::OkStatus());
  EXPECT_EQ(dag.asm_blocks[0].clobbers, UnitMask::Of(133) | UnitMask::Of(64));
  EXPECT_EQ(Reprinted(text), text);
  EXPECT_THAT(Reprinted(with_clobbers("0x1" + std::string(kMaxUnits / 4, '0'))),
              HasSubstr("a number of up to 384 bits"));
}

TEST_F(DagTextTest, DamagedTextGivesAnErrorOrADagThatRoundTrips) {
  const std::string whole = Version1();
  std::mt19937 random(1);
  for (int round = 0; round < 400; ++round) {
    std::string text = whole;
    text.replace(random() % text.size(), random() % 8,
                 whole.substr(random() % whole.size(), random() % 8));
    const std::string printed = Reprinted(text);
    if (printed.starts_with("dag ")) {
      EXPECT_EQ(Reprinted(printed), printed);
    } else {
      EXPECT_THAT(printed, ContainsRegex("^[0-9]+:[0-9]+: "));
    }
  }
}

}  // namespace
}  // namespace chaindag::testing
