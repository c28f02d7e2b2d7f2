// Allocas, loads, stores, atomics, and the intrinsics that are made of them.

#include <algorithm>

#include "absl/strings/str_cat.h"
#include "expansions.h"
#include "function_importer.h"
#include "llvm/Analysis/Loads.h"
#include "llvm/Analysis/ValueTracking.h"
#include "refusals.h"
#include "stack_protection.h"

namespace chaindag::importer {
namespace {

using llvm::AtomicOrdering;
using llvm::AtomicRMWInst;

// clang-format off
Ordering OrderingOf(AtomicOrdering ordering) {
  switch (ordering) {
    case AtomicOrdering::NotAtomic:      return Ordering::kNotAtomic;
    case AtomicOrdering::Unordered:      return Ordering::kUnordered;
    case AtomicOrdering::Monotonic:      return Ordering::kMonotonic;
    case AtomicOrdering::Acquire:        return Ordering::kAcquire;
    case AtomicOrdering::Release:        return Ordering::kRelease;
    case AtomicOrdering::AcquireRelease: return Ordering::kAcqRel;
    default:                             return Ordering::kSeqCst;
  }
}

std::optional<AtomicOp> AtomicOpOf(AtomicRMWInst::BinOp op) {
  switch (op) {
    case AtomicRMWInst::Xchg: return AtomicOp::kSwap;
    case AtomicRMWInst::Add:  return AtomicOp::kAdd;
    case AtomicRMWInst::Sub:  return AtomicOp::kSub;
    case AtomicRMWInst::And:  return AtomicOp::kAnd;
    case AtomicRMWInst::Nand: return AtomicOp::kNand;
    case AtomicRMWInst::Or:   return AtomicOp::kOr;
    case AtomicRMWInst::Xor:  return AtomicOp::kXor;
    case AtomicRMWInst::Min:  return AtomicOp::kSMin;
    case AtomicRMWInst::Max:  return AtomicOp::kSMax;
    case AtomicRMWInst::UMin: return AtomicOp::kUMin;
    case AtomicRMWInst::UMax: return AtomicOp::kUMax;
    case AtomicRMWInst::FAdd: return AtomicOp::kFAdd;
    case AtomicRMWInst::FSub: return AtomicOp::kFSub;
    case AtomicRMWInst::FMin: return AtomicOp::kFMin;
    case AtomicRMWInst::FMax: return AtomicOp::kFMax;
    default:                  return std::nullopt;
  }
}
// clang-format on

Value Displace(Builder& builder, Value address, uint64_t offset) {
  return offset == 0 ? address
                     : builder.Binary(Opcode::kAdd, address, static_cast<int64_t>(offset));
}

Access Displace(Access access, uint64_t offset) {
  access.align = llvm::MinAlign(access.align, offset);
  return access;
}

}  // namespace

void FunctionImporter::NumberOperation(const llvm::Instruction& instruction) {
  builder_->SetOperation(oracle_.Number(instruction));
}

MemObject FunctionImporter::ObjectOf(const llvm::Value* underlying) {
  if (const auto* variable = llvm::dyn_cast<llvm::GlobalVariable>(underlying)) {
    return {MemObject::Kind::kGlobal, symbols_.Find(*variable).index()};
  }
  if (!llvm::isa<llvm::AllocaInst>(underlying)) return {};
  const auto found = stack_objects_.find(underlying);
  return found != stack_objects_.end() ? found->second : MemObject();
}

Access FunctionImporter::AccessTo(const llvm::Value* pointer, llvm::MaybeAlign align,
                                  bool is_volatile, AtomicOrdering ordering) {
  return {.align = align.valueOrOne().value(),
          .is_volatile = is_volatile,
          .ordering = OrderingOf(ordering),
          .object = ObjectOf(llvm::getUnderlyingObject(pointer))};
}

void FunctionImporter::ImportAlloca(const llvm::AllocaInst& alloca) {
  const Type pointer = TypeOf(alloca.getType());
  Require(CheckObjectSize(*alloca.getAllocatedType(), layout_));
  if (!ok()) return;
  const llvm::TypeSize element = layout_.getTypeAllocSize(alloca.getAllocatedType());
  if (element.isScalable()) return Require(UnsupportedType(*alloca.getAllocatedType()));
  if (alloca.isSwiftError() || alloca.isUsedWithInAlloca()) {
    return Refuse(alloca.isSwiftError() ? "swifterror" : "inalloca");
  }
  const uint64_t align = alloca.getAlign().value();
  if (!alloca.isStaticAlloca()) {
    const Value count = builder_->Resize(Opcode::kZext, Get(alloca.getArraySize()), pointer);
    const Value size =
        builder_->Binary(Opcode::kMul, count, static_cast<int64_t>(element.getFixedValue()));
    return Set(alloca, builder_->DynamicAlloca(size, align));
  }
  const uint64_t count = llvm::cast<llvm::ConstantInt>(alloca.getArraySize())->getLimitedValue();
  const uint64_t size = llvm::SaturatingMultiply(count, element.getFixedValue());
  if (size > LowBits(pointer.bits() - 1)) return Refuse("an alloca of half the address space");
  // Distinct objects have distinct addresses, even empty ones.
  const Builder::StackObject object =
      builder_->Alloca(std::max<uint64_t>(size, 1), align, has_canary_ && HoldsArray(alloca));
  stack_objects_[&alloca] = object.object;
  Set(alloca, object.address);
}

void FunctionImporter::ImportLoad(const llvm::LoadInst& load) {
  const llvm::Value* pointer = load.getPointerOperand();
  const Value address = Get(pointer);
  const absl::Span<const TypeMap::Leaf> leaves = LeavesOf(load.getType());
  if (!ok()) return;

  const llvm::Value* underlying = llvm::getUnderlyingObject(pointer);
  const auto* variable = llvm::dyn_cast<llvm::GlobalVariable>(underlying);
  const auto* argument = llvm::dyn_cast<llvm::Argument>(underlying);
  Access access = {.align = load.getAlign().value(),
                   .is_volatile = load.isVolatile(),
                   .ordering = OrderingOf(load.getOrdering()),
                   .object = ObjectOf(underlying)};
  access.invariant = load.isSimple() && ((variable != nullptr && variable->isConstant()) ||
                                         load.hasMetadata(llvm::LLVMContext::MD_invariant_load));
  // The proof takes time, so it is tried only where it is likely.
  const bool has_known_extent = access.object.is_identified() ||
                                (argument != nullptr && argument->getDereferenceableBytes() != 0);
  access.dereferenceable =
      has_known_extent && llvm::isDereferenceablePointer(pointer, load.getType(), layout_);

  NumberOperation(load);
  Values results;
  for (const auto& [type, offset] : leaves) {
    results.push_back(
        builder_->Load(type, Displace(*builder_, address, offset), Displace(access, offset)));
  }
  SetAll(load, results);
}

void FunctionImporter::ImportStore(const llvm::StoreInst& store) {
  const Values values = GetAll(store.getValueOperand());
  const Value address = Get(store.getPointerOperand());
  const Access access = AccessTo(store.getPointerOperand(), store.getAlign(), store.isVolatile(),
                                 store.getOrdering());
  const absl::Span<const TypeMap::Leaf> leaves = LeavesOf(store.getValueOperand()->getType());
  NumberOperation(store);
  for (size_t i = 0; i < leaves.size(); ++i) {
    const uint64_t offset = leaves[i].offset;
    builder_->Store(values[i], Displace(*builder_, address, offset), Displace(access, offset));
  }
}

void FunctionImporter::ImportAtomicUpdate(const AtomicRMWInst& update) {
  const std::optional<AtomicOp> op = AtomicOpOf(update.getOperation());
  if (!op) {
    return Refuse(
        absl::StrCat("atomicrmw ", AtomicRMWInst::getOperationName(update.getOperation()).str()));
  }
  const Value address = Get(update.getPointerOperand());
  const Value operand = Get(update.getValOperand());
  const Access access = AccessTo(update.getPointerOperand(), update.getAlign(), update.isVolatile(),
                                 update.getOrdering());
  NumberOperation(update);
  if (update.use_empty()) return builder_->AtomicApply(*op, address, operand, access);
  Set(update, builder_->AtomicUpdate(*op, address, operand, access));
}

void FunctionImporter::ImportCompareExchange(const llvm::AtomicCmpXchgInst& exchange) {
  const Value address = Get(exchange.getPointerOperand());
  const Value expected = Get(exchange.getCompareOperand());
  const Value desired = Get(exchange.getNewValOperand());
  const Access access = AccessTo(exchange.getPointerOperand(), exchange.getAlign(),
                                 exchange.isVolatile(), exchange.getMergedOrdering());
  NumberOperation(exchange);
  const auto [old, succeeded] = builder_->CompareExchange(address, expected, desired, access);
  SetAll(exchange, {old, succeeded});
}

void FunctionImporter::ImportFence(const llvm::FenceInst& fence) {
  builder_->Fence(OrderingOf(fence.getOrdering()),
                  fence.getSyncScopeID() == llvm::SyncScope::SingleThread);
}

void FunctionImporter::ImportMemIntrinsic(const llvm::MemIntrinsic& call) {
  const Value to = Argument(call, 0);
  const Value source = Argument(call, 1);
  const Value size = builder_->Resize(Opcode::kZext, Argument(call, 2), builder_->pointer_type());
  const Access write = AccessTo(call.getRawDest(), call.getDestAlign(), call.isVolatile());
  NumberOperation(call);
  const auto* copy = llvm::dyn_cast<llvm::MemTransferInst>(&call);
  if (copy == nullptr) return builder_->MemSet(to, source, size, write, call.isForceInlined());
  const Access read = AccessTo(copy->getRawSource(), copy->getSourceAlign(), call.isVolatile());
  if (llvm::isa<llvm::MemMoveInst>(copy)) return builder_->MemMove(to, source, size, write, read);
  builder_->MemCopy(to, source, size, write, read, call.isForceInlined());
}

// A dynamic alloca has no slot to share, so its markers say nothing of use.
void FunctionImporter::ImportLifetime(const llvm::CallInst& marker) {
  const MemObject object = ObjectOf(marker.getArgOperand(0));
  if (!object.is_identified()) return;
  NumberOperation(marker);
  if (marker.getIntrinsicID() == llvm::Intrinsic::lifetime_start) {
    builder_->LifetimeStart(object);
  } else {
    builder_->LifetimeEnd(object);
  }
}

// A lane that is switched off goes to a scratch slot, which spares a branch for each lane.
// `is_dense` means that only the lanes that are switched on take up room in memory.
void FunctionImporter::ImportMaskedAccess(const llvm::CallInst& call, bool is_store,
                                          bool is_dense) {
  const unsigned pointer_index = is_store ? 1 : 0;
  Value cursor = Argument(call, pointer_index);
  const Value mask = Argument(call, pointer_index + 1);
  const Value data = Argument(call, is_store ? 0 : 2);
  const Type element = data.type().element();
  if (!ok()) return;
  if (element.bits() % 8 != 0) return Refuse("a masked access to lanes that are no whole bytes");

  const uint64_t align =
      llvm::MinAlign(call.getParamAlign(pointer_index).valueOrOne().value(),
                     llvm::MinAlign(element.bytes(), builder_->pointer_type().bytes()));
  const Value scratch = builder_->Alloca(element.bytes(), align).address;
  const bool is_scattered = cursor.type().is_vector();
  Lanes results;
  for (unsigned i = 0; i < data.type().lanes(); ++i) {
    const Value enabled = builder_->Lane(mask, i);
    const Value lane = builder_->Lane(data, i);
    const Value address =
        builder_->Select(enabled, is_scattered ? builder_->Lane(cursor, i) : cursor, scratch);
    if (is_store) {
      builder_->Store(lane, address, {.align = align});
    } else {
      results.push_back(
          builder_->Select(enabled, builder_->Load(element, address, {.align = align}), lane));
    }
    if (is_scattered) continue;
    const Value next = Displace(*builder_, cursor, element.bytes());
    cursor = is_dense ? builder_->Select(enabled, next, cursor) : next;
  }
  if (!is_store) Set(call, builder_->BuildVector(results));
}

}  // namespace chaindag::importer
