// The options for images and for the disassembler, and the work that follows from them.

#ifndef CHAINDAG_DRIVER_IMAGES_H_
#define CHAINDAG_DRIVER_IMAGES_H_

#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "chaindag/image/linker.h"
#include "command_line.h"
#include "llvm/Support/CommandLine.h"
#include "output.h"

namespace chaindag::driver {

struct ImageFlags {
  // `kind` is that of -filetype, if that names an image.
  absl::Status Read(std::optional<ImageFormat::Kind> kind, Invocation& invocation) const;

  using Text = llvm::cl::opt<std::string>;
  Text code{"code", llvm::cl::value_desc("address[,size]"),
            llvm::cl::desc("Where an image's code lies (default: 0)")};
  Text data{"data", llvm::cl::value_desc("address[,size]"),
            llvm::cl::desc("Where its variables lie (default: after the code)")};
  Text data_load{"data-load", llvm::cl::value_desc("address|after-code"),
                 llvm::cl::desc("Where it holds their first values, for start-up code to copy")};
  Text data_image{"data-image", llvm::cl::value_desc("file"),
                  llvm::cl::desc("Write the data as an image of its own")};
  llvm::cl::opt<bool> separate_data{
      "separate-data",
      llvm::cl::desc("Data has addresses of its own, and holds the constants too")};
  llvm::cl::list<std::string> place{"place", llvm::cl::value_desc("section=address"),
                                    llvm::cl::desc("Put a section at an address of its own")};
  Text map{"map", llvm::cl::value_desc("file"),
           llvm::cl::desc("Write where each section and symbol lies")};
  llvm::cl::opt<unsigned> word_bits{
      "word-bits", llvm::cl::init(8), llvm::cl::value_desc("n"),
      llvm::cl::desc("The width of a line of -filetype=memh (default: 8)")};
  llvm::cl::opt<bool> disassemble{"disassemble",
                                  llvm::cl::desc("Print an object or an image as assembly text")};
};

// The image comes last, after any map and any image of data.
absl::StatusOr<std::vector<OutputFile>> MakeImage(const Invocation& invocation,
                                                  const ObjectTarget& machine,
                                                  absl::Span<const ObjectFile> objects);

absl::StatusOr<std::string> Disassemble(const Invocation& invocation, const ObjectTarget& machine,
                                        const std::string& file);

}  // namespace chaindag::driver

#endif  // CHAINDAG_DRIVER_IMAGES_H_
