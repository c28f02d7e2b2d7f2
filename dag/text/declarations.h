// Reads what nodes refer to: symbols, frame objects, blocks, and a target's names.

#ifndef CHAINDAG_DAG_TEXT_DECLARATIONS_H_
#define CHAINDAG_DAG_TEXT_DECLARATIONS_H_

#include <cstddef>
#include <cstdint>
#include <string>
#include <variant>

#include "absl/container/flat_hash_map.h"
#include "chaindag/dag/dag.h"
#include "chaindag/dag/print.h"
#include "scanner.h"

namespace chaindag::text {

class Declarations {
 public:
  // Block numbers may have gaps, but not so wide that a short text takes much memory.
  Declarations(Scanner& in, Dag& dag, const TargetNames& names, size_t text_size)
      : in_(in), dag_(dag), names_(names), max_blocks_(text_size + (1 << 16)) {}

  // The lines that start with "symbol", "frame" and "frame.N".
  void DeclareSymbol();
  void DescribeFrame();
  void DeclareFrameObject();

  // A name that was not declared becomes an external symbol of this kind.
  SymbolId ReadSymbol(Symbol::Kind kind = Symbol::Kind::kData);
  FrameId ReadFrameObject(bool has_prefix);
  BlockId ReadBlock();
  PhysReg ReadRegister();
  unsigned ReadInstruction();
  unsigned ReadTargetNode();
  // What stands in parentheses after the operands of inline assembly.
  void ReadConstraints(InlineAsm& block);

  // Tells the DAG which symbols the text called by which number.
  void KeepNumbers();

 private:
  using Spelling = std::variant<std::string, uint32_t>;

  Spelling ReadSpelling();
  bool ReadSymbolProperty(Symbol& symbol);
  SymbolId ReadPoolConstant();
  SymbolId Resolve(Symbol symbol);
  // A number below `count`, or a name that `name_of` gives to one. A count of 0 sets no limit.
  template <typename NameOf>
  unsigned ReadTargetName(const char* what, unsigned count, unsigned greatest, NameOf name_of);
  InlineAsm::Operand ReadConstraint(const InlineAsm& block);

  Scanner& in_;
  Dag& dag_;
  const TargetNames& names_;
  const size_t max_blocks_;
  absl::flat_hash_map<Spelling, SymbolId> symbols_;
};

}  // namespace chaindag::text

#endif  // CHAINDAG_DAG_TEXT_DECLARATIONS_H_
