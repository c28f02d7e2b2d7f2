// A machine's tables, with the indexes that the compiler's questions need.

#ifndef CHAINDAG_TARGET_TARGET_H_
#define CHAINDAG_TARGET_TARGET_H_

#include <array>
#include <bitset>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/container/inlined_vector.h"
#include "chaindag/dag/mem_operand.h"
#include "chaindag/dag/print.h"
#include "chaindag/target/tables.h"

namespace chaindag {

// Immutable, so any number of compilers may share one.
class Target {
 public:
  // What the tables point to must outlive it. Features that they do not know are ignored.
  explicit Target(const TargetTables& tables, absl::Span<const std::string> features = {});

  const TargetTables& tables() const { return tables_; }
  const MachineProperties& properties() const { return tables_.properties; }
  const CallingConv& convention() const { return tables_.convention; }
  Type pointer_type() const { return tables_.properties.pointer_type; }
  // The largest factor of an index that is left for an address mode to take.
  uint32_t max_scale() const { return tables_.properties.max_scale; }
  TargetNames names() const;
  // Those that it was given.
  absl::Span<const std::string> features() const { return features_; }

  // ---- Registers ----

  const RegisterDesc& reg(PhysReg id) const { return tables_.registers[static_cast<size_t>(id)]; }
  const UnitMask& units(PhysReg id) const { return reg(id).units; }
  UnitList unit_list(PhysReg id) const { return reg(id).unit_list; }
  size_t num_units() const { return num_units_; }
  // None if it has no such part.
  PhysReg SubRegister(PhysReg id, SubRegIndex index) const { return reg(id).sub_registers[index]; }
  const RegisterClassDesc& reg_class(ClassId id) const {
    return tables_.classes[static_cast<size_t>(id)];
  }
  bool Contains(ClassId id, PhysReg member) const {
    return members_[static_cast<size_t>(id)][static_cast<size_t>(member)];
  }
  // Whether every register of `a` is in `b`.
  bool IsSubclass(ClassId a, ClassId b) const {
    return superclasses_[static_cast<size_t>(a)][static_cast<size_t>(b)];
  }
  // The class in which a value of `value_class` can serve as one of `wanted` too. None if there is
  // no such class, or it has so few registers that the value had better be copied.
  ClassId Constrain(ClassId value_class, ClassId wanted) const {
    return value_class == wanted ? wanted : Narrower(value_class, wanted);
  }
  // The first class that holds the type, or the register. None if there is none.
  ClassId ClassFor(Type type) const {
    const size_t index = TypeIndex(type);
    return index < type_classes_.size() ? type_classes_[index] : ClassId::kNone;
  }
  ClassId ClassFor(PhysReg member) const { return first_classes_[static_cast<size_t>(member)]; }
  UnitMask callee_saved_units() const { return callee_saved_units_; }
  UnitMask flags_units() const { return flags_; }
  FlagsMask flags_mask() const { return flags_; }
  // Those of the class's one register, if it is a flags class.
  FlagsMask flags_mask(ClassId id) const { return class_flags_[static_cast<size_t>(id)]; }

  // ---- Memory ----

  // Null for space 0, and for one that the description does not declare.
  const AddressSpaceDesc* FindSpace(unsigned number) const;
  uint8_t jump_table_space() const;
  // Whether some pattern loads, or stores, so many bytes in the address space.
  bool HasAccess(bool writes, unsigned bytes, uint8_t space) const {
    return bytes < 64 && (access_widths_[space][writes ? 1 : 0] >> bytes & 1) != 0;
  }
  // Whether the access is one that only a pattern with IsOrdered matches, so that it needs no
  // fence.
  bool OrdersItself(Opcode opcode, Ordering ordering, uint64_t bytes) const {
    return ordering > Ordering::kMonotonic && HasOrderedAccess(opcode, bytes);
  }
  // Whether some pattern has an access that moves its pointer.
  bool updates_addresses() const { return updates_addresses_; }

  // ---- Instructions ----

  const InstrDesc& instr(MachineOpcode opcode) const { return tables_.instructions[opcode]; }
  // Null if it has none.
  const EncodingDesc* encoding(MachineOpcode opcode) const {
    const absl::Span<const EncodingDesc> all = tables_.encodings;
    return opcode < all.size() && all[opcode].exists() ? &all[opcode] : nullptr;
  }
  // Whether it takes registers that the allocator has little or no choice of.
  bool NeedsParticularRegisters(MachineOpcode opcode) const;
  // The unconditional branch.
  MachineOpcode jump() const { return jump_; }
  // The fold in which the instruction is the register form, or the memory form. Null if none.
  const FoldDesc* FoldOf(MachineOpcode register_form, unsigned position) const;
  const FoldDesc* UnfoldOf(MachineOpcode memory_form) const;

  // ---- The machine's own nodes ----

  // By the name of its record, and by its name as an intrinsic.
  std::optional<TargetNodeId> FindNode(absl::string_view name) const;
  std::optional<TargetNodeId> FindIntrinsic(absl::string_view name) const {
    if (intrinsics_.empty()) return std::nullopt;
    const auto found = intrinsics_.find(name);
    return found != intrinsics_.end() ? std::optional(found->second) : std::nullopt;
  }

  // ---- Timing ----

  const MachineModel& model() const { return *model_; }
  const TimingDesc& timing(MachineOpcode opcode) const { return model_->timings[opcode]; }

  // ---- What is legal ----

