// Makes an object of a module.
//
// It encodes each instruction as it comes, and keeps a Recording. At the end it chooses the form of
// each branch, and replays the whole into LLVM's MC layer.
//
// Some things exist only as text: inline assembly, the directives of hooks, and instructions
// without an encoding. They gather in one text, with a directive wherever recorded items lie
// between:
//
//     .replay 120
//     cpuid
//     .replay 431
//
// The assembler then reads that text, and its directives drive the replay. So all of it is read
// with the state that it would have in an assembly file. A module without text needs no assembler.

#ifndef CHAINDAG_OBJECT_OBJECT_STREAMER_H_
#define CHAINDAG_OBJECT_OBJECT_STREAMER_H_

#include <cstdint>
#include <memory>
#include <optional>
#include <string>

#include "chaindag/emit/code_bytes.h"
#include "chaindag/emit/text_streamer.h"
#include "chaindag/object/objects.h"
#include "recording.h"

namespace chaindag::object {

class McMachine;

class ObjectStreamer final : public Streamer {
 public:
  ObjectStreamer(const ObjectTarget& target, std::shared_ptr<const McMachine> machine,
                 const Module& module, ObjectOptions options);

  AsmText& Text() override;
  const absl::Status& status() const override {
    return code_.status().ok() ? text_.status() : code_.status();
  }
  bool Mentions(SymbolId symbol) const override { return text_.Mentions(symbol); }
  absl::StatusOr<std::string> Finish() override;

  void Enter(const Section& section) override;
  void Align(uint64_t bytes) override;
  void Define(Label label) override;
  void Declare(SymbolId symbol, bool is_defined) override;
  void SetSize(SymbolId symbol, std::optional<uint64_t> size) override;
  void Alias(SymbolId alias, SymbolId target, int64_t offset) override;
  void Common(SymbolId symbol) override;

  void Bytes(absl::string_view bytes) override;
  void Zeros(uint64_t count) override;
  void Number(int64_t value, uint32_t size) override;
  void Refer(const Reference& reference) override;

  void SetCpu(const Target& target, const AsmSyntax& syntax) override;
  void BeginFunction(const MachineFunction& function) override;
  void Instruction(const FinalInstr& instr) override;

  void BeginFrame() override { Add({Item::Kind::kBeginFrame}); }
  void DescribeFrame(FrameRule rule, const Operand& reg, int64_t offset) override;
  void Personality(SymbolId pointer, Label table) override;
  void EndFrame() override { Add({Item::Kind::kEndFrame}); }
  void KeepFramesForDebugger() override { frames_are_for_debugger_ = true; }
  void MainFile(absl::string_view directory, absl::string_view path) override;
  void SourceFile(uint32_t number, absl::string_view path) override;
  void Line(const SourceLine& line) override;

 private:
  // It is filled in place. A copy would read wide what was just written narrow, and so stall.
  [[gnu::always_inline]] void Add(const Item& item) {
    (recording_.items.emplace_back() = item).offset = recording_.bytes.size();
  }
  // `kind` is kCode or kData.
  void Expect(Item::Kind kind) {
    if (bytes_kind_ != kind) Add({bytes_kind_ = kind});
  }
  // The label as the recording has it.
  Label Recorded(Label label, Use use);
  TextStreamer& Printer();
  bool HasText(const MachineFunction& function) const;
  Label TargetOf(const Operand& target, const FinalInstr& instr, Use use);
  void AddWithFixups(const FinalInstr& instr);
  void AddBranch(const FinalInstr& instr);

  const ObjectTarget file_target_;
  const std::shared_ptr<const McMachine> machine_;
  const Module& module_;
  const ObjectOptions options_;
  const bool prints_all_;
  Recording recording_;
  Item::Kind bytes_kind_ = Item::Kind::kData;
  bool frames_are_for_debugger_ = false;

  TextStreamer text_;
  // The last directive: where it lies in the text, and how many items come before what follows it.
  size_t directive_begin_ = 0;
  size_t directive_end_ = 0;
  size_t announced_ = 0;

  const Target* target_ = nullptr;
  const AsmSyntax* syntax_ = nullptr;
  CodeBytes code_;
  bool encodes_all_ = false;  // Of the target's instructions.
  bool linker_relaxes_ = false;
  bool function_has_text_ = false;
  bool prints_function_ = false;
};

}  // namespace chaindag::object

#endif  // CHAINDAG_OBJECT_OBJECT_STREAMER_H_
