#include "chaindag/target/target.h"

#include <algorithm>
#include <bit>
#include <utility>

#include "absl/algorithm/container.h"

namespace chaindag {
namespace {

// Whether values should be in the class only while an instruction needs them there. A value needs a
// register of its class at every use, and an accumulator cannot hold two operands at once:
//
//     a:ACC = rotate b:ACC, c        if c is the result of another rotate, it must be copied out
bool IsScarce(const RegisterClassDesc& desc) {
  constexpr size_t kFewestRegisters = 4;
  return desc.registers.size() < kFewestRegisters;
}

}  // namespace

Target::Target(const TargetTables& tables, absl::Span<const std::string> features)
    : tables_(tables),
      features_(features.begin(), features.end()),
      members_(tables.classes.size()),
      superclasses_(tables.classes.size()),
      folds_(tables.instructions.size()) {
  for (const RegisterDesc& desc : tables.registers) {
    if (!desc.unit_list.empty())
      num_units_ = std::max<size_t>(num_units_, desc.unit_list.back() + 1);
  }
  first_classes_.fill(ClassId::kNone);
  for (size_t index = 0; index < tables.classes.size(); ++index) {
    const RegisterClassDesc& desc = tables.classes[index];
    for (const PhysReg member : desc.registers) {
      members_[index].set(static_cast<size_t>(member));
      ClassId& first = first_classes_[static_cast<size_t>(member)];
      first = std::min(first, static_cast<ClassId>(index));
    }
    if (desc.is_flags) class_flags_[index] = units(desc.registers[0]).first_word();
    flags_ |= class_flags_[index];
    for (const Type type : desc.types) {
      if (const size_t known = TypeIndex(type); known != types_.size()) {
        if (IsScarce(reg_class(type_classes_[known])) && !IsScarce(desc))
          type_classes_[known] = static_cast<ClassId>(index);
        continue;
      }
      types_.push_back(type);
      type_classes_.push_back(static_cast<ClassId>(index));
      if (type.is_integer() && !type.is_vector()) legal_integers_.push_back(type);
    }
  }
  for (size_t a = 0; a < members_.size(); ++a) {
    for (size_t b = 0; b < members_.size(); ++b)
      superclasses_[a][b] = (members_[a] & ~members_[b]).none();
  }
  // A machine without a flags register has compares too, inside larger patterns.
  if (!IsLegal(Type::Flags())) types_.push_back(Type::Flags());
  types_.emplace_back();
  std::ranges::sort(legal_integers_, [](Type a, Type b) { return a.bits() < b.bits(); });
  for (const PhysReg saved : convention().callee_saved) callee_saved_units_ |= units(saved);

  for (size_t index = 0; index < tables.nodes.size(); ++index) {
    if (!tables.nodes[index].intrinsic.empty())
      intrinsics_.insert_or_assign(tables.nodes[index].intrinsic, static_cast<TargetNodeId>(index));
  }

  FeatureMask missing = 0;
  for (size_t index = 0; index < tables.features.size(); ++index) {
    if (!absl::c_linear_search(features, tables.features[index]))
      missing |= FeatureMask{1} << index;
  }
  model_ = std::ranges::find_if(
      tables.models, [&](const MachineModel& model) { return (model.required & missing) == 0; });
  selections_.resize(types_.size() + 1);
  for (const Pattern& pattern : tables.patterns) {
    if ((pattern.required & missing) == 0) AddPattern(pattern);
  }
  ListVectors();
  for (const FoldDesc& fold : tables.folds) {
    if ((instr(fold.memory_form).required & missing) != 0) continue;
    folds_[fold.register_form].push_back(&fold);
    folds_[fold.memory_form].push_back(&fold);
  }
}

// Each element's first vector type holds values, and so does one that can be made of two such.
void Target::ListVectors() {
  for (const Type type : types_) {
    if (type.is_vector() && VectorOf(type.element()).is_none()) legal_vectors_.push_back(type);
  }
  for (size_t next = 0; next < legal_vectors_.size(); ++next) {
    const Type half = legal_vectors_[next];
    const Type whole = Type::Vector(half.element(), 2 * half.lanes());
    if (IsLegal(whole) && IsLegal(Opcode::kConcat, whole, half)) legal_vectors_.push_back(whole);
  }
}

// What the pattern says of the machine as a whole.
void Target::NoteAbilities(const Pattern& pattern) {
  using enum Opcode;
  const MatchStep& root = pattern.match[0];
  has_pairs_ |= pattern.root == kPair;
  if (root.ordered_only) {
    ordered_accesses_.emplace_back(pattern.root, root.memory_bytes);
  } else if (root.update != AddressUpdate::kNone) {
    updates_addresses_ = true;
  } else if ((pattern.root == kLoad || pattern.root == kStore) && root.memory_bytes < 64) {
    // A word that only a symbol or a constant can address is no use with other pointers.
    const auto is_fixed_address = [&](const MatchStep& step) {
      return step.parent == 0 && step.operand == (pattern.root == kStore ? 1 : 0) &&
             (step.kind == MatchStep::Kind::kSymbol || step.kind == MatchStep::Kind::kImmediate);
    };
    if (root.address_space == 0 && absl::c_any_of(pattern.match.subspan(1), is_fixed_address))
      return;
    access_widths_[root.address_space][pattern.root == kStore ? 1 : 0] |= uint64_t{1}
                                                                          << root.memory_bytes;
  }
  for (const MatchStep& step : pattern.match.subspan(1)) {
    const Opcode parent = pattern.match[step.parent].opcode;
    if ((parent == kCmpU || parent == kCmpS || parent == kCmpF) && step.operand == 1 &&
        step.kind == MatchStep::Kind::kRegister) {
      compared_types_ |= uint64_t{1} << TypeIndex(step.type);
    }
  }
}

void Target::AddPattern(const Pattern& pattern) {
  NoteAbilities(pattern);
  using Kind = MatchStep::Kind;
  const MatchStep& root = pattern.match[0];
  Selection& selection = selections_[TypeIndex(root.type)][static_cast<size_t>(pattern.root)];
  selection.patterns.push_back(&pattern);
  if (pattern.root == Opcode::kBr) jump_ = pattern.emit.back().opcode;

  if (pattern.root == Opcode::kSextInReg && pattern.match.size() == 3 &&
      pattern.match[1].kind == Kind::kRegister && pattern.match[2].kind == Kind::kImmediate) {
    const MatchStep& width = pattern.match[2];
    for (int64_t bits = std::max<int64_t>(width.min, 1); bits <= width.max && bits < 64; ++bits) {
      if ((bits & width.mask) == width.match) selection.extended_widths |= uint64_t{1} << bits;
    }
  }

  if (root.kind != Kind::kNode || root.plain_only || root.address_space != 0 ||
      root.update != AddressUpdate::kNone) {
    return;
  }
  Type operand;
  uint32_t conditions = 0;
  for (const MatchStep& step : pattern.match.subspan(1)) {
    const bool matches_anything = step.kind == Kind::kRegister || step.kind == Kind::kFlags ||
                                  step.kind == Kind::kAddress || step.kind == Kind::kBlock ||
                                  step.kind == Kind::kCondition;
    if (!matches_anything) return;
    if (step.kind == Kind::kRegister && operand.is_none()) operand = step.type;
    for (size_t cond = 0; step.kind == Kind::kCondition && cond < kNumConds; ++cond) {
      const bool fits =
          step.min == step.max ? std::cmp_equal(cond, step.min) : Has(static_cast<Cond>(cond));
      if (fits) conditions |= 1U << cond;
    }
  }
  selection.conditions |= conditions;
  if (!std::has_single_bit(conditions))
    selection.legal_operands |= uint64_t{1} << TypeIndex(operand);
}

bool Target::TakesConstant(Opcode opcode, Type type, int64_t constant) const {
  return absl::c_any_of(PatternsFor(opcode, type), [&](const Pattern* pattern) {
    if (pattern->match.size() != 3 || pattern->match[1].kind != MatchStep::Kind::kRegister)
      return false;
    const MatchStep& step = pattern->match[2];
    return step.kind == MatchStep::Kind::kImmediate && step.index == 0 && step.min <= constant &&
           constant <= step.max && (constant & step.mask) == step.match;
  });
}

bool Target::HasOrderedAccess(Opcode opcode, uint64_t bytes) const {
  return absl::c_linear_search(ordered_accesses_, std::pair(opcode, bytes));
}

const AddressSpaceDesc* Target::FindSpace(unsigned number) const {
  const auto* found = std::ranges::find(tables_.address_spaces, number, &AddressSpaceDesc::number);
  return found != tables_.address_spaces.end() ? found : nullptr;
}

uint8_t Target::jump_table_space() const {
  const auto* found =
      std::ranges::find(tables_.address_spaces, true, &AddressSpaceDesc::holds_jump_tables);
  return found != tables_.address_spaces.end() ? found->number : 0;
}

TargetNames Target::names() const {
  return {.reg = [this](PhysReg id) { return reg(id).name; },
          .instruction = [this](unsigned opcode) { return instr(opcode).name; },
          .reg_class = [this](ClassId id) { return reg_class(id).name; },
          .units = [this](PhysReg id) { return units(id); },
          .num_regs = static_cast<unsigned>(tables_.registers.size()),
          .num_instructions = static_cast<unsigned>(tables_.instructions.size()),
          .num_classes = static_cast<unsigned>(tables_.classes.size()),
          .pointer_type = pointer_type(),
          .nodes = tables_.nodes};
}

std::optional<TargetNodeId> Target::FindNode(absl::string_view name) const {
  const auto* found = std::ranges::find(tables_.nodes, name, &TargetNodeDesc::name);
  if (found == tables_.nodes.end()) return std::nullopt;
  return static_cast<TargetNodeId>(found - tables_.nodes.begin());
}

bool Target::NeedsParticularRegisters(MachineOpcode opcode) const {
  const auto is_particular = [&](const OperandDesc& operand) {
    const bool has_class =
        operand.kind != OperandDesc::Kind::kOptionalDef && operand.reg_class != ClassId::kNone;
    return operand.kind == OperandDesc::Kind::kFixedRegister ||
           (has_class && IsScarce(reg_class(operand.reg_class)));
  };
  return (instr(opcode).defs & ~flags_units()) != 0 ||
         absl::c_any_of(instr(opcode).operands, is_particular);
}

ClassId Target::Narrower(ClassId value_class, ClassId wanted) const {
  if (IsSubclass(value_class, wanted))
    return IsScarce(reg_class(value_class)) ? ClassId::kNone : value_class;
  const bool same_size = reg_class(value_class).spill_size == reg_class(wanted).spill_size;
  return same_size && IsSubclass(wanted, value_class) && !IsScarce(reg_class(wanted))
             ? wanted
             : ClassId::kNone;
}

const FoldDesc* Target::FoldOf(MachineOpcode register_form, unsigned position) const {
  for (const FoldDesc* fold : folds_[register_form]) {
    if (fold->register_form == register_form && fold->position == position) return fold;
  }
  return nullptr;
}

const FoldDesc* Target::UnfoldOf(MachineOpcode memory_form) const {
  for (const FoldDesc* fold : folds_[memory_form]) {
    if (fold->memory_form == memory_form) return fold;
  }
  return nullptr;
}

bool Target::NamesLibcall(absl::string_view standard) const {
  return std::ranges::count(tables_.libcalls, standard, &chaindag::LibcallName::standard) != 0;
}

absl::string_view Target::LibcallName(absl::string_view standard) const {
  for (const auto& libcall : tables_.libcalls) {
    if (libcall.standard == standard) return libcall.name;
  }
  return standard;
}

}  // namespace chaindag
