// A module's life in the process: its constructors, its frames, its pages, and threads.

#include <execinfo.h>

#include <atomic>
#include <cstdint>
#include <fstream>
#include <iterator>
#include <sstream>
#include <stdexcept>
#include <string>
#include <thread>
#include <vector>

#include "absl/strings/str_cat.h"
#include "fixture.h"

namespace chaindag {
namespace {

using ::testing::Contains;
using ::testing::ElementsAre;
using ::testing::IsEmpty;

// ---- Constructors and destructors ----

std::vector<int>& Events() {
  static std::vector<int> events;
  return events;
}

void Note(int event) { Events().push_back(event); }

class JitLifeTest : public JitTest {
 protected:
  JitLifeTest() {
    Events().clear();
    EXPECT_THAT(jit.Define("note", &Note), IsOk());
  }

  // A function that calls note(event).
  static SymbolId Noter(Compiler& compiler, int event) {
    const Symbol symbol = {.name = absl::StrCat("note", event),
                           .linkage = Symbol::Linkage::kInternal,
                           .comdat = absl::StrCat("group", event)};
    return Compile(compiler, symbol, [&](Builder& builder, Module& module) {
      builder.Call(module.LibraryFunction("note"), {.parameters = {{i32}}},
                   {builder.Constant(i32, event)});
      return builder.Constant(i64, 0);
    });
  }

