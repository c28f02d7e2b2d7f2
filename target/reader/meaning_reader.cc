// Reads Meaning records. A node's type is that of a cast around it, or else that of an operand
// which must agree with it, or else the one that its place demands. A number has the type of its
// place.

#include <algorithm>
#include <optional>
#include <string>

#include "absl/strings/str_cat.h"
#include "chaindag/dag/status.h"
#include "chaindag/target/meaning.h"
#include "description_files.h"
#include "records.h"

namespace chaindag {
namespace {

class MeaningReader {
 public:
  MeaningReader(Records& records, const Record* owner, const TargetNodeDesc& node, Type pointer)
      : records_(records), owner_(owner), node_(node), pointer_(pointer) {}

  Meaning Read() {
    const std::vector<const llvm::DagInit*> trees = records_.Trees(owner_, "Trees");
    if (records_.Tree(owner_, "Node")->getNumArgs() != node_.operands.size())
      Fail(absl::StrCat(node_.name, " has ", node_.operands.size(), " operands"));
    if (trees.size() < std::max<size_t>(node_.results.size(), 1))
      Fail(absl::StrCat("it needs a tree for each result of ", node_.name, ", or for its store"));
    Meaning meaning;
    for (size_t i = 0; i < trees.size() && records_.ok(); ++i) {
      const Type wanted = i < node_.results.size() ? node_.results[i] : Type();
      meaning.push_back(ReadTerm(trees[i], "", wanted.is_flags() ? Type() : wanted));
      if (TypeAs(meaning.back(), wanted.is_flags()) != wanted) {
        Fail(absl::StrCat("ill-typed: tree ", i + 1, " must ",
                          wanted.is_none() ? "be a store" : "give " + wanted.name()));
      }
    }
    return meaning;
  }

 private:
  void Fail(absl::string_view cause) { records_.Fail(owner_, cause); }

  static Type TypeAs(const Term& term, bool wants_flags) {
    const bool has_flags = term.kind == Term::Kind::kNode &&
                           InfoOf(term.opcode).results().find('f') != absl::string_view::npos;
    return wants_flags && has_flags ? Type::Flags() : term.type;
  }

  Term ReadTerm(const llvm::Init* init, llvm::StringRef name, Type wanted) {
    if (const auto* dag = llvm::dyn_cast<llvm::DagInit>(init)) return ReadOperation(dag, wanted);
    if (const auto* number = llvm::dyn_cast<llvm::IntInit>(init))
      return {.kind = Term::Kind::kConstant, .type = wanted, .value = number->getValue()};
    if (const std::optional<Cond> cond = ParseCond(init->getAsString()))
      return {.kind = Term::Kind::kConstant, .value = static_cast<int64_t>(*cond)};
    const std::optional<unsigned> place = records_.Tree(owner_, "Node")->getArgNo(name);
    if (place)
      return {.kind = Term::Kind::kOperand, .type = node_.operands[*place], .value = *place};
    Fail(absl::StrCat(name.empty() ? init->getAsString() : "$" + name.str(), " is no operand of ",
                      node_.name));
    return {};
  }

