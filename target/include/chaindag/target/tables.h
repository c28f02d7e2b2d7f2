// A machine's description as plain tables.
//
// They point at each other by index and own nothing, so the same structures serve as constants
// that chaindag-tblgen writes and as the result of reading a .td file at run time. machine.td
// documents the fields under their TableGen names.

#ifndef CHAINDAG_TARGET_TABLES_H_
#define CHAINDAG_TARGET_TABLES_H_

#include <cstdint>

#include "absl/strings/string_view.h"
#include "absl/types/span.h"
#include "chaindag/dag/ids.h"
#include "chaindag/dag/opcode.h"
#include "chaindag/dag/target_node.h"
#include "chaindag/dag/type.h"
#include "chaindag/target/encoding.h"

namespace chaindag {

// An index into the table of instructions.
using MachineOpcode = uint16_t;
inline constexpr MachineOpcode kNoOpcode = UINT16_MAX;

// The first instructions of every machine.
enum Pseudo : MachineOpcode {
  kCopy,           // to, from; and perhaps another such two, which move at the same time
  kImplicitDef,    // to
  kExtractSubreg,  // These two occur only in patterns, and become copies.
  kRegSequence,
  kSpill,      // from, slot
  kReload,     // to, slot
  kInlineAsm,  // the asm block's index, then one operand for each of the block's
  kMarker,     // Keeps a memory operand's place in the order.
  kUnreachable,
  kLabel,    // symbol
  kLiteral,  // label, value, the padding before it
  kNumPseudos,
};

inline constexpr uint8_t kFirstAsmOperand = 1;

// An index into the table of sub-register indices, where 0 means the whole register.
using SubRegIndex = uint8_t;
// One bit for each of the machine's features.
using FeatureMask = uint32_t;
inline constexpr uint8_t kNoIndex = UINT8_MAX;

struct RegisterDesc {
  absl::string_view name;
  absl::string_view asm_name;
  UnitMask units = 0;
  int dwarf_number = -1;
  absl::Span<const PhysReg> sub_registers;  // By SubRegIndex.
  UnitList unit_list;                       // The same as `units`.
  int32_t encoding = kNoEncoding;
};

struct RegisterClassDesc {
  absl::string_view name;
  absl::Span<const Type> types;  // With those of its views.
  absl::Span<const PhysReg> registers;
  uint32_t spill_size = 0;
  // The class of one flags register. Its `load` restores it, and its `store` saves it, through
  // another register.
  bool is_flags = false;
  MachineOpcode copy = kNoOpcode;
  MachineOpcode load = kNoOpcode;
  MachineOpcode store = kNoOpcode;
};

struct OperandDesc {
  enum class Kind : uint8_t {
    kRegister,
    kFixedRegister,
    kOptionalDef,
    kImmediate,
    kAddress,  // Three machine operands: base, index and displacement.
    kSymbol,
    kCondition,
    kBlock,
  };

  Kind kind = Kind::kRegister;
  uint8_t position = 0;                // Of its first machine operand.
  ClassId reg_class = ClassId::kNone;  // For an address, that of its base, or none for any.
  PhysReg reg = PhysReg::kNone;        // A fixed register, or an optional def's default.
  SubRegIndex view = 0;
  uint8_t mode = 0;            // Of an address.
  uint8_t tied_to = kNoIndex;  // On an input: the output that shares its register.
  bool early_clobber = false;
  absl::string_view suffix;  // Of an optional def.
  ClassId index_class = ClassId::kNone;
};

// Literal text, then perhaps an operand.
struct AsmPiece {
  absl::string_view text;
  uint8_t operand = kNoIndex;
  SubRegIndex view = 0;
  bool inverse = false;
  char modifier = 0;       // For the back end.
  bool predicate = false;  // In place of an operand.
};

// Two inputs that may change places, if the condition (where there is one) is inverted.
struct Commutation {
  uint8_t first = kNoIndex;  // All three are positions of machine operands.
  uint8_t second = kNoIndex;
  uint8_t condition = kNoIndex;
};

// Turns a constant, a symbol or an address's displacement into another.
struct OperandTransform {
  enum class Kind : uint8_t {
    kNone,
    kNegated,
    kInverted,
    kTrailingZeros,
    kSetBits,
    kLeadingZeros,
    kBits,
    kOffset,
    kVariant,
  };

  Kind kind = Kind::kNone;
  uint8_t shift = 0;
  uint8_t width = 0;
  bool is_signed = false;
  int32_t value = 0;  // The bias, the offset or the variant.
};

// One machine operand of an instruction in an expansion.
struct ExpansionOperand {
  enum class Kind : uint8_t {
    kOwn,
    kImmediate,
    kRegister,
    kCondition,
    // These occur only in an EncodedAs.
    kInverse,  // Of its own condition.
    kStart,
    kEnd,
  };

