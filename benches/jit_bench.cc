// Times the way from builder calls to a callable pointer, in our JIT and in LLVM's LLJIT.
// docs/performance.md has the method.

#include <algorithm>
#include <chrono>
#include <cstdint>
#include <cstdlib>
#include <ctime>
#include <iostream>
#include <memory>
#include <random>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "chaindag/jit/jit.h"
#include "chaindag/x86_64/backend.h"
#include "jit_kernel.h"
#include "llvm/ExecutionEngine/Orc/LLJIT.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/Passes/PassBuilder.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/TargetSelect.h"

namespace chaindag::bench {
namespace {

constexpr char kTriple[] = "x86_64-linux-gnu";
using Score = uint64_t(uint64_t* row, const uint64_t* end, uint64_t sum);

void Require(const absl::Status& status) {
  if (status.ok()) return;
  std::cerr << "error: " << status.message() << '\n';
  std::exit(EXIT_FAILURE);
}

template <typename T>
T Require(absl::StatusOr<T> result) {
  Require(result.status());
  return *std::move(result);
}

class Contender {
 public:
  virtual ~Contender() = default;
  // All of this is on the clock.
  virtual Score* Compile(const std::string& name) = 0;
  virtual void RemoveAll() = 0;
};

// ---- chaindag ----

struct DagOperations {
  Value Constant(int64_t value) { return builder.Constant(i64, value); }
  Value Offset(Value address, int64_t bytes) { return builder.Add(address, bytes); }
  Value Load(Value address) { return builder.Load(i64, address); }
  void Store(Value value, Value address) { builder.Store(value, address); }
  Value Add(Value a, Value b) { return builder.Add(a, b); }
  Value Sub(Value a, Value b) { return builder.Sub(a, b); }
  Value Mul(Value a, Value b) { return builder.Mul(a, b); }
  Value And(Value a, Value b) { return builder.And(a, b); }
  Value Xor(Value a, Value b) { return builder.Xor(a, b); }
  Value ShiftRight(Value a, Value b) { return builder.Binary(Opcode::kSrl, a, b); }
  Value IsBelow(Value a, Value b) { return builder.Compare(Cond::kUlt, a, b); }
  Value Select(Value test, Value a, Value b) { return builder.Select(test, a, b); }

  Builder& builder;
};

class Ours final : public Contender {
 public:
  Score* Compile(const std::string& name) override {
    Compiler compiler(*backend_, {.file_type = FileType::kObject});
    const SymbolId symbol = compiler.module().Add({.name = name, .kind = Symbol::Kind::kFunction});
    Build(
        compiler.BeginFunction(symbol, {.parameters = {{i64}, {i64}, {i64}}, .results = {{i64}}}));
    Require(compiler.EndFunction());
    modules_.push_back(Require(jit_.Add(compiler)));
    return Require(jit_.Lookup<Score>(name));
  }

  void RemoveAll() override {
    for (const Jit::ModuleId module : std::exchange(modules_, {})) Require(jit_.Remove(module));
  }

 private:
  static void Build(Builder& builder) {
    DagOperations make = {builder};
    const BlockId entry = builder.current_block();
    const BlockId loop = builder.AddBlock();
    const BlockId done = builder.AddBlock();
    builder.Branch(loop);

    builder.BeginBlock(loop);
    const Value row = builder.Phi(loop, i64);
    const Value sum = builder.Phi(loop, i64);
    const Value next_sum = ScoreRow(make, row, sum);
    const Value next_row = make.Offset(row, kRowWords * kWordBytes);
    builder.AddIncoming(row, entry, builder.Argument(0));
    builder.AddIncoming(row, loop, next_row);
    builder.AddIncoming(sum, entry, builder.Argument(2));
    builder.AddIncoming(sum, loop, next_sum);
    builder.Branch(builder.Compare(Cond::kNe, next_row, builder.Argument(1)), loop, done);

    builder.BeginBlock(done);
    builder.Return({next_sum});
  }

  const std::unique_ptr<Backend> backend_ = Require(x86_64::Entry().create({.triple = kTriple}));
  Jit jit_;
  std::vector<Jit::ModuleId> modules_;
};

// ---- LLJIT ----

struct IrOperations {
  using Ir = llvm::Value*;

