// Reads what toy16-cc writes. It goes through the text twice: the first time finds the labels.

#include <algorithm>
#include <optional>
#include <utility>

#include "absl/container/flat_hash_map.h"
#include "absl/strings/ascii.h"
#include "absl/strings/escaping.h"
#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "program.h"
#include "rom.h"

namespace toy16::sim {
namespace {

using enum Op;

struct Form {
  absl::string_view mnemonic;
  Op op;
  absl::string_view operands;  // For each, the letters of the kinds that it may be.
  Op lane_op = kMov;
};

// clang-format off
constexpr Form kForms[] = {
    {"MOV", kMov, "rim rm"}, {"MOVB", kMovByte, "rim rm"}, {"LEA", kLea, "m r"},
    {"GETSR", kGetFlags, "r"}, {"PUTSR", kPutFlags, "r"}, {"SXT", kSignExtend, "r"},
    {"ADDL", kAddLow, "rm r"}, {"ADCL", kAddCarryLow, "rm r"}, {"ADDH", kAddHigh, "rm r"},
    {"SUB", kSub, "rim rm"}, {"SBC", kSubBorrow, "rim rm"}, {"CMP", kCmp, "rim rm"},
    {"AND", kAnd, "rim rm"}, {"OR", kOr, "rim rm"}, {"XOR", kXor, "rim rm"},
    {"SHL", kShl, "rim rm"}, {"SHR", kShr, "rim rm"}, {"SAR", kSar, "rim rm"},
    {"MUL", kMul, "rim rm"}, {"MULHU", kMulHigh, "rim rm"},
    {"DIVS", kDivSigned, "rim rm"}, {"DIVU", kDivUnsigned, "rim rm"},
    {"JMP", kJump, "ri"}, {"CALL", kCall, "ri"}, {"RET", kReturn, ""},
    {"VMOV", kVectorMov, "v v"}, {"VLD", kVectorLoad, "m v"}, {"VST", kVectorStore, "v m"},
    {"VSPLAT", kSplat, "ri v"}, {"VGET", kGetLane, "i v r"}, {"VPUT", kPutLane, "i r v"},
    {"VCMP", kVectorCmp, "v v"}, {"ENDWHERE", kEndWhere, ""},
    {"VADD", kVectorArithmetic, "v v v", kAddLow}, {"VSUB", kVectorArithmetic, "v v v", kSub},
    {"VMUL", kVectorArithmetic, "v v v", kMul}, {"VAND", kVectorArithmetic, "v v v", kAnd},
    {"VOR", kVectorArithmetic, "v v v", kOr}, {"VXOR", kVectorArithmetic, "v v v", kXor},
    {"VSHL", kVectorArithmetic, "v v v", kShl}, {"VSHR", kVectorArithmetic, "v v v", kShr},
    {"VSAR", kVectorArithmetic, "v v v", kSar}};
// A condition follows each of these.
constexpr Form kConditionalForms[] = {
    {"J", kJump, "ri"}, {"SET", kSet, "r"}, {"CMOV", kMoveIf, "r r"}, {"WHERE", kWhere, ""}};
constexpr absl::string_view kConditions[] = {
    "", "EQ", "NE", "LT", "GE", "LE", "GT", "CRY", "NCRY", "LS", "HI"};
constexpr absl::string_view kIgnoredDirectives[] = {
    ".globl", ".hidden", ".protected", ".type", ".size", ".text", ".data", ".file", ".loc"};
// clang-format on

bool IsNameCharacter(char c) { return absl::ascii_isalnum(c) || c == '_' || c == '.'; }

class Assembler {
 public:
  absl::StatusOr<Program> Run(absl::string_view text) {
    for (const bool resolving : {false, true}) {
      resolving_ = resolving;
      Start();
      for (const absl::string_view line : absl::StrSplit(text, '\n')) {
        ++line_;
        rest_ = line;
        ReadLine();
        if (!status_.ok()) return status_;
      }
      BindLabels(program_.code.size());
    }
    if (!symbols_.contains("main")) return absl::InvalidArgumentError("1: there is no main");
    program_.main = symbols_["main"];
    for (const auto& [section, function] : arrays_) {
      (absl::StartsWith(section, ".init") ? program_.constructors : program_.destructors)
          .push_back(function);
    }
    std::ranges::reverse(program_.destructors);
    return std::move(program_);
  }

