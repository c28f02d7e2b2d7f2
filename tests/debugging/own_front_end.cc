// A front end that never saw LLVM IR describes this program, and prints its assembly.
//
//      1  struct Point { int x, y; } origin = {3, 4};
//      2  int Sum(int n) {
//      3    Point copy = origin;
//      4    int total = 0;
//      5    do {
//      6      int step = n * copy.y;
//      7      putchar(step);
//      8      total += step;
//      9    } while (--n);
//     10    return total;
//         }
//
// Given a number, it makes that one of its mistakes first, and prints the error.

#include <cstdlib>
#include <iostream>
#include <string>

#include "chaindag/builder/debug_types.h"
#include "chaindag/codegen/compiler.h"
#include "chaindag/x86_64/backend.h"

namespace chaindag {
namespace {

void MakeMistake(int mistake, DebugInfo& info, Builder& builder, LocalId local) {
  const Value value = builder.Argument(0);
  if (mistake == 1) builder.DescribeValue(LocalId(99), {value});
  if (mistake == 2) builder.DescribeValue(local, {Value()});
  if (mistake == 3) builder.DescribeValue(local, {value}, {.first_byte = 2, .num_bytes = 4});
  if (mistake == 4) builder.DescribeHome(local, {value, value});
  if (mistake == 5) info.entries.SetFlag(DebugEntryId(99), 1);
  if (mistake == 6) DebugTypes(info, 8).Line(PositionId(99), 1);
  if (mistake == 7) info.globals.push_back({info.locals[local].entry, SymbolId(99)});
  if (mistake == 8) info.version = 3;
}

absl::StatusOr<std::string> Compile(const Backend& backend, int mistake) {
  Compiler compiler(backend);
  Module& module = compiler.module();
  const SymbolId origin = module.Add({.name = "origin", .dso_local = true, .align = 4, .size = 8});
  const SymbolId sum = module.Add({.name = "Sum", .kind = Symbol::Kind::kFunction});
  const Signature int_to_int = {.parameters = {{i32}}, .results = {{i32}}};

  DebugInfo& info = module.debug_info;
  info.main_file = "sum.toy";
  const SourceFileId file = info.files.Add(info.main_file);
  DebugTypes types(info, /*pointer_bytes=*/8);
  const DebugType integer = types.Scalar("int", DebugTypes::Encoding::kSigned, 4);
  const DebugType point = types.Struct("Point", 8);
  types.AddMember(point, "x", integer, 0);
  types.AddMember(point, "y", integer, 4);
  types.Global(origin, "origin", point);
  types.Global(origin, "words", types.Array(integer, 2));

  const PositionId opening = types.Function("Sum", integer, file, 2);
  const PositionId loop = types.Block(opening, 5);
  const LocalId n = types.Parameter(opening, "n", integer);
  const LocalId copy = types.Local(types.Line(opening, 3), "copy", point);
  const LocalId where = types.Local(types.Line(opening, 3), "where", types.Pointer(point));
  const LocalId total = types.Local(types.Line(opening, 4), "total", integer);
  const LocalId step = types.Local(types.Line(loop, 6), "step", integer);

  Builder& b = compiler.BeginFunction(sum, int_to_int, {.position = opening});
  MakeMistake(mistake, info, b, n);
  const Variable count = b.Declare(i32);
  const Variable so_far = b.Declare(i32);
  b.SetPosition(types.Line(opening, 3));
  b.Set(count, b.Argument(0));
  const Value home = b.Alloca(8, 4).address;
  b.DescribeHome(copy, {home});
  b.DescribeValue(where, {home});
  b.Store(b.Load(i64, b.GlobalAddress(origin), {.align = 4}), home, {.align = 4});
  const BlockId body = b.AddBlock();
  const BlockId end = b.AddBlock();
  b.Branch(body);

  b.BeginBlock(body);
  b.DescribeValue(n, {b.Get(count)});
  b.DescribeValue(total, {b.Get(so_far)});
  b.SetPosition(types.Line(loop, 6));
  const Value product = b.Mul(b.Get(count), b.Load(i32, b.Add(home, 4)));
  b.DescribeValue(step, {product});
  b.SetPosition(types.Line(loop, 7));
  b.Call(module.LibraryFunction("putchar"), int_to_int, {product});
  b.SetPosition(types.Line(loop, 8));
  b.Set(so_far, b.Add(b.Get(so_far), product));
  b.DescribeValue(total, {b.Get(so_far)});
  b.SetPosition(types.Line(opening, 9));
  b.Set(count, b.Add(b.Get(count), -1));
  b.Branch(b.Compare(Cond::kNe, b.Get(count), b.Constant(i32, 0)), body, end);

  b.BeginBlock(end);
  b.SetPosition(types.Line(opening, 10));
  b.Return({b.Get(so_far)});
  // Finish reports the first error.
  compiler.EndFunction().IgnoreError();
  compiler.DefineGlobal(origin, {.chunks = {{0, "\3"}, {4, "\4"}}}).IgnoreError();
  return compiler.Finish();
}

}  // namespace
}  // namespace chaindag

int main(int argc, char** argv) {
  const auto backend = chaindag::x86_64::Entry().create({.triple = "x86_64-linux-gnu"});
  const auto text = backend.ok() ? chaindag::Compile(**backend, argc > 1 ? std::atoi(argv[1]) : 0)
                                 : backend.status();
  std::cout << (text.ok() ? *text : std::string(text.status().message())) << '\n';
  return text.ok() ? EXIT_SUCCESS : EXIT_FAILURE;
}
