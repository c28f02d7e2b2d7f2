// Adding modules, and how their names are bound.

#include <sys/mman.h>

#include <cstdint>
#include <cstdlib>
#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "chaindag/codegen/extra_patterns.h"
#include "chaindag/codegen/forwarding_backend.h"
#include "fixture.h"

namespace chaindag {
namespace {

using absl::StatusCode;

int64_t Triple(int64_t x) { return 3 * x; }

TEST_F(JitTest, FunctionOutlivesItsCompilerAndBackEnd) {
  ASSERT_THAT(Add("next", Adds(1)), IsOk());
  backend.reset();
  EXPECT_EQ(Call("next", 41), 42);
}

TEST_F(JitTest, TakesACompilerThatWritesAssembly) {
  Compiler compiler(*backend);
  ASSERT_THAT(compiler.SetCpu("x86-64-v2", ""), IsOk());
  Compile(compiler, {.name = "next"}, Adds(1));
  ASSERT_THAT(jit.Add(compiler), IsOk());
  EXPECT_EQ(Call("next", 41), 42);
}

TEST_F(JitTest, EachWayToGetTheBackEndMakesObjects) {
  const BackendOptions options = {.triple = "x86_64-linux-gnu"};
  std::vector<std::unique_ptr<Backend>> ways;
  ways.push_back(x86_64::Entry().create(options).value());
  ways.push_back(ForEachCpu(x86_64::Entry().create, options, {}).value());
  ways.push_back(std::make_unique<ForwardingBackend>(*backend));
  ways.push_back(AddPatterns(*backend, "", "none.td").value());
  ways.push_back(ways[0]->ForCpu("x86-64-v2", "").value());
  ways.push_back(ways[1]->ForCpu("", "+popcnt").value());
  ways.push_back(ways[3]->ForCpu("x86-64-v2", "").value());
  for (int64_t way = 0; way < std::ssize(ways); ++way) {
    const std::string name = absl::StrCat("way", way);
    Compiler compiler(*ways[way], {.file_type = FileType::kObject});
    Compile(compiler, {.name = name}, Adds(way));
    ASSERT_THAT(jit.Add(compiler), IsOk()) << name;
    EXPECT_EQ(Call(name, 10), 10 + way);
  }
}

TEST_F(JitTest, CopiesAnObjectFromAnyAddress) {
  std::string bytes = " " + Object(".globl f; f: mov $5, %eax; ret");
  ASSERT_THAT(jit.AddObject(absl::string_view(bytes).substr(1)), IsOk());
  bytes.assign(bytes.size(), '\0');
  EXPECT_EQ(Call("f"), 5);
}

TEST_F(JitTest, EmptyModuleComesAndGoes) {
  Compiler compiler = NewCompiler();
  EXPECT_THAT(jit.Remove(jit.Add(compiler).value()), IsOk());
}

TEST_F(JitTest, NamesMayHaveAccentsAndSpaces) {
  ASSERT_THAT(jit.Define("trois fois é", &Triple), IsOk());
  ASSERT_THAT(Add("größe", Calls("trois fois é")), IsOk());
  EXPECT_EQ(Call("größe", 2), 7);
}

TEST_F(JitTest, CallsTheCLibraryAndTheCompilersRuntime) {
  ASSERT_THAT(Add("absolute", Calls("labs")), IsOk());
  EXPECT_EQ(Call("absolute", -8), 9);

  const auto divide = [](Builder& builder, Module&) {  // By __udivti3.
    const Value wide = builder.Resize(Opcode::kZext, builder.Argument(0), i128);
    const Value power = builder.Binary(Opcode::kShl, builder.Constant(i128, 1), 100);
    return builder.Resize(Opcode::kZext, builder.Binary(Opcode::kUDiv, power, wide), i64);
  };
  ASSERT_THAT(Add("divide", divide), IsOk());
  EXPECT_EQ(Call("divide", int64_t{1} << 60), int64_t{1} << 40);
}

TEST_F(JitTest, DefinitionHidesThatOfTheProcess) {
  ASSERT_THAT(jit.Define("labs", &Triple), IsOk());
  ASSERT_THAT(Add("f", Calls("labs")), IsOk());
  EXPECT_EQ(Call("f", -8), -23);
}

TEST_F(JitTest, LaterModuleUsesAnEarlierOnesFunctionAndVariable) {
  ASSERT_THAT(Add("next", Adds(1)), IsOk());
  ASSERT_THAT(AddAssembly(".data; .globl count; count: .quad 11"), IsOk());
  ASSERT_THAT(Add("second_next", Calls("next")), IsOk());
  ASSERT_THAT(Add("where", AddressOf({.name = "count"})), IsOk());
  EXPECT_EQ(Call("second_next", 5), 7);
  int64_t* count = jit.Lookup<int64_t>("count").value();
  EXPECT_EQ(*count, 11);
  EXPECT_EQ(Call("where"), reinterpret_cast<int64_t>(count));
}

TEST_F(JitTest, JitsShareNoNames) {
  ASSERT_THAT(Add("f", Adds(1)), IsOk());
  Jit other;
  ASSERT_THAT(other.AddObject(Object(".globl f; f: mov $5, %eax; ret")), IsOk());
  EXPECT_EQ(other.Lookup<Function>("f").value()(0), 5);
  EXPECT_EQ(Call("f"), 1);
}

TEST_F(JitTest, InternalAndHiddenNamesStayInTheirModule) {
  for (const int64_t amount : {10, 20}) {
    Compiler compiler = NewCompiler();
    Compile(compiler, {.name = "internal", .linkage = Symbol::Linkage::kInternal}, Adds(amount));
    Compile(compiler, {.name = "hidden", .visibility = Symbol::Visibility::kHidden},
            Calls("internal"));
    Compile(compiler, {.name = absl::StrCat("f", amount)}, Calls("hidden"));
    ASSERT_THAT(jit.Add(compiler), IsOk());
    EXPECT_EQ(Call(absl::StrCat("f", amount)), amount + 2);
  }
  EXPECT_THAT(jit.Lookup<Function>("internal"), FailsWith(StatusCode::kNotFound, "@internal"));
  EXPECT_THAT(jit.Lookup<Function>("hidden"), FailsWith(StatusCode::kNotFound, "@hidden"));
}

TEST_F(JitTest, WeakDefinitionYieldsToAnEarlierOne) {
  std::vector<Jit::ModuleId> modules;
  for (const int64_t amount : {10, 20}) {
    Compiler compiler = NewCompiler();
    Compile(compiler, {.name = "shared", .linkage = Symbol::Linkage::kWeak, .comdat = "shared"},
            Adds(amount));
    Compile(compiler, {.name = absl::StrCat("f", amount)}, Calls("shared"));
    modules.push_back(jit.Add(compiler).value());
  }
  EXPECT_EQ(Call("f20"), 11);
  EXPECT_THAT(jit.Remove(modules[0]), FailsWith(StatusCode::kFailedPrecondition, "@shared"));
  ASSERT_THAT(jit.Remove(modules[1]), IsOk());
  EXPECT_EQ(Call("shared"), 10);
}

TEST_F(JitTest, WeakReferenceToNothingIsNull) {
  ASSERT_THAT(Add("f", AddressOf({.name = "absent", .linkage = Symbol::Linkage::kWeak})), IsOk());
  EXPECT_EQ(Call("f"), 0);
}

TEST_F(JitTest, RemovingFreesTheNames) {
  const Jit::ModuleId first = Add("f", Adds(1)).value();
  const Jit::ModuleId user = Add("g", Calls("f")).value();
  EXPECT_THAT(jit.Remove(first),
              FailsWith(StatusCode::kFailedPrecondition, "a later module uses @f"));
  EXPECT_EQ(Call("g"), 2);
  ASSERT_THAT(jit.Remove(user), IsOk());
  ASSERT_THAT(jit.Remove(first), IsOk());
  EXPECT_THAT(jit.Lookup<Function>("f"), FailsWith(StatusCode::kNotFound, "@f"));

  ASSERT_THAT(Add("f", Adds(2)), IsOk());
  EXPECT_THAT(jit.Remove(first), FailsWith(StatusCode::kNotFound, "no such module"));
  EXPECT_EQ(Call("f"), 2);
}

TEST_F(JitTest, DataIsAlignedBeyondAPage) {
  constexpr uint32_t kAlign = 1 << 20;
  Compiler compiler = NewCompiler();
  const SymbolId data = compiler.module().Add({.name = "data", .align = kAlign, .size = kAlign});
  ASSERT_THAT(compiler.DefineGlobal(data, {}), IsOk());
  Compile(compiler, {.name = "f"}, Adds(1));
  ASSERT_THAT(jit.Add(compiler), IsOk());
  char* bytes = jit.Lookup<char>("data").value();
  EXPECT_EQ(reinterpret_cast<uintptr_t>(bytes) % kAlign, 0);
  EXPECT_EQ(++bytes[kAlign - 1], 1);
}

// ---- Distance ----

// A variable and a function of the host's, far from wherever the system puts a module.
class FarHostTest : public JitTest {
 protected:
  static constexpr size_t kGap = size_t{4} << 30;
  static constexpr size_t kPage = 4096;

