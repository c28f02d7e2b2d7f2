#include "description_files.h"

#include <algorithm>
#include <cstdio>
#include <memory>
#include <mutex>
#include <system_error>
#include <utility>

#include "absl/strings/ascii.h"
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

// A file that adds to a description may define a name that the description has since taken. A class
// or a variable is then renamed as OwnNames does. The name of a record may be computed, so there
// the description's record gives way, just before the parser opens the file that wants its name.
struct Clashes {
  OwnNames own_names;
  std::vector<std::pair<size_t, std::string>> records;  // With that file's number.

  // Returns whether the parser's error is a clash that reading again can avoid.
  bool Avoid(absl::string_view error, absl::string_view word, size_t file) {
    if (absl::ConsumePrefix(&error, "def already exists: ")) {
      const std::pair clash(file, std::string(error));
      if (std::ranges::count(records, clash) != 0) return false;
      records.push_back(clash);
      return true;
    }
    if (absl::EndsWith(error, "' already defined"))
      return own_names.Reserve(
          absl::StripSuffix(error, "' already defined").substr(error.find('\'') + 1));
    return absl::EndsWith(error, "of this name already exists") && own_names.Reserve(word);
  }

  void GiveWay(size_t file, llvm::RecordKeeper& keeper) const {
    // LLVM offers no other way to take a name from a record.
    auto& by_name = const_cast<std::remove_cvref_t<decltype(keeper.getDefs())>&>(keeper.getDefs());
    for (const auto& [number, name] : records) {
      if (number != file || !by_name.contains(name)) continue;
      auto entry = by_name.extract(name);
      absl::StrAppend(&entry.key(), " before file ", file);
      by_name.insert(std::move(entry));
    }
  }
};

// Answers the parser's includes.
class Includes final : public llvm::vfs::ProxyFileSystem {
 public:
  Includes(absl::Span<const DescriptionFile> given, absl::Span<const std::string> directories,
           Clashes& clashes, llvm::RecordKeeper& keeper)
      : ProxyFileSystem(llvm::vfs::getRealFileSystem()),
        given_(given),
        directories_(directories),
        clashes_(clashes),
        keeper_(keeper) {}

  // Those between the first and the last were read before, and keep the names that they have.
  Buffer NextGiven() {
    const DescriptionFile& file = given_[next_++];
    const std::string renamed = clashes_.own_names.Rename(file.text);
    return next_ == 1 || next_ == given_.size() ? BufferOf({file.name, renamed}) : BufferOf(file);
  }

  llvm::ErrorOr<std::unique_ptr<llvm::vfs::File>> openFileForRead(
      const llvm::Twine& name) override {
    clashes_.GiveWay(++opened_, keeper_);
    Buffer buffer = next_ < given_.size() ? NextGiven() : Find(name.str());
    if (buffer == nullptr) return std::make_error_code(std::errc::no_such_file_or_directory);
    return std::unique_ptr<llvm::vfs::File>(std::make_unique<OpenFile>(std::move(buffer)));
  }

  size_t opened() const { return opened_; }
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
      const std::string text = clashes_.own_names.Rename(Clean(View((*file)->getBuffer())));
      const bool is_given = std::ranges::count(given_, text, &DescriptionFile::text) != 0;
      return BufferOf({last, is_given ? absl::string_view() : text});
    }
    if (std::ranges::count(given_.subspan(1), last, &DescriptionFile::name) == 0) return nullptr;
    return BufferOf({last, ""});
  }

  absl::Span<const DescriptionFile> given_;
  absl::Span<const std::string> directories_;
  Clashes& clashes_;
  llvm::RecordKeeper& keeper_;
  size_t opened_ = 0;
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
  std::string word;  // The one that the error points at.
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
  parser.word = diagnostic.getLineContents()
                    .substr(std::max(diagnostic.getColumnNo(), 0))
                    .take_while([](char c) { return absl::ascii_isalnum(c) || c == '_'; });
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

struct Attempt {
  std::string error;  // The parser's first, or nothing.
  bool met_new_clash = false;
};

Attempt ParseOnce(absl::Span<const DescriptionFile> given,
                  absl::Span<const std::string> directories, Clashes& clashes,
                  ParsedFiles& parsed) {
  const size_t known = clashes.own_names.size();
  static Parser parser;
  const std::lock_guard lock(parser.mutex);
  parser.parsed = &parsed;
  const auto includes =
      llvm::makeIntrusiveRefCnt<Includes>(given, directories, clashes, parsed.keeper);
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
  // A file that was already open may use a name that one of its includes declared.
  const bool met_new_clash =
      clashes.own_names.size() != known ||
      (given.size() > 1 && clashes.Avoid(parser.error, parser.word, includes->opened()));
  return {std::exchange(parser.error, ""), met_new_clash};
}

}  // namespace

// The parser stops at its first error. Where that is an unknown name, it starts again with a
// stand-in for that name.
absl::Status ParseFiles(absl::Span<const DescriptionFile> given,
                        absl::Span<const std::string> directories, ParsedFiles& parsed) {
  Clashes clashes;
  while (true) {
    std::vector<std::string> undefined = parsed.undefined;
    ErrorList errors = parsed.errors;
    const auto [error, met_new_clash] = ParseOnce(given, directories, clashes, parsed);
    if (!met_new_clash) {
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
