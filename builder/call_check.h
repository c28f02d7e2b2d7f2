// Checks one call to the builder, a parameter at a time, and words the first mistake.
//
//     if (!Accept(writer, "Store").Operand("value", value).Address("address", address)) return;
//
//     Store: address has type i32, expected i64
//
// A check tests false once the function has failed, for whatever cause. So lowering never sees an
// operand that was refused, nor one that a refused call gave. Each test is a compare or two inline,
// and all that makes a message is out of line.

#ifndef CHAINDAG_BUILDER_CALL_CHECK_H_
#define CHAINDAG_BUILDER_CALL_CHECK_H_

#include <string>

#include "absl/strings/str_cat.h"
#include "dag_writer.h"
#include "operand_name.h"

namespace chaindag {

// The types that a parameter takes. kInteger and kFloat take vectors of those too.
enum class Types : uint8_t { kAny, kScalar, kVector, kInteger, kScalarInteger, kFloat };

inline bool IsAmong(Type type, Types types) {
  switch (types) {
    case Types::kInteger:
      return type.is_integer();
    case Types::kScalarInteger:
      return IsScalarInteger(type);
    case Types::kFloat:
      return type.is_float();
    default:
      return (type.is_integer() || type.is_float()) &&
             (types == Types::kAny || type.is_vector() == (types == Types::kVector));
  }
}

// For a letter of an opcode's signature.
inline Types TypesOf(char letter) {
  if (letter == 'I' || letter == 'J') return Types::kInteger;
  return letter == 'F' || letter == 'G' ? Types::kFloat : Types::kAny;
}

class CallCheck {
 public:
  CallCheck(DagWriter& writer, CallName call) : writer_(writer), call_(call) {}

  explicit operator bool() const { return writer_.function.status.ok(); }

  // A block is open, and the function is not too large.
  const CallCheck& InBlock() const {
    const Dag& dag = writer_.dag;
    if (!dag.current_block() || dag.num_nodes() > writer_.function.options.max_nodes) [[unlikely]]
      RefuseNodes();
    return *this;
  }
  const CallCheck& InFunction() const {
    return That(writer_.function.is_open, "no function is being built");
  }

  // The pieces of `complaint` are types, or what absl::StrCat takes.
  template <typename... Pieces>
  const CallCheck& That(bool holds, Pieces... complaint) const {
    if (!holds) [[unlikely]]
      Refuse(complaint...);
    return *this;
  }

  // ---- Values ----

  // It is this function's.
  const CallCheck& Owned(OperandName name, Value value) const {
    if (!writer_.parts.Owns(value)) [[unlikely]]
      RefuseOwner(name, value);
    return *this;
  }
  // It is this function's, and is used in the open block.
  const CallCheck& Used(OperandName name, Value value) const {
    if (Parts::StampOf(value) != writer_.function.unchecked_stamp) NoteUse(name, value);
    return *this;
  }
  const CallCheck& Operand(OperandName name, Value value, Types wanted = Types::kAny) const {
    return Used(name, value)
        .That(IsAmong(value.type(), wanted), Mismatch{name, value.type(), wanted});
  }
  const CallCheck& Operand(OperandName name, Value value, Type wanted) const {
    return Used(name, value).HasType(name, value, wanted);
  }
  const CallCheck& HasType(OperandName name, Value value, Type wanted) const {
    if (value.type() != wanted) [[unlikely]]
      RefuseType(name, value.type(), wanted);
    return *this;
  }
  const CallCheck& Address(OperandName name, Value value) const {
    return Operand(name, value, writer_.target.pointer_type());
  }

  // ---- Other parameters ----

  const CallCheck& ValueType(OperandName name, Type type, Types wanted = Types::kAny) const {
    if (!IsValueType(type) || !IsAmong(type, wanted)) [[unlikely]]
      RefuseValueType(name, type, wanted);
    return *this;
  }
  // It is a scalar, or has as many lanes, as `model` does.
  const CallCheck& ShapedLike(OperandName name, Type type, Type model) const {
    const Type wanted = model.WithElement(type.element());
    return That(type == wanted, name, " is ", type, ", expected ", wanted);
  }
  // The call's opcode is one that `holds` of, and which `wanted` describes.
  const CallCheck& OpcodeIs(bool holds, const char* wanted) const {
    return That(holds, "expected ", wanted);
  }
  template <typename Enum>
  const CallCheck& Enumerator(OperandName name, Enum value, Enum last) const {
    return That(value <= last, name, " is ", static_cast<int>(value), ", which is no enumerator");
  }
  const CallCheck& Alignment(OperandName name, uint64_t align, bool may_be_zero = false) const {
    return That((align & (align - 1)) == 0 && (may_be_zero || align != 0), name, " is ", align,
                ", expected a power of two");
  }
  const CallCheck& ValidAccess(const char* name, const Access& access) const {
    if ((access.align & (access.align - 1)) != 0 || access.ordering > Ordering::kSeqCst ||
        access.object.is_identified()) {
      CheckAccess(name, access);
    }
    return *this;
  }
  const CallCheck& KnownSymbol(OperandName name, SymbolId symbol) const {
    return That(writer_.dag.module().Contains(symbol), name, " is no symbol of the module");
  }
  const CallCheck& KnownBlock(OperandName name, BlockId block) const {
    return That(writer_.IsBlock(block), name, " is no block of this function");
  }
  // A block that the open one branches to.
  const CallCheck& Successor(OperandName name, BlockId block) const {
    KnownBlock(name, block)
        .That(block != BlockId(0), name, " is the entry block, which no branch may reach");
    FunctionState& function = writer_.function;
    if (!function.options.assume_valid_ssa && *this)
      function.asked_edges.emplace_back(writer_.dag.current_block(), block);
    return *this;
  }

 private:
  struct Mismatch {
    OperandName name;
    Type found;
    Types wanted;
  };

  static std::string Text(Type type) { return type.name(); }
  static std::string Text(OperandName name) { return name.Spell(); }
  static std::string Text(const Mismatch& mismatch);
  static std::string Text(const absl::AlphaNum& piece) { return std::string(piece.Piece()); }
  static std::string Text(const char* text) { return text; }

  template <typename... Pieces>
  [[gnu::cold, gnu::noinline]] void Refuse(Pieces... complaint) const {
    if (*this) Fail({Text(complaint)...});
  }
  [[gnu::cold]] void Fail(std::initializer_list<std::string> complaint) const;
  [[gnu::cold]] void RefuseNodes() const;
  [[gnu::cold]] void RefuseOwner(OperandName name, Value value) const;
  [[gnu::cold]] void RefuseType(OperandName name, Type found, Type wanted) const;
  [[gnu::cold]] void RefuseValueType(OperandName name, Type found, Types wanted) const;
  void NoteUse(OperandName name, Value value) const;
  void CheckAccess(const char* name, const Access& access) const;

  DagWriter& writer_;
  const CallName call_;
};

// For a call that adds to the open block.
inline CallCheck Accept(DagWriter& writer, CallName call) {
  const CallCheck check(writer, call);
  check.InBlock();
  return check;
}

// As InfoOf, but a number that is no opcode has no properties.
inline const OpcodeInfo& InfoOfAny(Opcode opcode) {
  return InfoOf(static_cast<size_t>(opcode) < kNumOpcodes ? opcode : Opcode::kTokenFactor);
}

}  // namespace chaindag

#endif  // CHAINDAG_BUILDER_CALL_CHECK_H_
