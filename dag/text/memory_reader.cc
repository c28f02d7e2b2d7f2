// Reads memory operands. The words may come in any order, in angle brackets or in braces.

#include <algorithm>
#include <bit>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "node_reader.h"
#include "words.h"

namespace chaindag::text {
namespace {

using enum Opcode;
using Kind = MemOperand::Kind;

bool SetFlag(absl::string_view word, MemOperand& operand) {
  if (word == "volatile") return operand.is_volatile = true;
  if (word == "invariant") return operand.invariant = true;
  if (word == "separate") return operand.is_separate = true;
  if (word == "reads") return operand.reads = true;
  if (word == "writes") return operand.writes = true;
  if (word == "may_trap") return operand.may_trap = true;
  if (word == "may_not_return") return operand.may_not_return = true;
  if (word == "synchronizes") return operand.synchronizes = true;
  if (word == "returns_twice") return operand.returns_twice = true;
  if (word == "unchecked") return operand.is_unchecked = true;
  return LookUp(kGuards, word, operand.guards) || LookUp(kOrderings, word, operand.ordering);
}

// Where the text does not say what kind of operation it is, the worst that the opcode allows.
void Assume(Opcode opcode, MemOperand& operand) {
  switch (opcode) {
    case kLoad:
      operand.reads = true;
      operand.may_trap |= !operand.invariant;
      return;
    case kStore:
      operand.writes = operand.may_trap = true;
      return;
    case kCall:
    case kTrap:
    case kInlineAsm:
      operand.kind = opcode == kInlineAsm ? Kind::kAsm : Kind::kCall;
      operand.is_volatile |= opcode == kInlineAsm;
      operand.reads = operand.writes = operand.synchronizes = operand.may_trap = true;
      operand.may_not_return |= opcode != kInlineAsm;
      return;
    case kCopyFromReg:
    case kCopyToReg:
      operand.kind = Kind::kStack;
      return;
    case kFence:
    case kMarker:
      operand.kind = Kind::kFence;
      break;
    default:
      operand.reads = operand.writes = operand.may_trap = true;
  }
  if (!operand.is_atomic()) operand.ordering = Ordering::kSeqCst;
}

}  // namespace

void NodeReader::ReadObject(MemOperand& operand) {
  operand.object = in_.Peek() == '@'
                       ? MemObject{MemObject::Kind::kGlobal, declarations_.ReadSymbol().index()}
                       : MemObject{MemObject::Kind::kFrame,
                                   declarations_.ReadFrameObject(/*has_prefix=*/true).index()};
  if (in_.Accept("+?")) return;
  operand.base = MemOperand::kObjectStart;
  operand.offset = in_.Offset();
}

bool NodeReader::ReadMemoryWord(Memory& memory) {
  MemOperand& operand = memory.operand;
  if (in_.Peek() == '@' || absl::StartsWith(in_.PeekWord(), "frame.")) {
    ReadObject(operand);
    return true;
  }
  const absl::string_view word = in_.TakeWord();
  const bool is_access = word == "load" || word == "store" || word == "update";
  if (is_access || word == "size" || LookUp(kOperationKinds, word, operand.kind)) {
    memory.has_kind |= word != "size";
    if (word != "size") operand.ends_lifetime = false;
    if (is_access) {
      operand.kind = Kind::kAccess;
      operand.reads = word != "store";
      operand.writes = word != "load";
    }
    if (word != "size" && !in_.AtNumber()) return true;
    operand.size = static_cast<uint32_t>(in_.Unsigned(UINT32_MAX));
    memory.has_size = true;
  } else if (word == "lifetime_end") {
    operand.kind = Kind::kLifetime;
    operand.ends_lifetime = memory.has_kind = true;
  } else if (word == "align") {
    operand.log2_align = static_cast<uint8_t>(std::countr_zero(in_.PowerOfTwo(UINT64_MAX)));
    memory.has_align = true;
  } else if (word == "addrspace") {
    operand.address_space = static_cast<uint8_t>(in_.Unsigned(UINT8_MAX));
  } else if (word == "at") {
    operand.base = in_.AtNumber() ? MemOperand::kObjectStart : Typed(ReadOperand(), pointer_type_);
    operand.offset = in_.AtNumber() ? in_.Integer() : 0;
  } else if (word == "clobbers") {
    const size_t last = std::min<size_t>(dag_.frame.call_clobbers.size(), MemOperand::kMaxClobbers);
    operand.clobbers = static_cast<uint8_t>(std::min<uint64_t>(in_.Unsigned(last), last));
  } else if (word == "op") {
    operand.operation = static_cast<uint32_t>(in_.Unsigned(UINT32_MAX));
  } else if (word == "from") {
    operand.block = in_.AcceptWord("none") ? BlockId() : declarations_.ReadBlock();
    memory.has_block = true;
  } else {
    return SetFlag(word, operand);
  }
  return true;
}

void NodeReader::ReadDetails(Line& line, absl::string_view closer) {
  for (; in_.ok() && !in_.Accept(closer); in_.Accept(",")) {
    const Scanner::Place place = in_.Here();
    if (!HasOwnPayload(line.opcode) && in_.AcceptWord("imm")) {
      line.payload.imm = in_.Integer();
    } else if (!ReadMemoryWord(line.memory ? *line.memory : line.memory.emplace())) {
      in_.GoTo(place);
      in_.Expected(absl::StrCat("'", closer, "' or a word of a memory operand"));
    }
  }
}

MemOperandId NodeReader::CompleteMemory(const Line& line) {
  const bool gives_chain = std::ranges::any_of(line.types, &Type::is_chain);
  const bool needs_one = IsMemory(line.opcode) || (HasOwnPayload(line.opcode) && gives_chain);
  if (!needs_one) {
    if (line.memory) in_.Fail(line.place, "this node takes no memory operand");
    return {};
  }
  Memory memory = line.memory.value_or(Memory());
  if (line.opcode == kTarget && !memory.has_kind) {
    memory.operand = dag_.target_nodes[line.payload.imm].effects();
    memory.has_kind = true;
  }
  MemOperand& operand = memory.operand;
  if (!memory.has_kind) Assume(line.opcode, operand);
  if (operand.kind == Kind::kAccess) {
    const bool stores = IsLikeStore(line.opcode) && line.operands.size() > 1;
    const Type type = stores ? dag_.TypeOf(line.operands[1]) : line.types[0];
    if (!memory.has_size) operand.size = type.bytes();
    if (!memory.has_align && operand.size != 0) {
      operand.log2_align = static_cast<uint8_t>(std::countr_zero(operand.size));
    }
  }
  if (!memory.has_block && dag_.current_block()) {
    operand.block = dag_.block(dag_.current_block()).source;
  }
  return dag_.AddMemOperand(operand);
}

}  // namespace chaindag::text
