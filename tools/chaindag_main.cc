// The compiler.

#include "backends.h"
#include "chaindag/driver/driver.h"

int main(int argc, char** argv) {
  return chaindag::RunCompiler(argc, argv, chaindag::BuiltInBackends());
}
