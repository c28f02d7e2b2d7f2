// Lists the instructions of its own machine or, given arguments, is a compiler for x86-64.

#include <iostream>

#include "chaindag/driver/driver.h"
#include "chaindag/x86_64/backend.h"
#include "tiny.td.h"

int main(int argc, char** argv) {
  if (argc > 1) return chaindag::RunCompiler(argc, argv, {chaindag::x86_64::Entry()});
  for (const chaindag::InstrDesc& instruction : consumer::tiny::Tables().instructions) {
    std::cout << instruction.name << '\n';
  }
}
