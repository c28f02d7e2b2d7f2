#include "program/tables.h"

#include <algorithm>
#include <string>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/strings/str_cat.h"
#include "chaindag/dag/status.h"

namespace chaindag::selftest {
namespace {

// One constant variable, which grows at its end.
class Table {
 public:
  explicit Table(const Target& target)
      : word_(target.pointer_type().bytes()), big_endian_(target.properties().big_endian) {}

  int64_t size() const { return size_; }

  void Bytes(absl::Span<const uint8_t> bytes) {
    std::vector<Initializer::Chunk>& chunks = contents_.chunks;
    if (chunks.empty() || std::cmp_less(chunks.back().offset + chunks.back().bytes.size(), size_))
      chunks.push_back({static_cast<uint64_t>(size_)});
    chunks.back().bytes.append(bytes.begin(), bytes.end());
    size_ += std::ssize(bytes);
  }
  void Number(uint64_t number) {
    for (uint32_t i = 0; i < word_; ++i)
      Bytes({static_cast<uint8_t>(number >> 8 * (big_endian_ ? word_ - 1 - i : i))});
  }
  void Address(SymbolId symbol, int64_t offset = 0) {
    contents_.relocations.push_back({.offset = static_cast<uint64_t>(size_),
                                     .size = word_,
                                     .plus = symbol,
                                     .addend = SignExtend(offset, 8 * word_)});
    size_ += word_;
  }
  // The bytes are an address of the image.
  void Address(SymbolId symbol, const Area& area, absl::Span<const uint8_t> bytes) {
    uint64_t address = 0;
    for (uint32_t i = 0; i < word_; ++i)
      address = address << 8 | bytes[big_endian_ ? i : word_ - 1 - i];
    Address(symbol, static_cast<int64_t>(address - area.start));
  }

  absl::StatusOr<SymbolId> Define(const char* name, Compiler& compiler) const {
    const SymbolId symbol =
        compiler.module().Add({.name = name,
                               .linkage = Symbol::Linkage::kInternal,
                               .is_constant = true,
                               .align = word_,
                               .size = static_cast<uint64_t>(size_),
                               .address_space = compiler.target().jump_table_space()});
    CHAINDAG_RETURN_IF_ERROR(compiler.DefineGlobal(symbol, contents_));
    return symbol;
  }

 private:
  const uint32_t word_;
  const bool big_endian_;
  Initializer contents_;
  int64_t size_ = 0;
};

class TableWriter {
 public:
  TableWriter(const Subject& subject, Compiler& compiler)
      : subject_(subject), compiler_(compiler), bytes_(subject.target), fields_(subject.target) {}

  void AddBackground(uint32_t size) {
    bytes_.Bytes(absl::MakeConstSpan(subject_.background).first(size));
  }

  void Add(const std::string& name, const Probe& probe) {
    Record& record = records_.emplace_back(compiler_.module().Find(probe.function));
    record.offsets[kName] = Text(name);
    record.offsets[kText] = Text(probe.text);
    std::string occupants;
    for (const auto& [size, register_name] : probe.occupants)
      occupants += static_cast<char>(size) + register_name + '\0';
    record.offsets[kOccupants] = Text(occupants);
    record.offsets[kInputs] = FieldList(probe.inputs);
    record.offsets[kOutputs] = FieldList(probe.outputs);
    record.offsets[kKept] = FieldList(probe.kept);
    record.offsets[kCases] = bytes_.size();
    for (size_t i = 0; i < probe.before.size(); ++i) {
      AddValues(probe.inputs, probe.before[i]);
      AddValues(probe.outputs, probe.after[i]);
    }
    record.offsets[kCasesEnd] = bytes_.size();
  }

  absl::StatusOr<Tables> Finish() {
    const absl::StatusOr<SymbolId> bytes = bytes_.Define("self_test_bytes", compiler_);
    CHAINDAG_RETURN_IF_ERROR(bytes.status());
    const absl::StatusOr<SymbolId> fields = fields_.Define("self_test_fields", compiler_);
    CHAINDAG_RETURN_IF_ERROR(fields.status());
    Table table(subject_.target);
    for (const Record& record : records_) {
      table.Address(record.function);
      for (size_t word = kName; word < kRecordWords; ++word)
        table.Address(word >= kInputs && word <= kKept ? *fields : *bytes, record.offsets[word]);
    }
    const absl::StatusOr<SymbolId> records = table.Define("self_test_records", compiler_);
    CHAINDAG_RETURN_IF_ERROR(records.status());
    return Tables{subject_.target.jump_table_space(), *records, records_.size(), *bytes,
                  static_cast<uint64_t>(bytes_.size() + fields_.size() + table.size())};
  }

