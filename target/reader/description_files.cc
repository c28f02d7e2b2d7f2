#include "description_files.h"

#include <algorithm>
#include <cstdio>
#include <memory>
#include <mutex>
#include <system_error>
#include <utility>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/strip.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Regex.h"
#include "llvm/Support/VirtualFileSystem.h"
#include "llvm/TableGen/Parser.h"
#include "llvm_spellings.h"
#include "own_names.h"

namespace chaindag {
namespace {

using Buffer = std::unique_ptr<llvm::MemoryBuffer>;

// Only files that include each other without a guard come to this many.
constexpr size_t kMaxIncludes = 1000;

std::string Clean(absl::string_view text) {
  return absl::StrReplaceAll(absl::StripPrefix(text, "\xEF\xBB\xBF"), {{"\r\n", "\n"}});
}

Buffer BufferOf(const DescriptionFile& file) {
  return llvm::MemoryBuffer::getMemBufferCopy(Clean(file.text), std::string(file.name));
}

class OpenFile final : public llvm::vfs::File {
 public:
  explicit OpenFile(Buffer buffer) : buffer_(std::move(buffer)) {}

  llvm::ErrorOr<llvm::vfs::Status> status() override { return llvm::vfs::Status(); }
  llvm::ErrorOr<Buffer> getBuffer(const llvm::Twine& /*name*/, int64_t /*size*/,
                                  bool /*terminated*/, bool /*is_volatile*/) override {
    return std::move(buffer_);
  }
  std::error_code close() override { return {}; }

 private:
  Buffer buffer_;
};

// Answers the parser's includes.
class Includes final : public llvm::vfs::ProxyFileSystem {
 public:
  Includes(absl::Span<const DescriptionFile> given, absl::Span<const std::string> directories,
           OwnNames& own_names)
      : ProxyFileSystem(llvm::vfs::getRealFileSystem()),
        given_(given),
        directories_(directories),
        own_names_(own_names) {}

  // Those between the first and the last were read before, and keep the names that they have.
  Buffer NextGiven() {
    const DescriptionFile& file = given_[next_++];
    const std::string renamed = own_names_.Rename(file.text);
    return next_ == 1 || next_ == given_.size() ? BufferOf({file.name, renamed}) : BufferOf(file);
  }

  llvm::ErrorOr<std::unique_ptr<llvm::vfs::File>> openFileForRead(
      const llvm::Twine& name) override {
    Buffer buffer = next_ < given_.size() ? NextGiven() : Find(name.str());
    if (buffer == nullptr) return std::make_error_code(std::errc::no_such_file_or_directory);
    return std::unique_ptr<llvm::vfs::File>(std::make_unique<OpenFile>(std::move(buffer)));
  }

  const std::vector<std::string>& paths() const { return paths_; }

 private:
  Buffer Find(const std::string& name) {
    if (paths_.size() == kMaxIncludes) return nullptr;
    const absl::string_view last = View(llvm::sys::path::filename(name));
    for (const std::string& directory : directories_) {
      llvm::SmallString<128> path(llvm::sys::path::is_absolute(name) ? "" : directory);
      llvm::sys::path::append(path, name);
      const auto file = llvm::MemoryBuffer::getFile(path);
      if (!file) continue;
      paths_.emplace_back(path);
      const std::string text = own_names_.Rename(Clean(View((*file)->getBuffer())));
      const bool is_given = std::ranges::count(given_, text, &DescriptionFile::text) != 0;
      return BufferOf({last, is_given ? absl::string_view() : text});
    }
    if (std::ranges::count(given_.subspan(1), last, &DescriptionFile::name) == 0) return nullptr;
    return BufferOf({last, ""});
  }

  absl::Span<const DescriptionFile> given_;
  absl::Span<const std::string> directories_;
  OwnNames& own_names_;
  size_t next_ = 0;
  std::vector<std::string> paths_;
};

// LLVM's parser works in a global source manager, so there is one for the process.
struct Parser {
  // After a few errors, such as a !cast to a name that no record has, it calls exit().
  ~Parser() {
    if (!error.empty())
      std::fprintf(stderr, "error: %s\n", std::string(parsed->errors.status().message()).c_str());
  }

