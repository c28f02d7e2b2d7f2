// Compiles random functions, and after each stage breaks copies of the code in ways that are
// illegal by construction. The checker must pass the code and catch every copy.

#include <algorithm>
#include <array>
#include <memory>
#include <optional>
#include <random>
#include <string>
#include <utility>
#include <vector>

#include "chaindag/alias/ordering.h"
#include "chaindag/check/order_checker.h"
#include "chaindag/codegen/compiler.h"
#include "chaindag/machine/print.h"
#include "gtest/gtest.h"
#include "machines.h"

namespace chaindag {
namespace {

class Dice {
 public:
  explicit Dice(uint64_t seed) : engine_(seed) {}
  size_t Below(size_t limit) { return engine_() % limit; }
  template <typename List>
  auto Pick(const List& list) {
    return list[Below(std::size(list))];
  }

 private:
  std::mt19937_64 engine_;
};

// A row of diamonds, triangles and loops, dense in accesses and carries.
class RandomFunction {
 public:
  RandomFunction(Compiler& compiler, Dice& dice)
      : dice_(dice),
        word_(compiler.target().pointer_type()),
        callee_(compiler.module().Add({.name = "g", .kind = Symbol::Kind::kFunction})),
        builder_(compiler.BeginFunction(
            compiler.module().Add({.name = "f", .kind = Symbol::Kind::kFunction}),
            {.parameters = {{word_}, {word_}}, .results = {{word_}}})) {
    for (const char* name : {"a", "b"})
      bases_.push_back(builder_.GlobalAddress(compiler.module().Add({.name = name, .size = 64})));
    values_ = {builder_.Argument(0), builder_.Argument(1)};
    bases_.insert(bases_.end(), values_.begin(), values_.end());
    for (int i = 0; i < 3; ++i) {
      for (size_t left = 3 + dice_.Below(6); left > 0; --left) AddOperation();
      AddChoice();
    }
    builder_.Return({values_.back()});
  }

  const Dag& dag() const { return builder_.dag(); }

 private:
  Value Address() {
    const Value base = dice_.Pick(bases_);
    return builder_.Binary(Opcode::kAdd, base, static_cast<int64_t>(8 * dice_.Below(3)));
  }
  Value Any() { return dice_.Pick(values_); }
  Value Condition() {
    const Value device = builder_.Load(word_, Address(), Volatile());
    return builder_.Compare(Cond::kSlt, device, Any());
  }

  Access AnyAccess(Ordering one_way) {
    return dice_.Pick(std::array{Access(), Access(), Volatile(), Volatile(), Volatile(),
                                 Atomic(Ordering::kMonotonic), Atomic(one_way),
                                 Atomic(Ordering::kSeqCst)});
  }

  void AddOperation() {
    const Type type = dice_.Pick(std::array{i8, i16, word_});
    const Value address = Address();
    const Value value = Any();
    const size_t choice = dice_.Below(17);
    if (choice < 5) {
      const Value loaded = builder_.Load(type, address, AnyAccess(Ordering::kAcquire));
      values_.push_back(builder_.Add(value, builder_.Resize(Opcode::kZext, loaded, word_)));
    } else if (choice < 10) {
      builder_.Store(builder_.Resize(Opcode::kTrunc, value, type), address,
                     AnyAccess(Ordering::kRelease));
    } else if (choice < 12) {
      const Type wide = Type::Integer(2 * word_.bits());
      const Value loaded = builder_.Load(wide, address, {.align = 8, .is_volatile = true});
      builder_.Store(builder_.Add(loaded, builder_.Resize(Opcode::kZext, value, wide)), address,
                     {.align = 8});
    } else if (choice == 12) {
      const Value condition = Condition();
      values_.push_back(builder_.Select(condition, value, Any()));
    } else if (choice == 13) {
      const AtomicOp op = dice_.Pick(std::array{AtomicOp::kAdd, AtomicOp::kOr, AtomicOp::kUMax});
      builder_.AtomicUpdate(op, address, builder_.Resize(Opcode::kTrunc, value, type),
                            {.is_volatile = true, .ordering = Ordering::kMonotonic});
    } else if (choice == 14) {
      builder_.Fence(Ordering::kAcqRel, /*same_thread=*/true);
    } else if (choice == 15) {
      builder_.Asm({.has_side_effects = true, .touches_no_memory = dice_.Below(2) == 0});
    } else {
      const bool writes = dice_.Below(2) == 0;
      builder_.Call(callee_, {}, {}, {.writes = writes, .synchronizes = writes});
    }
  }

