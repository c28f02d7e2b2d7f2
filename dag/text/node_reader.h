// Reads a node's line:
//
//     NAME: TYPES = OPCODE<PAYLOAD> OPERANDS (CONSTRAINTS) {DETAILS}

#ifndef CHAINDAG_DAG_TEXT_NODE_READER_H_
#define CHAINDAG_DAG_TEXT_NODE_READER_H_

#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "chaindag/dag/dag.h"
#include "declarations.h"
#include "scanner.h"

namespace chaindag::text {

class NodeReader {
 public:
  NodeReader(Scanner& in, Dag& dag, Declarations& declarations, Type pointer_type)
      : in_(in), dag_(dag), declarations_(declarations), pointer_type_(pointer_type) {}

  void ReadNode();
  // Reads the inputs of the phis, which may come from any line, and gives the DAG its names.
  void Finish();
  // Where a node that is no leaf was written.
  Scanner::Place PlaceOf(NodeId id) const { return id.index() < places_.size() ? places_[id] : 0; }

 private:
  // A value, or a leaf whose type is still to be inferred.
  struct Operand {
    Scanner::Place place = 0;
    ValueId value;
    Opcode leaf = Opcode::kConstant;
    Payload payload;
  };
  // A memory operand, and which of its parts the text gave.
  struct Memory {
    MemOperand operand;
    bool has_kind = false;
    bool has_size = false;
    bool has_align = false;
    bool has_block = false;
  };
  struct Line {
    Scanner::Place place = 0;
    absl::string_view name;
    Opcode opcode = Opcode::kEntryToken;
    std::vector<Type> types;
    std::vector<ValueId> operands;
    Payload payload;
    std::optional<Memory> memory;
  };

  // node_reader.cc
  void ReadHead(Line& line);
  void ReadPayload(Line& line);
  void ReadOperands(Line& line);
  void ReadPhi(const Line& line);
  void CheckEdges(const Line& line);
  void CheckAsm(const Line& line);
  void SetSuccessors(Line& line);
  void Bind(const Line& line, ValueId value);

  Payload ReadLeafPayload(Opcode opcode);
  Operand ReadOperand(Symbol::Kind symbol_kind = Symbol::Kind::kData);
  ValueId ReadNamedValue();
  ValueId Typed(const Operand& operand, Type type);

  // memory_reader.cc
  void ReadDetails(Line& line, absl::string_view closer);
  bool ReadMemoryWord(Memory& memory);
  void ReadObject(MemOperand& operand);
  // Fills in what the text left out. None if the node needs no memory operand.
  MemOperandId CompleteMemory(const Line& line);

  Scanner& in_;
  Dag& dag_;
  Declarations& declarations_;
  const Type pointer_type_;
  absl::flat_hash_map<absl::string_view, NodeId> named_ = {{"t0", NodeId(0)}};
  IdVector<NodeId, Scanner::Place> places_;
  std::vector<std::pair<ValueId, Scanner::Place>> phis_;  // With where their inputs start.
};

}  // namespace chaindag::text

#endif  // CHAINDAG_DAG_TEXT_NODE_READER_H_
