// The nodes and intrinsics that a description declares, and what a hook may ask about a value.

#include <algorithm>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "lowering.h"
#include "request_scope.h"

namespace chaindag {
namespace {

std::string ListOf(absl::Span<const Type> types) {
  const auto print = [](std::string* out, Type type) { *out += type.name(); };
  return absl::StrCat("(", absl::StrJoin(types, ", ", print), ")");
}

bool CheckFlags(const CallCheck& check, const Dag& dag, OperandName name, Value flags) {
  return check.Operand(name, flags, Type::Flags()) &&
         check.That(dag.Def(Parts::Only(flags)).block == dag.current_block(), name,
                    " is flags from another block");
}

// Whether the operands suit the node. If not, the function fails.
bool CheckOperands(DagWriter& writer, const TargetNodeDesc& desc,
                   absl::Span<const Value> operands) {
  const CallCheck check = Accept(writer, "TargetNode");
  std::vector<Type> given;
  for (const Value operand : operands) {
    check.Used({"operands[]", given.size()}, operand);
    given.push_back(operand.type());
  }
  const absl::string_view name = desc.intrinsic.empty() ? desc.name : desc.intrinsic;
  for (const absl::Span<const Type> types : {desc.results, desc.operands}) {
    for (const Type type : types) {
      if (type.is_flags() || writer.target.IsLegal(type)) continue;
      writer.Fail(absl::StrCat(name, " needs registers for ", type.name(),
                               ", which the function's features do not give it"));
    }
  }
  if (absl::MakeConstSpan(given) != desc.operands) {
    const absl::Span<const Type> wanted = desc.intrinsic.empty() ? desc.operands : desc.arguments;
    writer.Fail(absl::StrCat(name, " takes ", ListOf(wanted), ", not ", ListOf(given)));
  } else if (!given.empty() && given.back().is_flags()) {
    CheckFlags(check, writer.dag, {"operands[]", given.size() - 1}, operands.back());
  }
  return static_cast<bool>(check);
}

// Returns the node's first result.
ValueId AddNode(DagWriter& writer, TargetNodeId id, const TargetNodeDesc& desc,
                absl::Span<const Value> operands) {
  PartList inputs;
  for (const Value operand : operands) inputs.push_back(Parts::Only(operand));
  // Patterns may rely on a constant being on the right.
  if (desc.commutes && writer.dag.Is(inputs[0], Opcode::kConstant)) std::swap(inputs[0], inputs[1]);
  const auto index = static_cast<int64_t>(id);
  if (!desc.is_chained())
    return writer.dag.Add(Opcode::kTarget, desc.results, inputs, {.imm = index});

  const OperationScope unknown_to_oracle(writer.function);
  const RequestScope request(writer, [&] { return Request{.asked = desc.effects()}; });
  return writer.Chained(Opcode::kTarget, desc.effects(), desc.results, inputs, index);
}

// For a question, which is answered after an error too.
bool IsOwn(DagWriter& writer, const char* call, Value value) {
  CallCheck(writer, call).Owned("value", value);
  return writer.parts.Owns(value);
}

}  // namespace

Values Builder::TargetNode(TargetNodeId node, absl::Span<const Value> operands) {
  const absl::Span<const TargetNodeDesc> all = target().tables().nodes;
  if (static_cast<size_t>(node) >= all.size()) {
    Fail("TargetNode: node is none of the description's");
    return {};
  }
  const TargetNodeDesc& desc = all[static_cast<size_t>(node)];
  const bool fits = CheckOperands(*lowering_, desc, operands);
  const ValueId first = fits ? AddNode(*lowering_, node, desc, operands) : ValueId();
  Values results;
  for (const Type type : desc.results) {
    const auto index = static_cast<uint32_t>(first.index() + results.size());
    results.push_back(fits              ? lowering_->parts.Single(type, ValueId(index))
                      : type.is_flags() ? Value()
                                        : Undef(type));
  }
  return results;
}

Value Builder::TestFlags(Cond cond, Value flags) {
  const CallCheck check = Accept(*lowering_, "TestFlags");
  check.That(cond <= Cond::kFUno && target().Has(cond), "cond is no condition of this machine");
  if (!CheckFlags(check, dag(), "flags", flags)) return Undef(i1);
  return lowering_->parts.Single(i1, lowering_->nodes.SetCC({cond, Parts::Only(flags)}));
}

std::optional<Values> Builder::Intrinsic(absl::string_view name,
                                         absl::Span<const Value> arguments) {
  if (const std::optional<TargetNodeId> node = target().FindIntrinsic(name)) {
    const TargetNodeDesc& desc = target().tables().nodes[static_cast<size_t>(*node)];
    Values operands(arguments.begin(), arguments.end());
    for (size_t i = 0; i < std::min(operands.size(), desc.arguments.size()); ++i) {
      if (operands[i].type() == desc.arguments[i] && desc.arguments[i] != desc.operands[i])
        operands[i] = Resize(Opcode::kZext, operands[i], desc.operands[i]);
    }
    return TargetNode(*node, operands);
  }
  // The hook runs even after an error, since only it knows how many results there are.
  const CallCheck check(*lowering_, "Intrinsic");
  for (size_t i = 0; i < arguments.size(); ++i) check.Operand({"arguments[]", i}, arguments[i]);
  return lowering_->hooks.Intrinsic(*this, name, arguments);
}

std::optional<int64_t> Builder::AsConstant(Value value) const {
  if (!IsScalarInteger(value.type()) || !IsOwn(*lowering_, "AsConstant", value))
    return std::nullopt;
  if (Parts::IsSingle(value)) return lowering_->AsConstant(value);
  if (value.type().bits() > 64) return std::nullopt;
  uint64_t bits = 0;
  unsigned shift = 0;
  for (const ValueId part : PartsOf(value)) {
    const std::optional<int64_t> constant = dag().AsConstant(part);
    if (!constant) return std::nullopt;
    const unsigned width = dag().TypeOf(part).bits();
    bits |= (*constant & LowBits(width)) << std::exchange(shift, shift + width);
  }
  return SignExtend(bits, value.type().bits());
}

std::optional<DagOperation> Builder::Definition(Value value) const {
  if (!value || !IsOwn(*lowering_, "Definition", value) || !Parts::IsSingle(value))
    return std::nullopt;
  const ValueId part = Parts::Only(value);
  const Node& node = dag().Def(part);
  if (dag().TypeOf(part) != value.type() || part != node.first_result || dag().ChainIn(node) ||
      InfoOf(node.opcode).has(OpcodeInfo::kLeaf | OpcodeInfo::kUnique)) {
    return std::nullopt;
  }
  DagOperation operation = {.opcode = node.opcode, .type = value.type()};
  if (node.opcode == Opcode::kTarget) operation.node = static_cast<TargetNodeId>(node.imm);
  for (const ValueId operand : dag().Operands(node)) {
    if (dag().Is(operand, Opcode::kCondition)) {
      operation.cond = dag().Def(operand).cond();
    } else {
      operation.operands.push_back(lowering_->Wrap(operand));
    }
  }
  return operation;
}

}  // namespace chaindag
