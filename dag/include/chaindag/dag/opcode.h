// The operations that a DAG can hold, and the conditions that it can test.

#ifndef CHAINDAG_DAG_OPCODE_H_
#define CHAINDAG_DAG_OPCODE_H_

#include <cstdint>
#include <optional>

#include "absl/strings/string_view.h"
#include "absl/types/span.h"
#include "chaindag/dag/type.h"

namespace chaindag {

// X(enumerator, name in dumps and patterns, signature, properties)
//
// A signature is "results:operands", chains and glue left out, with a letter for each value:
//   I, J  an integer type       F, G  a float type       T, U  any data type
//   f     the flags             c     a condition        b     a block
// Equal letters are equal types. "*" stands for a list that the node itself decides.
// clang-format off
#define CHAINDAG_OPCODES(X)                                                                     \
  /* Leaves. They belong to no block. */                                                        \
  X(kEntryToken,    "EntryToken",    ":",        kLeaf)                                         \
  X(kUndef,         "undef",         "T:",       kLeaf)                                         \
  X(kConstant,      "Constant",      "I:",       kLeaf)  /* imm, sign-extended */               \
  X(kFloatZero,     "fzero",         "F:",       kLeaf)  /* other floats are loaded */          \
  X(kVectorZero,    "vzero",         "T:",       kLeaf)  /* other vectors are loaded */         \
  X(kSymbol,        "Symbol",        "I:",       kLeaf)  /* ref + imm, under a variant */       \
  X(kFrameIndex,    "FrameIndex",    "I:",       kLeaf)  /* ref */                              \
  X(kCondition,     "Condition",     "c:",       kLeaf)  /* imm */                              \
  X(kBlock,         "Block",         "b:",       kLeaf)  /* ref */                              \
  /* Structure. */                                                                              \
  X(kTokenFactor,   "TokenFactor",   "*",        kNoProperty)                                   \
  X(kPhi,           "phi",           "T:",       kUnique)                                       \
  X(kCopyFromReg,   "CopyFromReg",   "T:",       kUnique)  /* imm is the register */            \
  X(kCopyToReg,     "CopyToReg",     ":T",       kUnique)                                       \
  X(kMachine,       "Machine",       "*",        kUnique)  /* imm is a target's instruction */  \
  X(kInlineAsm,     "inlineasm",     "*",        kUnique)  /* imm indexes the asm blocks */     \
  /* Integers. A shift by the width or more gives any value. */                                 \
  X(kAdd,           "add",           "I:II",     kCommutes)                                     \
  X(kSub,           "sub",           "I:II",     kNoProperty)                                   \
  X(kMul,           "mul",           "I:II",     kCommutes)                                     \
  X(kMulHighU,      "mulhu",         "I:II",     kCommutes)                                     \
  X(kMulHighS,      "mulhs",         "I:II",     kCommutes)                                     \
  X(kMulWideU,      "umul_lohi",     "II:II",    kCommutes)                                     \
  X(kSDiv,          "sdiv",          "I:II",     kNoProperty)  /* divisions take a chain */     \
  X(kUDiv,          "udiv",          "I:II",     kNoProperty)                                   \
  X(kSRem,          "srem",          "I:II",     kNoProperty)                                   \
  X(kURem,          "urem",          "I:II",     kNoProperty)                                   \
  X(kSDivRem,       "sdivrem",       "II:II",    kNoProperty)                                   \
  X(kUDivRem,       "udivrem",       "II:II",    kNoProperty)                                   \
  X(kAnd,           "and",           "I:II",     kCommutes)                                     \
  X(kOr,            "or",            "I:II",     kCommutes)                                     \
  X(kXor,           "xor",           "I:II",     kCommutes)                                     \
  X(kShl,           "shl",           "I:II",     kNoProperty)                                   \
  X(kSrl,           "srl",           "I:II",     kNoProperty)                                   \
  X(kSra,           "sra",           "I:II",     kNoProperty)                                   \
  X(kRotl,          "rotl",          "I:II",     kNoProperty)  /* modulo the width */           \
  X(kRotr,          "rotr",          "I:II",     kNoProperty)                                   \
  X(kSMin,          "smin",          "I:II",     kCommutes)                                     \
  X(kSMax,          "smax",          "I:II",     kCommutes)                                     \
  X(kUMin,          "umin",          "I:II",     kCommutes)                                     \
  X(kUMax,          "umax",          "I:II",     kCommutes)                                     \
  X(kSAddSat,       "saddsat",       "I:II",     kCommutes)                                     \
  X(kUAddSat,       "uaddsat",       "I:II",     kCommutes)                                     \
  X(kSSubSat,       "ssubsat",       "I:II",     kNoProperty)                                   \
  X(kUSubSat,       "usubsat",       "I:II",     kNoProperty)                                   \
  X(kAbs,           "abs",           "I:I",      kNoProperty)                                   \
  X(kByteSwap,      "bswap",         "I:I",      kNoProperty)                                   \
  X(kBitReverse,    "bitreverse",    "I:I",      kNoProperty)                                   \
  X(kPopCount,      "ctpop",         "I:I",      kNoProperty)                                   \
  X(kClz,           "ctlz",          "I:I",      kNoProperty)                                   \
  X(kCtz,           "cttz",          "I:I",      kNoProperty)                                   \
  X(kClzNonZero,    "ctlz_nonzero",  "I:I",      kNoProperty)  /* any value for zero */         \
  X(kCtzNonZero,    "cttz_nonzero",  "I:I",      kNoProperty)                                   \
  /* Repeats bit imm - 1 upwards. */                                                            \
  X(kSextInReg,     "sext_inreg",    "I:II",     kNoProperty)                                   \
  /* Flags. After a subtraction they are as after a compare: a borrow reads as ult. */          \
  X(kAddC,          "addc",          "If:II",    kCommutes)                                     \
  X(kAddE,          "adde",          "If:IIf",   kCommutes)                                     \
  X(kSubC,          "subc",          "If:II",    kNoProperty)                                   \
  X(kSubE,          "sube",          "If:IIf",   kNoProperty)                                   \
  X(kCmpS,          "scmp",          "f:II",     kNoProperty)  /* for signed order */           \
  X(kCmpU,          "ucmp",          "f:II",     kNoProperty)  /* unsigned order, equality */   \
  X(kCmpF,          "fcmp",          "f:FF",     kNoProperty)                                   \
  X(kSetCC,         "setcc",         "I:cf",     kNoProperty)  /* 0 or 1 */                     \
  X(kSelectCC,      "selectcc",      "T:cfTT",   kNoProperty)                                   \
  /* Floats. */                                                                                 \
  X(kFAdd,          "fadd",          "F:FF",     kCommutes)                                     \
  X(kFSub,          "fsub",          "F:FF",     kNoProperty)                                   \
  X(kFMul,          "fmul",          "F:FF",     kCommutes)                                     \
  X(kFDiv,          "fdiv",          "F:FF",     kNoProperty)                                   \
  X(kFRem,          "frem",          "F:FF",     kNoProperty)                                   \
  X(kFCopySign,     "fcopysign",     "F:FF",     kNoProperty)                                   \
  X(kFAnd,          "fand",          "F:FF",     kCommutes)  /* on the bits */                  \
  X(kFOr,           "for",           "F:FF",     kCommutes)                                     \
  X(kFXor,          "fxor",          "F:FF",     kCommutes)                                     \
  X(kFNeg,          "fneg",          "F:F",      kNoProperty)                                   \
  X(kFAbs,          "fabs",          "F:F",      kNoProperty)                                   \
  X(kFSqrt,         "fsqrt",         "F:F",      kNoProperty)                                   \
  X(kFFloor,        "ffloor",        "F:F",      kNoProperty)                                   \
  X(kFCeil,         "fceil",         "F:F",      kNoProperty)                                   \
  X(kFTrunc,        "ftrunc",        "F:F",      kNoProperty)                                   \
  X(kFRint,         "frint",         "F:F",      kNoProperty)                                   \
  /* Conversions. */                                                                            \
  X(kZext,          "zext",          "I:J",      kNoProperty)                                   \
  X(kSext,          "sext",          "I:J",      kNoProperty)                                   \
  X(kAnyExt,        "anyext",        "I:J",      kNoProperty)                                   \
  X(kTrunc,         "trunc",         "I:J",      kNoProperty)                                   \
  X(kFpExtend,      "fpextend",      "F:G",      kNoProperty)                                   \
  X(kFpRound,       "fpround",       "F:G",      kNoProperty)                                   \
  X(kFpToSint,      "fp_to_sint",    "I:F",      kNoProperty)                                   \
  X(kFpToUint,      "fp_to_uint",    "I:F",      kNoProperty)                                   \
  X(kSintToFp,      "sint_to_fp",    "F:I",      kNoProperty)                                   \
  X(kUintToFp,      "uint_to_fp",    "F:I",      kNoProperty)                                   \
  X(kBitcast,       "bitcast",       "T:U",      kNoProperty)                                   \
  /* Vectors. Arithmetic works lane by lane, and a compare gives flags for each lane. */        \
  X(kExtractLane,   "extract_lane",  "T:UJ",     kNoProperty)  /* constant index; zero-extends */\
  X(kInsertLane,    "insert_lane",   "T:TUJ",    kNoProperty)  /* constant index; truncates */  \
  X(kSplat,         "splat",         "T:U",      kNoProperty)                                   \
  X(kShlAll,        "shl_all",       "I:IJ",     kNoProperty)  /* one amount for all lanes */   \
  X(kSrlAll,        "srl_all",       "I:IJ",     kNoProperty)                                   \
  X(kSraAll,        "sra_all",       "I:IJ",     kNoProperty)                                   \
  X(kMulHalves,     "mul_halves",    "I:II",     kCommutes)  /* of the low halves, unsigned */  \
  X(kCompareLanes,  "compare_lanes", "I:cTT",    kNoProperty)  /* all ones, or zero */          \
  X(kSelectLanes,   "select_lanes",  "T:cfTT",   kNoProperty)  /* each by its own flags */      \
  /* Memory; ref is the memory operand. Narrow reads zero-extend, narrow writes truncate. */    \
  X(kLoad,          "load",          "T:J",      kMemory)                                       \
  X(kStore,         "store",         ":TJ",      kMemory)                                       \
  X(kApplyAdd,      "apply_add",     ":IJ",      kMemory)  /* atomic, without the old value */  \
  X(kApplyAnd,      "apply_and",     ":IJ",      kMemory)                                       \
  X(kApplyOr,       "apply_or",      ":IJ",      kMemory)                                       \
  X(kApplyXor,      "apply_xor",     ":IJ",      kMemory)                                       \
  X(kAtomicSwap,    "atomic_swap",   "I:JI",     kMemory)  /* high bits are undefined */        \
  X(kAtomicAdd,     "atomic_add",    "I:JI",     kMemory)                                       \
  X(kAtomicAnd,     "atomic_and",    "I:JI",     kMemory)                                       \
  X(kAtomicNand,    "atomic_nand",   "I:JI",     kMemory)                                       \
  X(kAtomicOr,      "atomic_or",     "I:JI",     kMemory)                                       \
  X(kAtomicXor,     "atomic_xor",    "I:JI",     kMemory)                                       \
  X(kCmpXchg,       "cmpxchg",       "I:JII",    kMemory)                                       \
  X(kBlockCopy,     "block_copy",    ":JJJ",     kMemory)  /* to, from, a constant size */      \
  X(kBlockClear,    "block_clear",   ":JJ",      kMemory)  /* to, a constant size */            \
  X(kFence,         "fence",         ":",        kMemory)                                       \
  X(kMarker,        "marker",        ":",        kMemory)  /* orders, but emits nothing */      \
  X(kCall,          "call",          ":J",       kMemory)                                       \
  X(kTrap,          "trap",          ":",        kMemory)                                       \
  /* Terminators. A brcc that is not taken goes to the block's second successor. */             \
  X(kBr,            "br",            ":b",       kTerminator)                                   \
  X(kBrCC,          "brcc",          ":cfb",     kTerminator)                                   \
  X(kBrIndirect,    "brind",         ":J",       kTerminator)                                   \
  X(kReturn,        "ret",           ":",        kTerminator)                                   \
  X(kTailCall,      "tailcall",      ":J",       kTerminator)                                   \
  X(kUnreachable,   "unreachable",   ":",        kTerminator)
// clang-format on

enum class Opcode : uint8_t {
#define CHAINDAG_ENUMERATOR(enumerator, name, signature, property) enumerator,
  CHAINDAG_OPCODES(CHAINDAG_ENUMERATOR)
#undef CHAINDAG_ENUMERATOR
};

struct OpcodeInfo {
  enum Property : uint8_t {
    kNoProperty,
    kLeaf,
    kCommutes,  // Its first two operands may change places.
    kUnique,    // Never value-numbered, like the two below.
    kMemory,
    kTerminator,
  };

