// A front end's mistakes, under the default options, and the message that each gets.

#include <algorithm>
#include <cmath>
#include <functional>
#include <string>
#include <utility>

#include "backends.h"
#include "chaindag/codegen/compiler.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"

namespace chaindag {
namespace {

using enum Opcode;
using ::testing::HasSubstr;

constexpr Type v4i32 = Type::Vector(i32, 4);

// It has begun `long f(long a, long b)`.
class FrontEnd {
 public:
  explicit FrontEnd(CompileOptions options = {}) : compiler(*Backends()[0], std::move(options)) {}

  SymbolId Function(const char* name) {
    return compiler.module().Add({.name = name, .kind = Symbol::Kind::kFunction});
  }
  Builder& Begin(const char* name, const FunctionOptions& options = {}) {
    return compiler.BeginFunction(Function(name), signature, options);
  }
  std::string End() { return std::string(compiler.EndFunction().message()); }
  std::string ReturnAndEnd(Value result) {
    builder.Return({result});
    return End();
  }
  std::string Finish() { return std::string(compiler.Finish().status().message()); }

  // Builds `if (a < b) { value = in_then(); }`, and begins the block after it.
  Value IfThen(const std::function<Value()>& in_then) {
    then = builder.AddBlock();
    join = builder.AddBlock();
    builder.Branch(builder.Compare(Cond::kSlt, builder.Argument(0), builder.Argument(1)), then,
                   join);
    builder.BeginBlock(then);
    const Value value = in_then();
    builder.Branch(join);
    builder.BeginBlock(join);
    return value;
  }
  Value ProductInThen() {
    return IfThen([&] { return builder.Mul(builder.Argument(0), builder.Argument(1)); });
  }

