// The world that a DAG runs in: symbols, memory and the trace.

#include "chaindag/testing/interpreter.h"

#include <algorithm>

#include "absl/strings/str_cat.h"
#include "activation.h"
#include "chaindag/dag/status.h"
#include "chaindag/dag/verify.h"
#include "llvm/ADT/StringExtras.h"

namespace chaindag::testing {
namespace {

// Each callback that calls Run takes some of the real stack.
constexpr unsigned kMaxDepth = 500;

uint64_t ExtentOf(const Symbol& symbol) {
  constexpr uint64_t kUnknownSize = 256;
  if (symbol.size != 0) return symbol.size;
  return symbol.kind == Symbol::Kind::kData ? kUnknownSize : 1;
}

}  // namespace

std::string Event::Describe() const {
  if (kind == Kind::kFence) return "fence";
  if (kind == Kind::kCall) return absl::StrCat("call ", place);
  return absl::StrCat(operation.is_volatile ? "volatile " : "",
                      operation.is_atomic() ? "atomic " : "",
                      kind == Kind::kRead ? "read " : "write ", place, " = ",
                      llvm::toString(ToInteger(value, value.width()), 10, /*Signed=*/false));
}

absl::StatusOr<BitsList> Interpreter::Run(const Dag& dag, const BitsList& arguments,
                                          const RunOptions& options) {
  if (&dag.module() != &module_) return absl::InvalidArgumentError("the DAG has another module");
  if (dag.block_order().empty()) return absl::InvalidArgumentError("the DAG is empty");
  if (depth_ == kMaxDepth) return absl::ResourceExhaustedError("calls are nested too deeply");
  CHAINDAG_RETURN_IF_ERROR(VerifyDag(dag));
  if (depth_++ == 0) trace_.clear();
  unwinding_.reset();
  const uint64_t caller_stack = stack_pointer_;
  absl::StatusOr<BitsList> results = Activation(*this, dag, options).Run(arguments);
  stack_pointer_ = caller_stack;
  --depth_;
  return results;
}

absl::Status Interpreter::Throw(uint64_t exception, SymbolId type) {
  thrown_types_[exception] = type;
  unwinding_ = exception;
  return absl::CancelledError("an exception was not caught");
}

uint64_t Interpreter::Allocate(uint64_t size, uint64_t align) {
  const uint64_t step = std::max<uint64_t>(align, 16);
  const uint64_t address = (next_address_ + step - 1) / step * step;
  next_address_ = address + size;
  return address;
}

uint64_t Interpreter::AddressOf(SymbolId symbol) {
  if (!addresses_.contains(symbol)) {
    Place(symbol, Allocate(ExtentOf(module_[symbol]), module_[symbol].align));
  }
  return addresses_[symbol];
}

uint64_t Interpreter::AddressOf(absl::string_view name) {
  for (const SymbolId symbol : module_.symbols()) {
    if (module_[symbol].name == name) return AddressOf(symbol);
  }
  return 0;
}

void Interpreter::Place(SymbolId symbol, uint64_t address) {
  addresses_[symbol] = address;
  const auto pooled = std::ranges::find(module_.pool(), symbol, &Module::PoolEntry::symbol);
  if (pooled == module_.pool().end()) return;
  for (const char byte : pooled->bytes) memory_[address++] = byte;
}

std::string Interpreter::NameOfPlace(uint64_t address) const {
  SymbolId owner;
  for (const auto& [symbol, start] : addresses_) {
    if (address - start < ExtentOf(module_[symbol])) owner = std::min(owner, symbol);
  }
  if (!owner) return absl::StrCat("0x", absl::Hex(address));
  const uint64_t offset = address - addresses_.at(owner);
  return absl::StrCat(module_.DisplayName(owner), offset != 0 ? absl::StrCat("+", offset) : "");
}

Bits Interpreter::Read(uint64_t address, unsigned size) const {
  Lanes bytes;
  for (unsigned i = 0; i < size; ++i) {
    const auto byte = memory_.find(address + i);
    bytes.emplace_back(8, byte != memory_.end() ? byte->second : 0);
  }
  if (target_.properties().big_endian) std::ranges::reverse(bytes);
  return ToBits(Join(bytes));
}

void Interpreter::Write(uint64_t address, unsigned size, const Bits& value) {
  for (unsigned i = 0; i < size; ++i) {
    const unsigned place = target_.properties().big_endian ? size - 1 - i : i;
    memory_[address + place] = static_cast<uint8_t>(value.word(i / 8) >> (i % 8 * 8));
  }
}

}  // namespace chaindag::testing
