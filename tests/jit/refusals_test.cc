// What the JIT refuses, and its words for each.

#include <cstdint>
#include <string>

#include "chaindag/riscv/backend.h"
#include "fixture.h"

namespace chaindag {
namespace {

using enum absl::StatusCode;
using JitRefusalTest = JitTest;

TEST_F(JitRefusalTest, NamesEachUndefinedSymbol) {
  EXPECT_THAT(Add("f", Calls("absent")), FailsWith(kNotFound, "@absent is not defined"));
  EXPECT_THAT(AddAssembly("call no_b; call no_a"), FailsWith(kNotFound, "@no_a, @no_b are not"));
}

TEST_F(JitRefusalTest, FailureLeavesNothingBehind) {
  const Jit::ModuleId used = Add("used", Adds(1)).value();
  ASSERT_FALSE(AddAssembly(".globl f; f: call used; call absent").ok());
  EXPECT_THAT(jit.Lookup<Function>("f"), FailsWith(kNotFound, "no module defines @f"));
  EXPECT_THAT(jit.Remove(used), IsOk());
  ASSERT_THAT(Add("f", Adds(2)), IsOk());
  EXPECT_EQ(Call("f"), 2);
}

TEST_F(JitRefusalTest, NameIsDefinedOnce) {
  const int variable = 0;
  ASSERT_THAT(Add("f", Adds(1)), IsOk());
  ASSERT_THAT(jit.Define("v", &variable), IsOk());
  EXPECT_THAT(Add("f", Adds(2)), FailsWith(kAlreadyExists, "@f is defined already"));
  EXPECT_THAT(Add("v", Adds(2)), FailsWith(kAlreadyExists, "@v is defined already"));
  EXPECT_THAT(jit.Define("f", &variable), FailsWith(kAlreadyExists, "@f is defined already"));
  EXPECT_THAT(jit.Define("v", &variable), FailsWith(kAlreadyExists, "@v is defined already"));
  EXPECT_EQ(Call("f"), 1);
}

TEST_F(JitRefusalTest, DefinitionNeedsANameAndAnAddress) {
  const int variable = 0;
  EXPECT_THAT(jit.Define("", &variable), FailsWith(kInvalidArgument, "needs a name"));
  EXPECT_THAT(jit.Define<int>("v", nullptr), FailsWith(kInvalidArgument, "@v is given null"));
}

TEST_F(JitRefusalTest, LookupTellsFunctionsFromVariables) {
  ASSERT_THAT(AddAssembly(".globl f, v; f: ret; .data; v: .long 0"), IsOk());
  EXPECT_THAT(jit.Lookup<int>("f"), FailsWith(kInvalidArgument, "@f is a function"));
  EXPECT_THAT(jit.Lookup<Function>("v"), FailsWith(kInvalidArgument, "@v is a variable"));
}

TEST_F(JitRefusalTest, CompilersErrorComesThrough) {
  Compiler compiler = NewCompiler();
  compiler.BeginFunction(compiler.module().LibraryFunction("f"), Unary());
  EXPECT_THAT(jit.Add(compiler), FailsWith(kFailedPrecondition, "EndFunction must come first"));
}

TEST_F(JitRefusalTest, ObjectForAnotherMachine) {
  backend = riscv::Entry().create({.triple = "riscv64-linux-gnu"}).value();
  EXPECT_THAT(Add("f", Adds(1)), FailsWith(kInvalidArgument, "the object is for 64-bit riscv"));
  backend = riscv::Entry().create({.triple = "riscv32"}).value();
  EXPECT_THAT(AddAssembly("ret"), FailsWith(kInvalidArgument, "the object is for 32-bit riscv"));
}

TEST_F(JitRefusalTest, WhatIsNoWholeObject) {
  EXPECT_THAT(jit.AddObject(""), FailsWith(kInvalidArgument, "not an ELF object"));
  EXPECT_THAT(jit.AddObject("f: ret"), FailsWith(kInvalidArgument, "not an ELF object"));
  std::string object = Object(".globl f; f: call labs");
  for (size_t size = 4; size < object.size(); ++size)
    ASSERT_THAT(jit.AddObject(object.substr(0, size)), FailsWith(kInvalidArgument, "damaged"));

  constexpr size_t kTypeOffset = 16;
  constexpr char kSharedLibrary = 3;
  object[kTypeOffset] = kSharedLibrary;
  EXPECT_THAT(jit.AddObject(object), FailsWith(kInvalidArgument, "expected a relocatable object"));
}

TEST_F(JitRefusalTest, ThreadLocals) {
  using enum Symbol::Tls;
  for (const Symbol::Tls model : {kDynamic, kInitialExec, kLocalExec}) {
    EXPECT_THAT(Add("f", AddressOf({.name = "t", .tls = model})),
                FailsWith(kUnimplemented, "@t is thread-local"));
  }
  Compiler compiler = NewCompiler();
  const SymbolId own = compiler.module().Add({.name = "own", .tls = kDynamic, .size = 4});
  ASSERT_THAT(compiler.DefineGlobal(own, {}), IsOk());
  EXPECT_THAT(jit.Add(compiler), FailsWith(kUnimplemented, "@own is thread-local"));
}

TEST_F(JitRefusalTest, WhatItWouldNotRunAsAProgramDoes) {
  EXPECT_THAT(AddAssembly(".globl f; .type f, @gnu_indirect_function; f: ret"),
              FailsWith(kUnimplemented, "@f is an ifunc"));
  EXPECT_THAT(AddAssembly("f: ret; .section .ctors.00100, \"aw\"; .quad f"),
              FailsWith(kUnimplemented, "start-up or exit code in .ctors.00100"));
  EXPECT_THAT(AddAssembly(".section .patched, \"awx\"; ret"),
              FailsWith(kUnimplemented, ".patched is both writable and executable"));
}

TEST_F(JitRefusalTest, RelocationThatTheLinkerLacks) {
  EXPECT_THAT(AddAssembly("f: .reloc ., R_X86_64_COPY, labs; .quad 0"),
              FailsWith(kInvalidArgument, "R_X86_64_COPY"));
}

TEST_F(JitRefusalTest, ModuleTooLargeForLowAddresses) {
  EXPECT_THAT(AddAssembly("f: mov $big, %eax; .bss; big: .zero 0x90000000"),
              FailsWith(kInvalidArgument, "no room for the module"));
}

}  // namespace
}  // namespace chaindag
