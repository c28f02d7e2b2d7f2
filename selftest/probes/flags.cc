#include "probes/flags.h"

#include <algorithm>

#include "absl/strings/str_cat.h"

namespace chaindag::selftest {
namespace {

using enum Opcode;

// A target node's flags are those of its meaning.
Opcode ProducerOf(const Scaffold& scaffold, ValueId flags) {
  const Node& node = scaffold.dag().Def(flags);
  if (node.opcode != kTarget) return node.opcode;
  return scaffold.subject().meanings[node.imm][flags.index() - node.first_result.index()].opcode;
}

Type OperandType(const Scaffold& scaffold, ValueId flags) {
  const absl::Span<const ValueId> operands = scaffold.dag().DataOperands(scaffold.dag().Def(flags));
  return operands.empty() ? Type() : scaffold.dag().TypeOf(operands[0]);
}

bool Answers(const Target& target, Opcode producer, bool with_zero, Cond cond) {
  const bool overflows = IsOneOf(cond, Cond::kOverflow, Cond::kNoOverflow);
  const bool borrows = IsOneOf(cond, Cond::kUlt, Cond::kUge);
  switch (producer) {
    case kCmpS:
      return IsSigned(cond);
    case kCmpU:
      // Nothing is below zero, so the builder asks only for equality with that.
      return IsEquality(cond) || (IsUnsigned(cond) && !with_zero);
    case kCmpF:
      return IsFloat(cond);
    case kSubC:
    case kSubE:
      return overflows || (borrows && producer == kSubC) ||
             (target.properties().compares_by_borrow &&
              (borrows || IsOneOf(cond, Cond::kSlt, Cond::kSge)));
    default:
      return overflows || IsOneOf(cond, Cond::kCarry, Cond::kNoCarry);
  }
}

// `wanted` if the machine has the node at that type, or else any scalar at which it has, or none.
Type TypeFor(const Target& target, Opcode opcode, Type wanted) {
  const auto is_legal = [&](Type type) {
    return target.IsLegal(opcode, InfoOf(opcode).results() == "f" ? Type::Flags() : type, type);
  };
  if (!wanted.is_none() && is_legal(wanted)) return wanted;
  for (const Type type : target.legal_integers()) {
    if (is_legal(type)) return type;
  }
  for (const Type type : {f32, f64}) {
    if (is_legal(type)) return type;
  }
  return {};
}

std::string BothNames(const Scaffold& scaffold, ValueId first, ValueId second) {
  return absl::StrCat(scaffold.Name(first), " and ", scaffold.Name(second));
}

// The chain is too long for the scheduler to repeat, and its last link needs another writer of the
// flags to come just before it. So the machine's FlagsCopy is used. Returns the names of
// the chain's inputs.
std::string OutputAcrossCopy(Scaffold& scaffold, Opcode link, Type type, ValueId flags) {
  constexpr int kLinks = 8;
  const ValueId term = scaffold.Input(type);
  ValueId sum = scaffold.Input(type);
  std::string names = BothNames(scaffold, term, sum);
  for (int i = 0; i < kLinks; ++i) {
    sum = scaffold.Node(link, type, {sum, term, flags});
    flags = scaffold.dag().Def(sum).result(1);
  }
  const ValueId other = scaffold.Node(link == kAddE ? kAddC : kSubC, type, {sum, term});
  scaffold.Output(scaffold.Node(link, type, {other, term, flags}));
  scaffold.Output(scaffold.Node(link, type, {sum, sum, scaffold.dag().Def(other).result(1)}));
  return names;
}

}  // namespace

std::vector<Cond> ConditionsOn(const Scaffold& scaffold, ValueId flags) {
  const Target& target = scaffold.target();
  const Dag& dag = scaffold.dag();
  const Type type = OperandType(scaffold, flags);
  const bool with_zero = dag.Is(flags, kCmpU) && dag.AsConstant(dag.DataOperand(flags, 1)) == 0;
  std::vector<Cond> conditions;
  for (size_t index = 0; index < kNumConds; ++index) {
    const auto cond = static_cast<Cond>(index);
    if ((type.is_vector() ? target.HasCondition(kSelectLanes, type, cond) : target.Has(cond)) &&
        Answers(target, ProducerOf(scaffold, flags), with_zero, cond)) {
      conditions.push_back(cond);
    }
  }
  return conditions;
}

ValueId MakeFlags(Scaffold& scaffold, Opcode producer, Type type) {
  type = TypeFor(scaffold.target(), producer, type);
  if (type.is_none()) return {};
  const ValueId first = scaffold.Node(producer, type, {scaffold.Input(type), scaffold.Input(type)});
  const Node& node = scaffold.dag().Def(first);
  return node.result(node.num_results - 1);
}

Opcode ProducerFor(Cond cond, Chooser& chooser) {
  if (IsFloat(cond)) return kCmpF;
  if (IsInteger(cond)) return IsSigned(cond) ? kCmpS : kCmpU;
  return IsOneOf(cond, Cond::kCarry, Cond::kNoCarry) || chooser.Random() % 2 == 0 ? kAddC : kSubC;
}

Type ComparedInto(const Target& target, ClassId flags_class) {
  for (const Pattern* pattern : target.PatternsFor(kCmpU, Type::Flags())) {
    const auto is_register = [](const MatchStep& step) {
      return step.kind == MatchStep::Kind::kRegister;
    };
    const UnitMask written = target.instr(pattern->emit.back().opcode).defs;
    if (std::ranges::all_of(pattern->match.subspan(1), is_register) &&
        (written.first_word() & target.flags_mask(flags_class)) != 0) {
      return pattern->match[1].type;
    }
  }
  return {};
}

std::string OutputCondition(Scaffold& scaffold, Cond cond, ValueId flags) {
  const ValueId condition = scaffold.Condition(cond);
  const Type type = OperandType(scaffold, flags);
  if (type.is_vector()) {
    const ValueId yes = scaffold.Input(type);
    const ValueId no = scaffold.Input(type);
    scaffold.Output(scaffold.Node(kSelectLanes, type, {condition, flags, yes, no}));
    return absl::StrCat(NameOf(cond), "?", scaffold.Name(yes), ":", scaffold.Name(no));
  }
  const Type boolean = scaffold.target().legal_integers()[0];
  scaffold.OutputBoolean(scaffold.Node(kSetCC, boolean, {condition, flags}));
  return std::string(NameOf(cond));
}

std::string OutputFlags(Scaffold& scaffold, ValueId flags, Chooser& chooser) {
  enum class Reader : uint8_t { kEachCondition, kCarryChain, kLongChain, kBranch };
  const std::vector<Cond> conditions = ConditionsOn(scaffold, flags);
  const Opcode producer = ProducerOf(scaffold, flags);
  const Opcode link = producer == kAddC || producer == kAddE ? kAddE : kSubE;
  const Type link_type = InfoOf(producer).has(OpcodeInfo::kCompares)
                             ? Type()
                             : TypeFor(scaffold.target(), link, OperandType(scaffold, flags));
  std::vector<Reader> readers;
  if (!conditions.empty()) readers.push_back(Reader::kEachCondition);
  if (!link_type.is_none())
    readers.insert(readers.end(), {Reader::kCarryChain, Reader::kLongChain});
  if (!conditions.empty() && !OperandType(scaffold, flags).is_vector())
    readers.push_back(Reader::kBranch);
  if (readers.empty()) return "";

  const Reader reader = scaffold.padding != 0 ? readers.back() : chooser.From(readers);
  if (reader == Reader::kLongChain) {
    const std::string inputs = OutputAcrossCopy(scaffold, link, link_type, flags);
    return absl::StrCat(" before a chain of ", InfoOf(link).name, " on ", inputs,
                        " whose flags are copied");
  }
  if (reader == Reader::kCarryChain) {
    const ValueId operands[] = {scaffold.Input(link_type), scaffold.Input(link_type), flags};
    scaffold.Output(scaffold.Node(link, link_type, operands));
    return absl::StrCat(" before ", InfoOf(link).name, " on ",
                        BothNames(scaffold, operands[0], operands[1]));
  }
  if (reader == Reader::kBranch) {
    const Cond cond = conditions[chooser.Random() % conditions.size()];
    scaffold.OutputBranch(scaffold.Condition(cond), flags);
    return absl::StrCat(" before a branch on ", NameOf(cond));
  }
  std::string text = " read as";
  for (const Cond cond : conditions)
    absl::StrAppend(&text, " ", OutputCondition(scaffold, cond, flags));
  return text;
}

}  // namespace chaindag::selftest