  Jit::ModuleId AddGuest() {
    std::ifstream file(CHAINDAG_GUEST_OBJECT, std::ios::binary);
    return jit.AddObject(std::string(std::istreambuf_iterator<char>(file), {})).value();
  }
};

TEST_F(JitLifeTest, ConstructorsAndDestructorsRunByPriorityAndThenInOrder) {
  Compiler compiler = NewCompiler();
  for (const int event : {3, 4, 5, 6}) {  // A key gives each a section of its own.
    const SymbolId function = Noter(compiler, event);
    compiler.AddConstructor(function, 65535, /*key=*/function);
  }
  compiler.AddConstructor(Noter(compiler, 2), 1000);
  compiler.AddConstructor(Noter(compiler, 1), 200);
  compiler.AddDestructor(Noter(compiler, 9), 200);
  compiler.AddDestructor(Noter(compiler, 8), 65535);
  compiler.AddDestructor(Noter(compiler, 7), 65535);
  const Jit::ModuleId module = jit.Add(compiler).value();
  EXPECT_THAT(Events(), ElementsAre(1, 2, 3, 4, 5, 6));
  ASSERT_THAT(jit.Remove(module), IsOk());
  EXPECT_THAT(Events(), ElementsAre(1, 2, 3, 4, 5, 6, 7, 8, 9));
}

TEST_F(JitLifeTest, ModulesDieWithTheJitNewestFirst) {
  {
    Jit own;
    ASSERT_THAT(own.Define("note", &Note), IsOk());
    for (const int event : {1, 2, 3}) {
      Compiler compiler = NewCompiler();
      compiler.AddDestructor(Noter(compiler, event), 65535);
      ASSERT_THAT(own.Add(compiler), IsOk());
    }
    EXPECT_THAT(Events(), IsEmpty());
  }
  EXPECT_THAT(Events(), ElementsAre(3, 2, 1));
}

TEST_F(JitLifeTest, StaticObjectsOfCxxLastAsLongAsTheirModule) {
  const Jit::ModuleId guest = AddGuest();
  EXPECT_THAT(Events(), ElementsAre(1, 2));
  ASSERT_THAT(jit.Remove(guest), IsOk());
  EXPECT_THAT(Events(), ElementsAre(1, 2, -2, -1));
}

TEST_F(JitLifeTest, ConstructorMayCallTheJit) {
  const auto look_up = [](Jit* own) { Note(*own->Lookup<int>("value").value()); };
  ASSERT_THAT(jit.Define("look_up", +look_up), IsOk());
  ASSERT_THAT(jit.Define("jit", &jit), IsOk());
  ASSERT_THAT(AddAssembly("start: mov jit@GOTPCREL(%rip), %rdi; jmp look_up\n"
                          ".data; .globl value; value: .long 5\n"
                          ".section .init_array; .quad start"),
              IsOk());
  EXPECT_THAT(Events(), ElementsAre(5));
}

// ---- Unwinding ----

int64_t Throw(int64_t /*x*/) { throw std::runtime_error("from the host"); }

TEST_F(JitTest, ExceptionPassesThroughModules) {
  ASSERT_THAT(jit.Define("throw", &Throw), IsOk());
  ASSERT_THAT(Add("inner", Calls("throw")), IsOk());
  // The unwinder would fault on the tables of a removed module, if it still knew of them.
  for (int round = 0; round < 3; ++round) {
    const Jit::ModuleId outer = Add("outer", Calls("inner")).value();
    EXPECT_THROW(Call("outer"), std::runtime_error);
    ASSERT_THAT(jit.Remove(outer), IsOk());
    EXPECT_THROW(Call("inner"), std::runtime_error);
  }
}

TEST_F(JitLifeTest, CxxModuleCatchesAnException) {
  AddGuest();
  Events().clear();
  EXPECT_EQ(jit.Lookup<int(void (*)())>("guarded").value()([] { Throw(0); }), 7);
  EXPECT_THAT(Events(), ElementsAre(3, -3));
}

int64_t TakeBacktrace(std::vector<void*>* frames) {
  constexpr int kMostFrames = 128;
  frames->resize(kMostFrames);
  frames->resize(backtrace(frames->data(), kMostFrames));
  return 0;
}

TEST_F(JitTest, BacktraceReachesTheModulesCallers) {
  ASSERT_THAT(jit.Define("take", &TakeBacktrace), IsOk());
  ASSERT_THAT(Add("f", Calls("take")), IsOk());
  std::vector<void*> frames;
  Call("f", reinterpret_cast<int64_t>(&frames));
  EXPECT_THAT(frames, Contains(__builtin_return_address(0)));
}

// ---- Pages ----

struct Mapping {
  uintptr_t begin = 0;
  uintptr_t end = 0;
  std::string rights;
};

std::vector<Mapping> Mappings() {
  std::vector<Mapping> mappings;
  std::ifstream maps("/proc/self/maps");
  for (std::string line; std::getline(maps, line);) {
    Mapping& mapping = mappings.emplace_back();
    char dash = 0;
    std::istringstream(line) >> std::hex >> mapping.begin >> dash >> mapping.end >> mapping.rights;
  }
  return mappings;
}

template <typename T>
std::string RightsOf(T* pointer) {
  const auto address = reinterpret_cast<uintptr_t>(pointer);
  for (const Mapping& mapping : Mappings()) {
    if (mapping.begin <= address && address < mapping.end) return mapping.rights;
  }
  return "unmapped";
}

TEST_F(JitTest, EachPageHasOnlyTheRightsThatItNeeds) {
  const Jit::ModuleId module = AddAssembly(
                                   ".globl code, constant, variable; code: jmp labs\n"
                                   ".section .rodata; constant: .long 1\n"
                                   ".data; variable: .long 2")
                                   .value();
  Function* code = jit.Lookup<Function>("code").value();
  EXPECT_EQ(RightsOf(code), "r-xp");
  EXPECT_EQ(RightsOf(jit.Lookup<int>("constant").value()), "r--p");
  EXPECT_EQ(RightsOf(jit.Lookup<int>("variable").value()), "rw-p");
  ASSERT_THAT(jit.Remove(module), IsOk());
  EXPECT_NE(RightsOf(code), "r-xp");
}

TEST_F(JitTest, NoPageIsWritableAndExecutableWhileModulesAreLinked) {
  // Filling 4 MB takes long enough for the other thread to see it.
  const std::string object = Object(".globl f; f: ret; .fill 0x400000");
  std::atomic<int> looks = 0;
  std::jthread watcher([&](const std::stop_token& stop) {
    for (; !stop.stop_requested(); ++looks) {
      for (const Mapping& mapping : Mappings()) EXPECT_NE(mapping.rights.substr(1, 2), "wx");
    }
  });
  for (int round = 0; round < 20 || looks < 100; ++round)
    ASSERT_THAT(jit.Remove(jit.AddObject(object).value()), IsOk());
}

// ---- Threads ----

TEST_F(JitTest, ThreadsAddCallAndRemoveAtOnce) {
  ASSERT_THAT(jit.Define("throw", &Throw), IsOk());
  ASSERT_THAT(Add("shared", Adds(100)), IsOk());
  ASSERT_THAT(Add("throws", Calls("throw")), IsOk());
  std::vector<std::jthread> threads;
  for (const std::string name : {"a", "b", "c", "d"}) {
    threads.emplace_back([this, name] {
      for (int round = 0; round < 100; ++round) {
        const Jit::ModuleId module = Add(name, Calls("shared")).value();
        EXPECT_EQ(Call(name, round), round + 101);
        EXPECT_THROW(Call("throws"), std::runtime_error);
        EXPECT_THAT(jit.Remove(module), IsOk());
      }
    });
  }
}

}  // namespace
}  // namespace chaindag
