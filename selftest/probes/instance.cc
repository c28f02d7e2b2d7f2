// The pattern's tree is built from its leaves up, except for addresses: an access first gets a cell
// of memory, and its address is then made to come to that.

#include "probes/instance.h"

#include <algorithm>
#include <optional>
#include <string>

#include "absl/strings/str_cat.h"
#include "probes/flags.h"
#include "probes/operands.h"

namespace chaindag::selftest {
namespace {

using enum Opcode;
using Kind = MatchStep::Kind;

constexpr char kVariant[] = "only the linker knows what this kind of symbol stands for";
// A linker may refuse a sum that wraps around. Some of these carry out of the low byte.
constexpr int64_t kSymbolAddends[] = {0x1ff, -1, 0x280, 1};

// The first node of the terms that takes this operand of a target node. An extension passes on the
// use of its result.
std::optional<Use> UseIn(absl::Span<const Term> terms, int64_t operand, Use outer = {}) {
  for (const Term& term : terms) {
    if (term.kind == Term::Kind::kOperand && term.value == operand) return outer;
    for (unsigned i = 0; i < term.operands.size(); ++i) {
      const Use use = {term.opcode, i, term.opcode == kLoad ? term.type : term.operands[0].type,
                       static_cast<uint32_t>(term.value)};
      if (const std::optional<Use> found =
              UseIn({&term.operands[i], 1}, operand, IsExtension(term.opcode) ? outer : use)) {
        return found;
      }
    }
  }
  return std::nullopt;
}

// The bits that the builder would not know to be zero.
uint64_t MaybeOnes(const Dag& dag, ValueId value) {
  const Node& node = dag.Def(value);
  const uint64_t all = LowBits(dag.TypeOf(value).bits());
  if (node.opcode == kLoad) return LowBits(8 * dag.mem_operand(dag.MemOperandOf(node)).size);
  if (node.opcode == kZext || node.opcode == kTrunc)
    return MaybeOnes(dag, dag.DataOperand(value, 0)) & all;
  if (node.opcode != kShl && node.opcode != kSrl) return all;
  const int64_t amount = dag.AsConstant(dag.DataOperand(value, 1)).value_or(0) & 63;
  return (node.opcode == kShl ? all << amount : all >> amount) & all;
}

class Instantiator {
 public:
  Instantiator(const Pattern& pattern, bool shares_operands, Chooser& chooser, Scaffold& scaffold)
      : pattern_(pattern),
        steps_(pattern.match),
        shares_operands_(shares_operands),
        chooser_(chooser),
        scaffold_(scaffold),
        subject_(scaffold.subject()),
        dag_(scaffold.dag()),
        values_(steps_.size()) {}

  absl::StatusOr<Instance> Run() {
    for (const MatchStep& step : steps_) Survey(step);
    if (status_.ok()) instance_.root = steps_[0].kind == Kind::kAddress ? AddressRoot() : Build(0);
    if (!status_.ok()) return status_;
    if (!instance_.results.empty()) return instance_;
    for (const ValueId value : dag_.Def(instance_.root).results()) {
      if (dag_.TypeOf(value).is_flags()) {
        instance_.flags_given = value;
      } else if (dag_.TypeOf(value).is_data()) {
        instance_.results.push_back({value, GivesAddress() ? &subject_.memory() : nullptr});
      }
    }
    if (updated_.value) instance_.results.push_back(updated_);
    return instance_;
  }

 private:
  ValueId Fail(absl::string_view reason) {
    status_.Update(absl::UnimplementedError(reason));
    return {};
  }

  // Whether it is a symbol, or a sum with one.
  bool GivesAddress() const {
    const auto is_term = [](const MatchStep& step) {
      return step.kind == Kind::kSymbol && step.parent == 0;
    };
    return (pattern_.root == kSymbol || pattern_.root == kAdd) &&
           std::ranges::any_of(steps_, is_term);
  }

