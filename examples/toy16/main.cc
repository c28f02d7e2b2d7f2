#include "backend.h"
#include "chaindag/driver/driver.h"

int main(int argc, char** argv) { return chaindag::RunCompiler(argc, argv, {toy16::Entry()}); }
