// Reads the machine models, and gives every instruction a timing in each.

#include <algorithm>
#include <string>
#include <vector>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "llvm/Support/Regex.h"
#include "records.h"

namespace chaindag {
namespace {

using Kind = OperandDesc::Kind;

// What a Timing record says, or an instruction without one.
struct Figures {
  std::vector<uint8_t> latencies;
  std::vector<uint8_t> read_advance;
  TimingDesc timing;
};

class ModelReader {
 public:
  explicit ModelReader(Records& records)
      : records_(records), instructions_(records.tables().instructions) {}

  void Run() {
    std::vector<ExecutionUnitDesc> units;
    for (const Record* unit : records_.Number("ExecutionUnit", 0, kMaxExecutionUnits)) {
      units.push_back({records_.Name(unit), Byte(unit, "Count", records_.Int(unit, "Count"), 1)});
    }
    const absl::Span<const ExecutionUnitDesc> kept_units = records_.out().Keep(std::move(units));
    if (!records_.ok()) return;
    FindLoads();
    std::vector<MachineModel> models;
    for (const Record* record : records_.All("MachineModel")) {
      if (!models.empty() && models.back().required == 0) {
        return records_.Fail(record, "the model before it requires nothing, so it is never used");
      }
      models.push_back(
          {.required = records_.Requirements(record),
           .issue_width = Byte(record, "IssueWidth", records_.Int(record, "IssueWidth"), 1),
           .post_ra_scheduling = ReadPlacement(record),
           .units = kept_units,
           .timings = ReadTimings(record)});
    }
    if (models.empty() || models.back().required != 0) {
      models.push_back({.units = kept_units, .timings = ReadTimings(nullptr)});
    }
    records_.out().tables.models = records_.out().Keep(std::move(models));
  }

 private:
  uint8_t Byte(const Record* record, absl::string_view field, int64_t value, int least = 0) {
    if (value < least || value > UINT8_MAX) {
      records_.Report(record, absl::StrCat(field, " must be from ", least, " to 255"));
    }
    return static_cast<uint8_t>(value);
  }

  std::vector<uint8_t> Bytes(const Record* record, llvm::StringRef field) {
    std::vector<uint8_t> bytes;
    for (const int64_t value : records_.Ints(record, field)) {
      bytes.push_back(Byte(record, View(field), value));
    }
    return bytes;
  }

  PostRaScheduling ReadPlacement(const Record* model) {
    const absl::string_view name = records_.Text(model, "PostRaScheduling");
    if (name == "standard") return PostRaScheduling::kStandard;
    if (name == "late") return PostRaScheduling::kLate;
    if (name != "off") records_.Report(model, "PostRaScheduling is off, standard or late");
    return PostRaScheduling::kOff;
  }

  // An instruction loads if it takes the address of a pattern that does.
  void FindLoads() {
    loads_.resize(instructions_.size());
    for (const Pattern& pattern : records_.tables().patterns) {
      if (std::ranges::count(pattern.match, Opcode::kLoad, &MatchStep::opcode) == 0) continue;
      for (const EmitStep& step : pattern.emit) {
        const absl::Span<const OperandDesc> operands = instructions_[step.opcode].operands;
        if (std::ranges::count(operands, Kind::kAddress, &OperandDesc::kind) != 0) {
          loads_[step.opcode] = true;
        }
      }
    }
  }

  Figures DefaultFigures(size_t opcode) const {
    const InstrDesc& desc = instructions_[opcode];
    const bool is_real = opcode < kNumPseudos    ? opcode == kCopy || opcode == kInlineAsm
                         : desc.assembly.empty() ? !desc.expansion.empty()
                                                 : !absl::StartsWith(desc.assembly[0].text, ".");
    if (!is_real) return {.latencies = {0}, .timing = {.slots = 0}};
    const uint32_t load = loads_[opcode] ? records_.tables().properties.load_latency : 0;
    const auto byte = [](uint32_t cycles) { return static_cast<uint8_t>(std::min(cycles, 255U)); };
    Figures figures = {.latencies = {byte(desc.latency + load)}};
    for (const OperandDesc& input : desc.operands.subspan(desc.num_outputs)) {
      figures.read_advance.push_back(input.kind == Kind::kAddress ? 0 : byte(load));
    }
    return figures;
  }