  void Survey(const MatchStep& step) {
    if (step.kind == Kind::kSymbol && step.index != 0) Fail(kVariant);
    if (step.kind != Kind::kNode) return;
    if (step.opcode == kCall || (IsTerminator(step.opcode) && step.opcode != kBrCC))
      Fail("it loads an address of code");
    if (step.address_space != 0 && step.opcode != kLoad)
      Fail("the program cannot read back what it stores in another address space");
    writes_ |= IsMemory(step.opcode) && step.opcode != kLoad;
    if (step.opcode != kTarget) return;
    const TargetNodeDesc& node = subject_.target.tables().nodes[step.min];
    if (subject_.meanings[step.min].empty()) Fail(absl::StrCat(node.name, " has no Meaning"));
    writes_ |= node.writes;
  }

  std::vector<size_t> ChildrenOf(size_t index) const {
    std::vector<size_t> children;
    for (size_t i = index + 1; i < steps_.size(); ++i) {
      if (steps_[i].parent == index) children.push_back(i);
    }
    return children;
  }

  Use UseOf(size_t index) const {
    if (index == 0) return {};
    const MatchStep& step = steps_[index];
    const MatchStep& parent = steps_[step.parent];
    if (parent.opcode == kTarget)
      return UseIn(subject_.meanings[parent.min], step.operand).value_or(Use());
    const bool gives_value = IsMemory(parent.opcode) && !parent.type.is_none();
    return {parent.opcode, step.operand, steps_[step.parent + (gives_value ? 0 : 1)].type,
            parent.memory_bytes};
  }

  // None after a failure.
  ValueId Build(size_t index) {
    const MatchStep& step = steps_[index];
    if (values_[index] || !status_.ok()) return values_[index];
    if (step.kind == Kind::kSame) return values_[index] = Build(step.index);
    if (!UseOf(index).IsAddress()) return values_[index] = BuildValue(index);
    const std::string cell = scaffold_.NextName();
    values_[index] = BuildAccessed(index);
    // Another address space holds only constants, which are no inputs.
    if (values_[index] && steps_[step.parent].address_space == 0)
      scaffold_.NameAddress(values_[index], cell);
    return values_[index];
  }

  ValueId BuildValue(size_t index) {
    const MatchStep& step = steps_[index];
    switch (step.kind) {
      case Kind::kNode:
        return BuildNode(index);
      case Kind::kRegister:
        return Register(step.type);
      case Kind::kProducedBy:
        return Produced(step);
      case Kind::kImmediate:
        return Constant(index);
      case Kind::kFlags:
        return Flags(UseOf(index).opcode == kSubE ? kSubC : kAddC, UseOf(index).type);
      case Kind::kCondition:
        return scaffold_.Condition(static_cast<Cond>(step.min));
      case Kind::kSymbol:
        if (step.parent != 0 || !GivesAddress()) break;
        return Symbol();
      default:
        break;
    }
    return Fail("it computes with an address, which only the linker knows");
  }

  ValueId Register(Type type) {
    if (GivesAddress()) return scaffold_.Input(type, chooser_.From(kSymbolAddends));
    if (!shares_operands_) return scaffold_.Input(type);
    const auto same =
        std::ranges::find(shared_, type, [&](ValueId each) { return dag_.TypeOf(each); });
    return same != shared_.end() ? *same : shared_.emplace_back(scaffold_.Input(type));
  }

  ValueId Constant(size_t index) {
    const std::optional<int64_t> value =
        ChooseConstant(subject_, steps_[index], UseOf(index), chooser_);
    return value ? dag_.Constant(steps_[index].type, *value)
                 : Fail("no constant was found that suits it");
  }

  ValueId Symbol() {
    const bool has_offset = subject_.backend.lowering().FoldsOffset(1) && chooser_.Pick(2) == 1;
    return scaffold_.SymbolLeaf(subject_.memory(), has_offset ? 1 : 0);
  }

  ValueId Flags(Opcode producer, Type type) {
    instance_.flags_taken = MakeFlags(scaffold_, producer, type);
    if (instance_.flags_taken) return instance_.flags_taken;
    return Fail(absl::StrCat("the machine has no ", InfoOf(producer).name, " to give its flags"));
  }

