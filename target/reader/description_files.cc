#include "description_files.h"

#include <algorithm>
#include <cstdio>
#include <memory>
#include <mutex>
#include <system_error>
#include <utility>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/strip.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/VirtualFileSystem.h"
#include "llvm/TableGen/Parser.h"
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

void KeepFirstError(const llvm::SMDiagnostic& diagnostic, void* context) {
  std::string& error = *static_cast<std::string*>(context);
  if (!error.empty() || diagnostic.getKind() != llvm::SourceMgr::DK_Error) return;
  error = absl::StrCat(View(llvm::sys::path::filename(diagnostic.getFilename())), ":",
                       diagnostic.getLineNo(), ": ", View(diagnostic.getMessage()));
}

// LLVM's parser works in a global source manager, so there is one for the process.
struct Parser {
  // After a few errors, such as a !cast to a name that no record has, it calls exit().
  ~Parser() {
    if (!error.empty()) std::fprintf(stderr, "error: %s\n", error.c_str());
  }

  std::mutex mutex;
  std::string error;  // Of the parse that is under way.
};

absl::Status ParseOnce(absl::Span<const DescriptionFile> given,
                       absl::Span<const std::string> directories, OwnNames& own_names,
                       ParsedFiles& parsed) {
  static Parser parser;
  const std::lock_guard lock(parser.mutex);
  const auto includes = llvm::makeIntrusiveRefCnt<Includes>(given, directories, own_names);
  parsed.sources.setVirtualFileSystem(includes);
  parsed.sources.setDiagHandler(KeepFirstError, &parser.error);
  parsed.sources.AddNewSourceBuffer(includes->NextGiven(), llvm::SMLoc());
  const bool failed = llvm::TableGenParseFile(parsed.sources, parsed.keeper);
  parsed.paths = includes->paths();
  std::string error = std::exchange(parser.error, "");
  if (!failed && error.empty()) return absl::OkStatus();
  if (parsed.paths.size() == kMaxIncludes) error += ": files include each other without end";
  return absl::InvalidArgumentError(error);
}

}  // namespace

absl::Status ParseFiles(absl::Span<const DescriptionFile> given,
                        absl::Span<const std::string> directories, ParsedFiles& parsed) {
  OwnNames own_names;
  while (true) {
    const size_t known = own_names.size();
    absl::Status status = ParseOnce(given, directories, own_names, parsed);
    if (own_names.size() == known) return status;
    // A file that was already open may use a name that one of its includes declared.
    std::destroy_at(&parsed);
    std::construct_at(&parsed);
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
