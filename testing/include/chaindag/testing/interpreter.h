// Runs DAGs, built or parsed, without selecting them.
//
//     Interpreter interpreter(target, module);
//     interpreter.Write(interpreter.AddressOf("x"), 2, 40);
//     interpreter.Define("first", [](const BitsList& in) { return BitsList{in[0]}; });
//     absl::StatusOr<BitsList> results = interpreter.Run(dag, {1, 2});
//
// A DAG is legal for its target, so arguments and results are the pieces that the calling
// convention makes: an i32 is two values on a 16-bit machine.

#ifndef CHAINDAG_TESTING_INTERPRETER_H_
#define CHAINDAG_TESTING_INTERPRETER_H_

#include <cstdint>
#include <functional>
#include <optional>
#include <ostream>
#include <string>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "chaindag/dag/dag.h"
#include "chaindag/target/target.h"
#include "chaindag/testing/bits.h"

namespace chaindag::testing {

// One thing that a run did to the world.
struct Event {
  enum class Kind : uint8_t { kRead, kWrite, kFence, kCall };

  Kind kind = Kind::kRead;
  MemOperand operation;
  uint64_t address = 0;
  std::string place;  // Such as "x", "x+2" or "0x4000". A callee's or target node's name.
  Bits value;         // What was read or written.

  // Such as "volatile read x+2 = 7", "write 0x4000 = 1", "fence" or "call puts".
  std::string Describe() const;
  friend std::ostream& operator<<(std::ostream& out, const Event& event) {
    return out << event.Describe();
  }
};

struct RunOptions {
  // Runs each block's nodes in a random order that its edges allow, and not in that of their
  // making. A seed gives the same order on every platform.
  std::optional<uint64_t> random_seed;
  uint64_t max_nodes = 1'000'000;  // A run that needs more fails.
};

class Interpreter {
 public:
  using Callback = std::function<absl::StatusOr<BitsList>(const BitsList& arguments)>;

  // Both must outlive it. Memory starts as zeros, but for the constant pool and jump tables.
  Interpreter(const Target& target, const Module& module) : target_(target), module_(module) {}
  virtual ~Interpreter() = default;

  // The arguments fill the registers that the DAG reads on entry, in its order, and then its
  // incoming frame objects. Fails on a trap, on a division by zero and on an undefined callee.
  absl::StatusOr<BitsList> Run(const Dag& dag, const BitsList& arguments = {},
                               const RunOptions& options = {});

  // Says what the function, target node, Machine instruction or inline assembly with this name or
  // text does. It gets the arguments in registers; the rest are at stack_pointer(). It may call
  // Run.
  void Define(absl::string_view name, Callback callback) { callbacks_[name] = std::move(callback); }
  // For a callback to return. The exception goes to the nearest invoke that has a clause for it,
  // and a Run that it leaves fails with this status. A type matches only itself.
  absl::Status Throw(uint64_t exception, SymbolId type);
  uint64_t stack_pointer() const { return stack_pointer_; }

  // ---- Memory. These leave no trace. ----

  // A symbol gets its address when it is first asked for, unless Place gave it one.
  uint64_t AddressOf(SymbolId symbol);
  // 0 if the module has no such symbol.
  uint64_t AddressOf(absl::string_view name);
  void Place(SymbolId symbol, uint64_t address);
  // Integers of `size` bytes, in the target's byte order.
  Bits Read(uint64_t address, unsigned size) const;
  void Write(uint64_t address, unsigned size, const Bits& value);

  // What the latest run did, in order. An atomic update is a read and a write, even if a compare
  // fails. A plain load shows although its value is unused.
  const std::vector<Event>& trace() const { return trace_; }

 protected:
  // Sees each event before it takes effect, and may change the value read or written: a device.
  virtual void Intercept(Event& /*event*/) {}

 private:
  friend class Activation;

  uint64_t Allocate(uint64_t size, uint64_t align);
  std::string NameOfPlace(uint64_t address) const;

  const Target& target_;
  const Module& module_;
  absl::flat_hash_map<std::string, Callback> callbacks_;
  absl::flat_hash_map<uint64_t, uint8_t> memory_;
  absl::flat_hash_map<SymbolId, uint64_t> addresses_;
  uint64_t next_address_ = 0x100;
  uint64_t stack_pointer_ = (LowBits(target_.pointer_type().bits()) >> 1) + 1;
  std::vector<Event> trace_;
  unsigned depth_ = 0;
  absl::flat_hash_map<uint64_t, SymbolId> thrown_types_;
  std::optional<uint64_t> unwinding_;  // The exception that is on its way to a landing pad.
};

}  // namespace chaindag::testing

#endif  // CHAINDAG_TESTING_INTERPRETER_H_