  const Signature signature = {.parameters = {{i64}, {i64}}, .results = {{i64}}};
  Compiler compiler;
  Builder& builder = Begin("f");
  const Value a = builder.Argument(0);
  const Value b = builder.Argument(1);
  const BlockId entry = builder.current_block();
  BlockId then;
  BlockId join;
};

class MisuseTest : public ::testing::Test, public FrontEnd {};

// What `statement` makes the builder say. It has `f`, a FrontEnd; its builder; and four values.
#define EXPECT_REFUSED(statement, expected)                             \
  do {                                                                  \
    FrontEnd f;                                                         \
    Builder& builder = f.builder;                                       \
    [[maybe_unused]] const Value a = f.a;                               \
    [[maybe_unused]] const Value word = builder.Constant(i32, 1);       \
    [[maybe_unused]] const Value real = builder.ConstantBits(f64, {0}); \
    [[maybe_unused]] const Value vector = builder.Constant(v4i32, 1);   \
    statement;                                                          \
    EXPECT_EQ(f.ReturnAndEnd(a), expected);                             \
  } while (false)

TEST(MessageTest, NamesTheCallTheOperandAndBothTypes) {
  EXPECT_REFUSED(builder.Add(a, word), "Binary(add): b has type i32, expected i64");
  EXPECT_REFUSED(builder.Add(real, 1), "Binary(add): a has type f64, expected an integer type");
  EXPECT_REFUSED(builder.Unary(kFNeg, a), "Unary(fneg): a has type i64, expected a float type");
  EXPECT_REFUSED(builder.Compare(Cond::kFOlt, a, a),
                 "Compare: a has type i64, expected a float type");
  EXPECT_REFUSED(builder.Select(word, a, a), "Select: condition has type i32, expected i1");
  EXPECT_REFUSED(builder.Load(i8, word), "Load: address has type i32, expected i64");
  EXPECT_REFUSED(builder.MemSet(a, word, a, {}), "MemSet: byte has type i32, expected i8");
  EXPECT_REFUSED(builder.AtomicUpdate(AtomicOp::kAdd, a, real, {}),
                 "AtomicUpdate: operand has type f64, expected a scalar integer type");
  EXPECT_REFUSED(builder.Convert(kZext, a, i32),
                 "Convert(zext): type is i32, expected one wider than the value's i64");
  EXPECT_REFUSED(builder.Resize(kSext, vector, i64), "Resize(sext): type is i64, expected v4i64");
  EXPECT_REFUSED(builder.BuildVector({word, a}),
                 "BuildVector: lanes[1] has type i64, expected i32");
  EXPECT_REFUSED(builder.Lane(a, 0), "Lane: vector has type i64, expected a vector type");
  EXPECT_REFUSED(builder.Call(a, f.signature, {a, real}),
                 "Call: arguments[1] has type f64, expected i64");
  EXPECT_REFUSED(builder.Set(builder.Declare(i8), a), "Set: value has type i64, expected i8");
  EXPECT_REFUSED(builder.Return({word}), "Return: results[0] has type i32, expected i64");
}

TEST(MessageTest, NamesAParameterThatIsNoValue) {
  EXPECT_REFUSED(builder.Binary(kLoad, a, a), "Binary(load): expected an opcode marked kBinary");
  EXPECT_REFUSED(builder.Store(Value(), a), "Store: value is an empty Value");
  EXPECT_REFUSED(builder.MemCopy(a, a, a, {}, Atomic(Ordering::kAcquire)),
                 "MemCopy: read.ordering is set, but no block access is atomic");
  EXPECT_REFUSED(builder.Get(Variable()), "Get: variable is an empty Variable");
  EXPECT_REFUSED(builder.Load(Type::Float(24), a), "Load: type is f24, which no value can have");
  EXPECT_REFUSED(builder.Load(i8, a, {.align = 3}),
                 "Load: access.align is 3, expected a power of two");
  EXPECT_REFUSED(builder.Call(a, f.signature, {a}),
                 "Call: the number of arguments is 1, expected 2");
  EXPECT_REFUSED(builder.Call(a, {.convention = "pascal"}, {}),
                 "Call: signature.convention is pascal, which this machine does not have");
  EXPECT_REFUSED(
      builder.Branch(builder.Constant(i1, 0), builder.AddBlock(), builder.AddBlock(), NAN),
      "Branch: probability is a NaN");
  EXPECT_REFUSED(builder.Switch(builder.Constant(i8, 0), {{300, builder.AddBlock()}}, {}),
                 "Switch: cases[0].value is 300, which does not fit i8");
  EXPECT_REFUSED(builder.Intrinsic("x86.sse.min.ss", {builder.Splat(Type::Vector(f64, 2), real)}),
                 "Lane: vector is an empty Value");
}

TEST(MessageTest, NamesWhatDoesNotExist) {
  EXPECT_REFUSED(builder.GlobalAddress(f.compiler.module().Find("nope")),
                 "GlobalAddress: symbol is no symbol of the module");
  EXPECT_REFUSED(builder.Call(SymbolId(99), {}, {}), "Call: callee is no symbol of the module");
  EXPECT_REFUSED(builder.Branch(BlockId(7)), "Branch: target is no block of this function");
  EXPECT_REFUSED(builder.Switch(a, {{1, f.entry}}, {}),
                 "Switch: cases[0].target is the entry block, which no branch may reach");
  EXPECT_REFUSED(builder.LifetimeEnd({MemObject::Kind::kFrame, 3}),
                 "LifetimeEnd: object is not from Alloca in this function");
  EXPECT_REFUSED(
      builder.Store(a, a, {.object = {MemObject::Kind::kFrame, 3}}),
      "Store: access.object is no stack object of this function, and no symbol of the module");
  EXPECT_REFUSED(builder.BindLabel(builder.AddBlock(), f.Function("g")),
                 "BindLabel: label is not from AddLabel");
  EXPECT_REFUSED(builder.BindLabel(builder.AddBlock(), f.compiler.module().AddLabel()),
                 "EndFunction: block 1 has a label, but was never built");
}

// ---- Values in the wrong place ----

TEST_F(MisuseTest, ValueOfTheLastFunction) {
  const Value old = builder.Mul(a, b);
  ASSERT_EQ(ReturnAndEnd(old), "");
  Begin("g");
  builder.Sub(builder.Argument(0), builder.Argument(1));
  EXPECT_EQ(ReturnAndEnd(old), "Return: results[0] is a value of another function");
}

TEST_F(MisuseTest, ValueOfAnotherBuilder) {
  const FrontEnd other;
  EXPECT_EQ(ReturnAndEnd(builder.Add(a, other.b)), "Binary(add): b is a value of another function");
}

TEST(LifetimeTest, ValueOfABuilderThatIsGone) {
  const Value old = FrontEnd().a;
  EXPECT_EQ(FrontEnd().ReturnAndEnd(old), "Return: results[0] is a value of another function");
}

TEST_F(MisuseTest, VariableOfTheLastFunction) {
  const Variable old = builder.Declare(i64);
  ASSERT_EQ(ReturnAndEnd(a), "");
  Begin("g").Declare(i64);
  EXPECT_EQ(ReturnAndEnd(builder.Get(old)), "Get: variable is another function's");
}

TEST_F(MisuseTest, UseThatItsDefinitionDoesNotDominate) {
  EXPECT_EQ(ReturnAndEnd(ProductInThen()),
            "Return: results[0] is computed in block 1, which does not dominate block 2");
}

TEST_F(MisuseTest, VariableIsSetToAValueThatDoesNotReachIt) {
  builder.Set(builder.Declare(i64), ProductInThen());
  EXPECT_EQ(ReturnAndEnd(a), "Set: value is computed in block 1, which does not dominate block 2");
}

TEST_F(MisuseTest, ConstantsAndAllocasServeEveryBlock) {
  Value slot;
  const Value constant = IfThen([&] {
    slot = builder.Alloca(16, 16).address;
    return builder.Constant(v4i32, 7);
  });
  builder.Store(constant, slot);
  EXPECT_EQ(ReturnAndEnd(slot), "");
}

TEST(VerifyTest, TakesNoPromiseOfValidSsa) {
  FrontEnd f({.verify = true});
  ASSERT_EQ(f.ReturnAndEnd(f.a), "");
  f.Begin("g", {.assume_valid_ssa = true});
  EXPECT_THAT(f.ReturnAndEnd(f.ProductInThen()), HasSubstr("does not dominate"));
}

// ---- Phis ----

class PhiTest : public MisuseTest {
 protected:
  const Value product = ProductInThen();
  const Value phi = builder.Phi(join, i64);
};

TEST_F(PhiTest, RepeatedInputIsAllowed) {
  for (int i = 0; i < 2; ++i) {
    builder.AddIncoming(phi, entry, a);
    builder.AddIncoming(phi, then, product);
  }
  EXPECT_EQ(ReturnAndEnd(phi), "");
}

TEST_F(PhiTest, MissingInput) {
  builder.AddIncoming(phi, then, product);
  EXPECT_EQ(ReturnAndEnd(phi), "EndFunction: a phi in block 2 has no input from block 0");
}

TEST_F(PhiTest, TwoInputsForOneEdge) {
  builder.AddIncoming(phi, entry, a);
  builder.AddIncoming(phi, then, product);
  builder.AddIncoming(phi, entry, b);
  EXPECT_EQ(ReturnAndEnd(phi),
            "AddIncoming: a phi in block 2 has two different inputs from block 0");
}

TEST_F(PhiTest, InputFromABlockThatIsNoPredecessor) {
  for (const BlockId from : {entry, then, join}) builder.AddIncoming(phi, from, a);
  EXPECT_EQ(ReturnAndEnd(phi),
            "AddIncoming: from is block 2, which does not branch to the phi's block 2");
}

TEST_F(PhiTest, InputsOnEachOthersEdges) {
  builder.AddIncoming(phi, entry, product);
  builder.AddIncoming(phi, then, a);
  EXPECT_EQ(ReturnAndEnd(phi),
            "AddIncoming: value is computed in block 1, which does not dominate block 0");
}

TEST_F(PhiTest, ValueThatOnlySharesItsNode) {
  builder.AddIncoming(builder.Resize(kTrunc, phi, Type::Integer(40)), entry,
                      builder.Constant(Type::Integer(40), 0));
  EXPECT_EQ(ReturnAndEnd(phi), "AddIncoming: phi is not from Phi");
}

TEST_F(MisuseTest, InputForAnEdgeThatIsSimplifiedAwayIsAllowed) {
  const BlockId never = builder.AddBlock();
  const BlockId next = builder.AddBlock();
  builder.AddIncoming(builder.Phi(never, i64), entry, a);
  builder.Branch(builder.Constant(i1, 0), never, next);
  builder.BeginBlock(never);
  builder.Unreachable();
  builder.BeginBlock(next);
  EXPECT_EQ(ReturnAndEnd(a), "");
}

// ---- The compiler ----

class BetweenFunctionsTest : public MisuseTest {
 protected:
  BetweenFunctionsTest() { EXPECT_EQ(ReturnAndEnd(a), ""); }
};

TEST_F(BetweenFunctionsTest, UnknownFunction) {
  compiler.BeginFunction(compiler.module().Find("nope"), {}).Return();
  EXPECT_EQ(End(), "BeginFunction: function is no symbol of the module");
}

TEST_F(BetweenFunctionsTest, VariableAsAFunction) {
  compiler.BeginFunction(compiler.module().Add({.name = "x"}), {}).Return();
  EXPECT_EQ(End(), "BeginFunction: the kind of @x is not kFunction");
}

TEST_F(BetweenFunctionsTest, TwoFunctionsOfOneName) {
  EXPECT_EQ(ReturnAndEnd(Begin("f").Argument(0)), "@f is defined twice");
}

TEST_F(BetweenFunctionsTest, VariableWithAFunctionsName) {
  EXPECT_EQ(compiler.DefineGlobal(compiler.module().Add({.name = "f"}), {}).message(),
            "@f is defined twice");
}

TEST_F(BetweenFunctionsTest, UnknownSymbols) {
  const SymbolId x = compiler.module().Add({.name = "x", .size = 8});
  compiler.AddConstructor(SymbolId(), 1);
  compiler.DefineAlias(x, SymbolId(99), 0);
  EXPECT_EQ(compiler.DefineGlobal({}, {}).message(),
            "DefineGlobal: global is no symbol of the module");
  EXPECT_EQ(compiler.DefineGlobal(x, {.relocations = {{.size = 8}}}).message(),
            "DefineGlobal: initializer.relocations[0].plus is no symbol of the module");
  EXPECT_EQ(Finish(), "AddConstructor: function is no symbol of the module");
}

TEST_F(BetweenFunctionsTest, SecondEnd) {
  EXPECT_EQ(End(), "EndFunction: no function is being built");
}

TEST_F(BetweenFunctionsTest, OperationAfterTheEnd) {
  builder.Store(a, b);
  EXPECT_EQ(Finish(), "Store: no function is being built");
}

TEST_F(BetweenFunctionsTest, SecondFinish) {
  EXPECT_EQ(Finish(), "");
  EXPECT_EQ(Finish(), "Finish: Finish has given the file already");
}

TEST_F(MisuseTest, FunctionThatIsNeverEnded) {
  builder.Return({a});
  EXPECT_EQ(compiler.SetCpu("", "").message(), "SetCpu: EndFunction must come first");
  EXPECT_EQ(ReturnAndEnd(Begin("g").Argument(0)), "BeginFunction: EndFunction must come first");
}

TEST_F(MisuseTest, BuildersOwnBeginFunction) {
  builder.BeginFunction(Function("g"), signature);
  EXPECT_THAT(ReturnAndEnd(builder.Argument(0)), HasSubstr("has replaced the function"));
}

TEST_F(MisuseTest, BuildersOwnParseFunction) {
  ASSERT_EQ(builder.ParseFunction("function @g\nbb.0:\n ret t0"), absl::OkStatus());
  EXPECT_THAT(End(), HasSubstr("has replaced the function"));
}

TEST_F(MisuseTest, LabelThatIsNeverBound) {
  EXPECT_EQ(ReturnAndEnd(builder.GlobalAddress(compiler.module().AddLabel())), "");
  EXPECT_THAT(Finish(), HasSubstr("BindLabel never gave it a block"));
}

TEST_F(BetweenFunctionsTest, CycleOfAliases) {
  const SymbolId x = Function("x");
  const SymbolId y = Function("y");
  compiler.DefineAlias(x, y, 0);
  compiler.DefineAlias(y, x, 0);
  EXPECT_EQ(Finish(), "@y is in a cycle of aliases");
}

template <typename Desc>
size_t NumberOf(absl::Span<const Desc> all, absl::string_view name) {
  return std::ranges::find(all, name, &Desc::name) - all.begin();
}

// What the back end says of `void f(void* p) { *p = compute(builder, p); }`.
std::string Complaint(const Backend& backend,
                      const std::function<Value(Builder&, Value)>& compute) {
  Compiler compiler(backend);
  Builder& builder = compiler.BeginFunction(compiler.module().LibraryFunction("f"),
                                            {.parameters = {{backend.target().pointer_type()}}});
  builder.Store(compute(builder, builder.Argument(0)), builder.Argument(0));
  builder.Return();
  return std::string(compiler.EndFunction().message());
}

TEST(BackEndCallsTest, InstructionWithAnEffect) {
  const auto complaint = [](const Backend& backend, const char* name, Type type, size_t inputs) {
    return Complaint(backend, [&](Builder& builder, Value p) {
      return builder.Instruction(NumberOf(backend.target().tables().instructions, name), type,
                                 Values(inputs, p));
    });
  };
  EXPECT_THAT(complaint(*Backends()[0], "MOV64rm", i64, 1), HasSubstr("MOV64rm accesses memory"));
  EXPECT_THAT(complaint(*Backends()[0], "ADD64rm", i64, 2), HasSubstr("ADD64rm accesses memory"));
  EXPECT_THAT(complaint(*Backends()[0], "ADC64rr", i64, 2), HasSubstr("ADC64rr reads flags"));
  EXPECT_THAT(complaint(*Backends()[4], "POP", i8, 0), HasSubstr("changes the stack pointer"));
  EXPECT_EQ(complaint(*Backends()[0], "ADD64rr", i64, 2), "");
}

TEST(BackEndCallsTest, UnknownVariantIsNeverPrinted) {
  for (const auto& backend : Backends()) {
    Module module;
    AsmText out(backend->target(), module);
    backend->emission().PrintSymbol(out, Operand::Symbol(module.LibraryFunction("g"), 0, 200));
    EXPECT_THAT(out.status().message(), HasSubstr("a variant that this machine lacks"));
  }
}

TEST(BackEndCallsTest, ReadRegisterTakesOnlyWholePointers) {
  const auto complaint = [](const char* name) {
    return Complaint(*Backends()[0], [&](Builder& builder, Value) {
      return builder.ReadRegister(
          static_cast<PhysReg>(NumberOf(builder.target().tables().registers, name)));
    });
  };
  EXPECT_EQ(complaint("EFLAGS"), "ReadRegister: EFLAGS does not hold a whole i64");
  EXPECT_EQ(complaint("XMM0"), "ReadRegister: XMM0 does not hold a whole i64");
  const Target& target = Backends()[0]->target();
  for (const char* whole : {"RBP", "RSP"}) {
    EXPECT_EQ(complaint(whole), "");
    const auto parts =
        target.tables().registers[NumberOf(target.tables().registers, whole)].sub_registers;
    for (const PhysReg part : parts.subspan(1)) {
      if (part == PhysReg::kNone) continue;
      EXPECT_THAT(complaint(std::string(target.reg(part).name).c_str()), HasSubstr("a whole i64"));
    }
  }
  for (const auto& backend : Backends())
    EXPECT_EQ(Complaint(*backend, [](Builder& builder, Value) { return builder.StackSave(); }), "");
}

TEST(AmountTest, VariableLeavesNoConstantBeyondTheWidth) {
  for (const Opcode opcode : {kShl, kSra, kRotl}) {
    for (const int64_t amount : {-1, 5, 64}) {
      FrontEnd f({.verify = true});
      const Variable variable = f.builder.Declare(i64);
      f.builder.Set(variable, f.builder.Constant(i64, amount));
      f.ProductInThen();
      const Value shifted = f.builder.Binary(opcode, f.a, f.builder.Get(variable));
      const ValueId node = f.builder.PartsOf(shifted)[0];
      ASSERT_EQ(f.ReturnAndEnd(shifted), "");
      const Dag& dag = f.builder.dag();
      EXPECT_EQ(dag.AsConstant(dag.DataOperand(node, 1)).has_value(), amount == 5);
    }
  }
}

TEST_F(MisuseTest, FinishWithinAFunction) {
  EXPECT_EQ(Finish(), "Finish: EndFunction must come first");
}

}  // namespace
}  // namespace chaindag
