#include "node_reader.h"

#include <algorithm>

#include "absl/container/flat_hash_set.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "words.h"

namespace chaindag::text {
namespace {

using enum Opcode;
using Place = Scanner::Place;

constexpr size_t kMaxResults = 255;

bool IsLeafName(absl::string_view word) {
  const std::optional<Opcode> opcode = ParseOpcode(word);
  return opcode && IsLeaf(*opcode);
}

// Whether the edges come in this order: [chain] data... [glue], or data... [chain] [glue].
bool IsLaidOut(absl::Span<const Type> types, bool chain_leads) {
  if (!types.empty() && types.back().is_glue()) types.remove_suffix(1);
  if (!types.empty() && (chain_leads ? types.front() : types.back()).is_chain()) {
    types = types.subspan(chain_leads ? 1 : 0, types.size() - 1);
  }
  return std::ranges::none_of(types, [](Type type) { return type.is_chain() || type.is_glue(); });
}

}  // namespace

// ---- Operands ----

Payload NodeReader::ReadLeafPayload(Opcode opcode) {
  Payload payload;
  if (opcode != kConstant && opcode != kSymbol && opcode != kFrameIndex) return payload;
  in_.Expect("<");
  if (opcode == kConstant) {
    payload.imm = in_.Integer();
  } else if (opcode == kFrameIndex) {
    payload.ref = declarations_.ReadFrameObject(/*has_prefix=*/false).index();
  } else {
    payload.ref = declarations_.ReadSymbol().index();
    payload.imm = in_.Offset();
    if (in_.Accept(",")) {
      in_.Expect("variant");
      payload.variant = static_cast<uint8_t>(in_.Unsigned(UINT8_MAX));
    }
  }
  in_.Expect(">");
  return payload;
}

ValueId NodeReader::Typed(const Operand& operand, Type type) {
  if (operand.value) return operand.value;
  Payload payload = operand.payload;
  if (type.is_none()) {
    in_.Fail(operand.place, absl::StrCat("nothing tells this operand's type: write ",
                                         InfoOf(operand.leaf).name, ":TYPE<...>"));
  } else if (!FitsSignature(operand.leaf, {type})) {
    in_.Fail(operand.place,
             absl::StrCat(InfoOf(operand.leaf).name, " cannot have the type ", type.name()));
  } else if (operand.leaf == kConstant) {
    const unsigned bits = type.element_bits();
    payload.imm = SignExtend(operand.payload.imm, bits);
    if (payload.imm != operand.payload.imm && (operand.payload.imm & ~LowBits(bits)) != 0) {
      in_.Fail(operand.place, absl::StrCat(operand.payload.imm, " does not fit ", type.name()));
    }
  }
  return in_.ok() ? dag_.Leaf(operand.leaf, type, payload) : Dag::EntryToken();
}

ValueId NodeReader::ReadNamedValue() {
  const Place place = in_.Here();
  const absl::string_view name = in_.TakeWord();
  const auto found = named_.find(name);
  if (name.empty()) in_.Expected("an operand");
  if (found == named_.end()) {
    in_.Fail(place, absl::StrCat("'", name, "' is not defined before this use"));
    return Dag::EntryToken();
  }
  const Node& node = dag_.node(found->second);
  const uint64_t result = in_.Accept(":") ? in_.Unsigned(UINT32_MAX) : 0;
  if (result < node.num_results) return node.result(result);
  in_.Fail(place, absl::StrCat("'", name, "' has no result ", result));
  return Dag::EntryToken();
}

NodeReader::Operand NodeReader::ReadOperand(Symbol::Kind symbol_kind) {
  Operand operand = {.place = in_.Here()};
  const absl::string_view word = in_.PeekWord();
  const std::optional<Opcode> opcode = ParseOpcode(word);
  if (in_.AtNumber()) {
    operand.payload.imm = in_.Integer();
  } else if (in_.Peek() == '@') {
    operand.leaf = kSymbol;
    operand.payload.ref = declarations_.ReadSymbol(symbol_kind).index();
    operand.payload.imm = in_.Offset();
  } else if (absl::StartsWith(word, "frame.")) {
    operand.leaf = kFrameIndex;
    operand.payload.ref = declarations_.ReadFrameObject(/*has_prefix=*/true).index();
  } else if (absl::StartsWith(word, "bb.")) {
    operand.value = dag_.Leaf(kBlock, Type(), {.ref = declarations_.ReadBlock().index()});
  } else if (const std::optional<Cond> cond = ParseCond(word)) {
    in_.TakeWord();
    operand.value = dag_.Leaf(kCondition, Type(), {.imm = static_cast<int64_t>(*cond)});
  } else if (in_.AcceptWord("EntryToken")) {
    operand.value = Dag::EntryToken();
  } else if (opcode && IsLeaf(*opcode)) {
    in_.TakeWord();
    operand.leaf = *opcode;
    const Type type = in_.Accept(":") ? in_.TypeName() : Type();
    operand.payload = ReadLeafPayload(*opcode);
    if (!type.is_none()) operand.value = Typed(operand, type);
  } else {
    operand.value = ReadNamedValue();
  }
  return operand;
}

// A bare leaf takes the type that the signature gives its letter elsewhere, or else a pointer's.
void NodeReader::ReadOperands(Line& line) {
  if (in_.AtLineEnd() || in_.Peek() == '{' || in_.Peek() == '(') return;
  const bool calls = line.opcode == kCall || line.opcode == kTailCall;
  std::vector<Operand> operands;
  do {
    operands.push_back(ReadOperand(calls ? Symbol::Kind::kFunction : Symbol::Kind::kData));
  } while (in_.Accept(","));

  const auto type_of = [&](const Operand& each) {
    return each.value ? dag_.TypeOf(each.value) : Type();
  };
  const OpcodeInfo& info = InfoOf(line.opcode);
  const size_t first = type_of(operands[0]).is_chain() ? 1 : 0;
  const auto letter_of = [&](size_t index) {
    const bool has_letter = !info.is_variadic() && index - first < info.operands().size();
    return has_letter ? info.operands()[index - first] : '*';
  };
  absl::flat_hash_map<char, Type> known;
  for (size_t i = 0; i < std::min(info.results().size(), line.types.size()); ++i) {
    known.try_emplace(info.results()[i], line.types[i]);
  }
  for (size_t i = first; i < operands.size(); ++i) {
    if (operands[i].value) known.try_emplace(letter_of(i), type_of(operands[i]));
  }
  known.erase('*');
  const absl::Span<const Type> declared = line.opcode == kTarget
                                              ? dag_.target_nodes[line.payload.imm].operands
                                              : absl::Span<const Type>();
  for (size_t i = 0; i < operands.size(); ++i) {
    const char letter = letter_of(i);
    const Type type = i - first < declared.size()
                          ? declared[i - first]
                          : known.try_emplace(letter, pointer_type_).first->second;
    const ValueId value = Typed(operands[i], type);
    if (dag_.Is(value, kCondition) != (letter == 'c') && !info.is_variadic()) {
      in_.Fail(operands[i].place,
               letter == 'c' ? "expected a condition, such as eq" : "no condition belongs here");
    }
    line.operands.push_back(value);
  }
}

// ---- Nodes ----

void NodeReader::ReadHead(Line& line) {
  line.place = in_.Here();
  const absl::string_view name = in_.TakeWord();
  if (!name.empty() && (in_.Peek() == ':' || in_.Peek() == '=')) {
    line.name = name;
    if (ParseCond(name) || IsLeafName(name)) {
      in_.Fail(line.place, absl::StrCat("'", name, "' is a reserved word"));
    }
    if (in_.Accept(":")) {
      do {
        line.types.push_back(in_.TypeName());
      } while (in_.Accept(","));
    }
    in_.Expect("=");
  } else {
    in_.GoTo(line.place);
  }
  const std::optional<Opcode> opcode = ParseOpcode(in_.PeekWord());
  if (!opcode) return in_.Expected("an opcode");
  in_.TakeWord();
  line.opcode = *opcode;
}

void NodeReader::ReadPayload(Line& line) {
  if (!HasOwnPayload(line.opcode)) {
    if (in_.Accept("<")) ReadDetails(line, ">");
    return;
  }
  in_.Expect("<");
  if (line.opcode == kMachine) {
    line.payload.imm = declarations_.ReadInstruction();
  } else if (line.opcode == kTarget) {
    line.payload.imm = declarations_.ReadTargetNode();
  } else if (line.opcode == kInlineAsm) {
    line.payload.imm = std::ssize(dag_.asm_blocks);
    dag_.asm_blocks.push_back({.text = in_.String()});
  } else {
    line.payload.imm = static_cast<int64_t>(declarations_.ReadRegister());
  }
  in_.Expect(">");
}

void NodeReader::CheckEdges(const Line& line) {
  std::vector<Type> inputs;
  inputs.reserve(line.operands.size());
  for (const ValueId operand : line.operands) inputs.push_back(dag_.TypeOf(operand));
  if (line.types.size() > kMaxResults || !IsLaidOut(line.types, /*chain_leads=*/false) ||
      std::ranges::any_of(line.types, &Type::is_none)) {
    in_.Fail(line.place, "a node's results are its data, then a chain, then glue");
  } else if (line.opcode == kTokenFactor) {
    if (line.types != std::vector{Type::Chain()}) in_.Fail(line.place, "a TokenFactor is a chain");
  } else if (!IsLaidOut(inputs, /*chain_leads=*/true)) {
    in_.Fail(line.place, "a node's operands are a chain, then its data, then glue");
  }
  if (dag_.current_block()) return;
  const bool floats = line.opcode == kLoad && line.operands.size() == 2 &&
                      IsLeaf(dag_.Def(line.operands[0]).opcode) &&
                      IsLeaf(dag_.Def(line.operands[1]).opcode) && line.memory &&
                      line.memory->operand.invariant && line.memory->operand.is_plain_load();
  const bool is_constant =
      line.opcode == kBitcast && line.operands.size() == 1 && dag_.Is(line.operands[0], kConstant);
  if (!dag_.block_order().empty()) {
    in_.Fail(line.place, "the node follows its block's terminator");
  } else if (!floats && !is_constant) {
    in_.Fail(line.place,
             "only an invariant load from a leaf, or a bitcast of a constant, may come before "
             "\"bb.0:\"");
  }
}

void NodeReader::CheckAsm(const Line& line) {
  using Kind = InlineAsm::Operand::Kind;
  std::vector<ValueId> inputs = line.operands;
  std::erase_if(inputs, [&](ValueId value) { return !dag_.TypeOf(value).is_data(); });
  size_t num_inputs = 0;
  ptrdiff_t num_outputs = 0;
  for (const InlineAsm::Operand& operand : dag_.asm_blocks.back().operands) {
    if (operand.reg != PhysReg::kNone) continue;
    if (operand.kind == Kind::kOutput) {
      ++num_outputs;
    } else if (operand.kind == Kind::kInFrame) {
      num_inputs += 2;
      if (num_inputs <= inputs.size() && (!dag_.Is(inputs[num_inputs - 2], kFrameIndex) ||
                                          !dag_.Is(inputs[num_inputs - 1], kConstant)))
        in_.Fail(line.place, "a frame operand must be a frame index and a constant");
    } else if (num_inputs++ < inputs.size() && operand.kind == Kind::kImmediate &&
               !dag_.Is(inputs[num_inputs - 1], kConstant) &&
               !dag_.Is(inputs[num_inputs - 1], kSymbol)) {
      in_.Fail(line.place, "an imm operand must be a constant or a symbol");
    }
  }
  if (num_inputs != inputs.size() ||
      num_outputs != std::ranges::count_if(line.types, &Type::is_data)) {
    in_.Fail(line.place, "the constraints do not match the node's results and operands");
  }
}

// A branch that names all its targets spares the block's header the list.
void NodeReader::SetSuccessors(Line& line) {
  auto& successors = dag_.block(dag_.current_block()).successors;
  std::vector<BlockId> named;
  for (const ValueId operand : line.operands) {
    if (dag_.Is(operand, kBlock)) named.emplace_back(dag_.Def(operand).ref);
  }
  if (line.opcode == kBrCC && named.size() == 2 && dag_.Is(line.operands.back(), kBlock)) {
    line.operands.pop_back();
  }
  if (successors.empty()) {
    for (const BlockId block : named) {
      successors.push_back({block, 1 / static_cast<float>(named.size())});
    }
  }
  const bool invokes = static_cast<bool>(dag_.block(dag_.current_block()).invoke);
  const size_t wanted = line.opcode == kBrCC || invokes ? 2 : line.opcode == kBr ? 1 : 0;
  if (line.opcode != kBrIndirect && successors.size() != wanted) {
    in_.Fail(line.place, absl::StrCat(InfoOf(line.opcode).name, " needs ", wanted,
                                      " successors, but the block has ", successors.size()));
  }
  for (size_t i = 0; i < named.size(); ++i) {
    if (i < successors.size() && successors[i].block == named[i]) continue;
    in_.Fail(line.place, "the branch and the block's header name different successors");
  }
  for (const Successor& successor : successors) {
    if (successor.block == BlockId(0))
      in_.Fail(line.place, "nothing may branch to the entry block");
  }
}

void NodeReader::Bind(const Line& line, ValueId value) {
  const NodeId id = dag_.NodeOf(value);
  places_.resize(dag_.num_nodes());
  places_[id] = line.place;
  if (!line.name.empty() && !named_.try_emplace(line.name, id).second &&
      (line.name != "t0" || value != Dag::EntryToken())) {
    in_.Fail(line.place, line.name == "t0" ? "'t0' is the entry token"
                                           : absl::StrCat("'", line.name, "' is defined twice"));
  }
}

void NodeReader::ReadPhi(const Line& line) {
  if (!dag_.current_block() || line.types.size() != 1) {
    return in_.Fail(line.place, "a phi has one type, and comes before its block's terminator");
  }
  if (dag_.current_block() == BlockId(0)) in_.Fail(line.place, "the entry block has no phis");
  const ValueId phi = dag_.Phi(dag_.current_block(), line.types[0]);
  Bind(line, phi);
  phis_.emplace_back(phi, in_.Here());
  while (!in_.AtLineEnd()) {
    if (in_.Peek() == '"') {
      in_.String();
    } else {
      in_.GoTo(in_.Here() + 1);
    }
  }
}

void NodeReader::ReadNode() {
  Line line;
  ReadHead(line);
  if (!in_.ok()) return;
  const OpcodeInfo& info = InfoOf(line.opcode);
  if (line.opcode == kEntryToken) return Bind(line, Dag::EntryToken());
  if (line.opcode == kPhi) return ReadPhi(line);
  if (line.types.empty() && !info.is_variadic() && !info.results().empty()) {
    return in_.Fail(line.place, absl::StrCat(info.name, " needs \"NAME: TYPE =\" before it"));
  }
  if (IsLeaf(line.opcode)) {
    if (line.types.size() != 1) in_.Fail(line.place, "a leaf has one type");
    return Bind(line,
                Typed({line.place, {}, line.opcode, ReadLeafPayload(line.opcode)}, line.types[0]));
  }
  ReadPayload(line);
  if (!in_.ok()) return;
  ReadOperands(line);
  if (line.opcode == kInlineAsm && in_.Accept("(")) {
    declarations_.ReadConstraints(dag_.asm_blocks.back());
    in_.Expect(")");
  }
  if (in_.Accept("{")) ReadDetails(line, "}");
  if (!in_.AtLineEnd()) in_.Expected("',' or the end of the line");

  const bool is_chained = !line.operands.empty() && dag_.TypeOf(line.operands[0]).is_chain();
  if (std::ranges::all_of(line.types, &Type::is_data)) {
    const bool gives_glue = line.opcode == kCall || line.opcode == kInlineAsm ||
                            (line.opcode == kCopyToReg && !is_chained);
    if (IsMemory(line.opcode) || line.opcode == kInlineAsm || line.memory ||
        (line.opcode == kTarget && is_chained) || (line.types.empty() && !gives_glue)) {
      line.types.push_back(Type::Chain());
    }
    if (gives_glue) line.types.push_back(Type::Glue());
  }
  CheckEdges(line);
  if (!in_.ok()) return;
  if (line.opcode == kInlineAsm) CheckAsm(line);
  if (IsTerminator(line.opcode)) SetSuccessors(line);
  line.payload.ref = CompleteMemory(line).index();
  Bind(line, dag_.AddVerbatim(line.opcode, line.types, line.operands, line.payload));
}

void NodeReader::Finish() {
  for (const auto& [phi, start] : phis_) {
    absl::flat_hash_set<BlockId> sources;
    for (in_.GoTo(start); !in_.AtLineEnd(); in_.Accept(",")) {
      in_.Expect("[");
      const ValueId value = Typed(ReadOperand(), dag_.TypeOf(phi));
      in_.Expect(",");
      const Place place = in_.Here();
      const BlockId from = declarations_.ReadBlock();
      if (!sources.insert(from).second) in_.Fail(place, "the phi has two inputs from this block");
      in_.Expect("]");
      dag_.phi_inputs.push_back({from, phi, value});
    }
  }
  auto& names = dag_.spellings.nodes;
  names.resize(dag_.num_nodes());
  for (const auto& [name, id] : named_) {
    if (id != NodeId(0) && (names[id].empty() || name < names[id])) names[id] = std::string(name);
  }
  names[NodeId(0)] = "t0";
  for (const NodeId id : names.ids()) {
    if (!names[id].empty()) continue;
    names[id] = absl::StrCat("t", id.index());
    while (named_.contains(names[id])) names[id] += '_';
  }
}

}  // namespace chaindag::text
