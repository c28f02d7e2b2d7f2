#include "input.h"

#include <optional>
#include <utility>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "chaindag/dag/status.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/AsmParser/Parser.h"
#include "llvm/Bitcode/BitcodeReader.h"
#include "llvm/IR/DebugInfo.h"
#include "llvm/IR/LLVMContext.h"
#include "llvm/IR/Verifier.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Regex.h"
#include "llvm/Support/SourceMgr.h"
#include "llvm/TargetParser/Host.h"
#include "llvm/TargetParser/Triple.h"

namespace chaindag::driver {
namespace {

using ModuleOrError = absl::StatusOr<std::unique_ptr<llvm::Module>>;

llvm::Triple ChooseTriple(llvm::StringRef requested, llvm::StringRef declared) {
  const llvm::StringRef given = requested.empty() ? declared : requested;
  return llvm::Triple(given.empty() ? llvm::sys::getDefaultTargetTriple()
                                    : llvm::Triple::normalize(given));
}

ModuleOrError ReadBitcode(llvm::MemoryBufferRef buffer, bool keep_names, llvm::LLVMContext& context,
                          const llvm::DataLayoutCallbackFuncTy& choose_layout) {
  // Text cannot be read without its names, but bitcode can, and is the faster for it.
  context.setDiscardValueNames(!keep_names);
  llvm::Expected<std::unique_ptr<llvm::Module>> module =
      llvm::parseBitcodeFile(buffer, context, llvm::ParserCallbacks(choose_layout));
  if (module) return std::move(*module);
  return absl::InvalidArgumentError(
      absl::StrCat("invalid bitcode: ", llvm::toString(module.takeError())));
}

// What is often given in place of IR.
struct Language {
  const char* name;
  const char* extensions;
  const char* typical_line;  // For input whose name says nothing. No line of IR starts so.
  const char* remedy;
};
constexpr Language kLanguages[] = {
    {"C++ source", "cc|cpp|cxx|c[+][+]|C|hpp|ii",
     "#include <[a-z_]+>|(template|namespace|class|using)[ <]",
     "make that with `clang++-22 -O2 -emit-llvm -c`"},
    {"Rust source", "rs", "(pub )?fn |use [a-z]+::", "make that with `rustc -O --emit=llvm-bc`"},
    {"assembly for the C preprocessor", "S", "#if(n?def)? .*__ASSEMBLER__",
     "preprocess it into a .s file with `clang-22 -E -P`, or rename it to .s if it needs none"},
    {"assembly", "s|asm", "[ \t]*[.](text|file|globl|section|syntax)([ \t]|$)",
     "-filetype=obj assembles a file whose name ends in .s"},
    {"C source", "c|h|i", "#(include|define)|(int|void|char|long|static|extern|typedef|struct) ",
     "make that with `clang-22 -O2 -emit-llvm -c`"}};

// For input that did not parse. It is OK if nothing shows that the input is something else.
absl::Status CheckKind(llvm::MemoryBufferRef buffer) {
  const auto refuse = [](const char* kind, const char* remedy) {
    return absl::InvalidArgumentError(
        absl::StrCat("this is ", kind, ", but LLVM IR (.ll or .bc) is expected: ", remedy));
  };
  constexpr char kRecompile[] = "make that from the source, with `clang-22 -O2 -emit-llvm -c`";
  const llvm::StringRef bytes = buffer.getBuffer();
  if (bytes.starts_with("\177ELF")) return refuse("an object file or a program", kRecompile);
  if (bytes.starts_with("!<arch>") || bytes.starts_with("!<thin>"))
    return refuse("an archive", kRecompile);

  const llvm::StringRef extension = llvm::sys::path::extension(buffer.getBufferIdentifier());
  for (const Language& language : kLanguages) {
    if (llvm::Regex(absl::StrCat("^[.](", language.extensions, ")$")).match(extension))
      return refuse(language.name, language.remedy);
  }
  if (extension == ".ll") return absl::OkStatus();
  constexpr size_t kBytesSearched = 4096;
  for (const Language& language : kLanguages) {
    const llvm::Regex line(absl::StrCat("^(", language.typical_line, ")"), llvm::Regex::Newline);
    if (line.match(bytes.take_front(kBytesSearched))) return refuse(language.name, language.remedy);
  }
  return absl::OkStatus();
}

ModuleOrError ReadText(llvm::MemoryBufferRef buffer, llvm::LLVMContext& context,
                       const llvm::DataLayoutCallbackFuncTy& choose_layout) {
  llvm::StringRef text = buffer.getBuffer();
  text.consume_front("\xEF\xBB\xBF");  // A byte order mark.
  llvm::SMDiagnostic error;
  std::unique_ptr<llvm::Module> module = llvm::parseAssembly(
      {text, buffer.getBufferIdentifier()}, error, context, /*Slots=*/nullptr, choose_layout);
  if (module != nullptr) return module;
  CHAINDAG_RETURN_IF_ERROR(CheckKind(buffer));
  return absl::InvalidArgumentError(absl::StrCat("line ", error.getLineNo(), ", column ",
                                                 error.getColumnNo() + 1, ": ",
                                                 error.getMessage().str()));
}

// The verifier writes a line for each fault, followed by the values involved: instructions
// indented, and others flush left like the next fault.
std::string FirstFault(const std::string& report) {
  constexpr size_t kMaxValues = 3;
  const std::vector<absl::string_view> lines = absl::StrSplit(report, '\n', absl::SkipEmpty());
  if (lines.empty()) return {};
  std::string fault(lines.front());
  for (size_t i = 1; i < lines.size() && i <= kMaxValues; ++i) {
    if (i > 1 && lines[i].front() != ' ') break;
    absl::StrAppend(&fault, " `", absl::StripAsciiWhitespace(lines[i]), "`");
  }
  return fault;
}

// One in a block comment does not count.
bool HasLineOfIr(llvm::StringRef text) {
  const llvm::Regex typical("^(target (triple|datalayout) =|define .*@.*[(])");
  bool is_in_comment = false;
  for (const llvm::StringRef line : llvm::split(text, '\n')) {
    if (!is_in_comment && (line.starts_with("target ") || line.starts_with("define ")) &&
        typical.match(line))
      return true;
    // In IR, those characters may stand in a string or after a semicolon.
    const llvm::StringRef code = is_in_comment ? line : line.substr(0, line.find_first_of(";\""));
    const size_t start = code.rfind("/*");
    if (start != llvm::StringRef::npos) is_in_comment = true;
    if (line.substr(start != llvm::StringRef::npos ? start : 0).contains("*/"))
      is_in_comment = false;
  }
  return false;
}

}  // namespace

void LeaveVerificationToUs() {
  constexpr llvm::StringLiteral kName = "disable-auto-upgrade-debug-info";
  llvm::cl::getRegisteredOptions().lookup(kName)->addOccurrence(0, kName, "true");
}

absl::StatusOr<std::unique_ptr<llvm::MemoryBuffer>> ReadFile(const std::string& path) {
  llvm::ErrorOr<std::unique_ptr<llvm::MemoryBuffer>> file =
      llvm::MemoryBuffer::getFileOrSTDIN(path);
  if (!file)
    return absl::NotFoundError(absl::StrCat("cannot read it: ", file.getError().message()));
  return std::move(*file);
}

InputKind KindOf(llvm::MemoryBufferRef buffer) {
  const llvm::StringRef bytes = buffer.getBuffer();
  if (bytes.starts_with("\177ELF")) return InputKind::kObject;
  if (!buffer.getBufferIdentifier().ends_with(".s")) return InputKind::kIr;
  // `clang -S -emit-llvm` may be told to write IR under such a name.
  const bool is_ir =
      (bytes.size() >= 4 && llvm::isBitcode(bytes.bytes_begin(), bytes.bytes_end())) ||
      HasLineOfIr(bytes);
  return is_ir ? InputKind::kIr : InputKind::kAssembly;
}

ModuleOrError ParseModule(llvm::MemoryBufferRef buffer, const std::string& triple, bool keep_names,
                          llvm::LLVMContext& context) {
  // The reader needs the layout already, for the alignments that the input leaves out.
  const auto choose_layout = [&](llvm::StringRef declared_triple,
                                 llvm::StringRef layout) -> std::optional<std::string> {
    if (!layout.empty()) return std::nullopt;
    return ChooseTriple(triple, declared_triple).computeDataLayout();
  };
  const llvm::StringRef bytes = buffer.getBuffer();
  ModuleOrError module =
      bytes.size() >= 4 && llvm::isBitcode(bytes.bytes_begin(), bytes.bytes_end())
          ? ReadBitcode(buffer, keep_names, context, choose_layout)
          : ReadText(buffer, context, choose_layout);
  if (module.ok()) {
    (*module)->setTargetTriple(ChooseTriple(triple, (*module)->getTargetTriple().str()));
  }
  return module;
}

std::unique_ptr<llvm::Module> EmptyModule(const std::string& triple, llvm::LLVMContext& context) {
  auto module = std::make_unique<llvm::Module>("", context);
  module->setTargetTriple(ChooseTriple(triple, ""));
  module->setDataLayout(module->getTargetTriple().computeDataLayout());
  return module;
}

absl::Status VerifyModule(llvm::Module& module) {
  std::string report;
  llvm::raw_string_ostream stream(report);
  bool broken_debug_info = false;
  if (!llvm::verifyModule(module, &stream, &broken_debug_info)) {
    if (broken_debug_info) {
      llvm::errs() << "warning: ignoring invalid debug information: " << FirstFault(report) << '\n';
      llvm::StripDebugInfo(module);
    }
    return absl::OkStatus();
  }

  for (const llvm::Function& function : module) {
    std::string own_report;
    llvm::raw_string_ostream own_stream(own_report);
    if (function.isDeclaration() || !llvm::verifyFunction(function, &own_stream)) continue;
    return absl::InvalidArgumentError(absl::StrCat("in function @", function.getName().str(),
                                                   ": invalid IR: ", FirstFault(own_report)));
  }
  return absl::InvalidArgumentError(absl::StrCat("invalid IR: ", FirstFault(report)));
}

}  // namespace chaindag::driver
