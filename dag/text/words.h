// The words that the printer and the parser share. Stored files hold them, so none ever changes.

#ifndef CHAINDAG_DAG_TEXT_WORDS_H_
#define CHAINDAG_DAG_TEXT_WORDS_H_

#include <cstddef>

#include "absl/strings/ascii.h"
#include "absl/strings/string_view.h"
#include "chaindag/dag/dag.h"

namespace chaindag::text {

template <typename Meaning>
struct Word {
  absl::string_view text;
  Meaning meaning;
};

// Empty for a meaning that the table leaves out, which is the default.
template <typename Meaning, size_t kSize>
absl::string_view WordFor(const Word<Meaning> (&table)[kSize], Meaning meaning) {
  for (const Word<Meaning>& word : table) {
    if (word.meaning == meaning) return word.text;
  }
  return {};
}

// Sets `meaning` if the table has the word.
template <typename Meaning, size_t kSize>
bool LookUp(const Word<Meaning> (&table)[kSize], absl::string_view text, Meaning& meaning) {
  for (const Word<Meaning>& word : table) {
    if (word.text != text) continue;
    meaning = word.meaning;
    return true;
  }
  return false;
}

// A name of these alone needs no quotes, unless it starts with a digit.
inline bool IsNameCharacter(char c) {
  return absl::ascii_isalnum(c) || c == '_' || c == '.' || !absl::ascii_isascii(c);
}

inline constexpr Word<Ordering> kOrderings[] = {
    {"unordered", Ordering::kUnordered}, {"monotonic", Ordering::kMonotonic},
    {"acquire", Ordering::kAcquire},     {"release", Ordering::kRelease},
    {"acq_rel", Ordering::kAcqRel},      {"seq_cst", Ordering::kSeqCst}};

inline constexpr Word<Guards> kGuards[] = {{"guards_writes", Guards::kWrites},
                                           {"guards_all", Guards::kAll}};

// An access that reads or writes is a "load", a "store" or an "update" instead.
inline constexpr Word<MemOperand::Kind> kOperationKinds[] = {
    {"access", MemOperand::Kind::kAccess},     {"fence", MemOperand::Kind::kFence},
    {"call", MemOperand::Kind::kCall},         {"asm", MemOperand::Kind::kAsm},
    {"stack", MemOperand::Kind::kStack},       {"lifetime", MemOperand::Kind::kLifetime},
    {"division", MemOperand::Kind::kDivision}, {"exit", MemOperand::Kind::kExit}};

inline constexpr Word<Symbol::Kind> kSymbolKinds[] = {{"function", Symbol::Kind::kFunction},
                                                      {"label", Symbol::Kind::kLabel}};
inline constexpr Word<Symbol::Linkage> kLinkages[] = {{"internal", Symbol::Linkage::kInternal},
                                                      {"private", Symbol::Linkage::kPrivate},
                                                      {"weak", Symbol::Linkage::kWeak},
                                                      {"common", Symbol::Linkage::kCommon}};
inline constexpr Word<Symbol::Visibility> kVisibilities[] = {
    {"hidden", Symbol::Visibility::kHidden}, {"protected", Symbol::Visibility::kProtected}};
inline constexpr Word<Symbol::Tls> kTlsModels[] = {{"tls_dynamic", Symbol::Tls::kDynamic},
                                                   {"tls_initial_exec", Symbol::Tls::kInitialExec},
                                                   {"tls_local_exec", Symbol::Tls::kLocalExec}};
inline constexpr Word<bool Symbol::*> kSymbolFlags[] = {
    {"dso_local", &Symbol::dso_local}, {"constant", &Symbol::is_constant},
    {"alias", &Symbol::is_alias},      {"unnamed_addr", &Symbol::address_is_insignificant},
    {"retained", &Symbol::retained},   {"nodeduplicate", &Symbol::keeps_duplicates},
    {"ifunc", &Symbol::is_ifunc}};

inline constexpr Word<FrameObject::Kind> kFrameObjectKinds[] = {
    {"incoming", FrameObject::Kind::kIncomingArgument},
    {"spill", FrameObject::Kind::kSpill},
    {"array", FrameObject::Kind::kArray},
    {"canary", FrameObject::Kind::kCanary}};
inline constexpr Word<bool Frame::*> kFrameFlags[] = {
    {"dynamic", &Frame::has_dynamic_allocation},
    {"frame_pointer", &Frame::needs_frame_pointer},
    {"returns_twice", &Frame::has_call_that_returns_twice}};

inline constexpr Word<InlineAsm::Operand::Kind> kAsmOperandKinds[] = {
    {"out", InlineAsm::Operand::Kind::kOutput},
    {"in", InlineAsm::Operand::Kind::kInput},
    {"imm", InlineAsm::Operand::Kind::kImmediate},
    {"mem", InlineAsm::Operand::Kind::kMemory},
    {"frame", InlineAsm::Operand::Kind::kInFrame}};

// Whether the angle brackets after the opcode hold something other than a memory operand.
inline bool HasOwnPayload(Opcode opcode) {
  return IsLeaf(opcode) || opcode == Opcode::kCopyFromReg || opcode == Opcode::kCopyToReg ||
         opcode == Opcode::kMachine || opcode == Opcode::kTarget || opcode == Opcode::kInlineAsm;
}

// The verifier attaches to its error the index of the node or the block at fault.
inline constexpr absl::string_view kFaultyNode = "chaindag/node";
inline constexpr absl::string_view kFaultyBlock = "chaindag/block";

}  // namespace chaindag::text

#endif  // CHAINDAG_DAG_TEXT_WORDS_H_
