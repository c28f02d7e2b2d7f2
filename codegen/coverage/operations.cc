#include "coverage/operations.h"

#include <algorithm>
#include <utility>

#include "absl/algorithm/container.h"
#include "absl/strings/str_cat.h"

namespace chaindag::coverage {
namespace {

using enum Opcode;

// No byte of it is like another, and no machine has a short form for it.
constexpr int64_t kIrregular = 0x1357'9bdf'2468'ace1;

Group GroupOf(Type type) {
  const Type element = type.element();
  if (!element.is_float()) return Group::kIntegers;
  if (element == f32) return Group::kF32;
  if (element == f64) return Group::kF64;
  return element == f16 ? Group::kF16 : element == f80 ? Group::kF80 : Group::kF128;
}

// Whether there is such a conversion between two types that have equally many lanes.
bool Converts(Opcode opcode, Type from, Type to) {
  if (opcode == kAnyExt || !FitsSignature(opcode, {to, from})) return false;
  if (opcode == kBitcast) return from.bits() == to.bits() && from.kind() != to.kind();
  if (IsExtension(opcode) || opcode == kFpExtend) return from.bits() < to.bits();
  return (opcode != kTrunc && opcode != kFpRound) || from.bits() > to.bits();
}

std::vector<Cond> ConditionsOf(Type type) {
  std::vector<Cond> conditions;
  for (size_t index = 0; index < kNumConds; ++index) {
    const auto cond = static_cast<Cond>(index);
    if (type.is_float() ? IsFloat(cond) : IsInteger(cond)) conditions.push_back(cond);
  }
  return conditions;
}

class Lister {
 public:
  explicit Lister(const Backend& backend) : pointer_(backend.target().pointer_type()) {
    const Target& target = backend.target();
    integers_ = {i8, i16, i32, i64};
    if (target.legal_integers().back().bits() >= i64.bits()) integers_.push_back(i128);
    for (const Type type : {f16, f32, f64, f80, f128}) {
      if (backend.lowering().HasFloat(type)) floats_.push_back(type);
    }
    for (const RegisterClassDesc& desc : target.tables().classes) {
      for (const Type type : desc.types) {
        if (type.is_vector() && !absl::c_linear_search(vectors_, type)) vectors_.push_back(type);
      }
    }
    for (const std::vector<Type>* types : {&integers_, &floats_, &vectors_})
      all_.insert(all_.end(), types->begin(), types->end());
  }

  std::vector<Operation> Run() && {
    AddLeaves();
    AddArithmetic();
    AddWiderArithmetic();
    AddConditions();
    AddConversions();
    AddLanes();
    AddMemory();
    AddAtomics();
    AddBranches();
    AddCalls();
    return std::move(operations_);
  }

 private:
  // Probes of the same name and type, one after another, make one operation.
  void Add(absl::string_view name, std::string type, Group group, Probe probe) {
    if (operations_.empty() || operations_.back().name != name || operations_.back().type != type)
      operations_.push_back({std::string(name), std::move(type), group});
    operations_.back().probes.push_back(std::move(probe));
  }
  void Add(absl::string_view name, Type type, Probe probe) {
    Add(name, type.name(), GroupOf(type), std::move(probe));
  }
  // For one that has neither a type nor a result.
  template <typename Build>
  Probe& AddStatement(absl::string_view name, Group group, std::vector<Type> parameters,
                      Build build) {
    Add(name, "", group, {std::move(parameters), Type(), [build](Bench& b) {
                            build(b);
                            return Value();
                          }});
    return operations_.back().probes.back();
  }

  void AddLeaves() {
    for (const Type type : all_) {
      for (const int64_t bits : {int64_t{0}, int64_t{1}, int64_t{-1}, kIrregular}) {
        const auto build = [=](Bench& b) {
          if (type.is_integer()) return b.builder.Constant(type, bits);
          const auto word = static_cast<uint64_t>(bits);
          return b.builder.Splat(type, b.builder.ConstantBits(type.element(), {word, word}));
        };
        Add("constant", type, {{}, type, build});
      }
    }
    const auto add_address = [&](absl::string_view name, std::function<Value(Bench&)> build) {
      Add(name, "", Group::kOther, {{}, pointer_, std::move(build)});
    };
    add_address("symbol", [](Bench& b) { return b.builder.GlobalAddress(b.variable); });
    add_address("thread-local symbol",
                [](Bench& b) { return b.builder.GlobalAddress(b.thread_local_variable); });
    add_address("frame_address", [](Bench& b) { return b.builder.Alloca(1, 1).address; });
  }

