// The compiler with every back end, toy16 included, but with tables that it reads as it starts:
// from the file that the variable DESCRIPTION names. scripts/mutate-descriptions thus needs no
// rebuild.
//
// The linker takes these definitions of Tables, and so has no use for the generated ones. The hooks
// were compiled against the original, so an edit must not add or remove a record.

#include <cstdlib>
#include <iostream>
#include <memory>
#include <vector>

#include "backend.h"
#include "backends.h"
#include "chaindag/driver/driver.h"
#include "chaindag/target/reader.h"

namespace {

const chaindag::TargetTables& LooseTables() {
  static const std::shared_ptr<const chaindag::TargetTables> kTables = [] {
    const char* path = std::getenv("DESCRIPTION");
    const auto tables = chaindag::ReadDescription(path != nullptr ? path : "", {VOCABULARY_DIR});
    if (tables.ok()) return *tables;
    std::cerr << "error: " << tables.status().message() << '\n';
    std::exit(EXIT_FAILURE);
  }();
  return *kTables;
}

}  // namespace

#define DEFINE_TABLES(space)                                       \
  namespace space {                                                \
  const chaindag::TargetTables& Tables() { return LooseTables(); } \
  }
DEFINE_TABLES(chaindag::avr)
DEFINE_TABLES(chaindag::systemz)
DEFINE_TABLES(chaindag::thumb)
DEFINE_TABLES(chaindag::x86_64)
DEFINE_TABLES(toy16)

int main(int argc, char** argv) {
  std::vector<chaindag::BackendEntry> backends = chaindag::BuiltInBackends();
  backends.push_back(toy16::Entry());
  return chaindag::RunCompiler(argc, argv, backends);
}
