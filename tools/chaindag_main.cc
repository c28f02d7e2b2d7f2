// The compiler, with every back end that the project has.

#include "chaindag/driver/driver.h"
#include "chaindag/thumb/backend.h"
#include "chaindag/x86_64/backend.h"

int main(int argc, char** argv) {
  return chaindag::RunCompiler(argc, argv, {chaindag::x86_64::Entry(), chaindag::thumb::Entry()});
}