  void AddChoice() {
    const BlockId join = builder_.AddBlock();
    const BlockId first = builder_.AddBlock();
    const BlockId second = dice_.Below(2) == 0 ? join : builder_.AddBlock();
    builder_.Branch(Condition(), first, second);
    for (const BlockId arm : {first, second}) {
      if (arm == join) continue;
      builder_.BeginBlock(arm);
      const Value address = dice_.Pick(bases_);
      builder_.Store(Any(), address, Volatile());
      if (dice_.Below(5) == 0) {
        builder_.Branch(Condition(), arm, join);
      } else {
        builder_.Branch(join);
      }
    }
    builder_.BeginBlock(join);
  }

  Dice& dice_;
  const Type word_;
  const SymbolId callee_;
  Builder& builder_;
  std::vector<Value> bases_;
  std::vector<Value> values_;
};

// Each mutation says whether it found something to change.
class Mutator {
 public:
  Mutator(MachineFunction& function, Dice& dice) : function_(function), dice_(dice) {}

  bool Swap() {
    const auto pair = PickPair(/*are_bound=*/true);
    if (pair) std::swap(At(pair->first), At(pair->second));
    return pair.has_value();
  }

  // Neighbours of which just one is volatile, so that no other row can give the change away.
  bool SwapWithVolatile() {
    const auto pair = PickPair(/*are_bound=*/true, /*is_guard=*/true);
    if (pair) std::swap(At(pair->first), At(pair->second));
    return pair.has_value();
  }

  // The one legal change: neighbours that the rule leaves free.
  bool SwapFreePair() {
    const auto pair = PickPair(/*are_bound=*/false);
    if (pair) std::swap(At(pair->first), At(pair->second));
    return pair.has_value();
  }

  bool Drop() {
    Erase(dice_.Pick(Guarded()));
    return true;
  }

  bool Repeat() {
    const InstrId copy = function_.Clone(At(dice_.Pick(Guarded())));
    Insert(dice_.Pick(Places([](InstrId) { return true; })), copy);
    return true;
  }

  // The memory operand stays as it was, and so tells a lie.
  bool Narrow() {
    const InstrId id = At(dice_.Pick(Guarded()));
    const MemOperand& access = function_.mem_operands[function_.instr(id).memory[0]];
    for (const Pattern& pattern : function_.target().tables().patterns) {
      if (pattern.root == (access.writes ? Opcode::kStore : Opcode::kLoad) &&
          pattern.emit.size() == 1 && pattern.match[0].memory_bytes < access.size) {
        function_.instr(id).opcode = pattern.emit[0].opcode;
        return true;
      }
    }
    return false;
  }

  // Gives an access a predicate, or changes the one that it has.
  bool Predicate() {
    InstrId& id = At(dice_.Pick(Guarded()));
    if (std::optional<Cond>& own = function_.instr(id).predicate) {
      own = dice_.Below(2) == 0 ? std::optional(Inverse(*own)) : std::nullopt;
      return true;
    }
    OperandList operands(function_.operands(id).begin(), function_.operands(id).end());
    for (const VReg reg : function_.vreg_classes.ids()) {
      if (function_.IsFlags(reg) && dice_.Below(2) == 0) {
        operands.push_back(Operand::Use(reg).AsImplicit());
        break;
      }
    }
    id = function_.Replace(id, function_.instr(id).opcode, operands);
    function_.instr(id).predicate = Cond::kEq;
    return true;
  }

  bool SinkPastBranch() {
    const Place place = dice_.Pick(Guarded());
    const auto& ways = function_.block(place.block).successors;
    if (ways.size() != 2 || ways[0].block == place.block) return false;
    Insert({ways[0].block, 0}, At(place));
    Erase(place);
    return true;
  }

