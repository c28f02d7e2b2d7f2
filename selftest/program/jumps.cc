#include "program/jumps.h"

#include <vector>

#include "chaindag/dag/status.h"
#include "program/code.h"

namespace chaindag::selftest {
namespace {

// Enough for a switch to get a table.
constexpr int64_t kAnswers[] = {31, 41, 59, 26, 53, 58, 97, 93};

class JumpTest : private Code {
 public:
  explicit JumpTest(Compiler& compiler) : Code(compiler) {}

  absl::StatusOr<SymbolId> Define() {
    const SymbolId lookup = Function("self_test_switch", 1, [&] { Switch(); });
    const SymbolId direct = Function("self_test_tail", 1, [&] { PassOn(lookup); });
    const SymbolId indirect = Function("self_test_tail_to", 2, [&] { PassOn(b_->Argument(1)); });
    const SymbolId test = Function("self_test_jumps", 0, [&] {
      // The two tail calls add 2.
      int64_t argument = -2;
      for (const int64_t answer : kAnswers) {
        const Value found = Call(indirect, {Word(argument++), b_->GlobalAddress(direct)});
        If(Differ(found, Word(answer)), [&] { Return(Word(1)); });
      }
      Return(Word(0));
    });
    CHAINDAG_RETURN_IF_ERROR(status_);
    return test;
  }

 private:
  void Switch() {
    std::vector<SwitchCase> cases;
    for (int64_t i = 0; i < std::ssize(kAnswers); ++i) cases.push_back({i, b_->AddBlock()});
    const BlockId otherwise = b_->AddBlock();
    b_->Switch(b_->Argument(0), cases, otherwise);
    for (const SwitchCase& each : cases) {
      b_->BeginBlock(each.target);
      Return(Word(kAnswers[each.value]));
    }
    b_->BeginBlock(otherwise);
    Return(Word(0));
  }

  void PassOn(Builder::Callee callee) {
    const Value next = b_->Add(b_->Argument(0), 1);
    if (!b_->TryTailCall(callee, SignatureFor(1), {next})) Return(Call(callee, {next}));
  }
};

}  // namespace

absl::StatusOr<SymbolId> DefineJumpTest(Compiler& compiler) { return JumpTest(compiler).Define(); }

}  // namespace chaindag::selftest