  std::mutex mutex;
  // Of the parse that is under way.
  ParsedFiles* parsed = nullptr;
  std::string error;
};

// A stand-in has no class, so the parser may object to it in turn.
bool IsAboutStandIn(absl::string_view error, const ParsedFiles& parsed) {
  return std::ranges::any_of(parsed.undefined, [&](const std::string& name) {
    return absl::StrContains(error, absl::StrCat("'", name, "'")) ||
           absl::EndsWith(error, absl::StrCat(" ", name)) || absl::StrContains(error, "'{}'") ||
           absl::StrContains(error, "<{}>") || absl::StrContains(error, " {}");
  });
}

void KeepFirstError(const llvm::SMDiagnostic& diagnostic, void* context) {
  Parser& parser = *static_cast<Parser*>(context);
  if (!parser.error.empty() || diagnostic.getKind() != llvm::SourceMgr::DK_Error) return;
  parser.error = diagnostic.getMessage().rtrim("!\n").str();
  // LLVM forgets this message's last quote.
  if (absl::StrContains(parser.error, "not convertible to '") && parser.error.back() != '\'')
    parser.error += '\'';
  // A constant that is too wide for a class's argument shows only once it is put in a field.
  if (llvm::SmallVector<llvm::StringRef> cast;
      llvm::Regex("could not be fully resolved.*!cast<bits<([0-9]+)>>\\((-?[0-9]+)\\)")
          .match(parser.error, &cast))
    parser.error = absl::StrCat(View(cast[2]), " does not fit in its ", View(cast[1]), " bits");
  if (IsAboutStandIn(parser.error, *parser.parsed)) return;
  const bool is_endless = diagnostic.getSourceMgr()->getNumBuffers() > kMaxIncludes;
  parser.parsed->errors.Add(
      *diagnostic.getSourceMgr(), diagnostic.getLoc(),
      parser.error + (is_endless
                          ? ": files include each other without end"
                          : AdviceOnParserError(parser.error, View(diagnostic.getLineContents()))));
}

// Returns the parser's first error, or nothing.
std::string ParseOnce(absl::Span<const DescriptionFile> given,
                      absl::Span<const std::string> directories, OwnNames& own_names,
                      ParsedFiles& parsed) {
  static Parser parser;
  const std::lock_guard lock(parser.mutex);
  parser.parsed = &parsed;
  const auto includes = llvm::makeIntrusiveRefCnt<Includes>(given, directories, own_names);
  parsed.sources.setVirtualFileSystem(includes);
  parsed.sources.setDiagHandler(KeepFirstError, &parser);
  // The stand-ins share the first line, so that all lines keep their numbers.
  std::string text;
  for (const std::string& name : parsed.undefined) absl::StrAppend(&text, "def ", name, "; ");
  Buffer first = includes->NextGiven();
  if (!text.empty())
    first = BufferOf({given[0].name, absl::StrCat(text, View(first->getBuffer()))});
  parsed.sources.AddNewSourceBuffer(std::move(first), llvm::SMLoc());
  if (llvm::TableGenParseFile(parsed.sources, parsed.keeper) && parser.error.empty()) {
    parser.error = "TableGen cannot read it";
    parsed.errors.Add(parsed.sources, llvm::SMLoc(), parser.error);
  }
  parsed.paths = includes->paths();
  return std::exchange(parser.error, "");
}

}  // namespace

// The parser stops at its first error. Where that is an unknown name, it starts again with a
// stand-in for that name.
absl::Status ParseFiles(absl::Span<const DescriptionFile> given,
                        absl::Span<const std::string> directories, ParsedFiles& parsed) {
  OwnNames own_names;
  while (true) {
    const size_t known = own_names.size();
    std::vector<std::string> undefined = parsed.undefined;
    ErrorList errors = parsed.errors;
    const std::string error = ParseOnce(given, directories, own_names, parsed);
    // Otherwise a file that was already open may use a name that one of its includes declared.
    if (own_names.size() == known) {
      if (error.empty()) return absl::OkStatus();
      absl::string_view name = error;
      if (!absl::ConsumePrefix(&name, "Variable not defined: '") || IsAboutStandIn(error, parsed) ||
          undefined.size() == ErrorList::kMostShown) {
        return parsed.errors.status();
      }
      undefined.emplace_back(absl::StripSuffix(name, "'"));
      errors = parsed.errors;
    }
    std::destroy_at(&parsed);
    std::construct_at(&parsed);
    parsed.undefined = std::move(undefined);
    parsed.errors = std::move(errors);
  }
}

absl::Span<const DescriptionFile> KeepFiles(const ParsedFiles& parsed, OwnedTables& out) {
  std::vector<DescriptionFile> files;
  for (unsigned id = 1; id <= parsed.sources.getNumBuffers(); ++id) {
    const llvm::MemoryBuffer& buffer = *parsed.sources.getMemoryBuffer(id);
    files.push_back({out.KeepText(View(llvm::sys::path::filename(buffer.getBufferIdentifier()))),
                     out.KeepText(View(buffer.getBuffer()))});
  }
  return out.Keep(std::move(files));
}

}  // namespace chaindag