  Kind kind = Kind::kOwn;
  SubRegIndex view = 0;
  OperandTransform transform;
  // The position of the expanded instruction's machine operand; or the number, PhysReg or Cond.
  int64_t value = 0;
};

struct ExpansionStep {
  MachineOpcode opcode = kNoOpcode;
  absl::Span<const ExpansionOperand> operands;
};

// One step of an EncodedAs.
struct EncodingStep {
  bool is_format = false;
  uint16_t index = 0;  // Of a Format, or else of an instruction.
  absl::Span<const ExpansionOperand> operands;
};

struct EncodingDesc {
  // Its Inst, if it has one: the bytes in that, which bits are fixed, their values, and the rest.
  uint8_t size = 0;
  uint64_t mask = 0;
  uint64_t bits = 0;
  absl::Span<const FieldDesc> fields;
  absl::Span<const EncodingStep> steps;  // In place of those.
  bool is_added = false;                 // By ExtendDescription, so no assembler need know it.

  bool exists() const { return size != 0 || !steps.empty(); }
};

// What an unwinder learns from a register and an offset.
enum class FrameRule : uint8_t {
  kNone,
  kBase,   // Their sum is the caller's stack pointer (the canonical frame address).
  kSaved,  // The register is saved at that offset from there.
};

struct InstrDesc {
  absl::string_view name;
  absl::Span<const OperandDesc> operands;  // Outputs first.
  uint8_t num_outputs = 0;
  uint8_t num_machine_operands = 0;
  absl::Span<const AsmPiece> assembly;
  UnitMask defs = 0;  // For a call, with all that the convention does not preserve.
  UnitMask uses = 0;
  uint8_t latency = 1;
  bool is_call = false;
  bool is_terminator = false;
  bool is_exit = false;  // A return or a tail call.
  bool repeats_access = false;
  Commutation commutation;
  FeatureMask required = 0;
  bool is_predicable = false;
  bool is_predicated = false;
  uint8_t size = 0;
  int32_t min_reach = 0;
  int32_t max_reach = 0;  // 0 if it is no branch, or reaches anywhere.
  MachineOpcode far_form = kNoOpcode;
  uint32_t literal_reach = 0;
  MachineOpcode far_compare = kNoOpcode;
  MachineOpcode untied_form = kNoOpcode;
  uint32_t result_conditions = 0;  // A bit for each Cond.
  static_assert(kNumConds <= 32);
  absl::Span<const ExpansionStep> expansion;  // In place of `assembly`.
  uint8_t delay_slots = 0;                    // `size` includes them.
  FrameRule frame_rule = FrameRule::kNone;
  UnitMask own_defs = 0;  // Without what a callee may overwrite.

  // Whether its flags answer the condition as a compare of its first result with zero would.
  bool TestsResult(Cond cond) const {
    return (result_conditions >> static_cast<unsigned>(cond) & 1) != 0;
  }
};

// Two forms of one instruction: `load` followed by `register_form` does what `memory_form` does.
struct FoldDesc {
  MachineOpcode register_form = kNoOpcode;
  MachineOpcode memory_form = kNoOpcode;
  MachineOpcode load = kNoOpcode;
  uint8_t position = 0;  // Of the register in one, and of the address in the other.
  uint8_t bytes = 0;
  Type type;
};

struct AddressSpaceDesc {
  uint8_t number = 0;
  absl::string_view section;
  bool is_separate = false;
  bool holds_jump_tables = false;
};

// How an access changes the register that holds its address.
enum class AddressUpdate : uint8_t {
  kNone,
  kPostIncrement,
  kPreDecrement,
  kPostIndexed,
  kPreIndexed
};
// Whether the step is an operand of the pattern, and not the width of the access.
constexpr bool IsIndexed(AddressUpdate update) {
  return update == AddressUpdate::kPostIndexed || update == AddressUpdate::kPreIndexed;
}
// Whether the register changes before the access.
constexpr bool ComesFirst(AddressUpdate update) {
  return update == AddressUpdate::kPreDecrement || update == AddressUpdate::kPreIndexed;
}

// One node or leaf of a pattern's tree. Parents come before their children.
struct MatchStep {
  enum class Kind : uint8_t {
    kNode,
    kRegister,
    kProducedBy,  // A register, whose node is one of `opcodes`.
    kFlags,
    kImmediate,
    kSymbol,
    kAddress,
    kCondition,  // Any from `min` to `max`.
    kBlock,
    kSame,  // The value that step `index` matched.
  };

  Kind kind = Kind::kNode;
  uint8_t parent = 0;
  uint8_t operand = 0;  // Among the parent's data operands.
  uint8_t index = 0;    // An address mode, a symbol variant, a shape, a flags class or a step.
  Opcode opcode = Opcode::kEntryToken;
  uint8_t memory_bytes = 0;
  bool plain_only = false;
  bool aligned_only = false;
  Type type;
  absl::Span<const Opcode> opcodes;
  int64_t min = 0;  // On a target node, this and `max` are its index.
  int64_t max = 0;
  int64_t mask = 0;
  int64_t match = 0;
  uint8_t address_space = 0;
  AddressUpdate update = AddressUpdate::kNone;
  bool ordered_only = false;
};

struct EmitOperand {
  enum class Kind : uint8_t { kMatched, kEmitted, kLiteral };