 private:
  struct Record {
    explicit Record(SymbolId symbol) : function(symbol) {}
    SymbolId function;
    int64_t offsets[kRecordWords] = {};
  };

  SymbolId SymbolOf(const Area& area) const { return compiler_.module().Find(area.name); }

  int64_t Text(const std::string& text) {
    const auto [entry, is_new] = texts_.try_emplace(text, bytes_.size());
    if (is_new) bytes_.Bytes({reinterpret_cast<const uint8_t*>(text.c_str()), text.size() + 1});
    return entry->second;
  }

  int64_t FieldList(absl::Span<const Field> fields) {
    std::string key;
    for (const Field& field : fields)
      absl::StrAppend(&key, field.size, field.scratch ? "@" : "+",
                      field.scratch.value_or(field.start), ",");
    const auto [entry, is_new] = lists_.try_emplace(key, fields_.size());
    if (!is_new) return entry->second;
    for (const Field& field : fields) {
      const Area& area =
          field.start < subject_.registers().start ? subject_.memory() : subject_.registers();
      fields_.Number(field.size);
      field.scratch ? fields_.Number(*field.scratch)
                    : fields_.Address(SymbolOf(area), field.start - area.start);
    }
    fields_.Number(0);
    return entry->second;
  }

  void AddValues(absl::Span<const Field> fields, const Image& image) {
    for (const Field& field : fields) {
      const absl::Span<const uint8_t> value(&image[field.start], field.size);
      const Area* area = field.points_into;
      area != nullptr ? bytes_.Address(SymbolOf(*area), *area, value) : bytes_.Bytes(value);
    }
  }

  const Subject& subject_;
  Compiler& compiler_;
  Table bytes_;
  Table fields_;
  std::vector<Record> records_;
  absl::flat_hash_map<std::string, int64_t> texts_;
  absl::flat_hash_map<std::string, int64_t> lists_;
};

// It does nothing, so its outputs are its inputs.
absl::StatusOr<Probe> MakeControl(Compiler& compiler) {
  const Field field = {.size = kControlCaseBytes / 2};
  const Probe control = {.inputs = {field},
                         .outputs = {field},
                         .function = "self_test_control",
                         .before = {{1, 2}, {3, 4}},
                         .after = {{1, 2}, {3, 5}}};
  const SymbolId function = compiler.module().Add(
      {control.function, Symbol::Kind::kFunction, Symbol::Linkage::kInternal});
  compiler.BeginFunction(function, {}, {.unwind_tables = false}).Return();
  CHAINDAG_RETURN_IF_ERROR(compiler.EndFunction());
  return control;
}

}  // namespace

absl::Status DefineAreas(const Subject& subject, absl::Span<const PatternTest> tests,
                         Compiler& compiler) {
  uint32_t memory_size = kControlCaseBytes;
  for (const PatternTest& test : tests) {
    for (const Probe& probe : test.probes) memory_size = std::max(memory_size, probe.memory_size);
  }
  for (const Area& area : subject.areas) {
    Symbol symbol = area.AsSymbol();
    if (&area == &subject.memory()) symbol.size = memory_size;
    const auto first = subject.background.begin() + area.start;
    Initializer contents;
    if (symbol.is_constant) contents.chunks = {{0, std::string(first, first + area.size)}};
    CHAINDAG_RETURN_IF_ERROR(compiler.DefineGlobal(compiler.module().Add(symbol), contents));
  }
  return absl::OkStatus();
}

absl::StatusOr<Tables> DefineTables(const Subject& subject, absl::Span<const PatternTest> tests,
                                    Compiler& compiler) {
  const Module& module = compiler.module();
  TableWriter writer(subject, compiler);
  writer.AddBackground(module[module.Find(subject.memory().name)].size + subject.registers().size);
  const absl::StatusOr<Probe> control = MakeControl(compiler);
  CHAINDAG_RETURN_IF_ERROR(control.status());
  writer.Add("", *control);
  for (const PatternTest& test : tests) {
    for (const Probe& probe : test.probes) writer.Add(test.name, probe);
  }
  return writer.Finish();
}

}  // namespace chaindag::selftest
