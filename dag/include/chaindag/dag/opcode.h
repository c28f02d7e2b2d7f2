// The operations that a DAG can hold, and the conditions that it can test.

#ifndef CHAINDAG_DAG_OPCODE_H_
#define CHAINDAG_DAG_OPCODE_H_

#include <array>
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
// The properties are those of OpcodeInfo. The order of the rows means nothing.
// clang-format off
#define CHAINDAG_OPCODES(X)                                                                        \
  /* Leaves. They belong to no block. */                                                           \
  X(kEntryToken,  "EntryToken",    ":",      kLeaf)                                                \
  X(kUndef,       "undef",         "T:",     kLeaf)                                                \
  X(kConstant,    "Constant",      "I:",     kLeaf)  /* imm, sign-extended */                      \
  X(kFloatZero,   "fzero",         "F:",     kLeaf)  /* other floats are loaded */                 \
  X(kVectorZero,  "vzero",         "T:",     kLeaf)  /* other vectors are loaded */                \
  X(kSymbol,      "Symbol",        "I:",     kLeaf)  /* ref + imm, under a variant */              \
  X(kFrameIndex,  "FrameIndex",    "I:",     kLeaf)  /* ref */                                     \
  X(kCondition,   "Condition",     "c:",     kLeaf)  /* imm */                                     \
  X(kBlock,       "Block",         "b:",     kLeaf)  /* ref */                                     \
  /* Structure. */                                                                                 \
  X(kTokenFactor, "TokenFactor",   "*",      kNone)                                                \
  X(kPhi,         "phi",           "T:",     kUnique)                                              \
  X(kCopyFromReg, "CopyFromReg",   "T:",     kUnique)  /* imm is the register */                   \
  X(kCopyToReg,   "CopyToReg",     ":T",     kUnique)                                              \
  X(kMachine,     "Machine",       "*",      kUnique)  /* imm is a target's instruction */         \
  X(kTarget,      "Target",        "*",      kNone)  /* imm is one of the back end's own nodes */  \
  X(kInlineAsm,   "inlineasm",     "*",      kUnique)  /* imm indexes the asm blocks */            \
  /* Integers. A shift by the width or more gives any value. */                                    \
  X(kAdd,         "add",           "I:II",   kBinary | kWraps | kCommutes)                         \
  X(kSub,         "sub",           "I:II",   kBinary | kWraps)                                     \
  X(kMul,         "mul",           "I:II",   kBinary | kWraps | kCommutes)                         \
  X(kMulHighU,    "mulhu",         "I:II",   kBinary | kCommutes)                                  \
  X(kMulHighS,    "mulhs",         "I:II",   kBinary | kCommutes)                                  \
  X(kMulWideU,    "umul_lohi",     "II:II",  kCommutes)                                            \
  X(kSDiv,        "sdiv",          "I:II",   kBinary | kDivides)                                   \
  X(kUDiv,        "udiv",          "I:II",   kBinary | kDivides)                                   \
  X(kSRem,        "srem",          "I:II",   kBinary | kDivides)                                   \
  X(kURem,        "urem",          "I:II",   kBinary | kDivides)                                   \
  X(kSDivRem,     "sdivrem",       "II:II",  kDivides)                                             \
  X(kUDivRem,     "udivrem",       "II:II",  kDivides)                                             \
  X(kAnd,         "and",           "I:II",   kBinary | kLogic | kCommutes)                         \
  X(kOr,          "or",            "I:II",   kBinary | kLogic | kCommutes)                         \
  X(kXor,         "xor",           "I:II",   kBinary | kLogic | kCommutes)                         \
  X(kShl,         "shl",           "I:II",   kBinary | kShifts)                                    \
  X(kSrl,         "srl",           "I:II",   kBinary | kShifts)                                    \
  X(kSra,         "sra",           "I:II",   kBinary | kShifts)                                    \
  X(kRotl,        "rotl",          "I:II",   kBinary)  /* modulo the width */                      \
  X(kRotr,        "rotr",          "I:II",   kBinary)                                              \
  X(kSMin,        "smin",          "I:II",   kBinary | kMinOrMax | kCommutes)                      \
  X(kSMax,        "smax",          "I:II",   kBinary | kMinOrMax | kCommutes)                      \
  X(kUMin,        "umin",          "I:II",   kBinary | kMinOrMax | kCommutes)                      \
  X(kUMax,        "umax",          "I:II",   kBinary | kMinOrMax | kCommutes)                      \
  X(kSAddSat,     "saddsat",       "I:II",   kBinary | kCommutes)                                  \
  X(kUAddSat,     "uaddsat",       "I:II",   kBinary | kCommutes)                                  \
  X(kSSubSat,     "ssubsat",       "I:II",   kBinary)                                              \
  X(kUSubSat,     "usubsat",       "I:II",   kBinary)                                              \
  X(kAbs,         "abs",           "I:I",    kUnary)                                               \
  X(kByteSwap,    "bswap",         "I:I",    kUnary)                                               \
  X(kBitReverse,  "bitreverse",    "I:I",    kUnary)                                               \
  X(kPopCount,    "ctpop",         "I:I",    kUnary)                                               \
  X(kClz,         "ctlz",          "I:I",    kUnary)                                               \
  X(kCtz,         "cttz",          "I:I",    kUnary)                                               \
  X(kClzNonZero,  "ctlz_nonzero",  "I:I",    kUnary)  /* any value for zero */                     \
  X(kCtzNonZero,  "cttz_nonzero",  "I:I",    kUnary)                                               \
  /* Repeats bit imm - 1 upwards. */                                                               \
  X(kSextInReg,   "sext_inreg",    "I:II",   kNone)                                                \
  /* Flags. After a subtraction they are as after a compare: a borrow reads as ult. */             \
  X(kAddC,        "addc",          "If:II",  kCommutes)                                            \
  X(kAddE,        "adde",          "If:IIf", kCommutes)                                            \
  X(kSubC,        "subc",          "If:II",  kNone)                                                \
  X(kSubE,        "sube",          "If:IIf", kNone)                                                \
  X(kCmpS,        "scmp",          "f:II",   kCompares)  /* for signed order */                    \
  X(kCmpU,        "ucmp",          "f:II",   kCompares)  /* unsigned order, equality */            \
  X(kCmpF,        "fcmp",          "f:FF",   kCompares)                                            \
  X(kSetCC,       "setcc",         "I:cf",   kNone)  /* 0 or 1 */                                  \
  X(kSelectCC,    "selectcc",      "T:cfTT", kNone)                                                \
  /* Floats. */                                                                                    \
  X(kFAdd,        "fadd",          "F:FF",   kBinary | kCommutes)                                  \
  X(kFSub,        "fsub",          "F:FF",   kBinary)                                              \
  X(kFMul,        "fmul",          "F:FF",   kBinary | kCommutes)                                  \
  X(kFDiv,        "fdiv",          "F:FF",   kBinary)                                              \
  X(kFRem,        "frem",          "F:FF",   kBinary)                                              \
  X(kFCopySign,   "fcopysign",     "F:FF",   kBinary)                                              \
  X(kFAnd,        "fand",          "F:FF",   kCommutes)  /* on the bits */                         \
  X(kFOr,         "for",           "F:FF",   kCommutes)                                            \
  X(kFXor,        "fxor",          "F:FF",   kCommutes)                                            \
  X(kFNeg,        "fneg",          "F:F",    kUnary)                                               \
  X(kFAbs,        "fabs",          "F:F",    kUnary)                                               \
  X(kFSqrt,       "fsqrt",         "F:F",    kUnary)                                               \
  X(kFFloor,      "ffloor",        "F:F",    kUnary)                                               \
  X(kFCeil,       "fceil",         "F:F",    kUnary)                                               \
  X(kFTrunc,      "ftrunc",        "F:F",    kUnary)                                               \
  X(kFRint,       "frint",         "F:F",    kUnary)                                               \
  X(kFma,         "fma",           "F:FFF",  kCommutes)  /* a * b + c, rounded once */             \
  /* The first four pass over a NaN. The last four take -0 to be less than +0. */                  \
  X(kFMinNum,     "fminnum",       "F:FF",   kBinary | kCommutes | kFloatExtreme)                  \
  X(kFMaxNum,     "fmaxnum",       "F:FF",   kBinary | kCommutes | kFloatExtreme)                  \
  X(kFMinimumNum, "fminimumnum",   "F:FF",   kBinary | kCommutes | kFloatExtreme)                  \
  X(kFMaximumNum, "fmaximumnum",   "F:FF",   kBinary | kCommutes | kFloatExtreme)                  \
  X(kFMinimum,    "fminimum",      "F:FF",   kBinary | kCommutes | kFloatExtreme)                  \
  X(kFMaximum,    "fmaximum",      "F:FF",   kBinary | kCommutes | kFloatExtreme)                  \
  /* Conversions. Between vectors of two lengths, the first lanes count, and any others are 0. */  \
  X(kZext,        "zext",          "I:J",    kConverts | kExtends)                                 \
  X(kSext,        "sext",          "I:J",    kConverts | kExtends)                                 \
  X(kAnyExt,      "anyext",        "I:J",    kConverts | kExtends)                                 \
  X(kTrunc,       "trunc",         "I:J",    kConverts)                                            \
  X(kFpExtend,    "fpextend",      "F:G",    kConverts)                                            \
  X(kFpRound,     "fpround",       "F:G",    kConverts)                                            \
  X(kFpToSint,    "fp_to_sint",    "I:F",    kConverts)                                            \
  X(kFpToUint,    "fp_to_uint",    "I:F",    kConverts)                                            \
  X(kFpToSintSat, "fp_to_sint_sat","I:F",    kConverts)  /* clamps; a NaN gives 0 */               \
  X(kFpToUintSat, "fp_to_uint_sat","I:F",    kConverts)                                            \
  X(kSintToFp,    "sint_to_fp",    "F:I",    kConverts)                                            \
  X(kUintToFp,    "uint_to_fp",    "F:I",    kConverts)                                            \
  X(kBitcast,     "bitcast",       "T:U",    kConverts)                                            \
  /* Register pairs. The low half comes first. */                                                  \
  X(kPair,        "pair",          "I:JJ",   kNone)                                                \
  X(kHalves,      "halves",        "JJ:I",   kNone)                                                \
  /* Its last operand, which is a sum made half by half. An address mode may use the terms. */     \
  X(kSplitAdd,    "split_add",     "I:III",  kNone)                                                \
  /* Vectors. Arithmetic works lane by lane, and a compare gives flags for each lane. */           \
  X(kExtractLane, "extract_lane",  "T:UJ",   kNone)  /* constant index; zero-extends */            \
  X(kInsertLane,  "insert_lane",   "T:TUJ",  kNone)  /* constant index; truncates */               \
  X(kSplat,       "splat",         "T:U",    kNone)                                                \
  X(kShlAll,      "shl_all",       "I:IJ",   kNone)  /* one amount for all lanes */                \
  X(kSrlAll,      "srl_all",       "I:IJ",   kNone)                                                \
  X(kSraAll,      "sra_all",       "I:IJ",   kNone)                                                \
  X(kMulHalves,   "mul_halves",    "I:II",   kCommutes)  /* of the low halves, unsigned */         \
  X(kSMulHalves,  "smul_halves",   "I:II",   kCommutes)  /* the same, signed */                    \
  X(kMulAddPairs, "madd_pairs",    "I:JJ",   kCommutes)  /* adds neighbouring signed products */   \
  X(kAverage,     "uavg",          "I:II",   kCommutes)  /* rounded up */                          \
  X(kAndNot,      "and_not",       "I:II",   kNone)  /* a & ~b */                                  \
  /* The signed lanes of both operands, clamped to lanes of half the width. */                     \
  X(kPackS,       "spack",         "I:JJ",   kNone)                                                \
  X(kPackU,       "upack",         "I:JJ",   kNone)                                                \
  X(kConcat,      "concat_vectors","T:UU",   kNone)                                                \
  X(kExtractHalf, "extract_half",  "T:UJ",   kNone)  /* constant index */                          \
  X(kSignBits,    "sign_bits",     "I:T",    kNone)  /* the first lane's is bit 0 */               \
  X(kCompareLanes,"compare_lanes", "I:cTT",  kNone)  /* all ones, or zero */                       \
  X(kBlend,       "blend_lanes",   "T:ITT",  kNone)  /* by such a mask */                          \
  X(kSelectLanes, "select_lanes",  "T:cfTT", kNone)  /* each by its own flags */                   \
  /* Memory; ref is the memory operand. Narrow reads zero-extend, narrow writes truncate. */       \
  X(kLoad,        "load",          "T:J",    kMemory)                                              \
  X(kStore,       "store",         ":TJ",    kMemory | kLikeStore)                                 \
  /* Atomic updates, without the old value. */                                                    \
  X(kApplyAdd,    "apply_add",     ":IJ",    kMemory | kLikeStore)                                 \
  X(kApplyAnd,    "apply_and",     ":IJ",    kMemory | kLikeStore)                                 \
  X(kApplyOr,     "apply_or",      ":IJ",    kMemory | kLikeStore)                                 \
  X(kApplyXor,    "apply_xor",     ":IJ",    kMemory | kLikeStore)                                 \
  X(kAtomicSwap,  "atomic_swap",   "I:JI",   kMemory | kExchanges)  /* high bits are undefined */  \
  X(kAtomicAdd,   "atomic_add",    "I:JI",   kMemory | kExchanges)                                 \
  X(kAtomicAnd,   "atomic_and",    "I:JI",   kMemory | kExchanges)                                 \
  X(kAtomicNand,  "atomic_nand",   "I:JI",   kMemory | kExchanges)                                 \
  X(kAtomicOr,    "atomic_or",     "I:JI",   kMemory | kExchanges)                                 \
  X(kAtomicXor,   "atomic_xor",    "I:JI",   kMemory | kExchanges)                                 \
  X(kCmpXchg,     "cmpxchg",       "I:JII",  kMemory | kExchanges)                                 \
  X(kBlockCopy,   "block_copy",    ":JJJ",   kMemory)  /* to, from, a constant size */             \
  X(kBlockClear,  "block_clear",   ":JJ",    kMemory)  /* to, a constant size */                   \
  X(kFence,       "fence",         ":",      kMemory)                                              \
  X(kMarker,      "marker",        ":",      kMemory)  /* orders, but emits nothing */             \
  X(kCall,        "call",          ":J",     kMemory)                                              \
  X(kTrap,        "trap",          ":",      kMemory)                                              \
  /* Terminators. A brcc that is not taken goes to the block's second successor. */                \
  X(kBr,          "br",            ":b",     kTerminator)                                          \
  X(kBrCC,        "brcc",          ":cfb",   kTerminator)                                          \
  X(kBrIndirect,  "brind",         ":J",     kTerminator)                                          \
  X(kReturn,      "ret",           ":",      kTerminator)                                          \
  X(kTailCall,    "tailcall",      ":J",     kTerminator)                                          \
  X(kUnreachable, "unreachable",   ":",      kTerminator)
