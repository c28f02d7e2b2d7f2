#include "chaindag/benchmark/input.h"

#include <utility>

#include "absl/strings/str_cat.h"

namespace chaindag::bench {

Value Block::Global(size_t number, int64_t offset) {
  constexpr uint64_t kWords = 8;
  while (globals_.size() <= number) {
    globals_.push_back(module.Add({.name = absl::StrCat("g", globals_.size()),
                                   .dso_local = true,
                                   .align = word.bytes(),
                                   .size = kWords * word.bytes()}));
  }
  return builder.GlobalAddress(globals_[number], offset);
}

Input FromLambda(BlockWriter block) {
  return {.kind = Input::Kind::kLambda, .has_size = true, .block = std::move(block)};
}

Input FromDagText(std::string text) {
  return {.kind = Input::Kind::kDagText,
          .text = [text = std::move(text)](int64_t /*size*/) { return text; }};
}

Input FromDagText(TextWriter text) {
  return {.kind = Input::Kind::kDagText, .has_size = true, .text = std::move(text)};
}

Input FromIrFile(std::string path, std::string triple) {
  return {.kind = Input::Kind::kIrFile, .path = std::move(path), .triple = std::move(triple)};
}

Input FromIrText(TextWriter text, std::string triple) {
  return {.kind = Input::Kind::kIrText,
          .has_size = true,
          .text = std::move(text),
          .triple = std::move(triple)};
}

}  // namespace chaindag::bench