  // Every opcode that a front end can ask for by Unary or Binary.
  void AddArithmetic() {
    for (size_t index = 0; index < kNumOpcodes; ++index) {
      const auto opcode = static_cast<Opcode>(index);
      const OpcodeInfo& info = InfoOf(opcode);
      for (const Type type : all_) {
        if (opcode == kByteSwap && type.element_bits() == 8) continue;
        if (info.has(OpcodeInfo::kUnary) && FitsSignature(opcode, {type, type})) {
          Add(info.name, type,
              {{type}, type, [=](Bench& b) { return b.builder.Unary(opcode, b.Argument(0)); }});
        }
        if (info.has(OpcodeInfo::kBinary) && FitsSignature(opcode, {type, type, type})) {
          Add(info.name, type, {{type, type}, type, [=](Bench& b) {
                                  return b.builder.Binary(opcode, b.Argument(0), b.Argument(1));
                                }});
        }
      }
      for (const Type type : all_) {
        if (!IsShift(opcode) || !type.is_integer()) continue;
        Add(absl::StrCat(info.name, " by a constant"), type,
            {{type}, type, [=](Bench& b) { return b.builder.Binary(opcode, b.Argument(0), 3); }});
      }
    }
  }

  void AddWiderArithmetic() {
    for (const Opcode opcode : {kAdd, kSub, kMul}) {
      for (const Type type : integers_) {
        for (const bool is_signed : {false, true}) {
          const auto build = [=](Bench& b) {
            return b.builder.WithOverflow(opcode, is_signed, b.Argument(0), b.Argument(1)).second;
          };
          Add(absl::StrCat(InfoOf(opcode).name, " with overflow"), type, {{type, type}, i1, build});
        }
      }
    }
    for (const Type type : all_) {
      const auto build = [](Bench& b) {
        return b.builder.FusedMultiplyAdd(b.Argument(0), b.Argument(1), b.Argument(2));
      };
      if (type.is_float()) Add("fma", type, {{type, type, type}, type, build});
    }
    for (const Type type : floats_) {
      const auto build = [](Bench& b) {
        return b.builder.IntegerPower(b.Argument(0), b.Argument(1));
      };
      Add("powi", type, {{type, i16}, type, build});
    }
  }

  // A compare has no row of its own, since a machine without flags selects it with its reader.
  void AddConditions() {
    const auto test = [](Bench& b, Cond cond) {
      return b.builder.Compare(cond, b.Argument(0), b.Argument(1));
    };
    for (const Type type : all_) {
      const Type mask = type.WithElement(Type::Integer(type.element_bits()));
      for (const Cond cond : ConditionsOf(type)) {
        const auto build = [=](Bench& b) {
          return type.is_vector() ? b.builder.Convert(kSext, test(b, cond), mask) : test(b, cond);
        };
        Add(type.is_vector() ? "compare_lanes" : "setcc", type,
            {{type, type}, type.is_vector() ? mask : i1, build});
      }
    }
    for (const Type type : all_) {
      const Type compared = type.is_vector() ? type : pointer_;
      for (const Cond cond : ConditionsOf(compared)) {
        const auto build = [=](Bench& b) {
          return b.builder.Select(test(b, cond), b.Argument(2), b.Argument(3));
        };
        Add(type.is_vector() ? "select_lanes" : "selectcc", type,
            {{compared, compared, type, type}, type, build});
      }
    }
    for (const Type type : all_) {
      for (const Cond cond : ConditionsOf(type)) {
        const auto build = [=](Bench& b) {
          const BlockId taken = b.Exit();
          b.builder.Branch(test(b, cond), taken, b.Exit());
          return Value();
        };
        if (!type.is_vector()) Add("brcc", type, {{type, type}, Type(), build});
      }
    }
  }

  void AddConversions() {
    for (size_t index = 0; index < kNumOpcodes; ++index) {
      const auto opcode = static_cast<Opcode>(index);
      if (!InfoOf(opcode).has(OpcodeInfo::kConverts)) continue;
      for (const Type from : all_) {
        for (const Type to : all_) {
          if (from.lanes() != to.lanes() || !Converts(opcode, from, to)) continue;
          Add(InfoOf(opcode).name, absl::StrCat(from.name(), "->", to.name()),
              std::max(GroupOf(from), GroupOf(to)),
              {{from}, to, [=](Bench& b) { return b.builder.Convert(opcode, b.Argument(0), to); }});
        }
      }
    }
  }

  void AddLanes() {
    for (const Type type : vectors_) {
      Add("extract_lane", type,
          {{type}, type.element(), [](Bench& b) { return b.builder.Lane(b.Argument(0), 1); }});
    }
    for (const Type type : vectors_) {
      const auto build = [](Bench& b) {
        return b.builder.InsertElement(b.Argument(0), b.Argument(1), b.builder.Constant(i8, 1));
      };
      Add("insert_lane", type, {{type, type.element()}, type, build});
    }
    for (const Type type : vectors_) {
      Add("splat", type,
          {{type.element()}, type, [=](Bench& b) { return b.builder.Splat(type, b.Argument(0)); }});
    }
  }