// clang-format on

enum class Opcode : uint8_t {
#define CHAINDAG_ENUMERATOR(enumerator, name, signature, properties) enumerator,
  CHAINDAG_OPCODES(CHAINDAG_ENUMERATOR)
#undef CHAINDAG_ENUMERATOR
};

struct OpcodeInfo {
  enum Property : uint32_t {
    kNone = 0,
    // Where it stands in a DAG. A node with none of these four is value-numbered in its block.
    kLeaf = 1 << 0,
    kUnique = 1 << 1,      // Two such nodes are never one.
    kMemory = 1 << 2,      // It has a memory operand, takes a chain and gives one.
    kTerminator = 1 << 3,  // It takes a chain, and ends its block.
    // The call by which a front end asks the builder for it.
    kBinary = 1 << 4,
    kUnary = 1 << 5,
    kConverts = 1 << 6,
    // What it computes.
    kCommutes = 1 << 7,       // Its first two operands may change places.
    kWraps = 1 << 8,          // It is the low bits of an exact result, so it can overflow.
    kLogic = 1 << 9,          // Each bit depends on the same bit of each operand.
    kShifts = 1 << 10,        // Its second operand is an amount.
    kDivides = 1 << 11,       // It may trap, so it takes a chain.
    kMinOrMax = 1 << 12,      // Of integers.
    kCompares = 1 << 13,      // It gives only flags.
    kExtends = 1 << 14,       // It widens an integer.
    kLikeStore = 1 << 15,     // It takes a value and then an address, and gives only a chain.
    kExchanges = 1 << 16,     // It takes an address first, and gives the value that was there.
    kFloatExtreme = 1 << 17,  // A minimum or a maximum of floats.
  };

