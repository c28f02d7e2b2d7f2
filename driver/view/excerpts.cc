#include "excerpts.h"

#include <algorithm>
#include <cstddef>
#include <system_error>

#include "absl/container/flat_hash_map.h"
#include "absl/status/statusor.h"
#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/DebugInfo.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MD5.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"

namespace chaindag::driver {
namespace {

// A longer run of lines without code is left out.
constexpr uint32_t kLongestGap = 20;

std::string PathOf(llvm::StringRef directory, llvm::StringRef file) {
  llvm::SmallString<128> path(file);
  llvm::sys::path::make_absolute(directory, path);
  return std::string(path);
}

absl::flat_hash_map<std::string, const llvm::DIFile*> FilesByPath(const llvm::Module& module) {
  llvm::DebugInfoFinder finder;
  finder.processModule(module);
  absl::flat_hash_map<std::string, const llvm::DIFile*> files;
  const auto note = [&](const llvm::DIScope* scope) {
    if (scope->getFile() != nullptr)
      files.try_emplace(PathOf(scope->getDirectory(), scope->getFilename()), scope->getFile());
  };
  std::ranges::for_each(finder.subprograms(), note);
  std::ranges::for_each(finder.scopes(), note);
  return files;
}

// `described` is what the module says of the file, or null.
absl::StatusOr<std::string> ReadSource(const std::string& path, const llvm::DIFile* described) {
  if (described != nullptr && described->getSource()) return described->getSource()->str();
  const auto unread = [&](const std::string& why) {
    return absl::NotFoundError(absl::StrCat("cannot read ", path, ": ", why));
  };
  bool is_regular = false;  // A source that came through a pipe would be waited for.
  if (const std::error_code error = llvm::sys::fs::is_regular_file(path, is_regular))
    return unread(error.message());
  if (!is_regular) return unread("it is not a regular file");
  const auto file = llvm::MemoryBuffer::getFile(path);
  if (!file) return unread(file.getError().message());
  const llvm::StringRef text = (*file)->getBuffer();
  const auto checksum = described != nullptr ? described->getChecksum() : std::nullopt;
  if (checksum && checksum->Kind == llvm::DIFile::CSK_MD5 &&
      !checksum->Value.equals_insensitive(
          llvm::MD5::hash(llvm::arrayRefFromStringRef(text)).digest())) {
    return absl::FailedPreconditionError(absl::StrCat(path, " has changed since it was compiled"));
  }
  return text.str();
}

absl::StatusOr<std::vector<std::string>> ReadLines(const std::string& path,
                                                   const llvm::DIFile* described) {
  const absl::StatusOr<std::string> text = ReadSource(path, described);
  if (!text.ok()) return text.status();
  const std::string plain =
      absl::StrReplaceAll(absl::StripPrefix(*text, "\xEF\xBB\xBF"), {{"\r\n", "\n"}, {"\r", "\n"}});
  return std::vector<std::string>(absl::StrSplit(plain, '\n'));
}

// Gives the excerpt's lines their text, and adds those between them.
void Fill(Excerpt& excerpt, const std::vector<std::string>& file) {
  uint32_t last = 0;
  for (const auto& [number, line] : excerpt.lines) {
    if (last != 0 && number - last <= kLongestGap) {
      while (++last < number) excerpt.lines.try_emplace(last);
    }
    last = number;
  }
  // Only a function that is not inlined has code on its closing brace.
  if (last < file.size() && absl::StripTrailingAsciiWhitespace(file[last]) == "}")
    excerpt.lines.try_emplace(last + 1);
  for (auto& [number, line] : excerpt.lines) {
    if (number - 1 < file.size()) line.text = file[number - 1];
  }
}

}  // namespace

std::vector<Excerpt> ReadExcerpts(const FunctionTrace& trace, const llvm::Module& module) {
  if (trace.subprograms.empty()) return {};
  std::vector<Excerpt> excerpts(trace.subprograms.size());
  for (const FunctionTrace::Piece& piece : trace.input) {
    for (const FunctionTrace::Position& position : piece.positions)
      excerpts[position.subprogram].lines[position.line].has_code = true;
  }
  auto described = FilesByPath(module);
  absl::flat_hash_map<std::string, absl::StatusOr<std::vector<std::string>>> files;
  for (size_t i = 0; i < excerpts.size(); ++i) {
    const FunctionTrace::Subprogram& subprogram = trace.subprograms[i];
    Excerpt& excerpt = excerpts[i];
    excerpt.function = subprogram.name;
    excerpt.file = llvm::sys::path::filename(subprogram.file).str();
    const std::string path = PathOf(subprogram.directory, subprogram.file);
    const auto [file, is_new] = files.try_emplace(path);
    if (is_new) file->second = ReadLines(path, described[path]);
    if (!file->second.ok()) {
      excerpt.problem = std::string(file->second.status().message());
      continue;
    }
    if (subprogram.line != 0) excerpt.lines.try_emplace(subprogram.line);
    Fill(excerpt, *file->second);
  }
  return excerpts;
}

}  // namespace chaindag::driver
