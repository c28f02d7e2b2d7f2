#include "call_check.h"

#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"

namespace chaindag {
namespace {

const char* Describe(Types types) {
  switch (types) {
    case Types::kScalar:
      return "a scalar type";
    case Types::kVector:
      return "a vector type";
    case Types::kInteger:
      return "an integer type";
    case Types::kScalarInteger:
      return "a scalar integer type";
    case Types::kFloat:
      return "a float type";
    default:
      return "an integer or float type";
  }
}

}  // namespace

std::string CallName::Spell() const {
  if (!opcode_) return function_;
  const auto number = static_cast<size_t>(*opcode_);
  return number < kNumOpcodes ? absl::StrCat(function_, "(", InfoOf(*opcode_).name, ")")
                              : absl::StrCat(function_, "(opcode ", number, ")");
}

std::string OperandName::Spell() const {
  return absl::StrReplaceAll(name_, {{"[]", absl::StrCat("[", index_, "]")}});
}

std::string CallCheck::Text(const Mismatch& mismatch) {
  return absl::StrCat(mismatch.name.Spell(), " has type ", mismatch.found.name(), ", expected ",
                      Describe(mismatch.wanted));
}

void CallCheck::Fail(std::initializer_list<std::string> complaint) const {
  writer_.Fail(absl::StrCat(call_.Spell(), ": ", absl::StrJoin(complaint, "")));
}

void CallCheck::RefuseNodes() const {
  InFunction();
  if (!writer_.dag.current_block()) return Refuse("no block is open: the last has its terminator");
  writer_.Fail(absl::StrCat("unsupported: so much code: the limit for this function is ",
                            writer_.function.options.max_nodes, " nodes"));
}

void CallCheck::RefuseOwner(OperandName name, Value value) const {
  Refuse(name, value ? " is a value of another function" : " is an empty Value");
}

void CallCheck::RefuseType(OperandName name, Type found, Type wanted) const {
  Refuse(name, " has type ", found, ", expected ", wanted);
}

void CallCheck::RefuseValueType(OperandName name, Type found, Types wanted) const {
  if (IsAmong(found, wanted)) return Refuse(name, " is ", found, ", which no value can have");
  Refuse(name, " is ", found, ", expected ", Describe(wanted));
}

// Which blocks dominate which is known only when the function ends.
void CallCheck::NoteUse(OperandName name, Value value) const {
  if (!Owned(name, value)) return;
  const BlockId user = writer_.dag.current_block();
  BlockId noted;
  for (const ValueId part : writer_.parts.Split(value)) {
    const BlockId home = writer_.dag.Def(part).block;
    if (!user || !home || home == user || home == BlockId(0) || home == noted) continue;
    writer_.function.distant_uses.push_back({home, user, call_, name});
    noted = home;
  }
}

void CallCheck::CheckAccess(const char* name, const Access& access) const {
  const Dag& dag = writer_.dag;
  const auto [kind, id] = access.object;
  const bool is_known = kind == MemObject::Kind::kFrame    ? id < dag.frame.objects.size()
                        : kind == MemObject::Kind::kGlobal ? dag.module().Contains(SymbolId(id))
                                                           : kind == MemObject::Kind::kUnknown;
  That(is_known, name, ".object is no stack object of this function, and no symbol of the module");
  That((access.align & (access.align - 1)) == 0, name, ".align is ", access.align,
       ", expected a power of two");
  That(access.ordering <= Ordering::kSeqCst, name, ".ordering is no enumerator");
}

}  // namespace chaindag