  Kind kind = Kind::kMatched;
  OperandTransform transform;
  int64_t value = 0;  // A match step, an earlier emit step, or the literal.
};

struct EmitStep {
  MachineOpcode opcode = kNoOpcode;
  absl::Span<const EmitOperand> inputs;
};

struct Pattern {
  Opcode root = Opcode::kEntryToken;
  absl::Span<const MatchStep> match;
  // The outputs of the last instruction are the root's results, in order.
  absl::Span<const EmitStep> emit;
  bool repeats_access = false;
  FeatureMask required = 0;
  absl::string_view place;  // "file.td:12".
};

inline constexpr size_t kMaxExecutionUnits = 32;

struct ExecutionUnitDesc {
  absl::string_view name;
  uint8_t count = 1;
};

struct UnitUse {
  uint8_t unit = 0;
  uint8_t cycles = 1;
};

struct TimingDesc {
  // For each declared machine operand: an output's latency, or an input's ReadAdvance.
  absl::Span<const uint8_t> operand_cycles;
  absl::Span<const UnitUse> units;
  uint8_t defs_latency = 0;  // Of the registers in its Defs.
  uint8_t latency = 0;       // The longest of all.
  uint8_t slots = 1;
  bool begins_group = false;
  bool ends_group = false;
};

// Where scheduling after allocation goes: nowhere, before branches are relaxed, or last of all.
enum class PostRaScheduling : uint8_t { kOff, kStandard, kLate };

struct MachineModel {
  FeatureMask required = 0;
  uint8_t issue_width = 1;
  PostRaScheduling post_ra_scheduling = PostRaScheduling::kOff;
  absl::Span<const ExecutionUnitDesc> units;
  absl::Span<const TimingDesc> timings;  // By opcode.
};

struct PassIn {
  absl::Span<const Type> types;
  absl::Span<const PhysReg> registers;
  bool only_named = false;
};

struct CallingConv {
  absl::Span<const PassIn> arguments;
  absl::Span<const PassIn> results;
  absl::Span<const PhysReg> callee_saved;
  uint32_t slot_size = 0;
  uint32_t stack_align = 0;
  Type vector_carrier;
  PhysReg vararg_count = PhysReg::kNone;
  bool returns_hidden_pointer = false;
  bool registers_precede_stack = false;
  bool varargs_on_stack = false;
  bool caller_copies_aggregates = false;
  bool wide_scalars_by_reference = false;
  bool extends_to_slot = false;
  uint32_t callee_area = 0;
  Type promote_to;
  bool aligns_pairs = false;
};

struct LibcallName {
  absl::string_view standard;
  absl::string_view name;
};

struct MachineProperties {
  Type pointer_type;
  bool big_endian = false;
  PhysReg stack_pointer = PhysReg::kNone;
  bool compares_by_borrow = false;
  bool unaligned_access = false;
  uint32_t max_atomic_bits = 0;
  bool total_store_order = false;
  uint32_t max_inline_stores = 0;
  uint32_t load_latency = 0;
  ClassId address_registers = ClassId::kNone;
  uint32_t min_atomic_update_bits = 0;
  uint32_t longest_instruction = 0;
  uint32_t max_scale = 0;
  uint32_t round_bounds = 0;
  MachineOpcode delay_slot_nop = kNoOpcode;
  uint16_t elf_machine = 0;
  int32_t return_column = -1;
};

struct DescriptionFile {
  absl::string_view name;  // Without its folder.
  absl::string_view text;
};

struct TargetTables {
  absl::string_view name;
  MachineProperties properties;
  CallingConv convention;
  absl::Span<const absl::string_view> features;
  absl::Span<const absl::string_view> sub_reg_indices;
  absl::Span<const absl::string_view> address_modes;
  absl::Span<const absl::string_view> conditions;  // By Cond. Empty where it lacks one.
  absl::Span<const LibcallName> libcalls;
  absl::Span<const RegisterDesc> registers;
  absl::Span<const RegisterClassDesc> classes;
  absl::Span<const TargetNodeDesc> nodes;
  absl::Span<const InstrDesc> instructions;
  absl::Span<const FoldDesc> folds;
  absl::Span<const Pattern> patterns;     // In the order in which they are tried.
  absl::Span<const MachineModel> models;  // The last requires nothing.
  // The description and all that it includes, as the parser met them, for ExtendDescription.
  absl::Span<const DescriptionFile> files;
  absl::Span<const AddressSpaceDesc> address_spaces;  // Without space 0.
  // These are all empty if no instruction has an encoding.
  absl::Span<const EncodingDesc> encodings;       // By opcode.
  absl::Span<const int32_t> condition_encodings;  // By Cond.
  absl::Span<const FixupDesc> fixups;
  absl::Span<const absl::string_view> formats;
};

}  // namespace chaindag

#endif  // CHAINDAG_TARGET_TABLES_H_