  bool IsLegal(Type type) const { return ClassFor(type) != ClassId::kNone; }
  // Narrowest first.
  absl::Span<const Type> legal_integers() const { return legal_integers_; }
  // The shortest legal vector of these elements that has so many lanes, or else the longest. None
  // if there is none.
  Type VectorOf(Type element, unsigned lanes = 1) const {
    Type found;
    for (const Type vector : legal_vectors_) {
      if (vector.element() == element && (found.is_none() || found.lanes() < lanes)) found = vector;
    }
    return found;
  }
  // The type of a legal vector's halves, if they are legal vectors too. Otherwise none.
  Type HalfVector(Type vector) const {
    const Type half = VectorOf(vector.element(), vector.lanes() / 2);
    return half.lanes() < vector.lanes() ? half : Type();
  }
  // Whether some pattern selects the node with all its operands in registers. `result` is the
  // type of its first result, or none; `operand` that of its first operand in a register, or none.
  bool IsLegal(Opcode opcode, Type result, Type operand) const {
    return (SelectionFor(opcode, result).legal_operands >> TypeIndex(operand) & 1) != 0;
  }
  bool IsLegal(Opcode opcode, Type type) const { return IsLegal(opcode, type, type); }
  // Whether some pattern selects the node with a register and then this constant.
  bool TakesConstant(Opcode opcode, Type type, int64_t constant) const;
  // Whether some pattern compares two registers of this integer type, alone or for a reader.
  bool Compares(Type type) const { return (compared_types_ >> TypeIndex(type) & 1) != 0; }
  // The type of its halves, if registers hold it as a pair. Otherwise none.
  Type HalfOf(Type type) const {
    if (!has_pairs_ || !type.is_integer() || type.is_vector()) return {};
    const Type half = Type::Integer(type.bits() / 2);
    return IsLegal(Opcode::kPair, type, half) ? half : Type();
  }
  bool has_pairs() const { return has_pairs_; }
  // Whether a pattern sign-extends the lowest `bits` bits of a register.
  bool HasSignExtension(Type type, unsigned bits) const {
    return (SelectionFor(Opcode::kSextInReg, type).extended_widths >> bits & 1) != 0;
  }
  // Whether some pattern selects the node under this condition, with the rest in registers.
  bool HasCondition(Opcode opcode, Type result, Cond cond) const {
    return (SelectionFor(opcode, result).conditions >> static_cast<unsigned>(cond) & 1) != 0;
  }
  bool Has(Cond cond) const { return !spelling(cond).empty(); }
  absl::string_view spelling(Cond cond) const {
    return tables_.conditions[static_cast<size_t>(cond)];
  }
  absl::string_view LibcallName(absl::string_view standard) const;
  // Whether the description lists it, under any name.
  bool NamesLibcall(absl::string_view standard) const;

  // The patterns to try on a node, best first.
  absl::Span<const Pattern* const> PatternsFor(Opcode opcode, Type result) const {
    return SelectionFor(opcode, result).patterns;
  }

 private:
  static constexpr size_t kMaxClasses = 256;

  struct Selection {
    std::vector<const Pattern*> patterns;
    uint64_t legal_operands = 0;   // A bit for each TypeIndex.
    uint64_t extended_widths = 0;  // A bit for each width, for sext_inreg.
    uint32_t conditions = 0;       // A bit for each Cond.
  };

  // One past the last for a type that is not legal.
  size_t TypeIndex(Type type) const {
    size_t index = 0;
    while (index < types_.size() && types_[index] != type) ++index;
    return index;
  }
  const Selection& SelectionFor(Opcode opcode, Type result) const {
    return selections_[TypeIndex(result)][static_cast<size_t>(opcode)];
  }
  ClassId Narrower(ClassId value_class, ClassId wanted) const;
  bool HasOrderedAccess(Opcode opcode, uint64_t bytes) const;
  void ListVectors();
  void AddPattern(const Pattern& pattern);
  void NoteAbilities(const Pattern& pattern);

  // These are asked about every operand, so they lie behind no pointer.
  const TargetTables tables_;
  std::array<FlagsMask, kMaxClasses> class_flags_ = {};
  std::array<ClassId, kMaxPhysRegs> first_classes_;

  std::vector<std::string> features_;
  const MachineModel* model_ = nullptr;
  std::vector<std::bitset<kMaxPhysRegs>> members_;
  std::vector<std::bitset<kMaxClasses>> superclasses_;
  std::vector<Type> types_;  // The legal ones, flags, and none.
  std::vector<ClassId> type_classes_;
  std::vector<Type> legal_integers_;
  std::vector<Type> legal_vectors_;  // Each follows its half.
  std::vector<std::array<Selection, kNumOpcodes>> selections_;
  std::vector<absl::InlinedVector<const FoldDesc*, 2>> folds_;  // By either form.
  absl::flat_hash_map<absl::string_view, TargetNodeId> intrinsics_;
  UnitMask callee_saved_units_ = 0;
  FlagsMask flags_ = 0;
  size_t num_units_ = 0;
  MachineOpcode jump_ = kNoOpcode;
  // By address space, for loads and for stores: a bit for each number of bytes.
  std::array<std::array<uint64_t, 2>, 256> access_widths_ = {};
  std::vector<std::pair<Opcode, uint64_t>> ordered_accesses_;  // With their bytes.
  uint64_t compared_types_ = 0;                                // A bit for each TypeIndex.
  bool has_pairs_ = false;
  bool updates_addresses_ = false;
};

}  // namespace chaindag

#endif  // CHAINDAG_TARGET_TARGET_H_
