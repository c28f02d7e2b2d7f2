#include "chaindag/target/essentials.h"

#include <algorithm>
#include <vector>

#include "absl/algorithm/container.h"
#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"

namespace chaindag {
namespace {

using enum Opcode;

// In an example, GR, addr and FLAGS stand for the description's own names.
struct Essential {
  Opcode opcode;
  absl::string_view what;
  absl::string_view example;
  absl::string_view example_with_flags;  // If that differs.
  uint8_t bytes = 0;                     // Of an access, if only that width will do.
};

constexpr Essential kEssentials[] = {
    {kBr, "br", R"(def JUMP : Instr<(outs), (ins bb:$to), "jump $to", [(br bb:$to)]>;)"},
    {kReturn, "ret", R"(def RETURN : Instr<(outs), (ins), "return", [(ret)]>;)"},
    {kConstant, "a constant",
     R"(def CONSTANT : Instr<(outs GR:$d), (ins imm:$c), "li $d, $c", [(set GR:$d, imm:$c)]>;)"},
    {kSymbol, "the address of a symbol",
     R"(def SYMBOL : Instr<(outs GR:$d), (ins symbol:$s), "la $d, $s", [(set GR:$d, symbol:$s)]>;)"},
    {kFrameIndex, "the address of a stack object",
     R"(def in_frame : AddressMode { let Roots = [frame_address]; }
def LOCAL : Instr<(outs GR:$d), (ins in_frame:$m), "lea $d, $m", [(set GR:$d, in_frame:$m)]>;)"},
    {kLoad, "load",
     R"(def READ : Instr<(outs GR:$d), (ins addr:$m), "load $d, $m", [(load addr:$m)]>;)"},
    {kStore, "store",
     R"(def WRITE : Instr<(outs), (ins GR:$v, addr:$m), "store $v, $m", [(store GR:$v, addr:$m)]>;)"},
    {kLoad, "a load of one byte",
     R"(def READ8 : Instr<(outs GR:$d), (ins addr:$m), "lb $d, $m", [(zextloadi8 addr:$m)]>;)", "",
     1},
    {kStore, "a store of one byte",
     R"(def WRITE8 : Instr<(outs), (ins GR:$v, addr:$m), "sb $v, $m", [(truncstorei8 GR:$v, addr:$m)]>;)",
     "", 1},
    {kCall, "call",
     R"(def CALL_SYMBOL : Instr<(outs), (ins symbol:$f), "call $f", [(call symbol:$f)]>;)"},
    {kCmpU, "a compare",
     "",  // The examples of its readers hold one.
     R"(let Defs = [FLAGS] in
def COMPARE : Instr<(outs), (ins GR:$a, GR:$b), "cmp $a, $b", [(cmp GR:$a, GR:$b)]>;)"},
    {kBrCC, "brcc",
     R"(def BRANCH : Instr<(outs), (ins cond:$cc, GR:$a, GR:$b, bb:$to), "b$cc $a, $b, $to",
                   [(brcc cond:$cc, (cmp GR:$a, GR:$b), bb:$to)]>;)",
     R"(let Uses = [FLAGS] in
def BRANCH : Instr<(outs), (ins cond:$cc, bb:$to), "b$cc $to", [(brcc cond:$cc, FLAGS, bb:$to)]>;)"},
    {kSetCC, "setcc",
     R"(def SET : Instr<(outs GR:$d), (ins cond:$cc, GR:$a, GR:$b), "set$cc $d, $a, $b",
                [(setcc cond:$cc, (cmp GR:$a, GR:$b))]>;)",
     R"(let Uses = [FLAGS] in
def SET : Instr<(outs GR:$d), (ins cond:$cc), "set$cc $d", [(setcc cond:$cc, FLAGS)]>;)"},
    {kSelectCC, "selectcc",
     R"(def SELECT : Instr<(outs GR:$d), (ins cond:$cc, GR:$a, GR:$b, GR:$y, GR:$n),
                   "sel$cc $d, $a, $b, $y, $n",
                   [(selectcc cond:$cc, (cmp GR:$a, GR:$b), GR:$y, GR:$n)]>;)",
     R"(let Uses = [FLAGS] in
def SELECT : Instr<(outs GR:$d), (ins cond:$cc, GR:$y, GR:$n), "sel$cc $d, $y, $n",
                   [(selectcc cond:$cc, FLAGS, GR:$y, GR:$n)]>;)"},
};
constexpr Opcode kArithmetic[] = {kAdd, kSub, kAnd, kOr, kXor, kShl, kSrl, kSra};

