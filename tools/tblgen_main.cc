// chaindag-tblgen: checks a machine description and writes its tables as C++.

#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"
#include "chaindag/target/essentials.h"
#include "chaindag/target/reader.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/raw_ostream.h"

namespace {

int Fail(const std::string& message) {
  for (const absl::string_view line : absl::StrSplit(message, '\n'))
    llvm::errs() << absl::StrCat("chaindag-tblgen: error: ", line, "\n");
  return 1;
}

llvm::Error WriteFile(const std::string& path, const std::string& text) {
  return llvm::writeToOutput(path, [&](llvm::raw_ostream& out) {
    out << text;
    return llvm::Error::success();
  });
}

// A rule for Make or Ninja.
std::string DependencyRule(const std::string& output, const std::vector<std::string>& inputs) {
  const auto escape = [](const std::string& path) {
    return absl::StrReplaceAll(path, {{" ", "\\ "}, {"#", "\\#"}, {"$", "$$"}});
  };
  std::string rule = escape(output) + ":";
  for (const std::string& input : inputs) absl::StrAppend(&rule, " ", escape(input));
  return rule + "\n";
}

}  // namespace

int main(int argc, char** argv) {
  namespace cl = llvm::cl;
  cl::OptionCategory category("Options");
  cl::opt<std::string> input(cl::Positional, cl::Required, cl::desc("<machine.td>"),
                             cl::cat(category));
  cl::opt<std::string> stem("o", cl::value_desc("stem"), cl::cat(category),
                            cl::desc("Write STEM.h and STEM.cc. Without it, only check"));
  cl::opt<std::string> cpp_namespace("namespace", cl::init("machine"), cl::cat(category),
                                     cl::desc("The namespace of the generated code"));
  cl::list<std::string> include_dirs("I", cl::Prefix, cl::value_desc("folder"),
                                     cl::desc("Look here for included files"), cl::cat(category));
  cl::opt<std::string> depfile("d", cl::value_desc("file"), cl::cat(category),
                               cl::desc("With -o, write a Make rule that lists the files read"));
  cl::HideUnrelatedOptions(category);
  cl::ParseCommandLineOptions(argc, argv, "Checks a machine description and writes its tables\n");

  std::vector<std::string> files = {input};
  const auto tables = chaindag::ReadDescription(
      input, std::vector<std::string>(include_dirs.begin(), include_dirs.end()), &files);
  if (!tables.ok()) return Fail(std::string(tables.status().message()));
  if (const std::string lacks = chaindag::MissingEssentials(**tables); !lacks.empty())
    llvm::errs() << "chaindag-tblgen: warning: " << input << ": " << lacks << "\n";
  if (stem.empty()) return 0;
  const chaindag::GeneratedCode code = chaindag::WriteTables(**tables, cpp_namespace.getValue());
  llvm::Error error = WriteFile(stem + ".h", code.header);
  if (!error) error = WriteFile(stem + ".cc", code.source);
  if (!error && !depfile.empty()) error = WriteFile(depfile, DependencyRule(stem + ".h", files));
  return error ? Fail(llvm::toString(std::move(error))) : 0;
}
