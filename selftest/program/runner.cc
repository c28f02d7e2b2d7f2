// The runner is compiled by the description that it tests, so it does as little as it can: it
// copies and compares bytes, adds to pointers, branches on equality and calls. A fault in one of
// those might make it overlook others. So it must first find the one wrong byte of a control, and
// at the end it must have counted all the records.

#include "program/runner.h"

#include <algorithm>
#include <string>
#include <utility>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/strings/str_cat.h"
#include "program/code.h"
#include "program/jumps.h"

namespace chaindag::selftest {
namespace {

using enum Opcode;

// By the names that inline assembly has for them: with or without a prefix such as %.
std::vector<std::string> CalleeSavedNames(const Backend& backend) {
  const Target& target = backend.target();
  std::vector<std::string> names;
  for (const PhysReg reg : target.convention().callee_saved) {
    const absl::string_view spelled = target.reg(reg).asm_name;
    for (const absl::string_view name : {spelled, absl::ClippedSubstr(spelled, 1)}) {
      const PhysReg named = backend.lowering().RegisterNamed(target, name).value_or(PhysReg::kNone);
      if (target.ClassFor(reg) != ClassId::kNone && named == reg) names.emplace_back(name);
    }
  }
  return names;
}

class Runner : private Code {
 public:
  Runner(const Tables& tables, SymbolId jump_test, Compiler& compiler)
      : Code(compiler),
        tables_(tables),
        jump_test_(jump_test),
        int_(Type::Integer(std::min(32U, pointer_.bits()))) {}

  absl::Status Define(size_t num_patterns, bool verbose) {
    DefinePrint();
    DefineFill();
    DefineMatch();
    DefineShow();
    DefineCall();
    DefineRun();
    DefineBlame();
    DefineReport();
    DefineMain(num_patterns, verbose);
    for (const auto& [symbol, text] : texts_)
      status_.Update(compiler_.DefineGlobal(symbol, {.chunks = {{0, text}}}));
    return status_;
  }

 private:
  // print(text)
  void DefinePrint() {
    print_ = Function("self_test_print", 1, [&] {
      const Value text = Variable(b_->Argument(0));
      While([&] { return Differ(TableByte(Get(text)), b_->Constant(i8, 0)); },
            [&] { Put(TableByte(Advance(text, 1))); });
      Return(Word(0));
    });
  }

  // fill(fields, bytes) copies the bytes to the fields, and returns where they end.
  void DefineFill() {
    fill_ = Function("self_test_fill", 2, [&] {
      const Value bytes = Variable(b_->Argument(1));
      ForEachByte([&](Value address) { b_->Store(TableByte(Advance(bytes, 1)), address); });
      Return(Get(bytes));
    });
  }

  // match(fields, bytes) returns where the bytes end if the fields hold them, and otherwise 0.
  void DefineMatch() {
    match_ = Function("self_test_match", 2, [&] {
      const Value bytes = Variable(b_->Argument(1));
      ForEachByte([&](Value address) {
        const Value expected = TableByte(Advance(bytes, 1));
        If(Differ(b_->Load(i8, address), expected), [&] { Return(Word(0)); });
      });
      Return(Get(bytes));
    });
  }

  // show(fields, letter) prints each as a hexadecimal number, named from that letter on if not 0.
  void DefineShow() {
    const bool big_endian = compiler_.target().properties().big_endian;
    const SymbolId digits = Text("0123456789abcdef");
    show_ = Function("self_test_show", 2, [&] {
      const Value letter = Variable(b_->Argument(1));
      const Value next = Variable(Word(0));
      ForEachField([&](Value start, Value end) {
        Put(b_->Constant(i8, ' '));
        If(Differ(Get(letter), Word(0)), [&] {
          Put(Advance(letter, 1));
          Put(b_->Constant(i8, '='));
        });
        Set(next, big_endian ? start : end);
        While([&] { return Differ(Get(next), big_endian ? end : start); },
              [&] {
                const Value address =
                    big_endian ? Advance(next, 1) : b_->Add(Advance(next, -1), -1);
                const Value byte = b_->Resize(kZext, b_->Load(i8, address), pointer_);
                for (const Value digit : {b_->Binary(kSrl, byte, 4), b_->Binary(kAnd, byte, 0xf)})
                  Put(TableByte(b_->Add(b_->GlobalAddress(digits), digit)));
              });
      });
      Return(Word(0));
    });
  }

