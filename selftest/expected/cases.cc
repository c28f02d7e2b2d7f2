#include "expected/cases.h"

#include <algorithm>
#include <string>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/container/flat_hash_set.h"
#include "expected/evaluator.h"
#include "expected/samples.h"

namespace chaindag::selftest {
namespace {

// Many draws give an undefined result, or an outcome of which there are enough.
constexpr size_t kDrawsForEachCase = 8;
constexpr size_t kBoundaryEvery = 4;

std::string BytesOf(absl::Span<const Field> fields, const Image& image) {
  std::string bytes;
  for (const Field& field : fields)
    bytes.append(&image[field.start], &image[field.start] + field.size);
  return bytes;
}

// Values that lie halfway between two results of a conversion, where the ways of rounding differ.
void AddTies(Opcode opcode, Type from, Type to, std::vector<Lanes>& values) {
  if (opcode != Opcode::kSintToFp && opcode != Opcode::kUintToFp && opcode != Opcode::kFpRound)
    return;
  const unsigned precision = llvm::APFloat::semanticsPrecision(FloatFormat(to.element_bits()));
  if (precision >= from.element_bits()) return;
  for (const uint64_t odd : {1, 3}) {
    const Lanes tie = {llvm::APInt::getOneBitSet(from.element_bits(), precision) + odd};
    values.push_back(
        from.is_float() ? Compute(Opcode::kUintToFp, from.element(), {tie}, false)->front() : tie);
  }
}

// The values on which its results may turn. Constants that only form addresses are left out.
std::vector<Lanes> TellingValues(const Dag& dag) {
  std::vector<Lanes> constants;
  for (const NodeId id : IdRange<NodeId>(0, dag.num_nodes())) {
    const Node& node = dag.node(id);
    if (node.opcode == Opcode::kAdd && dag.Is(dag.Operands(node)[0], Opcode::kSymbol)) continue;
    for (const ValueId operand : dag.Operands(node)) {
      if (dag.Is(operand, Opcode::kConstant))
        constants.push_back({llvm::APInt(64, dag.Def(operand).imm)});
      AddTies(node.opcode, dag.TypeOf(operand), dag.TypeOf(node.first_result), constants);
    }
  }
  return constants;
}

void DrawInputs(const Probe& probe, Manner manner, std::vector<Lanes> others,
                std::mt19937_64& random, Evaluator& evaluator) {
  for (const Field& field : probe.inputs) {
    if (!field.fixed) others.push_back(DrawValue(field.type, manner, others, random));
    evaluator.Write(field.start,
                    field.fixed ? Split(llvm::APInt(64, *field.fixed), field.type) : others.back(),
                    field.size);
  }
}

std::vector<Field> DefinedRuns(absl::Span<const Field> fields, const std::vector<bool>& is_open) {
  std::vector<Field> runs;
  for (const Field& field : fields) {
    for (uint32_t i = 0; i < field.size; ++i) {
      if (is_open[field.start + i]) continue;
      if (i == 0 || is_open[field.start + i - 1]) {
        Field& run = runs.emplace_back(field);
        run.start += i;
        run.size = 0;
        if (run.scratch) *run.scratch += i;
      }
      ++runs.back().size;
    }
  }
  return runs;
}

}  // namespace

absl::Status AddCases(const Subject& subject, const Dag& dag, size_t wanted,
                      std::mt19937_64& random, Probe& probe) {
  const auto is_vector = [](const Field& field) { return field.type.is_vector(); };
  const auto is_fixed = [](const Field& field) { return field.fixed.has_value(); };
  if (std::ranges::any_of(probe.inputs, is_vector)) wanted = (wanted + 3) / 4;
  if (std::ranges::all_of(probe.inputs, is_fixed)) wanted = 1;

  Evaluator evaluator(subject, dag, probe);
  Image& image = evaluator.image;
  const auto snapshot = [&] { return Image(image.begin(), image.begin() + probe.memory_size); };
  const std::vector<Lanes> constants = TellingValues(dag);
  std::vector<bool> is_open(probe.memory_size);
  absl::flat_hash_set<std::string> tried;
  absl::flat_hash_map<std::string, size_t> outcomes;
  const size_t draws = kDrawsForEachCase * std::max<size_t>(wanted, kDrawsForEachCase);
  for (size_t draw = 1; draw <= draws && probe.before.size() < wanted; ++draw) {
    if (draw <= std::min(constants.size(), wanted / 4)) {
      DrawInputs(probe, Manner::kCopy, {constants[draw - 1]}, random, evaluator);
    } else {
      const Manner manner = draw % kBoundaryEvery == 0 ? Manner::kBoundary : Manner::kAny;
      DrawInputs(probe, manner, constants, random, evaluator);
    }
    Image before = snapshot();
    if (!tried.insert(BytesOf(probe.inputs, image)).second) continue;
    if (!evaluator.Run(/*sets_open_bits=*/false)) continue;
    // No outcome gets more than half of the cases, so that a rare one is waited for.
    const std::string outcome =
        evaluator.decisions.empty() ? BytesOf(probe.outputs, image) : evaluator.decisions;
    if (++outcomes[outcome] > (wanted + 1) / 2) continue;
    probe.after.push_back(snapshot());
    if (evaluator.has_open_bits) {
      std::ranges::copy(before, image.begin());
      evaluator.Run(/*sets_open_bits=*/true);
      for (size_t i = 0; i < is_open.size(); ++i)
        is_open[i] = is_open[i] || image[i] != probe.after.back()[i];
    }
    probe.before.push_back(std::move(before));
  }
  probe.outputs = DefinedRuns(probe.outputs, is_open);
  if (probe.before.empty() || probe.outputs.empty())
    return absl::FailedPreconditionError("no inputs were found for which it has a defined result");
  return absl::OkStatus();
}

}  // namespace chaindag::selftest
