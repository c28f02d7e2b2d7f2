// All of a module's output goes through this interface. Behind it is assembly text, or the bytes of
// an object:
//
//     ModuleWriter ───┐                 ┌── TextStreamer
//     FunctionWriter ─┼──▶ Streamer ◀───┤
//     DebugWriter ────┘                 └── ObjectStreamer, in object/

#ifndef CHAINDAG_EMIT_STREAMER_H_
#define CHAINDAG_EMIT_STREAMER_H_

#include <cstdint>
#include <optional>
#include <string>

#include "absl/status/statusor.h"
#include "chaindag/emit/asm_syntax.h"
#include "chaindag/emit/asm_text.h"
#include "chaindag/machine/function.h"

namespace chaindag {

// A place in the file.
struct Label {
  enum class Kind : uint8_t {
    kNone,
    kSymbol,
    kBlock,  // Of the function that was begun last.
    kLocal,  // From Streamer::NewLabel.
  };

  Label() = default;
  Label(Kind its_kind, uint32_t its_id) : kind(its_kind), id(its_id) {}
  // NOLINTBEGIN(google-explicit-constructor)
  Label(SymbolId symbol) : Label(Kind::kSymbol, symbol.index()) {}
  Label(BlockId block) : Label(Kind::kBlock, block.index()) {}
  // NOLINTEND(google-explicit-constructor)

  explicit operator bool() const { return kind != Kind::kNone; }

  Kind kind = Kind::kNone;
  uint32_t id = 0;
};

// So many bytes of data, which hold plus - minus + addend.
struct Reference {
  // As a size: that of the value as ULEB128. No linker may change the distance.
  static constexpr uint32_t kLeb128 = 16;

  uint32_t size = 0;
  Label plus;
  Label minus;  // Optional.
  int64_t addend = 0;
  uint8_t variant = 0;            // The back end's, if `plus` is a symbol.
  bool uses_plt = false;          // `plus` stands for its entry in the PLT.
  bool counts_words = false;      // The result and the addend count the machine's words of code.
  bool is_thread_offset = false;  // See AsmSyntax::ThreadOffsetSuffix.
};

struct Section {
  std::string name;
  std::string flags;  // As the GNU assembler spells them.
  absl::string_view type = "progbits";
  uint32_t entry_size = 0;  // If the linker may merge equal entries.
  std::string group;
  std::optional<SymbolId> kept_with;  // See LinkerRules.
  uint32_t variant = 0;               // Tells it from others of its name, if that is not 0.
  uint32_t index = 0;                 // Sections are numbered in the order of their first use.
  bool keeps_duplicates = false;      // Of its group. See Symbol.
};

struct SourceLine {
  uint32_t file = 0;
  uint32_t line = 0;
  uint32_t column = 0;
  bool ends_prologue = false;
};

// A real instruction, with a template.
struct FinalInstr {
  MachineOpcode opcode = kNoOpcode;
  absl::Span<const Operand> operands;
  std::optional<Cond> predicate;
  absl::Span<const Successor> successors;  // Of its block.
};

class Streamer {
 public:
  virtual ~Streamer() = default;

  // For what only an assembler can read: inline assembly, and the directives of hooks. What is
  // written there comes between the calls before and after this one.
  virtual AsmText& Text() = 0;
  // The first error in what was written.
  virtual const absl::Status& status() const = 0;
  virtual bool Mentions(SymbolId symbol) const = 0;
  // The whole file, once.
  virtual absl::StatusOr<std::string> Finish() = 0;

  // ---- Sections and symbols ----

  // The section must last as long as the streamer is used.
  virtual void Enter(const Section& section) = 0;
  virtual void Align(uint64_t bytes) = 0;
  Label NewLabel() { return {Label::Kind::kLocal, num_labels_++}; }
  virtual void Define(Label label) = 0;
  // Gives the symbol its linkage and visibility, and if it is defined in this file, its type.
  virtual void Declare(SymbolId symbol, bool is_defined) = 0;
  // Without a size, the symbol ends here.
  virtual void SetSize(SymbolId symbol, std::optional<uint64_t> size) = 0;
  virtual void Alias(SymbolId alias, SymbolId target, int64_t offset) = 0;
  virtual void Common(SymbolId symbol) = 0;

  // ---- Data ----

  virtual void Bytes(absl::string_view bytes) = 0;
  virtual void Zeros(uint64_t count) = 0;
  // The size of these two is 1, 2, 4 or 8.
  virtual void Number(int64_t value, uint32_t size) = 0;
  virtual void Refer(const Reference& reference) = 0;

  // ---- Code ----

  // For the instructions that follow. Both must outlive the streamer.
  virtual void SetCpu(const Target& target, const AsmSyntax& syntax) = 0;
  virtual void BeginFunction(const MachineFunction& function) = 0;
  virtual void Instruction(const FinalInstr& instr) = 0;

  // ---- Call frame information, and lines ----

  virtual void BeginFrame() = 0;
  // `reg` is a register, or its number in DWARF.
  virtual void DescribeFrame(FrameRule rule, const Operand& reg, int64_t offset) = 0;
  // How a frame names its exception table and its personality, as DW_EH_PE_ encodings.
  static constexpr uint8_t kByDistance = 0x1b;
  static constexpr uint8_t kThroughPointer = 0x9b;
  // `pointer` holds the address of the personality function.
  virtual void Personality(SymbolId pointer, Label table) = 0;
  virtual void EndFrame() = 0;
  // Only a debugger reads the file's frames, so they need not be loaded.
  virtual void KeepFramesForDebugger() = 0;
  // Asks for the line table of DWARF 5, which names these. It comes before any SourceFile.
  virtual void MainFile(absl::string_view directory, absl::string_view path) = 0;
  // Files are numbered from 1.
  virtual void SourceFile(uint32_t number, absl::string_view path) = 0;
  // Of the instructions that follow.
  virtual void Line(const SourceLine& line) = 0;

 private:
  uint32_t num_labels_ = 0;
};

}  // namespace chaindag

#endif  // CHAINDAG_EMIT_STREAMER_H_
