#include "declarations.h"

#include <algorithm>
#include <bit>
#include <utility>

#include "absl/strings/escaping.h"
#include "absl/strings/str_cat.h"
#include "words.h"

namespace chaindag::text {
namespace {

constexpr uint64_t kMaxAlign = uint64_t{1} << 31;
// Sums of frame sizes cannot overflow.
constexpr uint64_t kMaxFrameBytes = uint64_t{1} << 40;

}  // namespace

Declarations::Spelling Declarations::ReadSpelling() {
  in_.Expect("@");
  if (in_.AtNumber()) return static_cast<uint32_t>(in_.Unsigned(UINT32_MAX));
  return in_.Name();
}

SymbolId Declarations::Resolve(Symbol symbol) {
  if (symbol.linkage != Symbol::Linkage::kPrivate && !symbol.name.empty()) {
    if (const SymbolId known = dag_.module().Find(symbol.name)) return known;
  }
  return dag_.module().Add(std::move(symbol));
}

bool Declarations::ReadSymbolProperty(Symbol& symbol) {
  const absl::string_view word = in_.TakeWord();
  bool Symbol::* flag = nullptr;
  if (LookUp(kSymbolFlags, word, flag)) {
    symbol.*flag = true;
  } else if (word == "size") {
    symbol.size = in_.Unsigned(UINT64_MAX);
  } else if (word == "align") {
    symbol.align = static_cast<uint32_t>(in_.PowerOfTwo(kMaxAlign));
  } else if (word == "addrspace") {
    symbol.address_space = static_cast<uint8_t>(in_.Unsigned(UINT8_MAX));
  } else if (word == "name" && symbol.name.empty()) {
    symbol.name = in_.String();
  } else if (word == "section") {
    symbol.section = in_.String();
  } else if (word == "comdat") {
    symbol.comdat = in_.String();
  } else {
    return LookUp(kSymbolKinds, word, symbol.kind) || LookUp(kLinkages, word, symbol.linkage) ||
           LookUp(kVisibilities, word, symbol.visibility) || LookUp(kTlsModels, word, symbol.tls);
  }
  return true;
}

SymbolId Declarations::ReadPoolConstant() {
  const Scanner::Place place = in_.Here();
  const std::string digits = in_.String();
  if (digits.size() < 2 || !std::has_single_bit(digits.size()) ||
      !std::ranges::all_of(digits, absl::ascii_isxdigit)) {
    in_.Fail(place, "a pool constant is 1, 2, 4, 8... bytes, in hexadecimal");
    return {};
  }
  return dag_.module().PoolConstant(absl::HexStringToBytes(digits));
}

void Declarations::DeclareSymbol() {
  const Scanner::Place place = in_.Here();
  const Spelling spelling = ReadSpelling();
  if (symbols_.contains(spelling)) in_.Fail(place, "the symbol was declared or used before");
  Symbol symbol;
  if (const auto* name = std::get_if<std::string>(&spelling)) symbol.name = *name;
  if (in_.Accept(":")) {
    if (in_.AcceptWord("pool")) {
      symbols_[spelling] = ReadPoolConstant();
      return;
    }
    do {
      const Scanner::Place property = in_.Here();
      if (ReadSymbolProperty(symbol)) continue;
      in_.GoTo(property);
      in_.Expected("a property of a symbol");
    } while (in_.Accept(","));
  }
  if (in_.ok()) symbols_[spelling] = Resolve(std::move(symbol));
}

SymbolId Declarations::ReadSymbol(Symbol::Kind kind) {
  const Scanner::Place place = in_.Here();
  const Spelling spelling = ReadSpelling();
  if (const auto known = symbols_.find(spelling); known != symbols_.end()) return known->second;
  const auto* name = std::get_if<std::string>(&spelling);
  if (name == nullptr) in_.Fail(place, "a numbered symbol must be declared before its use");
  if (name == nullptr || !in_.ok()) return {};
  return symbols_[spelling] = Resolve({.name = *name, .kind = kind});
}

void Declarations::KeepNumbers() {
  for (const auto& [spelling, symbol] : symbols_) {
    const auto* number = std::get_if<uint32_t>(&spelling);
    if (number == nullptr) continue;
    uint32_t& kept = dag_.spellings.symbols.try_emplace(symbol, *number).first->second;
    kept = std::min(kept, *number);
  }
}

void Declarations::DescribeFrame() {
  in_.Expect(":");
  do {
    bool Frame::* flag = nullptr;
    if (in_.AcceptWord("outgoing")) {
      dag_.frame.outgoing_size = static_cast<int64_t>(in_.Unsigned(kMaxFrameBytes));
    } else if (in_.AcceptWord("outgoing_align")) {
      dag_.frame.outgoing_align = static_cast<int64_t>(in_.PowerOfTwo(kMaxAlign));
    } else if (in_.AcceptWord("handler")) {
      dag_.frame.handler = static_cast<uint8_t>(in_.Unsigned(UINT8_MAX));
    } else if (in_.AcceptWord("callee_saved")) {
      dag_.frame.callee_saved = in_.Units();
    } else if (in_.AcceptWord("call_clobbers")) {
      dag_.frame.call_clobbers.push_back(in_.Units());
    } else if (LookUp(kFrameFlags, in_.PeekWord(), flag)) {
      in_.TakeWord();
      dag_.frame.*flag = true;
    } else {
      in_.Expected("a property of the frame");
    }
  } while (in_.Accept(","));
}

void Declarations::DeclareFrameObject() {
  const Scanner::Place place = in_.Here();
  if (in_.Numbered("frame.") != dag_.frame.objects.size()) {
    in_.Fail(place, absl::StrCat("the next frame object is frame.", dag_.frame.objects.size()));
  }
  in_.Expect(":");
  FrameObject object;
  do {
    if (in_.AcceptWord("size")) {
      object.size = static_cast<int64_t>(in_.Unsigned(kMaxFrameBytes));
    } else if (in_.AcceptWord("align")) {
      object.align = static_cast<uint32_t>(in_.PowerOfTwo(kMaxAlign));
    } else if (in_.AcceptWord("offset")) {
      const int64_t sign = in_.Accept("-") ? -1 : 1;
      object.offset = sign * static_cast<int64_t>(in_.Unsigned(kMaxFrameBytes));
    } else if (LookUp(kFrameObjectKinds, in_.PeekWord(), object.kind)) {
      in_.TakeWord();
    } else {
      in_.Expected("a property of a frame object");
    }
  } while (in_.Accept(","));
  dag_.frame.objects.Add(object);
}

FrameId Declarations::ReadFrameObject(bool has_prefix) {
  const Scanner::Place place = in_.Here();
  const uint64_t index = has_prefix ? in_.Numbered("frame.") : in_.Unsigned(INT32_MAX);
  if (index >= dag_.frame.objects.size()) {
    in_.Fail(place, absl::StrCat("frame.", index, " was not declared"));
  }
  return FrameId(index);
}

BlockId Declarations::ReadBlock() {
  const Scanner::Place place = in_.Here();
  uint32_t index = in_.Numbered("bb.");
  if (index >= max_blocks_) {
    in_.Fail(place, "the block's number is too large");
    index = 0;
  }
  while (dag_.num_blocks() <= index) dag_.AddBlock();
  return BlockId(index);
}

template <typename NameOf>
unsigned Declarations::ReadTargetName(const char* what, unsigned count, unsigned greatest,
                                      NameOf name_of) {
  if (in_.AtNumber()) return static_cast<unsigned>(in_.Unsigned(count != 0 ? count - 1 : greatest));
  const Scanner::Place place = in_.Here();
  const std::string name = in_.Name();
  for (unsigned index = 0; index < count; ++index) {
    if (name_of(index) == name) return index;
  }
  in_.Fail(place, absl::StrCat(count != 0 ? "the target has no " : "it takes a target to know the ",
                               what, " '", absl::Utf8SafeCEscape(name), "'"));
  return 0;
}

PhysReg Declarations::ReadRegister() {
  const Scanner::Place place = in_.Here();
  in_.Expect("$");
  const auto reg = static_cast<PhysReg>(
      ReadTargetName("register", names_.num_regs, kMaxPhysRegs - 1,
                     [&](unsigned index) { return names_.reg(static_cast<PhysReg>(index)); }));
  if (reg == PhysReg::kNone) in_.Fail(place, "registers count from 1");
  return reg;
}

unsigned Declarations::ReadInstruction() {
  return ReadTargetName("instruction", names_.num_instructions, UINT16_MAX, names_.instruction);
}

unsigned Declarations::ReadTargetNode() {
  const Scanner::Place place = in_.Here();
  const std::string name = in_.Name();
  const auto* found = std::ranges::find(names_.nodes, name, &TargetNodeDesc::name);
  if (found != names_.nodes.end()) return static_cast<unsigned>(found - names_.nodes.begin());
  in_.Fail(place, absl::StrCat("the target has no node '", absl::Utf8SafeCEscape(name), "'"));
  return 0;
}

InlineAsm::Operand Declarations::ReadConstraint(const InlineAsm& block) {
  using Kind = InlineAsm::Operand::Kind;
  InlineAsm::Operand operand;
  if (!LookUp(kAsmOperandKinds, in_.PeekWord(), operand.kind)) {
    in_.Expected("out, in, imm, mem or clobbers");
  }
  in_.TakeWord();
  operand.type = in_.TypeName();
  if (in_.AcceptWord("class")) {
    operand.reg_class = static_cast<ClassId>(ReadTargetName(
        "register class", names_.num_classes, UINT8_MAX - 1,
        [&](unsigned index) { return names_.reg_class(static_cast<ClassId>(index)); }));
  }
  if (in_.Peek() == '$') operand.reg = ReadRegister();
  if ((operand.kind == Kind::kOutput || operand.kind == Kind::kInput) &&
      operand.reg_class == ClassId::kNone && operand.reg == PhysReg::kNone) {
    in_.Expected("'class' or a register");
  }
  if (in_.AcceptWord("tied")) {
    const Scanner::Place place = in_.Here();
    const auto output = static_cast<uint8_t>(in_.Unsigned(UINT8_MAX));
    if (output >= block.operands.size() || block.operands[output].kind != Kind::kOutput) {
      in_.Fail(place, "an operand can only be tied to an earlier output");
    }
    operand.tied_to = output;
  }
  operand.early_clobber = in_.AcceptWord("early");
  return operand;
}

void Declarations::ReadConstraints(InlineAsm& block) {
  do {
    if (!in_.AcceptWord("clobbers")) {
      block.operands.push_back(ReadConstraint(block));
      continue;
    }
    while (in_.Peek() == '$') {
      const Scanner::Place place = in_.Here();
      const PhysReg reg = ReadRegister();
      if (!names_.units) return in_.Fail(place, "it takes a target to know what this overlaps");
      block.clobbers |= names_.units(reg);
    }
    if (in_.AtNumber()) block.clobbers |= in_.Units();
  } while (in_.Accept(","));
}

}  // namespace chaindag::text
