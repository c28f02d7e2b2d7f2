// What the assembly writer asks a back end. The syntax around instructions is that of the GNU
// assembler for ELF.

#ifndef CHAINDAG_CODEGEN_EMISSION_HOOKS_H_
#define CHAINDAG_CODEGEN_EMISSION_HOOKS_H_

#include <algorithm>
#include <array>
#include <charconv>
#include <string>
#include <vector>

#include "absl/status/status.h"
#include "chaindag/machine/function.h"

namespace chaindag {

// The text of the file being written.
class AsmText {
 public:
  AsmText(const Target& target, const Module& module) : target_(target), module_(module) {}

  AsmText& operator<<(absl::string_view text) {
    if (text.size() > pending_.size()) {
      this->text().append(text.data(), text.size());
    } else {
      Commit(std::ranges::copy(text, Room(text.size())).out);
    }
    return *this;
  }
  AsmText& operator<<(char c) {
    *Room(1) = c;
    ++num_pending_;
    return *this;
  }
  template <std::integral Number>
  AsmText& operator<<(Number number) {
    constexpr size_t kMaxDigits = 24;
    char* const digits = Room(kMaxDigits);
    Commit(std::to_chars(digits, digits + kMaxDigits, number).ptr);
    return *this;
  }
  AsmText& operator<<(PhysReg reg) { return *this << target_.reg(reg).asm_name; }
  // The symbol's name, quoted if it must be.
  AsmText& operator<<(SymbolId symbol);
  // "+4", "-4", or nothing for 0.
  AsmText& Offset(int64_t offset);
  // A string in quotes, with escapes.
  AsmText& Quoted(absl::string_view bytes);

  // Records that something cannot be printed, which fails the function.
  void Fail(absl::string_view cause) { status_.Update(absl::UnimplementedError(cause)); }
  const absl::Status& status() const { return status_; }

  // Whether the text names the symbol.
  bool Mentions(SymbolId symbol) const {
    return symbol.index() < names_.size() && !names_[symbol].empty();
  }
  const Module& module() const { return module_; }
  std::string& text();

 private:
  char* Room(size_t bytes) {
    if (num_pending_ + bytes > pending_.size()) text();
    return pending_.data() + num_pending_;
  }
  void Commit(const char* end) { num_pending_ = end - pending_.data(); }

  const Target& target_;
  const Module& module_;
  std::string text_;
  // Most pieces are a few bytes. They gather here, where adding one takes no call.
  std::array<char, 4096> pending_;
  size_t num_pending_ = 0;
  IdVector<SymbolId, std::string> names_;
  absl::Status status_;
};

class EmissionHooks {
 public:
  virtual ~EmissionHooks() = default;

  virtual absl::string_view CommentPrefix() const { return "#"; }
  virtual void BeginFile(AsmText& /*out*/) const {}
  // Tells the assembler that the code which follows is for this back end's CPU, not the last one's.
  virtual void SwitchCpu(AsmText& /*out*/) const {}
  // Records a fact about the module, by the name of LLVM's module flag, for the linker to check.
  // Returns false if the machine has no use for it.
  virtual bool TakeModuleFlag(AsmText& /*out*/, absl::string_view /*name*/,
                              int64_t /*value*/) const {
    return false;
  }
  // What follows a function's name in data, to mean its entry in the PLT. Empty if nothing does.
  virtual absl::string_view PltSuffix() const { return ""; }
  // In bytes.
  virtual uint32_t FunctionAlignment(bool /*optimize_for_size*/) const { return 1; }
  virtual uint32_t LoopAlignment() const { return 1; }

  // Whether its frames describe themselves with .cfi directives.
  virtual bool HasCallFrameInformation() const { return true; }
  // Whether a running program unwinds by those too. If not, they are written only for a debugger.
  virtual bool HasUnwindTables() const { return true; }
  // For a machine that unwinds by tables of its own instead: these surround a function's code. The
  // prologue fills the entry in, under FrameLayout::unwind_entry.
  virtual void OpenUnwindEntry(AsmText& /*out*/, bool /*can_unwind*/) const {}
  virtual void CloseUnwindEntry(AsmText& /*out*/) const {}
  // At most, in bytes, where its registers make that less than the Size that it declares.
  virtual uint32_t SizeOf(const MachineFunction& function, InstrId id) const {
    return function.desc(id).size;
  }

  // For ${name:X} in a template.
  virtual void PrintModified(AsmText& out, const Operand& operand, char modifier) const;
  // `address` is the three operands.
  virtual void PrintAddress(AsmText& out, uint8_t mode,
                            absl::Span<const Operand> address) const = 0;
  virtual void PrintSymbol(AsmText& out, const Operand& symbol) const {
    (out << symbol.symbol()).Offset(symbol.imm);
  }
  // An operand of inline assembly: one machine operand, or the three of an address. Returns false
  // for a modifier that it does not know; 0 is none.
  virtual bool PrintAsmOperand(AsmText& /*out*/, absl::Span<const Operand> /*operand*/,
                               Type /*type*/, char /*modifier*/) const {
    return false;
  }
};

}  // namespace chaindag

#endif  // CHAINDAG_CODEGEN_EMISSION_HOOKS_H_
