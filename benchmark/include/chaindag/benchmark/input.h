// What a benchmark compiles: a block that a lambda builds, DAG text, or LLVM IR.

#ifndef CHAINDAG_BENCHMARK_INPUT_H_
#define CHAINDAG_BENCHMARK_INPUT_H_

#include <cstddef>
#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "chaindag/builder/builder.h"
#include "chaindag/dag/module.h"

namespace chaindag::bench {

// What a lambda builds with. Its function takes four words, which are as wide as pointers, and
// returns one.
class Block {
 public:
  // `globals` lasts from one run to the next, as the module does.
  Block(Builder& in, Module& symbols, int64_t wanted_size, std::vector<SymbolId>& globals)
      : builder(in), module(symbols), size(wanted_size), globals_(globals) {}

  // The address of the variable with this number, plus some bytes. Each has eight words.
  Value Global(size_t number, int64_t offset = 0);

  Builder& builder;
  Module& module;
  const int64_t size;  // One of the benchmark's sizes, or 1 if it has none.
  const Type word = builder.pointer_type();

 private:
  std::vector<SymbolId>& globals_;
};

// Builds the function's body, the same each time, and gives the word to return.
using BlockWriter = std::function<Value(Block& block)>;
using TextWriter = std::function<std::string(int64_t size)>;

// Make one with the functions below.
struct Input {
  enum class Kind : uint8_t { kLambda, kDagText, kIrText, kIrFile };

  Kind kind = Kind::kLambda;
  bool has_size = false;
  BlockWriter block;
  TextWriter text;
  std::string path;
  std::string triple;

  bool is_ir() const { return kind == Kind::kIrText || kind == Kind::kIrFile; }
};

Input FromLambda(BlockWriter block);

// One function in the DAG's text form. Its chains are the text's, so no policy applies.
Input FromDagText(std::string text);
Input FromDagText(TextWriter text);

// A module, as text or bitcode. Its triple is `triple`, or else its own, or else the host's.
Input FromIrFile(std::string path, std::string triple = {});
Input FromIrText(TextWriter text, std::string triple = {});

}  // namespace chaindag::bench

#endif  // CHAINDAG_BENCHMARK_INPUT_H_
