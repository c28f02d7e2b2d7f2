#include "llvm_spellings.h"

#include <optional>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "absl/types/span.h"
#include "chaindag/dag/opcode.h"

namespace chaindag {
namespace {

struct Advice {
  absl::string_view names;  // With spaces between. A * at the end stands for any letters.
  absl::string_view ours;
};

constexpr absl::string_view kInclude = R"(include "chaindag/target/machine.td")";
constexpr absl::string_view kInstr = R"(Instr<(outs ...), (ins ...), "template", [patterns]>)";
constexpr absl::string_view kSetCc =
    "(setcc cond:$cc, (cmp GR:$a, GR:$b)), or the flags for the cmp";

// What stands in a pattern or a list of operands.
constexpr Advice kValues[] = {
    {"brcond br_cc", "(brcc cond:$cc, (cmp GR:$a, GR:$b), bb:$to), or the flags for the cmp"},
    {"select select_cc",
     "(selectcc cond:$cc, (cmp GR:$a, GR:$b), GR:$yes, GR:$no), or the flags for the cmp"},
    {"vselect", "select_lanes, or compare_lanes for a machine with masks"},
    {"br_jt", "brind"},
    {"frameindex tframeindex", "an AddressMode with frame_address among its Roots"},
    {"globaladdr tglobaladdr externalsym texternalsym constpool tconstpool jumptable tjumptable "
     "blockaddress tblockaddress mcsym calltarget",
     "symbol:$name"},
    {"globaltlsaddr tglobaltlsaddr", "a SymbolOperand with a variant of your own"},
    {"timm i1imm i8imm i16imm i32imm i64imm", "imm, or a SignedImmediate or an UnsignedImmediate"},
    {"fpimm f32imm f64imm", "fzero; other float constants are loaded"},
    {"immAllZerosV", "vzero"},
    {"brtarget OtherVT", "bb"},
    {"iPTR ptr_rc", "the machine's PointerType, or a class that holds it"},
    {"i1", "no i1: a compare gives flags, and setcc makes an integer of them"},
    {"extloadi1 zextloadi1 extloadi8", "zextloadi8, which serves for both"},
    {"extloadi16", "zextloadi16, which serves for both"},
    {"extloadi32", "zextloadi32, which serves for both"},
    {"sextloadi32", "(sext (i32 (load addr:$m)))"},
    {"truncstorei1", "truncstorei8"},
    {"ld unindexedload atomic_load atomic_load_8 atomic_load_16 atomic_load_32 atomic_load_64",
     "load, which matches atomic loads too"},
    {"st unindexedstore atomic_store*", "store, which matches atomic stores too"},
    {"simple_load nonvolatile_load", "nvload"},
    {"post_store post_truncst* pre_store pre_truncst*",
     "PostIncrement<store> or PreDecrement<store>"},
    {"atomic_load_*", "atomic_add, atomic_and, atomic_nand, atomic_or or atomic_xor"},
    {"atomic_cmp_swap*", "cmpxchg"},
    {"atomic_fence", "fence"},
    {"ineg", "neg"},
    {"vnot", "not"},
    {"ctlz_zero_undef", "ctlz_nonzero"},
    {"cttz_zero_undef", "cttz_nonzero"},
    {"umullohi smullohi smul_lohi", "umul_lohi, or mul and mulhs"},
    {"uaddo saddo uaddo_carry addcarry", "addc and adde, which give flags"},
    {"usubo ssubo usubo_carry subcarry", "subc and sube, which give flags"},
    {"bitconvert", "bitcast"},
    {"zero_extend", "zext"},
    {"sign_extend", "sext"},
    {"any_extend", "anyext"},
    {"truncate", "trunc"},
    {"fp_extend", "fpextend"},
    {"fp_round", "fpround"},
    {"extractelt vector_extract", "extract_lane"},
    {"insertelt vector_insert", "insert_lane"},
    {"splat_vector", "splat"},
    {"build_pair", "pair"},
    {"INSERT_SUBREG SUBREG_TO_REG", "(REG_SEQUENCE CLASS, $part, INDEX)"},
    {"COPY_TO_REGCLASS", "(COPY $value), or nothing: the selector copies between classes"},
    {"implicit", "`let Defs = [...]` on the instruction"},
    {"sequence", "a plain list of registers, which !foreach can make"},
    {"variable_ops", "nothing: a call lists only its callee"},
    {"callseq_start callseq_end", "nothing: the frame has room for every call's arguments"},
    {"SDT* SDNP*", "TargetNode<[results], [operands]>, and its fields"},
};

constexpr Advice kClasses[] = {
    {"Target InstrInfo", "one Machine, with its PointerType, StackPointer and Convention"},
    {"Pseudo InstSE", kInstr},
    {"ComplexPattern", "an AddressMode, whose forms IsLegalAddress decides"},
    {"ImmLeaf TImmLeaf IntImmLeaf PatLeaf",
     "Immediate<min, max>, SignedImmediate<width> or UnsignedImmediate<width>"},
    {"SDNodeXForm", "a Transform, such as negated or ConstantBits<shift, width>"},
    {"SDTypeProfile Intrinsic", "TargetNode<[results], [operands]>, or a TargetIntrinsic"},
    {"SubtargetFeature Predicate", R"(Feature<"name">, and `let Requires = [...]`)"},
    {"Requires", "`let Requires = [...]`"},
    {"Pattern", "Pat<match, result>"},
    {"RegisterOperand", "the RegisterClass itself, or a RegisterView"},
    {"RegisterWithSubRegs RegisterTuples", "a Register with SubRegs and SubRegIndices"},
    {"DwarfRegNum", R"(Register<"name", number>)"},
    {"CalleeSavedRegs", "`let CalleeSaved = [...]` in the CallingConv"},
    {"CCIf* CCAssign* CCPromote*", "PassIn<[types], [registers]> in the CallingConv"},
    {"SchedMachineModel Processor ProcessorModel", "a MachineModel"},
    {"ProcResource FuncUnit", "an ExecutionUnit"},
    {"Sched SchedWrite SchedRead WriteRes InstRW InstrItin*", "a Timing"},
    {"InstAlias AsmParser AsmWriter AsmOperandClass", "nothing: chaindag only writes assembly"},
};

constexpr Advice kFields[] = {
    {"OutOperandList InOperandList AsmString Pattern", kInstr},
    {"Predicates", "Requires"},
    {"isCall", "IsCall, which a pattern for call implies"},
    {"isTerminator isBranch isIndirectBranch isReturn isBarrier",
     "IsTerminator, which a pattern for a branch or a return implies"},
    {"hasDelaySlot", "DelaySlots"},
    {"isPredicable", "${predicate} in the template"},
    {"mayLoad mayStore hasSideEffects isCommutable isCompare isMoveImm isMoveReg canFoldAsLoad "
     "isReMaterializable isAsCheapAsAMove",
     "nothing: its patterns say that"},
    {"AddedComplexity", "nothing: the pattern that covers more is tried first"},
    {"isPseudo isCodeGenOnly usesCustomInserter", "an Expansion, or a template of several lines"},
    {"Namespace Inst HWEncoding DecoderNamespace", "nothing: chaindag only writes assembly"},
    {"Itinerary SchedRW", "a Timing"},
    {"DwarfNumbers", "DwarfNumber"},
};

// Classes that both have, with other arguments.
constexpr Advice kArguments[] = {
    {"RegisterClass", "RegisterClass<[types], [registers]>"},
    {"Instruction", kInstr},
    {"Register", R"(Register<"name", dwarf number>)"},
    {"SubRegIndex", "SubRegIndex without arguments"},
    {"Operand", "an Immediate, an AddressMode or a SymbolOperand"},
    {"SDNode", "TargetNode<[results], [operands]>"},
    {"CallingConv", "a CallingConv with Arguments and Results, each a list of PassIn"},
    {"PatFrag", "PatFrag<(ops ...), tree>, without code"},
};

std::string Pointer(absl::string_view ours) {
  return absl::StrCat("; that is LLVM's spelling, and here you write ", ours);
}

std::string Find(absl::Span<const Advice> table, absl::string_view name) {
  for (const Advice& advice : table) {
    for (absl::string_view known : absl::StrSplit(advice.names, ' ')) {
      if (absl::ConsumeSuffix(&known, "*") ? absl::StartsWith(name, known) : name == known)
        return Pointer(advice.ours);
    }
  }
  return "";
}

// SETLT and setlt are slt, and SETOEQ is foeq.
std::string AdviceOnCondition(absl::string_view name) {
  const std::string lower = absl::AsciiStrToLower(name);
  absl::string_view rest = lower;
  if (!absl::ConsumePrefix(&rest, "set")) return "";
  if (rest == "o") rest = "ord";
  if (rest == "uo") rest = "uno";
  for (const char* prefix : {"", "s", "f"}) {
    const std::optional<Cond> cond = ParseCond(absl::StrCat(prefix, rest));
    if (!cond) continue;
    return Pointer(absl::StrCat(NameOf(*cond), ", as in (setcc ", NameOf(*cond), ", (",
                                IsFloat(*cond) ? "fcmp" : "cmp", " $a, $b))"));
  }
  return "";
}

// The first name that the message has in quotes.
absl::string_view QuotedName(absl::string_view message) {
  const std::pair<absl::string_view, absl::string_view> halves =
      absl::StrSplit(message, absl::MaxSplits(" '", 1));
  return halves.second.substr(0, halves.second.find('\''));
}

// The parser's message does not say whose arguments were wrong, so this looks at the line.
std::string AdviceOnArguments(absl::string_view line) {
  for (const Advice& advice : kArguments) {
    if (absl::StrContains(line, absl::StrCat(" ", advice.names, "<")))
      return absl::StrCat("; unlike in LLVM, you write ", advice.ours);
  }
  return "";
}

}  // namespace

std::string AdviceOnParserError(absl::string_view message, absl::string_view line) {
  const absl::string_view name = QuotedName(message);
  if (absl::StartsWith(message, "Variable not defined")) {
    const std::string advice = Find(kValues, name);
    return advice.empty() ? AdviceOnCondition(name) : advice;
  }
  if (absl::StartsWith(message, "Couldn't find class")) {
    const bool is_ours =
        name == "Register" || name == "RegisterClass" || name == "Instr" || name == "SubRegIndex";
    return is_ours ? absl::StrCat("; begin with ", kInclude) : Find(kClasses, name);
  }
  if (absl::StartsWith(message, "could not find include file"))
    return absl::StartsWith(name, "llvm/") || name == "Target.td" ? Pointer(kInclude) : "";
  if (absl::EndsWith(message, "' unknown")) return Find(kFields, name);
  for (const char* words : {"template argument", "type mismatch", "when expecting"}) {
    if (absl::StrContains(message, words)) return AdviceOnArguments(line);
  }
  return "";
}

std::string AdviceOnOperands(absl::string_view node) {
  static constexpr std::pair<absl::string_view, absl::string_view> kForms[] = {
      {"setcc", kSetCc},
      {"selectcc", "(selectcc cond:$cc, (cmp GR:$a, GR:$b), GR:$yes, GR:$no)"},
      {"brcc", "(brcc cond:$cc, (cmp GR:$a, GR:$b), bb:$to)"},
      {"adde", "(adde GR:$a, GR:$b, FLAGS)"},
      {"sube", "(sube GR:$a, GR:$b, FLAGS)"}};
  for (const auto& [name, form] : kForms) {
    if (name == node) return absl::StrCat("; unlike in LLVM, you write ", form);
  }
  return "";
}

}  // namespace chaindag
