#include "probes/scaffold.h"

#include <algorithm>
#include <bit>

#include "absl/strings/str_cat.h"

namespace chaindag::selftest {

using enum Opcode;

Scaffold::Scaffold(const Subject& subject, Dag& dag, Probe& probe)
    : subject_(subject), dag_(dag), probe_(probe) {
  dag_.BeginBlock(dag_.AddBlock());
}

uint32_t Scaffold::Allocate(uint32_t size) {
  const uint32_t start = AlignUp(probe_.memory_size, std::min(std::bit_ceil(size), kWidestValue));
  probe_.memory_size = start + size;
  return start;
}

// ---- Inputs ----

ValueId Scaffold::AddInput(Field field) {
  const Type type = field.type;
  const Type wide = target().legal_integers().back();
  const bool is_narrow = target().ClassFor(wide) == target().ClassFor(type) && type.is_integer() &&
                         target().IsLegal(kTrunc, type, wide);
  const uint32_t start = Allocate(is_narrow ? wide.bytes() : type.bytes());
  ValueId value = Load(is_narrow ? wide : type, subject_.memory(), start);
  field.start = start;
  field.size = type.bytes();
  if (is_narrow) {
    const uint32_t rest = wide.bytes() - type.bytes();
    const bool big_endian = target().properties().big_endian;
    if (big_endian) field.start += rest;
    probe_.kept.push_back({big_endian ? start : start + field.size, rest});
    value = Node(kTrunc, type, {value});
  }
  value = Pin(value);
  inputs_.emplace_back(value, field.points_into);
  names_[value] = NextName();
  probe_.inputs.push_back(field);
  return value;
}

ValueId Scaffold::Input(Type type, std::optional<int64_t> fixed) {
  return AddInput({.type = type, .fixed = fixed});
}

ValueId Scaffold::Pointer(const Area& area, int64_t address) {
  const Type type = target().pointer_type();
  // A linker may refuse an address that wraps around, so the probe itself makes a distant one.
  constexpr int64_t kNear = 256;
  const int64_t offset = address - area.start;
  if (-kNear <= offset && offset <= area.size + kNear)
    return AddInput({.type = type, .fixed = address, .points_into = &area});
  return Pin(Node(kAdd, type, {Pointer(area, area.start), dag_.Constant(type, offset)}));
}

uint32_t Scaffold::Cell(Type type, uint32_t size, bool is_written,
                        std::optional<uint64_t> scratch) {
  const uint32_t guard = Allocate(1);
  const Field cell = {.start = Allocate(size), .size = size, .type = type, .scratch = scratch};
  // An access that is too wide is seldom wider than a register.
  const uint32_t beyond = std::max(size, target().legal_integers().back().bytes());
  probe_.memory_size += beyond;
  probe_.kept.push_back({guard, cell.start - guard});
  probe_.kept.push_back({cell.start + size, beyond});
  probe_.inputs.push_back(cell);
  if (is_written) probe_.outputs.push_back(cell);
  return cell.start;
}

std::string Scaffold::NextName() const { return {static_cast<char>('a' + probe_.inputs.size())}; }

std::vector<ValueId> Scaffold::InputRegisters() const {
  std::vector<ValueId> values;
  values.reserve(inputs_.size());
  for (const auto& [value, points_into] : inputs_) values.push_back(value);
  return values;
}

// ---- Nodes ----

ValueId Scaffold::SymbolLeaf(const Area& area, int64_t address) {
  return dag_.Leaf(kSymbol, target().pointer_type(),
                   {.imm = address - area.start, .ref = dag_.module().Find(area.name).index()});
}

ValueId Scaffold::AddressOf(const Area& area, int64_t address) {
  const int64_t offset = address - area.start;
  if (offset == 0 || subject_.backend.lowering().FoldsOffset(offset))
    return SymbolLeaf(area, address);
  const Type pointer = target().pointer_type();
  // Each sum is a node of its own, so that none gets a second use.
  return dag_.AddVerbatim(kAdd, {pointer},
                          {SymbolLeaf(area, area.start), dag_.Constant(pointer, offset)});
}

ValueId Scaffold::Condition(Cond cond) {
  return dag_.Leaf(kCondition, Type(), {.imm = static_cast<int64_t>(cond)});
}

ValueId Scaffold::Add(Opcode opcode, std::vector<Type> results, absl::Span<const ValueId> operands,
                      const MemOperand* effects, int64_t imm) {
  std::vector<ValueId> inputs(operands.begin(), operands.end());
  Payload payload = {.imm = imm};
  if (effects != nullptr && effects->writes && !loads_.empty()) {
    if (chain_ != Dag::EntryToken()) loads_.push_back(chain_);
    chain_ = dag_.TokenFactor(std::exchange(loads_, {}));
  }
  if (effects != nullptr || IsDivision(opcode)) inputs.insert(inputs.begin(), chain_);
  if (effects == nullptr) return dag_.AddVerbatim(opcode, results, inputs, payload);

  results.push_back(Type::Chain());
  payload.ref = dag_.AddMemOperand(*effects).index();
  const ValueId first = dag_.AddVerbatim(opcode, results, inputs, payload);
  (effects->is_plain_load() ? loads_.emplace_back() : chain_) = dag_.ChainOut(dag_.Def(first));
  return first;
}

ValueId Scaffold::Node(Opcode opcode, Type type, absl::Span<const ValueId> operands) {
  if (IsLeaf(opcode)) return dag_.Leaf(opcode, type);
  if (opcode == kFence) {
    const MemOperand fence = {.kind = MemOperand::Kind::kFence, .ordering = Ordering::kSeqCst};
    return Add(kFence, {}, {}, &fence);
  }
  std::vector<Type> results;
  for (const char letter : InfoOf(opcode).results())
    results.push_back(letter == 'f' ? Type::Flags() : type);
  return Add(opcode, std::move(results), operands, nullptr);
}

ValueId Scaffold::TargetNode(int64_t index, absl::Span<const ValueId> operands) {
  const TargetNodeDesc& desc = target().tables().nodes[index];
  const MemOperand effects = desc.effects();
  return Add(kTarget, {desc.results.begin(), desc.results.end()}, operands,
             desc.is_chained() ? &effects : nullptr, index);
}

ValueId Scaffold::Access(Opcode opcode, Type type, absl::Span<const ValueId> operands,
                         uint32_t bytes, uint8_t address_space, bool is_volatile, bool is_ordered) {
  const bool is_block = opcode == kBlockCopy || opcode == kBlockClear;
  const bool is_atomic = !is_block && opcode != kLoad && opcode != kStore;
  const MemOperand access = {.ordering = is_ordered  ? Ordering::kSeqCst
                                         : is_atomic ? Ordering::kMonotonic
                                                     : Ordering::kNotAtomic,
                             .reads = opcode != kStore && opcode != kBlockClear,
                             .writes = opcode != kLoad,
                             .is_volatile = is_volatile,
                             .may_trap = true,
                             .log2_align = static_cast<uint8_t>(std::countr_zero(std::bit_ceil(
                                 is_block ? target().pointer_type().bytes() : bytes))),
                             .address_space = address_space,
                             .size = bytes};
  return Add(opcode, std::vector<Type>(InfoOf(opcode).results().size(), type), operands, &access);
}

ValueId Scaffold::Pin(ValueId value) {
  const Type type = dag_.TypeOf(value);
  const ClassId reg_class = target().ClassFor(type);
  dag_.asm_blocks.push_back({.operands = {{InlineAsm::Operand::Kind::kOutput, type, reg_class},
                                          {.type = type, .reg_class = reg_class, .tied_to = 0}}});
  const MemOperand effects = {.kind = MemOperand::Kind::kAsm, .is_volatile = true};
  return Add(kInlineAsm, {type}, {value}, &effects, std::ssize(dag_.asm_blocks) - 1);
}

std::string Scaffold::Text(ValueId value) const {
  const auto cell = cell_names_.find(value);
  return cell == cell_names_.end() ? TreeText(value)
                                   : absl::StrCat(cell->second, " at ", TreeText(value));
}

std::string Scaffold::TreeText(ValueId value) const {
  if (const auto named = names_.find(value); named != names_.end()) return named->second;
  const chaindag::Node& node = dag_.Def(value);
  if (node.opcode == kConstant) return absl::StrCat(node.imm);
  if (node.opcode == kCondition) return std::string(NameOf(node.cond()));
  if (node.opcode == kSymbol) return "symbol";
  if (node.opcode == kInlineAsm) return Text(dag_.DataOperand(value, 0));
  if (IsLeaf(node.opcode)) return std::string(dag_.NameOf(node));
  std::string text = absl::StrCat("(", dag_.NameOf(node));
  absl::string_view separator = " ";
  for (const ValueId operand : dag_.DataOperands(node))
    absl::StrAppend(&text, std::exchange(separator, ", "), Text(operand));
  return text + ")";
}

ValueId Scaffold::Load(Type type, const Area& area, uint32_t address) {
  const Type half = target().HalfOf(type);
  if (half.is_none() || target().HasAccess(/*writes=*/false, type.bytes(), 0))
    return Access(kLoad, type, {AddressOf(area, address)}, type.bytes());
  ValueId halves[] = {Load(half, area, address), Load(half, area, address + half.bytes())};
  if (target().properties().big_endian) std::swap(halves[0], halves[1]);
  return Node(kPair, type, halves);
}

void Scaffold::Store(ValueId value, const Area& area, uint32_t address, uint32_t bytes) {
  const Type half = target().HalfOf(dag_.TypeOf(value));
  if (half.is_none() || target().HasAccess(/*writes=*/true, bytes, 0)) {
    Access(kStore, Type(), {value, AddressOf(area, address)}, bytes);
    return;
  }
  const chaindag::Node halves = dag_.Def(Node(kHalves, half, {value}));
  const unsigned first = target().properties().big_endian ? 1 : 0;
  Store(halves.result(first), area, address, half.bytes());
  Store(halves.result(1 - first), area, address + half.bytes(), half.bytes());
}

// ---- Outputs ----

void Scaffold::Output(ValueId value, const Area* points_into) {
  const uint32_t size = dag_.TypeOf(value).bytes();
  probe_.outputs.push_back({.start = Allocate(size), .size = size, .points_into = points_into});
  Store(Pin(value), subject_.memory(), probe_.outputs.back().start, size);
}

uint32_t Scaffold::BooleanBytes() const {
  return target().HasAccess(/*writes=*/true, 1, 0) ? 1 : target().legal_integers()[0].bytes();
}

void Scaffold::OutputBoolean(ValueId value) {
  probe_.outputs.push_back({Allocate(BooleanBytes()), BooleanBytes()});
  Store(Pin(value), subject_.memory(), probe_.outputs.back().start, BooleanBytes());
}

ValueId Scaffold::EndBlock(Opcode opcode, std::vector<ValueId> operands,
                           absl::Span<const BlockId> next) {
  operands.insert(operands.begin(), std::exchange(chain_, Dag::EntryToken()));
  loads_.clear();
  if (!next.empty()) operands.push_back(dag_.Leaf(kBlock, Type(), {.ref = next[0].index()}));
  // The first successor is the likelier, so that it comes next, and a branch must pass over it.
  constexpr float kLikely = 0.9F;
  auto& successors = dag_.block(dag_.current_block()).successors;
  if (next.size() == 1) successors = {{next[0], 1}};
  if (next.size() == 2) successors = {{next[0], kLikely}, {next[1], 1 - kLikely}};
  return dag_.Add(opcode, {Type::Chain()}, operands);
}

// The pins in its arms keep it a branch on a machine that could predicate them.
ValueId Scaffold::OutputBranch(ValueId condition, ValueId flags) {
  const BlockId arms[] = {dag_.AddBlock(), dag_.AddBlock()};
  const BlockId join = dag_.AddBlock();
  const ValueId branch = EndBlock(kBrCC, {condition, flags}, arms);
  probe_.outputs.push_back({Allocate(BooleanBytes()), BooleanBytes()});
  for (const BlockId arm : arms) {
    dag_.BeginBlock(arm);
    const ValueId taken = Pin(dag_.Constant(target().legal_integers()[0], arm == arms[0] ? 1 : 0));
    for (uint32_t i = 0; i <= (arm == arms[0] ? padding : 0); ++i)
      Store(taken, subject_.memory(), probe_.outputs.back().start, BooleanBytes());
    EndBlock(kBr, {}, {join});
  }
  dag_.BeginBlock(join);
  return branch;
}

void Scaffold::OccupyRegisters(uint32_t spare) {
  const Area& area = subject_.registers();
  uint32_t address = area.start;
  for (const auto& [type, count] : subject_.register_files) {
    for (uint32_t i = spare; i < count; ++i, address += std::bit_ceil(type.bytes())) {
      occupants_.emplace_back(Pin(Load(type, area, address)), address);
      probe_.occupants.push_back({std::bit_ceil(type.bytes())});
    }
  }
  probe_.kept.push_back({area.start, area.size});
}

bool Scaffold::OutputInputs(ValueId except) {
  for (const auto& [value, points_into] : inputs_) {
    if (value != except) Output(value, points_into);
  }
  return !inputs_.empty();
}

void Scaffold::Finish() {
  for (const auto& [value, address] : occupants_)
    Store(Pin(value), subject_.registers(), address, dag_.TypeOf(value).bytes());
  EndBlock(kReturn, {}, {});
}

}  // namespace chaindag::selftest