  Term ReadOperation(const llvm::DagInit* dag, Type wanted) {
    const Record* op = records_.RecordOf(dag->getOperator());
    if (op != nullptr && op->isSubClassOf("ValueType") && dag->getNumArgs() == 1) {
      Term term = ReadTerm(dag->getArg(0), dag->getArgNameStr(0), records_.TypeOf(op));
      if (term.type != records_.TypeOf(op)) Fail("ill-typed: a cast cannot change a type");
      return term;
    }
    const bool is_plain_node =
        op != nullptr && op->isSubClassOf("SDNode") && op->getValue("Access") == nullptr;
    const std::optional<Opcode> opcode =
        is_plain_node ? ParseOpcode(records_.Text(op, "Opcode")) : std::nullopt;
    const bool is_access = opcode == Opcode::kLoad || opcode == Opcode::kStore;
    if (!opcode || InfoOf(*opcode).is_variadic() || IsLeaf(*opcode) || IsTerminator(*opcode) ||
        (IsMemory(*opcode) && !is_access)) {
      Fail(absl::StrCat(dag->getOperator()->getAsString(),
                        " cannot be part of a meaning: it is no arithmetic, load or store"));
      return {};
    }
    if (dag->getNumArgs() != InfoOf(*opcode).operands().size()) {
      Fail(absl::StrCat(InfoOf(*opcode).name, " takes ", InfoOf(*opcode).operands().size(),
                        " operands"));
      return {};
    }
    Term term = {.opcode = *opcode};
    for (unsigned i = 0; i < dag->getNumArgs(); ++i)
      term.operands.push_back(ReadTerm(dag->getArg(i), dag->getArgNameStr(i), Type()));
    SettleTypes(term, wanted);
    if (is_access) {
      const unsigned whole = (opcode == Opcode::kLoad ? term : term.operands[0]).type.bytes();
      const int64_t narrow = records_.Int(op, "MemoryBytes");
      term.value = narrow != 0 ? narrow : whole;
      if (term.value > whole) Fail("ill-typed: an access is wider than its value");
    }
    return term;
  }

  void SettleTypes(Term& term, Type wanted) {
    const OpcodeInfo& info = InfoOf(term.opcode);
    const auto type_of = [&](char letter, Type otherwise) {
      if (letter == 'f') return Type::Flags();
      for (size_t i = 0; i < term.operands.size(); ++i) {
        if (info.operands()[i] == letter && !term.operands[i].type.is_none())
          return term.operands[i].type;
      }
      return otherwise;
    };
    std::vector<Type> types;
    for (const char letter : info.results()) types.push_back(type_of(letter, wanted));
    if (!types.empty()) term.type = types[0];
    for (size_t i = 0; i < term.operands.size(); ++i) {
      const char letter = info.operands()[i];
      Term& operand = term.operands[i];
      if (operand.kind == Term::Kind::kConstant && operand.type.is_none() && letter != 'c')
        operand.type = type_of(letter, letter == info.signature[0] ? wanted : pointer_);
      types.push_back(TypeAs(operand, letter == 'f'));
    }
    if (!FitsSignature(term.opcode, types)) {
      Fail(absl::StrCat("ill-typed: the types do not fit ", info.name,
                        "; a cast, as in (i32 (zext $a)), gives a node its type"));
    }
  }

  Records& records_;
  const Record* owner_;
  const TargetNodeDesc& node_;
  const Type pointer_;
};

}  // namespace

absl::StatusOr<std::vector<Meaning>> ReadMeanings(const TargetTables& tables) {
  std::vector<Meaning> meanings(tables.nodes.size());
  if (tables.nodes.empty() || tables.files.empty()) return meanings;
  ParsedFiles parsed;
  CHAINDAG_RETURN_IF_ERROR(ParseFiles(tables.files, {}, parsed));
  OwnedTables storage;
  Records records(parsed, storage);
  const RecordList nodes = records.All("TargetNode");
  records.TryEach(records.All("Meaning"), [&](const Record* record) {
    const llvm::DagInit* named = records.Tree(record, "Node");
    if (named == nullptr) return;
    const size_t index =
        std::ranges::find(nodes, records.RecordOf(named->getOperator())) - nodes.begin();
    if (index >= meanings.size()) {
      records.Fail(record, "only a TargetNode can be given a meaning");
    } else if (!meanings[index].empty()) {
      records.Fail(record, absl::StrCat(tables.nodes[index].name, " has a meaning already"));
    } else {
      meanings[index] =
          MeaningReader(records, record, tables.nodes[index], tables.properties.pointer_type)
              .Read();
    }
  });
  CHAINDAG_RETURN_IF_ERROR(records.status());
  return meanings;
}

}  // namespace chaindag