  // call(probe) saves the registers that the probe should, in case that overwrites one unawares.
  void DefineCall() {
    call_ = Function("self_test_call", 1, [&] {
      b_->Asm({.clobbers = CalleeSavedNames(compiler_.backend()), .has_side_effects = true});
      b_->Call(b_->Argument(0), {}, {});
      Return(Word(0));
    });
  }

  // run(record) returns the first case that fails, or else the end of the cases.
  void DefineRun() {
    run_ = Function("self_test_run", 1, [&] {
      const Value record = b_->Argument(0);
      const Value next = Variable(Of(record, kCases));
      Call(fill_, {Of(record, kKept), b_->GlobalAddress(tables_.bytes)});
      While([&] { return Differ(Get(next), Of(record, kCasesEnd)); },
            [&] {
              const Value expected = Call(fill_, {Of(record, kInputs), Get(next)});
              Call(call_, {Of(record, kFunction)});
              const Value end = Call(match_, {Of(record, kOutputs), expected});
              If(Same(end, Word(0)), [&] { Return(Get(next)); });
              Set(next, end);
            });
      Return(Get(next));
    });
  }

  // blame(kept, occupants) says what held the first kept byte that has changed.
  void DefineBlame() {
    blame_ = Function("self_test_blame", 2, [&] {
      const Value background = Variable(b_->GlobalAddress(tables_.bytes));
      const Value occupant = Variable(b_->Argument(1));
      const Value passed = Variable(Word(0));  // Of its bytes.
      const auto size = [&] { return b_->Resize(kZext, TableByte(Get(occupant)), pointer_); };
      ForEachByte([&](Value address) {
        const Value expected = TableByte(Advance(background, 1));
        If(Differ(b_->Load(i8, address), expected), [&] {
          If(Same(size(), Word(0)), [&] {
            Print(" changed memory beside its operand");
            Return(Word(0));
          });
          Print(" changed ");
          Call(print_, {b_->Add(Get(occupant), 1)});
          Print(", which it does not declare");
          Return(Word(0));
        });
        Advance(passed, 1);
        If(Same(Get(passed), size()), [&] {
          Set(passed, Word(0));
          While([&] { return Differ(TableByte(Advance(occupant, 1)), b_->Constant(i8, 0)); },
                [] {});
        });
      });
      Return(Word(0));
    });
  }

  // report(record, case) explains a failure. A case at the end means that a kept field changed.
  void DefineReport() {
    report_ = Function("self_test_report", 2, [&] {
      const Value record = b_->Argument(0);
      const Value failed = b_->Argument(1);
      Print("FAILED ");
      PrintTitle(record);
      If(Same(failed, Of(record, kCasesEnd)),
         [&] { Return(Call(blame_, {Of(record, kKept), Of(record, kOccupants)})); });
      Print(" gave");
      Call(show_, {Of(record, kOutputs), Word(0)});
      Print(" instead of");
      Call(fill_, {Of(record, kOutputs), Call(fill_, {Of(record, kInputs), failed})});
      Call(show_, {Of(record, kOutputs), Word(0)});
      If(Differ(TableWord(Of(record, kInputs)), Word(0)), [&] { Print(" for"); });
      Call(fill_, {Of(record, kInputs), failed});
      Return(Call(show_, {Of(record, kInputs), Word('a')}));
    });
  }