  Figures ReadFigures(const Record* record) {
    std::vector<UnitUse> uses;
    for (const Record* use : records_.Defs(record, "Units")) {
      const bool is_busy = use->isSubClassOf("Busy");
      uses.push_back(
          {static_cast<uint8_t>(records_.IndexOf(is_busy ? records_.Def(use, "Unit") : use)),
           Byte(record, "Busy's cycles", is_busy ? records_.Int(use, "Cycles") : 1, 1)});
    }
    Figures figures = {.latencies = Bytes(record, "Latencies"),
                       .read_advance = Bytes(record, "ReadAdvance"),
                       .timing = {.units = records_.out().Keep(std::move(uses)),
                                  .slots = Byte(record, "Slots", records_.Int(record, "Slots")),
                                  .begins_group = records_.Bit(record, "BeginsGroup"),
                                  .ends_group = records_.Bit(record, "EndsGroup")}};
    if (figures.latencies.empty()) {
      records_.Fail(record, "a Timing needs a latency");
      figures.latencies = {0};
    }
    return figures;
  }

  TimingDesc Apply(const Figures& figures, const InstrDesc& desc) {
    const auto latency = [&](size_t output) {
      return figures.latencies[std::min(output, figures.latencies.size() - 1)];
    };
    TimingDesc timing = figures.timing;
    timing.defs_latency = figures.latencies.back();
    timing.latency = std::ranges::max(figures.latencies);
    std::vector<uint8_t> cycles;
    for (size_t i = 0; i < desc.operands.size(); ++i) {
      const size_t input = i - desc.num_outputs;
      const uint8_t figure = i < desc.num_outputs                  ? latency(i)
                             : input < figures.read_advance.size() ? figures.read_advance[input]
                                                                   : 0;
      cycles.insert(cycles.end(), desc.operands[i].kind == Kind::kAddress ? 3 : 1, figure);
    }
    timing.operand_cycles = records_.out().Keep(std::move(cycles));
    return timing;
  }

  void ApplyTiming(const Record* record, std::vector<TimingDesc>& timings) {
    const Figures figures = ReadFigures(record);
    for (const absl::string_view word :
         absl::StrSplit(records_.Text(record, "Instructions"), absl::ByAnyChar(" \t\r\n"),
                        absl::SkipEmpty())) {
      const llvm::Regex names(absl::StrCat("^(", word, ")$"));
      if (std::string error; !names.isValid(error)) {
        return records_.Fail(record, absl::StrCat(word, ": ", error));
      }
      // Most words start with plain letters, which spare the regular expression most names.
      size_t plain = std::min(word.find_first_of("\\^$.[(|*+?{"), word.size());
      if (plain != 0 && plain != word.size()) --plain;
      const absl::string_view start = word.substr(0, absl::StrContains(word, '|') ? 0 : plain);
      bool found = false;
      for (size_t opcode = kNumPseudos; opcode < instructions_.size(); ++opcode) {
        const InstrDesc& desc = instructions_[opcode];
        if (!absl::StartsWith(desc.name, start) ||
            !names.match({desc.name.data(), desc.name.size()})) {
          continue;
        }
        timings[opcode] = Apply(figures, desc);
        found = true;
      }
      if (!found) return records_.Fail(record, absl::StrCat("no instruction is called ", word));
    }
  }

  absl::Span<const TimingDesc> ReadTimings(const Record* model) {
    std::vector<TimingDesc> timings;
    for (size_t opcode = 0; opcode < instructions_.size(); ++opcode) {
      timings.push_back(Apply(DefaultFigures(opcode), instructions_[opcode]));
    }
    for (const Record* record : records_.All("Timing")) {
      const Record* only = Records::OptionalDef(record, "Model");
      if (only == nullptr || only == model) records_.Try([&] { ApplyTiming(record, timings); });
    }
    return records_.out().Keep(std::move(timings));
  }

  Records& records_;
  absl::Span<const InstrDesc> instructions_;
  std::vector<bool> loads_;
};

}  // namespace

void ReadModels(Records& records) { ModelReader(records).Run(); }

}  // namespace chaindag
