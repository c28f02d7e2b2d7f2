// Reads the nodes and intrinsics that a description declares for itself.

#include "absl/container/flat_hash_set.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "operand_checks.h"
#include "records.h"

namespace chaindag {
namespace {

// The selector has room for a pattern of 32 steps, which must hold the node and all its operands.
constexpr size_t kMaxValues = 15;

// The narrowest legal integer that holds an integer. Any other type stays as it is.
Type Promoted(const TargetTables& tables, Type type) {
  for (unsigned bits = type.bits(); type == Type::Integer(type.bits()) && bits <= 64; bits *= 2) {
    if (IsLegal(tables, Type::Integer(bits))) return Type::Integer(bits);
  }
  return type;
}

absl::Span<const Type> ReadTypes(Records& records, const Record* node, llvm::StringRef field,
                                 llvm::StringRef flags_field) {
  std::vector<Type> types = records.Types(node, field);
  for (Type& type : types) {
    if (field == "Operands" && node->isSubClassOf("TargetIntrinsic"))
      type = Promoted(records.tables(), type);
    if (!IsLegal(records.tables(), type))
      records.Fail(node, absl::StrCat("no register class holds ", type.name()));
  }
  if (types.size() > kMaxValues)
    records.Fail(node, absl::StrCat("it may have at most ", kMaxValues, " ", View(field)));
  if (records.Bit(node, flags_field)) types.push_back(Type::Flags());
  return records.out().Keep(std::move(types));
}

TargetNodeDesc ReadNode(Records& records, const Record* node) {
  const TargetNodeDesc desc = {
      .name = records.Name(node),
      .intrinsic = node->isSubClassOf("TargetIntrinsic") ? records.Text(node, "Name") : "",
      .results = ReadTypes(records, node, "Results", "GivesFlags"),
      .operands = ReadTypes(records, node, "Operands", "TakesFlags"),
      .commutes = records.Bit(node, "Commutes"),
      .has_side_effects = records.Bit(node, "HasSideEffects"),
      .reads = records.Bit(node, "ReadsMemory"),
      .writes = records.Bit(node, "WritesMemory"),
      .is_barrier = records.Bit(node, "IsBarrier"),
      .arguments = records.out().Keep(records.Types(node, "Operands"))};
  if (desc.results.empty() && !desc.is_chained())
    records.Fail(node, "it has no result and no effect, so it would always be dropped");
  if (absl::StartsWith(desc.intrinsic, "llvm."))
    records.Fail(node, "leave \"llvm.\" out of its name: IR may add that to any");
  if (desc.commutes && (desc.operands.size() < 2 || desc.operands[0] != desc.operands[1]))
    records.Fail(node, "Commutes needs two first operands of one type");
  if (node->isSubClassOf("TargetIntrinsic") &&
      (desc.intrinsic.empty() || records.Bit(node, "GivesFlags") ||
       records.Bit(node, "TakesFlags"))) {
    records.Fail(node, "an intrinsic needs a name, and can neither give nor take flags");
  }
  return desc;
}

}  // namespace

void ReadTargetNodes(Records& records) {
  std::vector<TargetNodeDesc> nodes;
  absl::flat_hash_set<absl::string_view> intrinsics;
  records.TryEach(records.Number("TargetNode", 0, UINT16_MAX), [&](const Record* node) {
    const absl::string_view name = nodes.emplace_back(ReadNode(records, node)).intrinsic;
    // One that is added to a description takes the place of the description's own.
    const bool is_checked = records.base() == nullptr || records.IsExtra(node);
    if (!name.empty() && is_checked && !intrinsics.insert(name).second)
      records.Fail(node, absl::StrCat("another intrinsic is already called ", name));
    if (!records.ok()) records.Abandon(node);
  });
  records.out().tables.nodes = records.out().Keep(std::move(nodes));
}

}  // namespace chaindag