  // Every branch here has a volatile access on one side that the other lacks.
  bool InvertBranch() {
    const Place place =
        dice_.Pick(Places([&](InstrId id) { return function_.desc(id).is_terminator; }));
    for (Operand& operand : function_.operands(At(place))) {
      if (operand.kind != Operand::Kind::kCondition) continue;
      operand = Operand::Condition(Inverse(operand.cond()));
      return true;
    }
    return false;
  }

  bool InsertFlagWrite() {
    const std::vector<Place> readers = Places([&](InstrId id) { return FlagsRead(id) != 0; });
    if (readers.empty()) return false;
    const Place place = dice_.Pick(readers);
    const UnitMask flags = FlagsRead(At(place));
    const auto instructions = function_.target().tables().instructions;
    std::vector<MachineOpcode> writers;
    for (size_t opcode = 0; opcode < instructions.size(); ++opcode) {
      if ((instructions[opcode].defs & flags) != 0 && !instructions[opcode].is_terminator)
        writers.push_back(static_cast<MachineOpcode>(opcode));
    }
    Insert(place, function_.AddInstr(dice_.Pick(writers), {}));
    return true;
  }

 private:
  struct Place {
    BlockId block;
    size_t index;
  };

  std::vector<InstrId>& Instrs(Place place) { return function_.block(place.block).instrs; }
  InstrId& At(Place place) { return Instrs(place)[place.index]; }
  void Erase(Place place) { Instrs(place).erase(Instrs(place).begin() + place.index); }
  void Insert(Place place, InstrId id) {
    Instrs(place).insert(Instrs(place).begin() + place.index, id);
  }

  UnitMask FlagsRead(InstrId id) const {
    return function_.Reads(id) & function_.target().flags_units();
  }

  template <typename Test>
  std::vector<Place> Places(Test test) {
    std::vector<Place> places;
    for (const BlockId block : function_.layout) {
      for (Place place = {block, 0}; place.index < Instrs(place).size(); ++place.index) {
        if (function_.instr(At(place)).bundle_size == 0 && test(At(place))) places.push_back(place);
      }
    }
    return places;
  }

  // Spills and stack arguments belong to no block of the input.
  const MemOperand* OperationOf(InstrId id) const {
    const MemOperandId memory = function_.instr(id).memory[0];
    return memory && function_.mem_operands[memory].block ? &function_.mem_operands[memory]
                                                          : nullptr;
  }

  std::vector<Place> Guarded() {
    return Places([&](InstrId id) {
      const MemOperand* operation = OperationOf(id);
      return operation != nullptr && operation->kind != MemOperand::Kind::kAsm &&
             (operation->is_volatile || operation->is_atomic());
    });
  }

  bool CanMoveAlone(InstrId id) const {
    const UnitMask touched = function_.Reads(id) | function_.Writes(id);
    return (touched & function_.target().flags_units()) == 0 && !function_.instr(id).memory[1];
  }

  // The other statement of the rule, in alias/, says which pairs are bound.
  std::optional<std::pair<Place, Place>> PickPair(bool are_bound, bool is_guard = false) {
    const std::vector<Place> places = Places([&](InstrId id) { return OperationOf(id); });
    std::vector<std::pair<Place, Place>> pairs;
    BasicOracle oracle;
    for (size_t i = 0; i < places.size(); ++i) {
      for (size_t j = i + 1; j < places.size() && places[j].block == places[i].block; ++j) {
        const InstrId a = At(places[i]);
        const InstrId b = At(places[j]);
        if (function_.instr(a).predicate && function_.instr(b).predicate) continue;
        // The scheduler may have turned them round already.
        if (OperationOf(a) > OperationOf(b)) continue;
        const bool is_mixed = OperationOf(a)->is_volatile != OperationOf(b)->is_volatile;
        if (is_guard && !(is_mixed && j == i + 1 && CanMoveAlone(a) && CanMoveAlone(b))) continue;
        const bool is_bound = MustStayInOrder(*OperationOf(a), *OperationOf(b), oracle);
        if (are_bound ? is_bound : !is_bound && j == i + 1 && CanMoveAlone(a) && CanMoveAlone(b))
          pairs.emplace_back(places[i], places[j]);
      }
    }
    return pairs.empty() ? std::nullopt : std::optional(dice_.Pick(pairs));
  }

