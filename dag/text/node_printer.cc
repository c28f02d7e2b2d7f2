#include "node_printer.h"

#include <algorithm>

#include "absl/strings/escaping.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "words.h"

namespace chaindag {
namespace text {
namespace {

std::string NameText(absl::string_view name) {
  const bool is_word =
      !name.empty() && !absl::ascii_isdigit(name[0]) && std::ranges::all_of(name, IsNameCharacter);
  return is_word ? std::string(name) : Quoted(name);
}

// A register, a class or an instruction. Without a target it is a number.
template <typename NameOf, typename Id>
std::string TargetName(const NameOf& name_of, Id id) {
  return name_of ? NameText(name_of(id)) : absl::StrCat(static_cast<unsigned>(id));
}

std::string OffsetText(int64_t offset) { return offset == 0 ? "" : absl::StrFormat("%+d", offset); }

absl::string_view ActionText(const MemOperand& operand) {
  if (operand.ends_lifetime) return "lifetime_end";
  if (operand.kind != MemOperand::Kind::kAccess || !operand.touches_memory()) {
    return WordFor(kOperationKinds, operand.kind);
  }
  if (!operand.writes) return "load";
  return operand.reads ? "update" : "store";
}

std::string MemoryText(const MemOperand& operand, SymbolSpeller& symbols) {
  std::string text = absl::StrCat(
      operand.is_volatile ? "volatile " : "", operand.invariant ? "invariant " : "",
      WordFor(kOrderings, operand.ordering), operand.is_atomic() ? " " : "", ActionText(operand));
  if (operand.kind == MemOperand::Kind::kAccess) {
    absl::StrAppend(&text, " ", operand.size, ", align ", operand.align());
  }
  if (operand.address_space != 0) {
    absl::StrAppend(&text, operand.is_separate ? ", separate" : ",", " addrspace ",
                    operand.address_space);
  }
  if (operand.object.is_identified()) {
    absl::StrAppend(&text, ", ",
                    operand.object.kind == MemObject::Kind::kGlobal
                        ? symbols(SymbolId(operand.object.id))
                        : absl::StrCat("frame.", operand.object.id),
                    operand.base == MemOperand::kObjectStart ? OffsetText(operand.offset) : "+?");
  }
  return text;
}

}  // namespace

std::string Quoted(absl::string_view text) {
  return absl::StrCat("\"", absl::Utf8SafeCEscape(text), "\"");
}

std::string SymbolSpeller::operator()(SymbolId id) {
  const auto [entry, is_new] = spellings_.try_emplace(id);
  if (!is_new) return entry->second;
  mentioned_.push_back(id);
  const std::string& name = module_[id].name;
  if (parsed_ != nullptr && parsed_->symbols.contains(id)) {
    entry->second = absl::StrCat("@", parsed_->symbols.at(id));
  } else if (!name.empty() && names_taken_.insert(name).second) {
    entry->second = absl::StrCat("@", NameText(name));
  } else {
    // In a parsed DAG, the lower numbers are the text's own.
    const bool is_parsed = parsed_ != nullptr && !parsed_->symbols.empty();
    entry->second = absl::StrCat("@", id.index() + (is_parsed ? uint32_t{1} << 31 : 0));
  }
  return entry->second;
}

std::string NodePrinter::Name(NodeId id) const {
  const auto& written = dag_.spellings.nodes;
  return id.index() < written.size() ? written[id] : absl::StrCat("t", id.index());
}

std::string NodePrinter::ResultTypes(const Node& node) const {
  std::vector<std::string> types;
  for (const ValueId result : node.results()) types.push_back(dag_.TypeOf(result).name());
  return absl::StrJoin(types, ",");
}

std::string NodePrinter::Register(PhysReg reg) const {
  return absl::StrCat("$", TargetName(names_.reg, reg));
}

std::string NodePrinter::Payload(const Node& node) {
  switch (node.opcode) {
    case Opcode::kConstant:
      return absl::StrCat(node.imm);
    case Opcode::kSymbol:
      return absl::StrCat(node.symbol() ? symbols(node.symbol()) : "?", OffsetText(node.imm),
                          node.variant != 0 ? absl::StrCat(", variant ", node.variant) : "");
    case Opcode::kFrameIndex:
      return absl::StrCat(node.ref);
    case Opcode::kCopyFromReg:
    case Opcode::kCopyToReg:
      return Register(node.reg());
    case Opcode::kMachine:
      return TargetName(names_.instruction, static_cast<unsigned>(node.imm));
    case Opcode::kTarget:
      return std::string(dag_.NameOf(node));
    case Opcode::kInlineAsm:
      return Quoted(dag_.asm_blocks[node.imm].text);
    default:
      break;
  }
  const MemOperandId operand = dag_.MemOperandOf(node);
  return operand ? MemoryText(dag_.mem_operand(operand), symbols) : "";
}

std::string NodePrinter::Title(const Node& node) {
  if (node.opcode == Opcode::kCondition) return std::string(NameOf(node.cond()));
  if (node.opcode == Opcode::kBlock) return absl::StrCat("bb.", node.ref);
  std::string title(InfoOf(node.opcode).name);
  if (IsLeaf(node.opcode) && node.opcode != Opcode::kEntryToken) {
    absl::StrAppend(&title, ":", ResultTypes(node));
  }
  const std::string payload = Payload(node);
  return payload.empty() ? title : absl::StrCat(title, "<", payload, ">");
}

std::string NodePrinter::Operand(ValueId value) {
  const Node& def = dag_.Def(value);
  if (IsLeaf(def.opcode) && def.opcode != Opcode::kEntryToken) return Title(def);
  const uint32_t result = value.index() - def.first_result.index();
  return absl::StrCat(Name(dag_.NodeOf(value)), result != 0 ? absl::StrCat(":", result) : "");
}

std::string NodePrinter::Brief(NodeId id) {
  const Node& node = dag_.node(id);
  std::string line = absl::StrCat(Name(id), ": ", ResultTypes(node), " = ", Title(node));
  const char* separator = " ";
  for (const ValueId operand : dag_.Operands(node)) {
    absl::StrAppend(&line, separator, Operand(operand));
    separator = ", ";
  }
  return line;
}

// Registers stand for their units, whose numbers change with the description.
std::string NodePrinter::Clobbers(UnitMask units) const {
  std::string text = "clobbers";
  UnitMask left = units;
  for (unsigned index = 1; index < names_.num_regs && names_.units; ++index) {
    const UnitMask own = names_.units(static_cast<PhysReg>(index));
    if ((own & left) == 0 || (own & ~units) != 0) continue;
    absl::StrAppend(&text, " ", Register(static_cast<PhysReg>(index)));
    left &= ~own;
  }
  return left == 0 ? text : absl::StrCat(text, " ", left.ToHex());
}

std::string NodePrinter::Constraints(const InlineAsm& block) const {
  std::vector<std::string> list;
  for (const InlineAsm::Operand& operand : block.operands) {
    std::string& text = list.emplace_back(WordFor(kAsmOperandKinds, operand.kind));
    absl::StrAppend(&text, " ", operand.type.name());
    if (operand.reg_class != ClassId::kNone) {
      absl::StrAppend(&text, " class ", TargetName(names_.reg_class, operand.reg_class));
    }
    if (operand.reg != PhysReg::kNone) absl::StrAppend(&text, " ", Register(operand.reg));
    if (operand.tied_to) absl::StrAppend(&text, " tied ", *operand.tied_to);
    if (operand.early_clobber) absl::StrAppend(&text, " early");
  }
  if (block.clobbers != 0) list.push_back(Clobbers(block.clobbers));
  return list.empty() ? "" : absl::StrCat(" (", absl::StrJoin(list, ", "), ")");
}

void NodePrinter::DescribeMemory(const Node& node, const MemOperand& operand,
                                 std::vector<std::string>& words) {
  if (HasOwnPayload(node.opcode)) words.push_back(MemoryText(operand, symbols));
  if (operand.kind != MemOperand::Kind::kAccess) {
    if (operand.reads) words.emplace_back("reads");
    if (operand.writes) words.emplace_back("writes");
    if (operand.size != 0) words.push_back(absl::StrCat("size ", operand.size));
    if (operand.log2_align != 0) words.push_back(absl::StrCat("align ", operand.align()));
  }
  if (operand.guards != Guards::kUnstated) words.emplace_back(WordFor(kGuards, operand.guards));
  if (operand.may_trap) words.emplace_back("may_trap");
  if (operand.may_not_return) words.emplace_back("may_not_return");
  if (operand.synchronizes) words.emplace_back("synchronizes");
  if (operand.returns_twice) words.emplace_back("returns_twice");
  if (operand.is_unchecked) words.emplace_back("unchecked");
  if (operand.clobbers != 0) words.push_back(absl::StrCat("clobbers ", int{operand.clobbers}));
  if (operand.base && operand.base != MemOperand::kObjectStart) {
    words.push_back(absl::StrCat("at ", Operand(operand.base), OffsetText(operand.offset)));
  } else if (operand.base && !operand.object.is_identified()) {
    words.push_back(absl::StrCat("at ", operand.offset));
  }
  if (operand.operation != MemOperand::kNoOperation) {
    words.push_back(absl::StrCat("op ", operand.operation));
  }
  if (operand.block != (node.block ? dag_.block(node.block).source : BlockId())) {
    words.push_back(operand.block ? absl::StrCat("from bb.", operand.block.index()) : "from none");
  }
}

std::string NodePrinter::Details(const Node& node) {
  std::vector<std::string> words;
  if (const MemOperandId id = dag_.MemOperandOf(node)) {
    DescribeMemory(node, dag_.mem_operand(id), words);
  }
  if (node.imm != 0 && !HasOwnPayload(node.opcode)) words.push_back(absl::StrCat("imm ", node.imm));
  return absl::StrCat(
      node.opcode == Opcode::kInlineAsm ? Constraints(dag_.asm_blocks[node.imm]) : "",
      words.empty() ? "" : absl::StrCat(" {", absl::StrJoin(words, ", "), "}"));
}

}  // namespace text

std::string PrintMemOperand(const Module& module, const MemOperand& operand) {
  text::SymbolSpeller symbols(module);
  return text::MemoryText(operand, symbols);
}

std::string PrintNode(const Dag& dag, NodeId id, const TargetNames& names) {
  return text::NodePrinter(dag, names).Brief(id);
}

}  // namespace chaindag