 private:
  void Start() {
    line_ = 0;
    arrays_.clear();
    program_ = {.code = {{.op = kRom}}, .data = std::vector<uint8_t>(kDataStart)};
    for (const RomRoutine& routine : RomRoutines()) {
      symbols_.try_emplace(routine.name, program_.code.size());
      program_.code.push_back({.op = kRom});
    }
  }

  void Fail(absl::string_view cause) {
    status_.Update(absl::InvalidArgumentError(absl::StrCat(line_, ": ", cause)));
    rest_ = "";
  }

  bool Take(absl::string_view token) {
    rest_ = absl::StripLeadingAsciiWhitespace(rest_);
    return absl::ConsumePrefix(&rest_, token);
  }
  void Expect(absl::string_view token) {
    if (!Take(token)) Fail(absl::StrCat("expected '", token, "'"));
  }
  bool AtEnd() { return Take("") && (rest_.empty() || rest_[0] == ';'); }

  // A word, a number or a quoted string.
  std::string Name() {
    const bool is_quoted = Take("\"");
    size_t end = 0;
    while (end < rest_.size() && (is_quoted ? rest_[end] != '"' : IsNameCharacter(rest_[end])))
      end += rest_[end] == '\\' ? 2 : 1;
    const absl::string_view raw = rest_.substr(0, end);
    rest_.remove_prefix(raw.size());
    std::string name;
    if (!absl::CUnescape(raw, &name)) Fail("bad escape in a string");
    if (is_quoted) Expect("\"");
    if (!is_quoted && name.empty()) Fail("expected a name or a number");
    return name;
  }

  int64_t Term() {
    const bool is_number = Take("") && !rest_.empty() && absl::ascii_isdigit(rest_[0]);
    const std::string name = Name();
    int64_t number = 0;
    if (is_number && !absl::SimpleAtoi(name, &number)) Fail(absl::StrCat("bad number ", name));
    if (is_number) return number;
    if (const auto known = symbols_.find(name); known != symbols_.end()) return known->second;
    if (resolving_) Fail(absl::StrCat(name, " is not defined"));
    return 0;
  }

  uint64_t Expression() {
    uint64_t sum = Take("-") ? -static_cast<uint64_t>(Term()) : Term();
    for (bool adds = false; (adds = Take("+")) || Take("-");) sum += adds ? Term() : -Term();
    return sum;
  }

  Operand Register() {
    const std::string name = Name();
    if (name == "sp") return {Operand::kRegister, kStackPointer};
    int number = 0;
    if (name.size() < 2 || (name[0] != 'r' && name[0] != 'v') ||
        !absl::SimpleAtoi(name.substr(1), &number) || number < 0 ||
        number >= (name[0] == 'r' ? kStackPointer : 8)) {
      Fail(absl::StrCat("there is no register %", name));
    }
    return {name[0] == 'v' ? Operand::kVector : Operand::kRegister, number};
  }

  Operand ReadOperand() {
    if (Take("%")) return Register();
    if (Take("#")) return {.value = static_cast<uint16_t>(Expression())};
    const bool is_absolute = Take("&");
    Operand address = {.kind = Operand::kMemory, .value = static_cast<uint16_t>(Expression())};
    if (is_absolute) return address;
    Expect("(%");
    address.reg = Register().reg;
    Expect(")");
    return address;
  }

  static std::optional<std::pair<Form, Condition>> FormOf(absl::string_view mnemonic) {
    for (const Form& form : kForms) {
      if (form.mnemonic == mnemonic) return {{form, Condition::kAlways}};
    }
    for (const Form& form : kConditionalForms) {
      for (size_t i = 1; i < std::size(kConditions); ++i) {
        const auto condition = static_cast<Condition>(i);
        const bool exists = form.op != kWhere || condition == Condition::kEq ||
                            condition == Condition::kLt || condition == Condition::kCry;
        if (exists && mnemonic == absl::StrCat(form.mnemonic, kConditions[i]))
          return {{form, condition}};
      }
    }
    return std::nullopt;
  }