  MachineFunction& function_;
  Dice& dice_;
};

struct Mutation {
  const char* name;
  bool (Mutator::*apply)();
  bool is_legal = false;
};

constexpr std::array<Mutation, 10> kMutations = {{{"swap", &Mutator::Swap},
                                                  {"guard", &Mutator::SwapWithVolatile},
                                                  {"drop", &Mutator::Drop},
                                                  {"repeat", &Mutator::Repeat},
                                                  {"narrow", &Mutator::Narrow},
                                                  {"predicate", &Mutator::Predicate},
                                                  {"sink", &Mutator::SinkPastBranch},
                                                  {"invert", &Mutator::InvertBranch},
                                                  {"flags", &Mutator::InsertFlagWrite},
                                                  {"free swap", &Mutator::SwapFreePair, true}}};
using Counts = std::array<int, kMutations.size()>;

void MutateOneFunction(const Backend& backend, uint64_t seed, Counts& counts) {
  Dice dice(seed);
  OrderChecker checker(backend.target());
  std::optional<RandomFunction> input;
  auto branches = OrderChecker::Branches::kImplied;
  const auto mutate = [&](Stage stage, const MachineFunction& function) {
    if (stage == Stage::kSchedule) {
      ASSERT_EQ(checker.Begin(input->dag()), absl::OkStatus());
    }
    if (stage == Stage::kPlace) branches = OrderChecker::Branches::kPlaced;
    ASSERT_EQ(checker.Check(function, branches), absl::OkStatus()) << PrintFunction(function);
    for (size_t i = 0; i < kMutations.size(); ++i) {
      MachineFunction copy = function;
      if (!(Mutator(copy, dice).*kMutations[i].apply)()) continue;
      ++counts[i];
      const absl::Status verdict = checker.Check(copy, branches);
      EXPECT_EQ(verdict.ok(), kMutations[i].is_legal)
          << kMutations[i].name << ", seed " << seed << ": " << verdict << "\n"
          << PrintFunction(function) << PrintFunction(copy);
    }
  };
  Compiler compiler(
      backend,
      {.chain = dice.Pick(std::array{ChainKind::kSerial, ChainKind::kVolatile, ChainKind::kAlias}),
       .post_ra_scheduling = seed % 2 == 0 ? PostRaScheduling::kLate : PostRaScheduling::kStandard,
       .verify_order = true,
       .random_schedule_seed = seed % 3 == 0 ? std::optional(seed) : std::nullopt,
       .after_stage = mutate});
  input.emplace(compiler, dice);
  EXPECT_EQ(compiler.EndFunction(), absl::OkStatus()) << "seed " << seed;
}

class MutationTest : public ::testing::TestWithParam<const char*> {};

TEST_P(MutationTest, CatchesEveryIllegalChangeAndNoLegalOne) {
  const std::unique_ptr<Backend> backend = MakeBackend(GetParam());
  Counts counts = {};
  for (uint64_t seed = 1; seed <= 24 && !HasFailure(); ++seed)
    MutateOneFunction(*backend, seed, counts);
  int illegal = 0;
  for (size_t i = 0; i < counts.size(); ++i) {
    EXPECT_GE(counts[i], 20) << kMutations[i].name;
    illegal += kMutations[i].is_legal ? 0 : counts[i];
  }
  EXPECT_GE(illegal, 1000);
  RecordProperty("mutations", illegal);
}

INSTANTIATE_TEST_SUITE_P(Machines, MutationTest, ::testing::Values(kX64, kV6m, kV7m, kS390x),
                         [](const auto& each) {
                           const std::string triple = each.param;
                           return triple.substr(0, triple.find('-'));
                         });

}  // namespace
}  // namespace chaindag