  // A second use keeps it from being folded.
  ValueId Produced(const MatchStep& step) {
    const Opcode opcode = chooser_.From(step.opcodes);
    const Type type = step.type;
    const uint32_t bytes = step.memory_bytes != 0 ? step.memory_bytes : type.bytes();
    ValueId value;
    if (opcode == kLoad) {
      const std::string name = scaffold_.NextName();
      const uint32_t cell = scaffold_.Cell(Type::Integer(8 * bytes), bytes, /*is_written=*/false);
      const ValueId address = scaffold_.AddressOf(subject_.memory(), cell);
      scaffold_.NameAddress(address, name);
      value = scaffold_.Access(kLoad, type, {address}, bytes);
    } else if (opcode == kSextInReg || (opcode == kAnd && bytes < type.bytes())) {
      const int64_t constant = opcode == kAnd ? static_cast<int64_t>(LowBits(8 * bytes)) : 8;
      value = scaffold_.Node(opcode, type, {scaffold_.Input(type), dag_.Constant(type, constant)});
    } else {
      std::vector<ValueId> operands;
      for (const char letter : InfoOf(opcode).operands()) {
        if (letter == 'c') {
          operands.push_back(scaffold_.Condition(Cond::kUlt));
        } else if (letter == 'f') {
          operands.push_back(MakeFlags(scaffold_, opcode == kAddE ? kAddC : kCmpU, type));
        } else if (letter == InfoOf(opcode).signature[0] && !IsMemory(opcode)) {
          operands.push_back(scaffold_.Input(type));
        }
      }
      if (operands.size() != InfoOf(opcode).operands().size() ||
          std::ranges::count(operands, ValueId()) != 0) {
        return Fail("none of the nodes of its ProducedBy can be made from registers");
      }
      value = scaffold_.Node(opcode, type, operands);
    }
    scaffold_.Pin(value);
    return value;
  }

  // A condition and its flags are chosen together.
  void BuildTest(size_t condition, size_t flags, Type type) {
    const MatchStep& step = steps_[condition];
    const bool makes_flags = steps_[flags].kind == Kind::kFlags;
    std::vector<Cond> conditions;
    if (step.min == step.max) {
      conditions = {static_cast<Cond>(step.min)};
    } else if (makes_flags || !steps_[flags].type.is_flags()) {
      for (size_t cond = 0; cond < kNumConds; ++cond) {
        if (subject_.target.Has(static_cast<Cond>(cond)) &&
            (makes_flags || IsFloat(static_cast<Cond>(cond)) == steps_[flags].type.is_float()))
          conditions.push_back(static_cast<Cond>(cond));
      }
    } else if (Build(flags)) {
      conditions = ConditionsOn(scaffold_, values_[flags]);
    }
    if (conditions.empty()) {
      Fail("the machine has no condition that suits it");
      return;
    }
    const Cond cond = chooser_.From(conditions);
    values_[condition] = scaffold_.Condition(cond);
    if (makes_flags) values_[flags] = Flags(ProducerFor(cond, chooser_), type);
  }

  ValueId BuildNode(size_t index) {
    const MatchStep& step = steps_[index];
    const std::vector<size_t> children = ChildrenOf(index);
    if (!children.empty() && steps_[children[0]].kind == Kind::kCondition)
      BuildTest(children[0], children[1], step.opcode == kSelectLanes ? step.type : Type());
    std::vector<ValueId> operands;
    for (const size_t child : children) {
      if (steps_[child].kind != Kind::kBlock) operands.push_back(Build(child));
    }
    if (!status_.ok()) return {};
    if (step.opcode == kBrCC) return scaffold_.OutputBranch(operands[0], operands[1]);
    if (step.opcode == kTarget) return scaffold_.TargetNode(step.min, operands);
    if (step.update != AddressUpdate::kNone) return AccessAndUpdate(index, operands);
    if (IsMemory(step.opcode) && step.opcode != kFence) return Access(step, operands);
    // A mask must be all ones or zero in each lane.
    if (step.opcode == kBlend && !dag_.Is(operands[0], kCompareLanes)) {
      operands[0] = scaffold_.Node(kCompareLanes, dag_.TypeOf(operands[0]),
                                   {scaffold_.Condition(Cond::kSgt), operands[0],
                                    dag_.Leaf(kVectorZero, dag_.TypeOf(operands[0]))});
    }
    // Patterns may rely on the builder, which drops a mask that keeps all or nothing.
    if (step.opcode == kAnd && dag_.Is(operands[1], kConstant) &&
        steps_[children[1]].min != steps_[children[1]].max) {
      const uint64_t ones = MaybeOnes(dag_, operands[0]);
      const uint64_t kept = ones & dag_.Def(operands[1]).imm;
      if (kept == 0 || kept == ones) return Fail("the builder would drop each mask that was tried");
    }
    return scaffold_.Node(step.opcode, step.type, operands);
  }