  absl::string_view name;
  absl::string_view signature;
  Property property;

  bool is_variadic() const { return signature == "*"; }
  absl::string_view results() const { return signature.substr(0, signature.find(':')); }
  absl::string_view operands() const { return signature.substr(signature.find(':') + 1); }
};

inline constexpr OpcodeInfo kOpcodeInfo[] = {
#define CHAINDAG_INFO(enumerator, name, signature, property) \
  {name, signature, OpcodeInfo::property},
    CHAINDAG_OPCODES(CHAINDAG_INFO)
#undef CHAINDAG_INFO
};
inline constexpr size_t kNumOpcodes = std::size(kOpcodeInfo);

constexpr const OpcodeInfo& InfoOf(Opcode opcode) {
  return kOpcodeInfo[static_cast<size_t>(opcode)];
}
constexpr bool IsLeaf(Opcode opcode) { return InfoOf(opcode).property == OpcodeInfo::kLeaf; }
constexpr bool Commutes(Opcode opcode) { return InfoOf(opcode).property == OpcodeInfo::kCommutes; }
// Whether it takes a value and an address, and gives only a chain.
constexpr bool IsLikeStore(Opcode opcode) {
  return opcode >= Opcode::kStore && opcode <= Opcode::kApplyXor;
}
constexpr bool IsTerminator(Opcode opcode) {
  return InfoOf(opcode).property == OpcodeInfo::kTerminator;
}

std::optional<Opcode> ParseOpcode(absl::string_view name);

// Whether data values of these types, results first, fit the opcode's signature.
bool FitsSignature(Opcode opcode, absl::Span<const Type> types);

// A condition on the flags. Each stands beside its inverse.
// clang-format off
enum class Cond : uint8_t {
  kEq, kNe, kSlt, kSge, kSle, kSgt, kUlt, kUge, kUle, kUgt,
  // After addc or adde; overflow also after subc or sube.
  kCarry, kNoCarry, kOverflow, kNoOverflow,
  // After fcmp. The O forms are false, and the U forms true, if either operand is a NaN.
  kFOeq, kFUne, kFOne, kFUeq, kFOlt, kFUge, kFOle, kFUgt, kFOgt, kFUle, kFOge, kFUlt, kFOrd, kFUno,
};
// clang-format on
inline constexpr size_t kNumConds = static_cast<size_t>(Cond::kFUno) + 1;

constexpr Cond Inverse(Cond cond) { return static_cast<Cond>(static_cast<uint8_t>(cond) ^ 1); }
constexpr bool IsSigned(Cond cond) { return cond >= Cond::kSlt && cond <= Cond::kSgt; }
constexpr bool IsEquality(Cond cond) { return cond == Cond::kEq || cond == Cond::kNe; }
constexpr bool IsFloat(Cond cond) { return cond >= Cond::kFOeq; }
// The condition that gives the same answer when the compare's operands change places.
Cond Swapped(Cond cond);

absl::string_view NameOf(Cond cond);
std::optional<Cond> ParseCond(absl::string_view name);

}  // namespace chaindag

#endif  // CHAINDAG_DAG_OPCODE_H_
