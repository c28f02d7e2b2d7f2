#include "module/positions.h"

#include "llvm/ADT/SmallString.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/Function.h"
#include "llvm/Support/Path.h"

namespace chaindag::importer {

PositionId Positions::BeginFunction(const llvm::Function& function) {
  const llvm::DISubprogram* subprogram = function.getSubprogram();
  const llvm::DICompileUnit* unit = subprogram != nullptr ? subprogram->getUnit() : nullptr;
  if (unit == nullptr || unit->getEmissionKind() == llvm::DICompileUnit::NoDebug) return {};
  // The units of a linked module become one, under the name of the first.
  if (info_.positions.empty()) {
    info_.producer = unit->getProducer().str() + ", chaindag";
    info_.main_file = unit->getFilename().str();
    info_.directory = unit->getDirectory().str();
    if (!unit->getSourceLanguage().hasVersionedName()) {
      info_.language = unit->getSourceLanguage().getName();
    }
  }
  positions_.clear();
  return info_.positions.Add({.subprogram = SubprogramOf(*subprogram),
                              .file = FileOf(subprogram->getFile()),
                              .line = subprogram->getScopeLine()});
}

PositionId Positions::Find(const llvm::DILocation* location) {
  if (location == nullptr || location->getLine() == 0) return {};
  llvm::SmallVector<const llvm::DILocation*, 8> unseen;
  PositionId position;
  for (; location != nullptr; location = location->getInlinedAt()) {
    if (const auto known = positions_.find(location); known != positions_.end()) {
      position = known->second;
      break;
    }
    unseen.push_back(location);
  }
  for (const llvm::DILocation* each : llvm::reverse(unseen)) {
    position = info_.positions.Add({.subprogram = SubprogramOf(*each->getScope()->getSubprogram()),
                                    .file = FileOf(each->getFile()),
                                    .line = each->getLine(),
                                    .column = each->getColumn(),
                                    .inlined_at = position});
    positions_[each] = position;
  }
  return position;
}

SourceFileId Positions::FileOf(const llvm::DIFile* file) {
  SourceFileId& id = files_[file];
  if (id) return id;
  llvm::SmallString<128> path(file != nullptr ? file->getFilename() : "");
  if (path.empty()) {
    path = "<unknown>";
  } else if (file->getDirectory() != info_.directory) {
    llvm::sys::path::make_absolute(file->getDirectory(), path);
  }
  SourceFileId& same = paths_[std::string(path)];
  if (!same) same = info_.files.Add(std::string(path));
  return id = same;
}

SubprogramId Positions::SubprogramOf(const llvm::DISubprogram& subprogram) {
  SubprogramId& id = subprograms_[&subprogram];
  if (!id) {
    const llvm::StringRef name =
        subprogram.getName().empty() ? subprogram.getLinkageName() : subprogram.getName();
    id = info_.subprograms.Add({name.str(), FileOf(subprogram.getFile()), subprogram.getLine()});
  }
  return id;
}

}  // namespace chaindag::importer