  // ---- Accesses and addresses ----

  // Another pattern may take all the plain ones.
  ValueId Access(const MatchStep& step, absl::Span<const ValueId> operands) {
    return scaffold_.Access(step.opcode, step.type, operands, step.memory_bytes, step.address_space,
                            /*is_volatile=*/!step.plain_only && chooser_.Strays(),
                            step.ordered_only);
  }

  ValueId AccessAndUpdate(size_t index, std::vector<ValueId> operands) {
    const MatchStep& step = steps_[index];
    const Type type = subject_.target.pointer_type();
    if (IsIndexed(step.update)) operands.pop_back();
    const ValueId distance = dag_.Constant(type, DistanceOf(index));
    const auto moved = [&] { return scaffold_.Node(kAdd, type, {operands.back(), distance}); };
    const bool is_first = ComesFirst(step.update);
    if (is_first) operands.back() = moved();
    const ValueId access = Access(step, operands);
    updated_ = {is_first ? operands.back() : moved(), &AreaOf(step)};
    return access;
  }

  // How far an access moves its pointer.
  int64_t DistanceOf(size_t index) {
    const MatchStep& access = steps_[index];
    if (!IsIndexed(access.update))
      return (ComesFirst(access.update) ? -1 : 1) * access.memory_bytes;
    const ValueId step = Build(ChildrenOf(index).back());
    return step ? dag_.Def(step).imm : 0;
  }

  const Area& AreaOf(const MatchStep& access) const {
    return subject_.InSpace(access.address_space);
  }

  // The address operand of an access.
  ValueId BuildAccessed(size_t index) {
    const MatchStep& step = steps_[index];
    const MatchStep& access = steps_[step.parent];
    const Use use = UseOf(index);
    const bool is_block = use.opcode == kBlockCopy || use.opcode == kBlockClear;
    const uint32_t bytes = is_block ? kBlockBytes : use.bytes;
    const Type type = !is_block && bytes == use.type.bytes() ? use.type : Type::Integer(8 * bytes);
    const Area& area = AreaOf(access);
    if (step.kind == Kind::kImmediate) return FixedAddress(step, area, type);
    const int64_t cell = area.address_space == 0
                             ? scaffold_.Cell(type, bytes, writes_)
                             : area.start + kWidestValue * (1 + chooser_.Pick(2));
    const int64_t distance = ComesFirst(access.update) ? DistanceOf(step.parent) : 0;
    return PointAt(index, area, cell - distance, is_block ? 1 : bytes);
  }

  ValueId FixedAddress(const MatchStep& step, const Area& area, Type type) {
    std::vector<uint64_t> addresses;
    for (const uint64_t first : free_scratch_) {
      bool fits =
          area.address_space == 0 && Accepts(subject_, step, SignExtend(first, step.type.bits()));
      for (uint64_t byte = 1; byte < type.bytes(); ++byte)
        fits = fits && std::ranges::count(free_scratch_, first + byte) != 0;
      if (fits) addresses.push_back(first);
    }
    if (addresses.empty()) return Fail("it needs a fixed address; see --self-test-scratch");
    const uint64_t address = chooser_.From(addresses);
    std::erase_if(free_scratch_, [&](uint64_t each) { return each - address < type.bytes(); });
    scaffold_.Cell(type, type.bytes(), writes_, address);
    return dag_.Constant(step.type, static_cast<int64_t>(address));
  }

