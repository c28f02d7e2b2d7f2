// Nodes as text, for the dump, the drawing and messages.

#ifndef CHAINDAG_DAG_TEXT_NODE_PRINTER_H_
#define CHAINDAG_DAG_TEXT_NODE_PRINTER_H_

#include <string>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/container/flat_hash_set.h"
#include "chaindag/dag/print.h"

namespace chaindag::text {

std::string Quoted(absl::string_view text);

// Gives each symbol a spelling of its own: its name, or else a number.
class SymbolSpeller {
 public:
  explicit SymbolSpeller(const Module& module, const Dag::Spellings* parsed = nullptr)
      : module_(module), parsed_(parsed) {}

  std::string operator()(SymbolId id);
  // In the order in which they were first asked for.
  const std::vector<SymbolId>& mentioned() const { return mentioned_; }

 private:
  const Module& module_;
  const Dag::Spellings* parsed_;
  absl::flat_hash_map<SymbolId, std::string> spellings_;
  absl::flat_hash_set<absl::string_view> names_taken_;
  std::vector<SymbolId> mentioned_;
};

class NodePrinter {
 public:
  NodePrinter(const Dag& dag, const TargetNames& names)
      : symbols(dag.module(), &dag.spellings), dag_(dag), names_(names) {}

  // Such as "t7".
  std::string Name(NodeId id) const;
  // Such as "i32,ch".
  std::string ResultTypes(const Node& node) const;
  // The opcode with its payload, such as "load<load 4, align 4>".
  std::string Title(const Node& node);
  std::string Operand(ValueId value);
  // All of the above, as one line.
  std::string Brief(NodeId id);
  // What follows on that line in the text form, if anything.
  std::string Details(const Node& node);

  SymbolSpeller symbols;

 private:
  std::string Register(PhysReg reg) const;
  std::string Payload(const Node& node);
  std::string Constraints(const InlineAsm& block) const;
  std::string Clobbers(UnitMask units) const;
  void DescribeMemory(const Node& node, const MemOperand& operand, std::vector<std::string>& words);

  const Dag& dag_;
  const TargetNames& names_;
};

}  // namespace chaindag::text

#endif  // CHAINDAG_DAG_TEXT_NODE_PRINTER_H_
