// memcpy, memmove and memset: as loads and stores where a few will do, and otherwise as calls.

#include <algorithm>
#include <bit>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "calls/calls.h"
#include "control/control.h"
#include "memory/memory.h"
#include "request_scope.h"

namespace chaindag {
namespace {

using enum Opcode;

constexpr uint64_t kMaxForcedStores = 1 << 16;

struct Chunk {
  Type type;
  uint64_t offset;
};
using Chunks = absl::InlinedVector<Chunk, 8>;

Access Aligned(Access access) {
  access.align = std::max<uint64_t>(access.align, 1);
  return access;
}

// The accesses that cover the bytes, or nothing if they are too many. Seven bytes are two
// overlapping words where the machine allows; if volatile they are 4 + 2 + 1.
std::optional<Chunks> Cover(Lowering& lowering, Value size, uint64_t align, bool is_volatile,
                            bool may_use_carrier, bool must_inline) {
  const MachineProperties& machine = lowering.target.properties();
  const std::optional<int64_t> constant = lowering.AsConstant(size);
  const Type carrier = may_use_carrier ? lowering.target.convention().vector_carrier : Type();
  const uint64_t word = lowering.widest_integer().bytes();
  uint64_t widest = std::max<uint64_t>(word, carrier.bytes());
  if (!machine.unaligned_access) widest = std::min(widest, align);
  const uint64_t limit = must_inline ? kMaxForcedStores
                                     : machine.max_inline_stores /
                                           (lowering.function.options.optimize_for_size ? 2 : 1);
  const uint64_t total = constant ? *constant & LowBits(size.type().bits()) : UINT64_MAX;

  Chunks chunks;
  for (uint64_t offset = 0; offset < total && total / widest <= limit;) {
    uint64_t bytes = std::min(widest, std::bit_floor(total - offset));
    if (bytes < widest && bytes != total - offset && offset != 0 && machine.unaligned_access &&
        !is_volatile) {
      // Step back, so that one wider access covers the tail.
      bytes *= 2;
      offset = total - bytes;
    }
    if (bytes > word && bytes != carrier.bytes()) bytes = word;
    chunks.push_back({bytes > word ? carrier : Type::Integer(8 * bytes), offset});
    offset += bytes;
  }
  if (total / widest <= limit && chunks.size() <= limit) return chunks;
  if (must_inline && !constant) {
    lowering.Fail("an inline memcpy or memset needs a constant size");
  } else if (must_inline) {
    lowering.Fail(absl::StrCat("unsupported: an inline memcpy or memset of ", total,
                               " bytes: the limit is ", kMaxForcedStores, " stores, here of ",
                               widest, widest == 1 ? " byte" : " bytes", " each"));
  }
  return std::nullopt;
}

// Builds kBlockCopy or kBlockClear nodes, if the machine has them and a few will do. A store or two
// of the usual kind is better still, since more is known of what it touches.
bool ByBlocks(Lowering& lowering, Opcode opcode, Value to, Value from, Value size,
              const Access& write, uint64_t align) {
  const auto patterns = lowering.target.PatternsFor(opcode, Type());
  const std::optional<int64_t> total = lowering.AsConstant(size);
  if (patterns.empty() || !total || write.is_volatile || write.address_space != 0) return false;
  const int64_t word = to.type().bytes();
  if (patterns[0]->match[0].aligned_only && (*total % word != 0 || std::cmp_less(align, word)))
    return false;
  int64_t longest = 0;
  for (const Pattern* pattern : patterns) longest = std::max(longest, pattern->match.back().max);
  const int64_t most = lowering.function.options.optimize_for_size
                           ? 1
                           : lowering.target.properties().max_inline_stores;
  const int64_t widest_store = std::max(lowering.widest_integer().bytes(),
                                        lowering.target.convention().vector_carrier.bytes());
  if (*total <= 2 * widest_store || *total > longest * most) return false;
  // A copy touches two places, and an oracle knows an access by one. So it may touch any.
  std::optional<OperationScope> unnumbered;
  if (from) unnumbered.emplace(lowering.function);
  Builder& builder = lowering.builder;
  for (int64_t offset = 0; offset < *total; offset += longest) {
    const int64_t bytes = std::min(longest, *total - offset);
    const Value first = builder.Binary(kAdd, to, offset);
    MemOperand effects = from ? MemOperand{.reads = true, .may_trap = true}
                              : DescribeAccess(lowering, first, bytes, Displaced(write, offset));
    effects.writes = true;
    effects.log2_align = std::countr_zero(align | offset);
    PartList operands = {Parts::Only(first)};
    if (from) operands.push_back(Parts::Only(builder.Binary(kAdd, from, offset)));
    operands.push_back(Parts::Only(builder.Constant(to.type(), bytes)));
    lowering.Chained(opcode, effects, {}, operands);
  }
  return true;
}

// The C library knows only address space 0, so elsewhere a loop moves one byte at a time. `from`
// is an address, or without `read` the byte to store.
void ByLoop(Lowering& lowering, bool may_overlap, Value to, Value from, Value size, Access write,
            std::optional<Access> read) {
  if (write.is_volatile || (read && read->is_volatile))
    return lowering.Fail("unsupported: a long volatile copy or fill outside address space 0");
  Builder& builder = lowering.builder;
  const Type type = to.type();
  const Value zero = builder.Constant(type, 0);
  const Value count = builder.Resize(kZext, size, type);
  Value step = builder.Constant(type, 1);
  if (may_overlap) {
    // Copying to a higher address starts at the end.
    const Value backwards = builder.Compare(Cond::kUgt, to, from);
    const Value start = builder.Select(backwards, builder.Add(count, -1), zero);
    step = builder.Select(backwards, builder.Constant(type, -1), step);
    to = builder.Add(to, start);
    from = builder.Add(from, start);
  }
  const OperationScope own_accesses(lowering.function);
  const ExpansionBlocks blocks(lowering);
  const BlockId before = builder.current_block();
  const BlockId loop = builder.AddBlock();
  const BlockId done = builder.AddBlock();
  builder.Branch(builder.Compare(Cond::kEq, count, zero), done, loop);
  builder.BeginBlock(loop);
  // A phi that starts at `first` and moves on by `by`: its value in this turn, and in the next.
  const auto counter = [&](Value first, Value by) {
    const Value now = builder.Phi(loop, type);
    const Value next = builder.Add(now, by);
    builder.AddIncoming(now, before, first);
    builder.AddIncoming(now, loop, next);
    return std::pair(now, next);
  };
  write.align = 1;
  if (read) {
    read->align = 1;
    from = builder.Load(i8, counter(from, step).first, *read);
  }
  builder.Store(from, counter(to, step).first, write);
  const Value left = counter(count, builder.Constant(type, -1)).second;
  builder.Branch(builder.Compare(Cond::kNe, left, zero), loop, done);
  builder.BeginBlock(done);
}

bool IsBlockAccess(const CallCheck& check, const char* name, const Access& access) {
  return static_cast<bool>(check.ValidAccess(name, access)
                               .That(access.ordering == Ordering::kNotAtomic, name,
                                     ".ordering is set, but no block access is atomic"));
}

bool AcceptCopy(Lowering& lowering, const char* call, Value to, Value from, Value size,
                const Access& write, const Access& read) {
  const CallCheck check = Accept(lowering, call);
  check.Address("to", to).Address("from", from).Operand("size", size, Types::kScalarInteger);
  return IsBlockAccess(check, "write", write) && IsBlockAccess(check, "read", read);
}

void Copy(Lowering& lowering, bool may_overlap, Value to, Value from, Value size,
          const Access& write, const Access& read, bool must_inline) {
  Builder& builder = lowering.builder;
  const RequestScope request(lowering, [&] { return BlockRequest(lowering, size, write, &read); });
  const bool is_volatile = write.is_volatile || read.is_volatile;
  const bool in_space_zero = write.address_space == 0 && read.address_space == 0;
  if (!may_overlap && !is_volatile && in_space_zero &&
      ByBlocks(lowering, kBlockCopy, to, from, size, write, std::min(write.align, read.align)))
    return;
  const std::optional<Chunks> chunks = Cover(lowering, size, std::min(write.align, read.align),
                                             is_volatile, in_space_zero, must_inline);
  if (!chunks && !in_space_zero) return ByLoop(lowering, may_overlap, to, from, size, write, read);
  if (!chunks) {
    LibraryCall(lowering, may_overlap ? "memmove" : "memcpy", Type(),
                {to, from, builder.Resize(kZext, size, to.type())},
                {.reads = true, .writes = true, .is_volatile = is_volatile, .may_trap = true});
    return;
  }
  // Where the two may overlap, everything is read before anything is written.
  const size_t batch = may_overlap ? chunks->size() : 1;
  for (size_t first = 0; first < chunks->size(); first += batch) {
    const absl::Span<const Chunk> group = absl::MakeConstSpan(*chunks).subspan(first, batch);
    absl::InlinedVector<Value, 8> values;
    for (const auto& [type, offset] : group) {
      values.push_back(
          builder.Load(type, builder.Binary(kAdd, from, offset), Displaced(read, offset)));
    }
    for (size_t i = 0; i < group.size(); ++i) {
      builder.Store(values[i], builder.Binary(kAdd, to, group[i].offset),
                    Displaced(write, group[i].offset));
    }
  }
}

}  // namespace

void Builder::MemCopy(Value to, Value from, Value size, const Access& write, const Access& read,
                      bool must_inline) {
  if (!AcceptCopy(*lowering_, "MemCopy", to, from, size, write, read)) return;
  Copy(*lowering_, false, to, from, size, Aligned(write), Aligned(read), must_inline);
}

void Builder::MemMove(Value to, Value from, Value size, const Access& write, const Access& read) {
  if (!AcceptCopy(*lowering_, "MemMove", to, from, size, write, read)) return;
  Copy(*lowering_, true, to, from, size, Aligned(write), Aligned(read), false);
}

void Builder::MemSet(Value to, Value byte, Value size, const Access& given, bool must_inline) {
  Lowering& lowering = *lowering_;
  const CallCheck check = Accept(lowering, "MemSet");
  check.Address("to", to).Operand("byte", byte, i8).Operand("size", size, Types::kScalarInteger);
  if (!IsBlockAccess(check, "write", given)) return;
  const RequestScope request(lowering,
                             [&] { return BlockRequest(lowering, size, given, nullptr); });
  const Access write = Aligned(given);
  const std::optional<int64_t> constant = lowering.AsConstant(byte);
  if (constant == 0 && ByBlocks(lowering, kBlockClear, to, Value(), size, write, write.align))
    return;
  const std::optional<Chunks> chunks = Cover(lowering, size, write.align, write.is_volatile,
                                             constant && write.address_space == 0, must_inline);
  if (!chunks && write.address_space != 0)
    return ByLoop(lowering, /*may_overlap=*/false, to, byte, size, write, std::nullopt);
  if (!chunks) {
    MemOperand effects = DescribeAccess(
        lowering, to, std::max<int64_t>(lowering.AsConstant(size).value_or(0), 0), write);
    effects.writes = true;
    const Value widened = Resize(kZext, byte, lowering.c_int());
    LibraryCall(lowering, "memset", Type(), {to, widened, Resize(kZext, size, to.type())}, effects);
    return;
  }
  constexpr uint64_t kEachByte = 0x0101010101010101;
  const uint64_t word = (constant.value_or(0) & 0xff) * kEachByte;
  for (const auto& [type, offset] : *chunks) {
    const Value pattern = constant ? ConstantBits(type, {word, word})
                                   : Binary(kMul, Resize(kZext, byte, type), kEachByte);
    Store(pattern, Binary(kAdd, to, offset), Displaced(write, offset));
  }
}

}  // namespace chaindag