  Ir Constant(int64_t value) { return builder.getInt64(value); }
  Ir Offset(Ir address, int64_t bytes) { return builder.CreatePtrAdd(address, Constant(bytes)); }
  Ir Load(Ir address) { return builder.CreateLoad(builder.getInt64Ty(), address); }
  void Store(Ir value, Ir address) { builder.CreateStore(value, address); }
  Ir Add(Ir a, Ir b) { return builder.CreateAdd(a, b); }
  Ir Sub(Ir a, Ir b) { return builder.CreateSub(a, b); }
  Ir Mul(Ir a, Ir b) { return builder.CreateMul(a, b); }
  Ir And(Ir a, Ir b) { return builder.CreateAnd(a, b); }
  Ir Xor(Ir a, Ir b) { return builder.CreateXor(a, b); }
  Ir ShiftRight(Ir a, Ir b) { return builder.CreateLShr(a, b); }
  Ir IsBelow(Ir a, Ir b) { return builder.CreateICmpULT(a, b); }
  Ir Select(Ir test, Ir a, Ir b) { return builder.CreateSelect(test, a, b); }

  llvm::IRBuilder<>& builder;
};

// It keeps its context and its target machine from one function to the next.
class Lljit final : public Contender {
 public:
  explicit Lljit(bool optimizes_ir) : optimizes_ir_(optimizes_ir) {
    llvm::orc::JITTargetMachineBuilder machine{llvm::Triple(kTriple)};
    machine.setCodeGenOptLevel(llvm::CodeGenOptLevel::Default);
    machine_ = check_(machine.createTargetMachine());
    jit_ = check_(llvm::orc::LLJITBuilder().setJITTargetMachineBuilder(machine).create());
    modules_ = jit_->getMainJITDylib().createResourceTracker();
  }

  Score* Compile(const std::string& name) override {
    auto module = context_.withContextDo(
        [&](llvm::LLVMContext* context) { return std::make_unique<llvm::Module>(name, *context); });
    module->setDataLayout(jit_->getDataLayout());
    module->setTargetTriple(jit_->getTargetTriple());
    Build(*module, name);
    if (optimizes_ir_) Optimize(*module);
    instructions_ = module->getInstructionCount();
    check_(jit_->addIRModule(modules_, {std::move(module), context_}));
    return check_(jit_->lookup(name)).toPtr<Score>();
  }

  void RemoveAll() override {
    check_(modules_->remove());
    modules_ = jit_->getMainJITDylib().createResourceTracker();
  }

  // How many reached the code generator.
  unsigned instructions() const { return instructions_; }

 private:
  static void Build(llvm::Module& module, const std::string& name) {
    llvm::IRBuilder<> builder(module.getContext());
    IrOperations make = {builder};
    llvm::Type* word = builder.getInt64Ty();
    llvm::Type* pointer = builder.getPtrTy();
    llvm::Function* function =
        llvm::Function::Create(llvm::FunctionType::get(word, {pointer, pointer, word}, false),
                               llvm::Function::ExternalLinkage, name, module);
    const auto add_block = [&] {
      return llvm::BasicBlock::Create(module.getContext(), "", function);
    };
    llvm::BasicBlock* entry = add_block();
    llvm::BasicBlock* loop = add_block();
    llvm::BasicBlock* done = add_block();
    builder.SetInsertPoint(entry);
    builder.CreateBr(loop);

    builder.SetInsertPoint(loop);
    llvm::PHINode* row = builder.CreatePHI(pointer, 2);
    llvm::PHINode* sum = builder.CreatePHI(word, 2);
    llvm::Value* next_sum = ScoreRow<IrOperations, llvm::Value*, llvm::Value*>(make, row, sum);
    llvm::Value* next_row = make.Offset(row, kRowWords * kWordBytes);
    row->addIncoming(function->getArg(0), entry);
    row->addIncoming(next_row, loop);
    sum->addIncoming(function->getArg(2), entry);
    sum->addIncoming(next_sum, loop);
    builder.CreateCondBr(builder.CreateICmpNE(next_row, function->getArg(1)), loop, done);

    builder.SetInsertPoint(done);
    builder.CreateRet(next_sum);
  }

  void Optimize(llvm::Module& module) {
    llvm::LoopAnalysisManager loops;
    llvm::FunctionAnalysisManager functions;
    llvm::CGSCCAnalysisManager call_graph;
    llvm::ModuleAnalysisManager modules;
    llvm::PassBuilder passes(machine_.get());
    passes.registerModuleAnalyses(modules);
    passes.registerCGSCCAnalyses(call_graph);
    passes.registerFunctionAnalyses(functions);
    passes.registerLoopAnalyses(loops);
    passes.crossRegisterProxies(loops, functions, call_graph, modules);
    passes.buildPerModuleDefaultPipeline(llvm::OptimizationLevel::O2).run(module, modules);
  }