  void AddAccesses(absl::string_view prefix, absl::Span<const Type> types, Access access,
                   Group group) {
    for (const Type type : types) {
      Add(absl::StrCat(prefix, "load"), type.name(), group, {{pointer_}, type, [=](Bench& b) {
                                                               return b.builder.Load(
                                                                   type, b.Argument(0), access);
                                                             }});
    }
    for (const Type type : types) {
      const auto build = [=](Bench& b) {
        b.builder.Store(b.Argument(1), b.Argument(0), access);
        return Value();
      };
      Add(absl::StrCat(prefix, "store"), type.name(), group, {{pointer_, type}, Type(), build});
    }
  }

  void AddMemory() {
    AddAccesses("", all_, {}, Group::kMemory);
    AddStatement("memcpy", Group::kMemory, {pointer_, pointer_, pointer_}, [](Bench& b) {
      b.builder.MemCopy(b.Argument(0), b.Argument(1), b.Argument(2), {}, {});
    });
    AddStatement("memmove", Group::kMemory, {pointer_, pointer_, pointer_}, [](Bench& b) {
      b.builder.MemMove(b.Argument(0), b.Argument(1), b.Argument(2), {}, {});
    });
    AddStatement("memset", Group::kMemory, {pointer_, i8, pointer_}, [](Bench& b) {
      b.builder.MemSet(b.Argument(0), b.Argument(1), b.Argument(2), {});
    });
    Add("dynamic alloca", "", Group::kMemory,
        {{pointer_}, pointer_, [](Bench& b) { return b.builder.DynamicAlloca(b.Argument(0), 1); }});
  }

  void AddAtomics() {
    static constexpr std::pair<absl::string_view, AtomicOp> kUpdates[] = {
        {"atomic_swap", AtomicOp::kSwap}, {"atomic_add", AtomicOp::kAdd},
        {"atomic_sub", AtomicOp::kSub},   {"atomic_and", AtomicOp::kAnd},
        {"atomic_nand", AtomicOp::kNand}, {"atomic_or", AtomicOp::kOr},
        {"atomic_xor", AtomicOp::kXor}};
    const Access relaxed = Atomic(Ordering::kMonotonic);
    AddAccesses("atomic ", integers_, relaxed, Group::kAtomics);
    for (const auto& [name, op] : kUpdates) {
      const auto build = [relaxed, op = op](Bench& b) {
        return b.builder.AtomicUpdate(op, b.Argument(0), b.Argument(1), relaxed);
      };
      for (const Type type : integers_)
        Add(name, type.name(), Group::kAtomics, {{pointer_, type}, type, build});
    }
    const auto exchange = [=](Bench& b) {
      return b.builder.CompareExchange(b.Argument(0), b.Argument(1), b.Argument(2), relaxed).first;
    };
    for (const Type type : integers_)
      Add("cmpxchg", type.name(), Group::kAtomics, {{pointer_, type, type}, type, exchange});
    AddStatement("fence", Group::kAtomics, {},
                 [](Bench& b) { b.builder.Fence(Ordering::kSeqCst); });
  }

  void AddBranches() {
    constexpr int64_t kCases = 8;  // Enough for a jump table.
    AddStatement("br", Group::kOther, {}, [](Bench& b) { b.builder.Branch(b.Exit()); });
    AddStatement("brind", Group::kOther, {pointer_},
                 [](Bench& b) { b.builder.IndirectBranch(b.Argument(0), {b.Exit(), b.Exit()}); });
    AddStatement("switch", Group::kOther, {pointer_}, [](Bench& b) {
      std::vector<SwitchCase> cases;
      for (int64_t value = 0; value < kCases; ++value) cases.push_back({value, b.Exit()});
      b.builder.Switch(b.Argument(0), cases, b.Exit());
    });
    AddStatement("ret", Group::kOther, {}, [](Bench& b) { b.builder.Return(); });
    AddStatement("trap", Group::kOther, {}, [](Bench& b) { b.builder.Trap(); });
  }

  void AddCalls() {
    AddStatement("call", Group::kOther, {}, [](Bench& b) { b.builder.Call(b.callee, {}, {}); });
    AddStatement("call by pointer", Group::kOther, {pointer_},
                 [](Bench& b) { b.builder.Call(b.Argument(0), {}, {}); });
    AddStatement("tailcall", Group::kOther, {}, [](Bench& b) {
      if (b.builder.TryTailCall(b.callee, {}, {})) return;
      b.builder.Call(b.callee, {}, {});
      b.builder.Return();
    });
    AddStatement("va_start", Group::kOther, {pointer_}, [](Bench& b) {
      b.builder.VaStart(b.Argument(0));
    }).is_vararg = true;
    AddStatement("stack protector", Group::kOther, {}, [](Bench& b) {
      b.builder.Return();
    }).has_canary = true;
  }

  Type pointer_;
  std::vector<Type> integers_;
  std::vector<Type> floats_;
  std::vector<Type> vectors_;
  std::vector<Type> all_;
  std::vector<Operation> operations_;
};

}  // namespace

std::vector<Operation> ListOperations(const Backend& backend) { return Lister(backend).Run(); }

}  // namespace chaindag::coverage
