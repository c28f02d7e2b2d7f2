// Loads and stores of the lanes that a mask switches on.
//
// Unless the machine has an instruction for it, each lane is one access. A lane that is switched
// off goes to a scratch slot, which spares a branch:
//
//     if (mask[i]) p[i] = v[i];    =>    *(mask[i] ? &p[i] : &scratch) = v[i];

#include "llvm/Support/MathExtras.h"
#include "memory/memory.h"
#include "vector/vector.h"

namespace chaindag {
namespace {

using enum Opcode;

bool AcceptMasked(Lowering& lowering, const char* call, const char* data_name, Value data,
                  Value address, Value mask, const MaskedAccess& access) {
  const Type type = data.type();
  const Type pointer = lowering.target.pointer_type();
  const bool is_scattered = address.type().is_vector() && !access.is_dense;
  if (!Accept(lowering, call)
           .Operand(data_name, data, Types::kVector)
           .Operand("address", address, is_scattered ? type.WithElement(pointer) : pointer)
           .Operand("mask", mask, type.WithElement(i1))
           .Alignment("access.align", access.align)) {
    return false;
  }
  if (type.element_bits() % 8 == 0) return true;
  lowering.Fail("unsupported: a masked access to lanes that are no whole bytes");
  return false;
}

// Calls `access_lane` with each lane's bit of the mask, its value in `data`, and where it goes.
template <typename AccessLane>
void ForEachAccess(Lowering& lowering, Value data, Value cursor, Value mask,
                   const MaskedAccess& access, AccessLane access_lane) {
  Builder& builder = lowering.builder;
  const OperationScope may_be_scratch(lowering.function);
  const uint64_t bytes = data.type().element().bytes();
  // No more than a pointer's, so that the scratch slot needs no more alignment than the stack has.
  const uint64_t align =
      llvm::MinAlign(access.align, llvm::MinAlign(bytes, builder.pointer_type().bytes()));
  const Value scratch = builder.Alloca(bytes, align).address;
  const bool is_scattered = cursor.type().is_vector();
  for (unsigned i = 0; i < data.type().lanes(); ++i) {
    const Value enabled = builder.Lane(mask, i);
    const Value lane = builder.Lane(data, i);
    const Value address =
        builder.Select(enabled, is_scattered ? builder.Lane(cursor, i) : cursor, scratch);
    access_lane(enabled, lane, address, Access{.align = align});
    if (is_scattered) continue;
    const Value next = builder.Binary(kAdd, cursor, static_cast<int64_t>(bytes));
    cursor = access.is_dense ? builder.Select(enabled, next, cursor) : next;
  }
}

}  // namespace

Value Builder::MaskedLoad(Value address, Value mask, Value otherwise, const MaskedAccess& access) {
  if (!AcceptMasked(*lowering_, "MaskedLoad", "otherwise", otherwise, address, mask, access))
    return otherwise;
  if (const Value packed =
          access.is_dense ? Value() : PackedMaskedLoad(*lowering_, address, mask, otherwise))
    return packed;
  Values lanes;
  ForEachAccess(*lowering_, otherwise, address, mask, access,
                [&](Value enabled, Value lane, Value from, const Access& read) {
                  lanes.push_back(Select(enabled, Load(lane.type(), from, read), lane));
                });
  return BuildVector(lanes);
}

void Builder::MaskedStore(Value value, Value address, Value mask, const MaskedAccess& access) {
  if (!AcceptMasked(*lowering_, "MaskedStore", "value", value, address, mask, access)) return;
  if (!access.is_dense && PackedMaskedStore(*lowering_, value, address, mask)) return;
  ForEachAccess(*lowering_, value, address, mask, access,
                [&](Value /*enabled*/, Value lane, Value to, const Access& write) {
                  Store(lane, to, write);
                });
}

}  // namespace chaindag