  ValueId PointAt(size_t index, const Area& area, int64_t address, uint32_t bytes) {
    const MatchStep& step = steps_[index];
    if (step.kind == Kind::kRegister) return scaffold_.Pointer(area, address);
    if (step.kind == Kind::kSymbol) return scaffold_.SymbolLeaf(area, address);
    if (step.kind == Kind::kAddress)
      return AddressInMode(scaffold_, step.index, area, address, bytes, chooser_);
    if (step.kind == Kind::kNode && step.opcode == kAdd) {
      const std::vector<size_t> terms = ChildrenOf(index);
      const Kind second = steps_[terms[1]].kind;
      if (second == Kind::kImmediate || second == Kind::kRegister) {
        const ValueId offset =
            second == Kind::kImmediate ? Build(terms[1]) : scaffold_.Input(step.type, bytes);
        if (!offset) return {};
        const uint64_t distance = dag_.AsConstant(offset).value_or(bytes);
        const ValueId base =
            PointAt(terms[0], area, static_cast<int64_t>(address - distance), bytes);
        return base ? scaffold_.Node(kAdd, step.type, {base, offset}) : base;
      }
    }
    return Fail("its address is no address mode, register, symbol or sum of those");
  }

  // An address mode as a whole pattern.
  ValueId AddressRoot() {
    const Type type = steps_[0].type;
    const bool is_pointer = type == subject_.target.pointer_type();
    if (IsLeaf(pattern_.root) && !is_pointer) return Fail("no address has its type");
    if (pattern_.root == kSymbol) {
      const ValueId symbol = Symbol();
      instance_.results = {{symbol, &subject_.memory()}};
      return symbol;
    }
    const bool may_be_in_frame = is_pointer && pattern_.root == kAdd && chooser_.Pick(3) == 2;
    if (pattern_.root != kFrameIndex && !may_be_in_frame)
      return AddressArithmetic(scaffold_, pattern_.root, type, chooser_);

    // Nobody knows where the frame is, so the result must find what was stored there.
    const FrameId object =
        dag_.frame.objects.Add({.align = type.bytes(), .size = kFrameWords * type.bytes()});
    const int64_t offset = type.bytes() * (1 + chooser_.Random() % (kFrameWords - 1));
    const auto address = [&] {
      const ValueId start = dag_.Leaf(kFrameIndex, type, {.ref = object.index()});
      return may_be_in_frame ? scaffold_.Node(kAdd, type, {start, dag_.Constant(type, offset)})
                             : start;
    };
    const Type word = subject_.target.legal_integers()[0];
    const ValueId stored = scaffold_.Input(word);
    scaffold_.Access(kStore, Type(), {stored, address()}, word.bytes());
    const ValueId root = address();
    scaffold_.NameAddress(root, scaffold_.Name(stored));
    instance_.results = {{scaffold_.Access(kLoad, word, {scaffold_.Pin(root)}, word.bytes())}};
    return root;
  }

  const Pattern& pattern_;
  const absl::Span<const MatchStep> steps_;
  const bool shares_operands_;
  Chooser& chooser_;
  Scaffold& scaffold_;
  const Subject& subject_;
  Dag& dag_;

  std::vector<ValueId> values_;  // By step.
  std::vector<ValueId> shared_;
  std::vector<uint64_t> free_scratch_ = subject_.scratch;
  bool writes_ = false;
  Instance::Result updated_;  // The new value of a pointer that the access moves.
  Instance instance_;
  absl::Status status_;
};

}  // namespace

absl::StatusOr<Instance> Instantiate(const Pattern& pattern, bool shares_operands, Chooser& chooser,
                                     Scaffold& scaffold) {
  return Instantiator(pattern, shares_operands, chooser, scaffold).Run();
}

}  // namespace chaindag::selftest