  const bool optimizes_ir_;
  llvm::ExitOnError check_{"error: "};
  llvm::orc::ThreadSafeContext context_{std::make_unique<llvm::LLVMContext>()};
  std::unique_ptr<llvm::TargetMachine> machine_;
  std::unique_ptr<llvm::orc::LLJIT> jit_;
  llvm::orc::ResourceTrackerSP modules_;
  unsigned instructions_ = 0;
};

// ---- Checking and timing ----

struct HostOperations {
  static uint64_t Constant(int64_t value) { return value; }
  static uint64_t* Offset(uint64_t* address, int64_t bytes) { return address + bytes / kWordBytes; }
  static uint64_t Load(const uint64_t* address) { return *address; }
  static void Store(uint64_t value, uint64_t* address) { *address = value; }
  static uint64_t Add(uint64_t a, uint64_t b) { return a + b; }
  static uint64_t Sub(uint64_t a, uint64_t b) { return a - b; }
  static uint64_t Mul(uint64_t a, uint64_t b) { return a * b; }
  static uint64_t And(uint64_t a, uint64_t b) { return a & b; }
  static uint64_t Xor(uint64_t a, uint64_t b) { return a ^ b; }
  static uint64_t ShiftRight(uint64_t a, uint64_t b) { return a >> b; }
  static bool IsBelow(uint64_t a, uint64_t b) { return a < b; }
  static uint64_t Select(bool test, uint64_t a, uint64_t b) { return test ? a : b; }
};

bool IsRight(Score* score) {
  constexpr int64_t kRows = 8;
  constexpr uint64_t kFieldLimit = 1 << 24;  // Each select then goes both ways.
  std::minstd_rand random;
  std::vector<uint64_t> rows(kRows * kRowWords);
  for (uint64_t& word : rows) word = random() % kFieldLimit;
  std::vector<uint64_t> expected = rows;
  HostOperations compute;
  uint64_t sum = 1;
  for (int64_t row = 0; row < kRows; ++row)
    sum = ScoreRow(compute, &expected[row * kRowWords], sum);
  return score(rows.data(), rows.data() + rows.size(), 1) == sum && rows == expected;
}

double CpuMicroseconds() {
  timespec now = {};
  clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &now);
  return static_cast<double>(now.tv_sec) * 1e6 + static_cast<double>(now.tv_nsec) / 1e3;
}

double Median(std::vector<double> times) {
  std::ranges::sort(times);
  return times[times.size() / 2];
}

struct Row {
  void TakeTurn(unsigned functions) {
    for (unsigned i = 0; i < functions; ++i) {
      const std::string name = absl::StrCat("score", i);
      const double cpu_start = CpuMicroseconds();
      const auto start = std::chrono::steady_clock::now();
      Score* score = contender.Compile(name);
      const std::chrono::duration<double, std::micro> time =
          std::chrono::steady_clock::now() - start;
      cpu.push_back(CpuMicroseconds() - cpu_start);
      wall.push_back(time.count());
      if (!IsRight(score)) Require(absl::InternalError(absl::StrCat(title, " gives wrong code")));
    }
    contender.RemoveAll();
  }

  absl::string_view title;
  Contender& contender;
  std::vector<double> wall;
  std::vector<double> cpu;
};

void Run(unsigned turns, unsigned functions) {
  if (turns == 0 || functions == 0)
    Require(absl::InvalidArgumentError("--turns and --functions must be at least 1"));
  llvm::InitializeNativeTarget();
  llvm::InitializeNativeTargetAsmPrinter();
  Ours ours;
  Lljit plain(/*optimizes_ir=*/false);
  Lljit optimizing(/*optimizes_ir=*/true);
  std::vector<Row> rows = {{"chaindag", ours},
                           {"LLJIT, code generator at -O2", plain},
                           {"LLJIT, and the IR's -O2 passes", optimizing}};
  for (unsigned turn = 0; turn < turns; ++turn) {
    for (Row& row : rows) row.TakeTurn(functions);
  }
  std::cout << "| JIT | Time | CPU time | CPU time / ours |\n|---|--:|--:|--:|\n";
  for (const Row& row : rows) {
    std::cout << absl::StrFormat("| %s | %.0f | %.0f | %.1f |\n", row.title, Median(row.wall),
                                 Median(row.cpu), Median(row.cpu) / Median(rows[0].cpu));
  }
  std::cout << "\nMedians, in microseconds. The function has " << plain.instructions()
            << " instructions of IR, and " << optimizing.instructions() << " after the passes.\n";
}

}  // namespace
}  // namespace chaindag::bench

int main(int argc, char** argv) {
  namespace cl = llvm::cl;
  cl::OptionCategory ours("Options");
  cl::opt<unsigned> turns("turns", cl::desc("How many turns each JIT takes"), cl::init(20),
                          cl::cat(ours));
  cl::opt<unsigned> functions("functions", cl::desc("How many it compiles in a turn"), cl::init(20),
                              cl::cat(ours));
  cl::HideUnrelatedOptions(ours);
  cl::ParseCommandLineOptions(argc, argv, "Times chaindag's JIT beside LLJIT\n");
  chaindag::bench::Run(turns, functions);
}