// Gathers the lacks, each with its example.
class Advice {
 public:
  explicit Advice(const TargetTables& tables) {
    for (const RegisterClassDesc& desc : tables.classes) {
      if (desc.is_flags && flags_.empty()) flags_ = desc.name;
      if (registers_.empty() && absl::c_linear_search(desc.types, tables.properties.pointer_type)) {
        registers_ = desc.name;
        address_ = tables.address_modes[tables.instructions[desc.load].operands[1].mode];
      }
    }
  }

  void Add(const Essential& lack) {
    const bool uses_flags = !flags_.empty() && !lack.example_with_flags.empty();
    const absl::string_view example = uses_flags ? lack.example_with_flags : lack.example;
    if (example.empty()) return;
    absl::StrAppend(&text_, "\n  ", lack.what, ", such as\n    ",
                    absl::StrReplaceAll(example, {{"GR:", absl::StrCat(registers_, ":")},
                                                  {"addr:", absl::StrCat(address_, ":")},
                                                  {"FLAGS", flags_},
                                                  {"\n", "\n    "}}));
  }

  const std::string& text() const { return text_; }

 private:
  absl::string_view registers_;
  absl::string_view address_;
  absl::string_view flags_;
  std::string text_;
};

// At any type and anywhere in a pattern, since a back end's hooks may do the rest.
bool IsMentioned(const TargetTables& tables, const Essential& essential) {
  const auto is_it = [&](const MatchStep& step) {
    return step.kind == MatchStep::Kind::kNode && step.opcode == essential.opcode &&
           (essential.bytes == 0 || step.memory_bytes == essential.bytes);
  };
  return absl::c_any_of(tables.patterns, [&](const Pattern& pattern) {
    return (IsLeaf(essential.opcode) && pattern.root == essential.opcode) ||
           absl::c_any_of(pattern.match, is_it);
  });
}

void AddArithmetic(const TargetTables& tables, Advice& advice) {
  for (const Opcode opcode : kArithmetic) {
    const absl::string_view name = InfoOf(opcode).name;
    if (IsMentioned(tables, {opcode})) continue;
    advice.Add({opcode, name,
                absl::StrCat("def ", absl::AsciiStrToUpper(name),
                             " : Instr<(outs GR:$d), (ins GR:$a, GR:$b), \"", name,
                             " $d, $a, $b\", [(", name, " GR:$a, GR:$b)]>;")});
  }
}

// The builder swaps a compare's operands to get the other pairs.
void AddConditions(const TargetTables& tables, Advice& advice) {
  const auto has = [&](Cond cond) { return !tables.conditions[static_cast<size_t>(cond)].empty(); };
  for (const Cond cond : {Cond::kEq, Cond::kSlt, Cond::kUlt}) {
    if (has(cond) || has(Swapped(cond))) continue;
    const auto spelling = [](Cond each) {
      return absl::StrCat("Spelling<", NameOf(each), ", \"", NameOf(each), "\">");
    };
    advice.Add({kCondition, absl::StrCat(NameOf(cond), " among the Machine's Conditions"),
                absl::StrCat(spelling(cond), ", ", spelling(Inverse(cond)))});
  }
}

}  // namespace

std::string MissingEssentials(const TargetTables& tables) {
  Advice advice(tables);
  const bool has_words = tables.properties.pointer_type != i8;
  for (const Essential& essential : kEssentials) {
    if ((essential.bytes == 0 || has_words) && !IsMentioned(tables, essential))
      advice.Add(essential);
  }
  AddArithmetic(tables, advice);
  AddConditions(tables, advice);
  if (advice.text().empty()) return "";
  return absl::StrCat("ordinary programs need these, which the description lacks:", advice.text());
}

absl::Status CheckEssentials(const Target& target) {
  std::vector<Opcode> lacking;
  // Branch relaxation and block layout make jumps of their own, and give them only a target.
  if (target.jump() == kNoOpcode || target.instr(target.jump()).operands.size() != 1)
    lacking.push_back(kBr);
  if (target.PatternsFor(kReturn, Type()).empty()) lacking.push_back(kReturn);
  if (lacking.empty()) return absl::OkStatus();
  Advice advice(target.tables());
  for (const Opcode opcode : lacking)
    advice.Add(*std::ranges::find(kEssentials, opcode, &Essential::opcode));
  return absl::InvalidArgumentError(
      absl::StrCat("every program needs these, which the description lacks:", advice.text()));
}

}  // namespace chaindag