  absl::string_view name;
  absl::string_view signature;
  uint32_t properties;

  // Whether it has any of these properties.
  constexpr bool has(uint32_t any) const { return (properties & any) != 0; }
  bool is_variadic() const { return signature == "*"; }
  absl::string_view results() const { return signature.substr(0, signature.find(':')); }
  absl::string_view operands() const { return signature.substr(signature.find(':') + 1); }
};

inline constexpr auto kOpcodeInfo = [] {
  using enum OpcodeInfo::Property;
#define CHAINDAG_INFO(enumerator, name, signature, properties) {name, signature, properties},
  return std::to_array<OpcodeInfo>({CHAINDAG_OPCODES(CHAINDAG_INFO)});
#undef CHAINDAG_INFO
}();
inline constexpr size_t kNumOpcodes = std::size(kOpcodeInfo);

constexpr const OpcodeInfo& InfoOf(Opcode opcode) {
  return kOpcodeInfo[static_cast<size_t>(opcode)];
}
constexpr bool IsLeaf(Opcode opcode) { return InfoOf(opcode).has(OpcodeInfo::kLeaf); }
constexpr bool IsMemory(Opcode opcode) { return InfoOf(opcode).has(OpcodeInfo::kMemory); }
constexpr bool IsTerminator(Opcode opcode) { return InfoOf(opcode).has(OpcodeInfo::kTerminator); }
constexpr bool Commutes(Opcode opcode) { return InfoOf(opcode).has(OpcodeInfo::kCommutes); }
constexpr bool IsShift(Opcode opcode) { return InfoOf(opcode).has(OpcodeInfo::kShifts); }
// Whether it is the sum of its first two operands.
constexpr bool IsSum(Opcode opcode) {
  return opcode == Opcode::kAdd || opcode == Opcode::kSplitAdd;
}
constexpr bool IsDivision(Opcode opcode) { return InfoOf(opcode).has(OpcodeInfo::kDivides); }
constexpr bool IsExtension(Opcode opcode) { return InfoOf(opcode).has(OpcodeInfo::kExtends); }
constexpr bool IsFloatExtreme(Opcode opcode) {
  return InfoOf(opcode).has(OpcodeInfo::kFloatExtreme);
}
constexpr bool IsLikeStore(Opcode opcode) { return InfoOf(opcode).has(OpcodeInfo::kLikeStore); }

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
// Whether it is one of the others.
template <typename... Conds>
constexpr bool IsOneOf(Cond cond, Conds... others) {
  return ((cond == others) || ...);
}
constexpr bool IsEquality(Cond cond) { return IsOneOf(cond, Cond::kEq, Cond::kNe); }
constexpr bool IsSigned(Cond cond) {
  return IsOneOf(cond, Cond::kSlt, Cond::kSge, Cond::kSle, Cond::kSgt);
}
constexpr bool IsUnsigned(Cond cond) {
  return IsOneOf(cond, Cond::kUlt, Cond::kUge, Cond::kUle, Cond::kUgt);
}
// Whether a compare of integers can test it.
constexpr bool IsInteger(Cond cond) {
  return IsEquality(cond) || IsSigned(cond) || IsUnsigned(cond);
}
constexpr bool IsFloat(Cond cond) {
  return !IsInteger(cond) &&
         !IsOneOf(cond, Cond::kCarry, Cond::kNoCarry, Cond::kOverflow, Cond::kNoOverflow);
}
// The unsigned order for a signed one, and the reverse.
Cond OtherSignedness(Cond cond);
// The condition that gives the same answer when the compare's operands change places.
Cond Swapped(Cond cond);

absl::string_view NameOf(Cond cond);
std::optional<Cond> ParseCond(absl::string_view name);

}  // namespace chaindag

#endif  // CHAINDAG_DAG_OPCODE_H_