  void ReadInstruction(absl::string_view mnemonic) {
    const auto found = FormOf(mnemonic);
    if (!found) return Fail(absl::StrCat("there is no instruction ", mnemonic));
    const auto& [form, condition] = *found;
    Instruction instruction = {form.op, form.lane_op, condition, {}, line_};
    for (const absl::string_view kinds : absl::StrSplit(form.operands, ' ', absl::SkipEmpty())) {
      if (!instruction.operands.empty()) Expect(",");
      instruction.operands.push_back(ReadOperand());
      if (!absl::StrContains(kinds, instruction.operands.back().kind))
        Fail(absl::StrCat(mnemonic, " cannot take that operand"));
    }
    BindLabels(program_.code.size());
    program_.code.push_back(std::move(instruction));
    if (program_.code.size() >= kMemorySize) Fail("the code does not fit in memory");
  }

  // A label belongs to what follows it, be that code or data.
  void BindLabels(size_t address) {
    for (const std::string& label : labels_) symbols_[label] = address;
    labels_.clear();
  }

  // Adds zeros, and returns the first of them.
  uint8_t* Reserve(uint64_t size) {
    const size_t address = program_.data.size();
    if (!labels_.empty()) program_.data_names[address] = labels_.back();
    BindLabels(address);
    if (size > kMemorySize - address) Fail("the data does not fit in memory");
    if (!status_.ok()) return nullptr;
    program_.data.resize(address + size);
    return program_.data.data() + address;
  }

  void Align(uint64_t bytes) {
    if (bytes == 0 || bytes > kMemorySize) return Fail("bad alignment");
    program_.data.resize((program_.data.size() + bytes - 1) / bytes * bytes);
  }

  void ReadNumber(size_t size) {
    const uint64_t value = Expression();
    if (absl::StartsWith(section_, ".init_array") || absl::StartsWith(section_, ".fini_array"))
      arrays_.emplace(section_.size() == 11 ? section_ + ".65535" : section_, value);
    uint8_t* bytes = Reserve(size);
    for (size_t i = 0; bytes != nullptr && i < size; ++i) bytes[i] = value >> 8 * i;
  }

  void ReadDirective(absl::string_view name) {
    static constexpr absl::string_view kNumbers[] = {".byte", ".short", ".long", ".quad"};
    if (const auto* number = std::ranges::find(kNumbers, name); number != std::end(kNumbers)) {
      ReadNumber(size_t{1} << (number - kNumbers));
    } else if (name == ".ascii") {
      const std::string text = Name();
      if (uint8_t* bytes = Reserve(text.size())) std::ranges::copy(text, bytes);
    } else if (name == ".zero") {
      Reserve(Expression());
    } else if (name == ".p2align") {
      Align(uint64_t{1} << std::min<uint64_t>(Expression(), 63));
    } else if (name == ".comm") {
      labels_.push_back(Name());
      Expect(",");
      const uint64_t size = Expression();
      Expect(",");
      Align(Expression());
      Reserve(size);
    } else if (name == ".set") {
      const std::string alias = Name();
      Expect(",");
      const auto value = static_cast<uint16_t>(Expression());
      symbols_[alias] = value;
    } else if (name == ".weak") {
      symbols_.try_emplace(Name(), 0);
    } else if (name == ".section" || std::ranges::count(kIgnoredDirectives, name) != 0) {
      BindLabels(program_.code.size());
      if (name == ".section") section_ = Name();
      rest_ = "";
    } else {
      Fail(absl::StrCat("there is no directive ", name));
    }
  }

  void ReadLine() {
    while (!AtEnd()) {
      const std::string word = Name();
      if (Take(":")) {
        labels_.push_back(word);
        continue;
      }
      // What is written for a debugger is not loaded.
      if (absl::StartsWith(section_, ".debug_") && word != ".section") return;
      absl::StartsWith(word, ".") ? ReadDirective(word) : ReadInstruction(word);
      if (!AtEnd()) Fail(absl::StrCat("unexpected '", rest_, "'"));
    }
  }

  Program program_;
  absl::flat_hash_map<std::string, uint16_t> symbols_;
  std::vector<std::string> labels_;              // Those that nothing has followed yet.
  std::multimap<std::string, uint16_t> arrays_;  // By section, whose name ends in the priority.
  std::string section_;
  bool resolving_ = false;
  int line_ = 0;
  absl::string_view rest_;
  absl::Status status_;
};

}  // namespace

absl::StatusOr<Program> Assemble(absl::string_view text) {
  return Assembler().Run(absl::StripPrefix(text, "\xEF\xBB\xBF"));
}

}  // namespace toy16::sim