  void DefineMain(size_t num_patterns, bool verbose) {
    const SymbolId main = compiler_.module().Add({"main", Symbol::Kind::kFunction});
    b_ = &compiler_.BeginFunction(main, {.results = {{int_}}}, {.unwind_tables = false});
    const auto finish = [&](const std::string& message, int status) {
      Print(absl::StrCat("self-test: ", message, "\n"));
      b_->Return({b_->Constant(int_, status)});
    };
    const auto give_up = [&] {
      finish("FAILED: the code that checks the results is itself wrong", 1);
    };
    const int64_t record_size = int64_t{kRecordWords} * pointer_.bytes();
    const auto record_at = [&](size_t index) {
      return b_->GlobalAddress(tables_.records, static_cast<int64_t>(index) * record_size);
    };
    // With no loop and no load, so that it appears even if those are wrong.
    for (const char letter : absl::string_view(verbose ? "the control case\n" : ""))
      Put(b_->Constant(i8, letter));
    const Value next = Variable(record_at(1));
    const Value count = Variable(Word(1));
    const Value last_failed = Variable(Word(0));
    const Value wrong_case = b_->Add(Of(record_at(0), kCases), kControlCaseBytes);
    If(Differ(Call(run_, {record_at(0)}), wrong_case), give_up);
    While([&] { return Differ(Get(next), record_at(tables_.num_records)); },
          [&] {
            const Value record = Advance(next, record_size);
            Advance(count, 1);
            // One failure is enough for a pattern.
            If(Differ(Of(record, kName), Get(last_failed)),
               [&] { Check(record, last_failed, verbose); });
          });
    If(Differ(Get(count), Word(static_cast<int64_t>(tables_.num_records))), give_up);
    If(Differ(Get(last_failed), Word(0)), [&] { finish("FAILED", 1); });
    if (verbose) Print("a tail call and a jump table\n");
    If(Differ(Call(jump_test_, {}), Word(0)),
       [&] { finish("FAILED: a tail call or a jump table leads to the wrong place", 1); });
    finish(absl::StrCat(num_patterns, " patterns passed"), 0);
    status_.Update(compiler_.EndFunction());
  }

  void Check(Value record, Value last_failed, bool verbose) {
    if (verbose) {
      PrintTitle(record);
      Print("\n");
    }
    const Value failed = Call(run_, {record});
    const Value kept = Call(match_, {Of(record, kKept), b_->GlobalAddress(tables_.bytes)});
    If(b_->Or(Differ(failed, Of(record, kCasesEnd)), Same(kept, Word(0))), [&] {
      Call(report_, {record, failed});
      Print("\n");
      Set(last_failed, Of(record, kName));
    });
  }

  void PrintTitle(Value record) {
    Call(print_, {Of(record, kName)});
    Print(": ");
    Call(print_, {Of(record, kText)});
  }

  // Both go through the field list that is the function's first argument.
  void ForEachField(absl::FunctionRef<void(Value start, Value end)> visit) {
    const Value next = Variable(b_->Argument(0));
    While([&] { return Differ(TableWord(Get(next)), Word(0)); },
          [&] {
            const Value size = TableWord(Advance(next, pointer_.bytes()));
            const Value start = TableWord(Advance(next, pointer_.bytes()));
            visit(start, b_->Add(start, size));
          });
  }
  void ForEachByte(absl::FunctionRef<void(Value address)> visit) {
    const Value next = Variable(Word(0));
    ForEachField([&](Value start, Value end) {
      Set(next, start);
      While([&] { return Differ(Get(next), end); }, [&] { visit(Advance(next, 1)); });
    });
  }

  Value TableByte(Value address) {
    return b_->Load(i8, address, {.address_space = tables_.address_space});
  }
  Value TableWord(Value address) {
    return b_->Load(pointer_, address, {.address_space = tables_.address_space});
  }
  Value Of(Value record, RecordWord word) {
    return TableWord(b_->Add(record, int64_t{word} * pointer_.bytes()));
  }

  void Put(Value character) {
    b_->Call(compiler_.module().LibraryFunction("putchar"),
             {.parameters = {{int_, Parameter::Passing::kSignExtended}}, .results = {{int_}}},
             {b_->Resize(kZext, character, int_)});
  }
  SymbolId Text(const std::string& text) {
    const SymbolId symbol = compiler_.module().Add({.linkage = Symbol::Linkage::kPrivate,
                                                    .is_constant = true,
                                                    .size = text.size() + 1,
                                                    .address_space = tables_.address_space});
    texts_.emplace_back(symbol, text);
    return symbol;
  }
  void Print(const std::string& text) { Call(print_, {b_->GlobalAddress(Text(text))}); }

  const Tables& tables_;
  const SymbolId jump_test_;
  const Type int_;
  std::vector<std::pair<SymbolId, std::string>> texts_;
  SymbolId print_;
  SymbolId fill_;
  SymbolId match_;
  SymbolId show_;
  SymbolId call_;
  SymbolId run_;
  SymbolId blame_;
  SymbolId report_;
};

}  // namespace

absl::Status DefineRunner(const Tables& tables, size_t num_patterns, bool verbose,
                          Compiler& compiler) {
  const absl::StatusOr<SymbolId> jump_test = DefineJumpTest(compiler);
  if (!jump_test.ok()) return jump_test.status();
  return Runner(tables, *jump_test, compiler).Define(num_patterns, verbose);
}

}  // namespace chaindag::selftest