  void SetUp() override {
    JitTest::SetUp();
    void* mapped =
        mmap(nullptr, 2 * kGap, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    ASSERT_NE(mapped, MAP_FAILED);
    reserved = static_cast<char*>(mapped);
    char* code = reserved + kGap;
    ASSERT_EQ(mprotect(code, 2 * kPage, PROT_READ | PROT_WRITE), 0);
    absl::string_view("\x48\x8d\x04\x3f\xc3").copy(code, kPage);  // lea (%rdi,%rdi), %rax; ret
    ASSERT_EQ(mprotect(code, kPage, PROT_READ | PROT_EXEC), 0);
    variable = reinterpret_cast<int64_t*>(code + kPage);
    ASSERT_THAT(jit.Define("twice", reinterpret_cast<Function*>(code)), IsOk());
    ASSERT_THAT(jit.Define("variable", variable), IsOk());
  }
  ~FarHostTest() override { munmap(reserved, 2 * kGap); }

  // variable = twice(variable) + table[x], where the table is the module's own.
  static void CompileUser(Compiler& compiler, const std::string& name) {
    const SymbolId table = compiler.module().Add(
        {.name = "table", .linkage = Symbol::Linkage::kInternal, .is_constant = true, .size = 3});
    ASSERT_THAT(compiler.DefineGlobal(table, {.chunks = {{0, "\1\2\3"}}}), IsOk());
    Compile(compiler, {.name = name}, [&](Builder& builder, Module& module) {
      const Value address = builder.GlobalAddress(module.Add({.name = "variable"}));
      const Value twice =
          builder.Call(module.LibraryFunction("twice"), Unary(), {builder.Load(i64, address)})[0];
      const Value entry =
          builder.Load(i8, builder.Add(builder.GlobalAddress(table), builder.Argument(0)));
      builder.Store(builder.Add(twice, builder.Resize(Opcode::kZext, entry, i64)), address);
      return address;
    });
  }

  char* reserved = nullptr;
  int64_t* variable = nullptr;
};

TEST_F(FarHostTest, IsReachedWithAndWithoutPositionIndependence) {
  for (const bool is_independent : {false, true}) {
    backend = x86_64::Entry()
                  .create({.triple = "x86_64-linux-gnu", .position_independent = is_independent})
                  .value();
    const std::string name = absl::StrCat("f", is_independent);
    Compiler compiler = NewCompiler();
    CompileUser(compiler, name);
    ASSERT_THAT(jit.Add(compiler), IsOk());
    const auto code = reinterpret_cast<int64_t>(jit.Lookup<Function>(name).value());
    EXPECT_GT(std::abs(code - reinterpret_cast<int64_t>(variable)), INT32_MAX);
    EXPECT_EQ(code <= INT32_MAX, !is_independent);
    *variable = 20;
    EXPECT_EQ(Call(name, 1), reinterpret_cast<int64_t>(variable));
    EXPECT_EQ(*variable, 42);
  }
}

TEST_F(FarHostTest, IsRefusedWhereTheModuleTakesItToBeNear) {
  EXPECT_THAT(Add("f", AddressOf({.name = "variable", .dso_local = true})),
              FailsWith(StatusCode::kOutOfRange, "@variable is more than 2 GB away"));
  EXPECT_THAT(AddAssembly("mov variable(%rip), %rax"),
              FailsWith(StatusCode::kOutOfRange, "@variable is more than 2 GB away"));
}

TEST_F(JitTest, CallsThroughTheGotReachLowAddresses) {
  ASSERT_THAT(AddAssembly(".globl low; low: mov $low, %eax; ret"), IsOk());
  ASSERT_THAT(AddAssembly(".globl calls; calls: call *low@GOTPCREL(%rip); ret\n"
                          ".globl jumps; jumps: jmp *low@GOTPCREL(%rip)"),
              IsOk());
  const auto low = reinterpret_cast<int64_t>(jit.Lookup<Function>("low").value());
  EXPECT_EQ(Call("calls"), low);
  EXPECT_EQ(Call("jumps"), low);
}

}  // namespace
}  // namespace chaindag
