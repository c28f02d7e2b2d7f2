#include "function/memory.h"

#include <algorithm>

#include "absl/strings/str_cat.h"
#include "function/stack_protection.h"
#include "llvm/Analysis/Loads.h"
#include "llvm/Analysis/ValueTracking.h"
#include "refusals.h"

namespace chaindag::importer {
namespace {

using llvm::AtomicOrdering;
using llvm::AtomicRMWInst;

// Whether the machine is asked for an access that passes the caches by.
template <typename LoadOrStore>
bool IsStreaming(const LoadOrStore& access, absl::Span<const TypeMap::Leaf> leaves) {
  return leaves.size() == 1 && access.hasMetadata(llvm::LLVMContext::MD_nontemporal) &&
         access.isSimple() && access.getPointerAddressSpace() == 0 &&
         (!leaves[0].type.is_vector() || access.getAlign().value() >= leaves[0].type.bytes());
}

// A vector that is only extended, into several registers, is best loaded in as many pieces, each by
// the instruction that extends it. Returns the lanes of a piece, or 0 for any other load.
unsigned LanesPerExtension(const llvm::LoadInst& load, const Target& target,
                           absl::Span<const TypeMap::Leaf> leaves) {
  if (!load.getType()->isVectorTy() || !load.isSimple() || !load.hasOneUse() ||
      !llvm::isa<llvm::ZExtInst, llvm::SExtInst>(load.user_back())) {
    return 0;
  }
  const Type type = leaves[0].type;
  const Type wide = target.VectorOf(
      Type::Integer(load.user_back()->getType()->getScalarSizeInBits()), type.lanes());
  const Type narrow = target.VectorOf(type.element());
  const bool splits = !wide.is_none() && !narrow.is_none() && wide.lanes() < type.lanes() &&
                      type.lanes() % wide.lanes() == 0 &&
                      target.IsLegal(Opcode::kZext, wide, narrow);
  return splits ? wide.lanes() : 0;
}

// Whether several instructions read it as signed, and none as unsigned.
bool IsReadAsSigned(const llvm::LoadInst& load) {
  constexpr unsigned kMaxUses = 8;
  if (load.hasOneUse() || load.hasNUsesOrMore(kMaxUses + 1)) return false;
  bool is_signed = false;
  for (const llvm::User* user : load.users()) {
    const auto* compare = llvm::dyn_cast<llvm::ICmpInst>(user);
    const auto* bound = llvm::dyn_cast<llvm::MinMaxIntrinsic>(user);
    if (llvm::isa<llvm::ZExtInst>(user) || (compare != nullptr && !compare->isSigned()))
      return false;
    is_signed |= compare != nullptr || (bound != nullptr && bound->isSigned()) ||
                 llvm::isa<llvm::SExtInst, llvm::SIToFPInst>(user);
  }
  return is_signed;
}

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

// A pointer into a space with a larger number has been refused.
uint8_t SpaceOf(const llvm::Value& pointer) {
  return static_cast<uint8_t>(pointer.getType()->getPointerAddressSpace());
}

Value Displace(Builder& builder, Value address, uint64_t offset) {
  return offset == 0 ? address
                     : builder.Binary(Opcode::kAdd, address, static_cast<int64_t>(offset));
}

Access Displace(Access access, uint64_t offset) {
  access.align = llvm::MinAlign(access.align, offset);
  return access;
}

MaskedAccess MaskedAccessOf(const llvm::CallInst& call, unsigned pointer_index) {
  const llvm::Intrinsic::ID id = call.getIntrinsicID();
  return {.align = call.getParamAlign(pointer_index).valueOrOne().value(),
          .is_dense = id == llvm::Intrinsic::masked_expandload ||
                      id == llvm::Intrinsic::masked_compressstore};
}

}  // namespace

void Memory::BeginFunction(bool has_canary) {
  has_canary_ = has_canary;
  stack_objects_.clear();
  address_slots_.clear();
}

void Memory::NumberOperation(const llvm::Instruction& instruction) {
  values_.builder().SetOperation(oracle_.Number(instruction));
}

MemObject Memory::ObjectOf(const llvm::Value* underlying) {
  if (const auto* variable = llvm::dyn_cast<llvm::GlobalVariable>(underlying)) {
    return {MemObject::Kind::kGlobal, values_.symbols().Find(*variable).index()};
  }
  if (!llvm::isa<llvm::AllocaInst>(underlying)) return {};
  const auto found = stack_objects_.find(underlying);
  return found != stack_objects_.end() ? found->second : MemObject();
}

Access Memory::AccessTo(const llvm::Value* pointer, llvm::MaybeAlign align, bool is_volatile,
                        AtomicOrdering ordering) {
  return {.align = align.valueOrOne().value(),
          .is_volatile = is_volatile,
          .ordering = OrderingOf(ordering),
          .object = ObjectOf(llvm::getUnderlyingObject(pointer)),
          .address_space = SpaceOf(*pointer)};
}

void Memory::ImportAlloca(const llvm::AllocaInst& alloca) {
  Builder& builder = values_.builder();
  const Type pointer = values_.TypeOf(alloca.getType());
  values_.Require(CheckObjectSize(*alloca.getAllocatedType(), values_.layout()));
  if (!values_.ok()) return;
  const llvm::TypeSize element = values_.layout().getTypeAllocSize(alloca.getAllocatedType());
  if (element.isScalable()) return values_.Require(UnsupportedType(*alloca.getAllocatedType()));
  if (alloca.isSwiftError() || alloca.isUsedWithInAlloca()) {
    return values_.Refuse(alloca.isSwiftError() ? "swifterror" : "inalloca");
  }
  if (alloca.getAddressSpace() != 0) return values_.Refuse("an alloca outside address space 0");
  const uint64_t align = alloca.getAlign().value();
  if (!alloca.isStaticAlloca()) {
    const Value count = builder.Resize(Opcode::kZext, values_.Get(alloca.getArraySize()), pointer);
    const Value size =
        builder.Binary(Opcode::kMul, count, static_cast<int64_t>(element.getFixedValue()));
    const Value address = builder.DynamicAlloca(size, align);
    if (!builder.options().may_merge) KeepAddress(alloca, address);
    return values_.Set(alloca, address);
  }
  const uint64_t count = llvm::cast<llvm::ConstantInt>(alloca.getArraySize())->getLimitedValue();
  const uint64_t size = llvm::SaturatingMultiply(count, element.getFixedValue());
  if (size > LowBits(pointer.bits() - 1))
    return values_.Refuse("an alloca of half the address space");
  // Distinct objects have distinct addresses, even empty ones.
  const Builder::StackObject object =
      builder.Alloca(std::max<uint64_t>(size, 1), align, has_canary_ && HoldsArray(alloca));
  stack_objects_[&alloca] = object.object;
  values_.Set(alloca, object.address);
}

void Memory::KeepAddress(const llvm::AllocaInst& alloca, Value address) {
  Builder& builder = values_.builder();
  const uint64_t align = values_.layout().getPointerABIAlignment(0).value();
  const Builder::StackObject slot = builder.Alloca(address.type().bytes(), align);
  builder.Store(address, slot.address, {.align = align, .object = slot.object});
  address_slots_[&alloca] = slot.address;
}

Value Memory::AddressSlotOf(const llvm::Value* alloca) const {
  const auto found = address_slots_.find(alloca);
  return found != address_slots_.end() ? found->second : Value();
}

void Memory::ImportLoad(const llvm::LoadInst& load) {
  Builder& builder = values_.builder();
  const llvm::Value* pointer = load.getPointerOperand();
  const Value address = values_.Get(pointer);
  const absl::Span<const TypeMap::Leaf> leaves = values_.LeavesOf(load.getType());
  if (!values_.ok()) return;

  if (IsStreaming(load, leaves) && leaves[0].type.is_vector()) {
    const Type type = leaves[0].type;
    if (const auto own =
            builder.Intrinsic(absl::StrCat("nontemporal.load.", type.bits()), {address}))
      return values_.Set(load, builder.Convert(Opcode::kBitcast, own->front(), type));
  }

  const llvm::Value* underlying = llvm::getUnderlyingObject(pointer);
  const auto* variable = llvm::dyn_cast<llvm::GlobalVariable>(underlying);
  const auto* argument = llvm::dyn_cast<llvm::Argument>(underlying);
  Access access = {.align = load.getAlign().value(),
                   .is_volatile = load.isVolatile(),
                   .ordering = OrderingOf(load.getOrdering()),
                   .object = ObjectOf(underlying),
                   .address_space = SpaceOf(*pointer)};
  access.invariant = load.isSimple() && ((variable != nullptr && variable->isConstant()) ||
                                         load.hasMetadata(llvm::LLVMContext::MD_invariant_load));
  // The proof takes time, so it is tried only where it is likely.
  const bool has_known_extent = access.object.is_identified() ||
                                (argument != nullptr && argument->getDereferenceableBytes() != 0);
  access.dereferenceable =
      has_known_extent && llvm::isDereferenceablePointer(pointer, load.getType(), values_.layout());

  NumberOperation(load);
  if (const unsigned lanes = LanesPerExtension(load, builder.target(), leaves)) {
    const Type piece = Type::Vector(leaves[0].type.element(), lanes);
    Values all;
    for (uint64_t offset = 0; offset < leaves[0].type.bytes(); offset += piece.bytes()) {
      const Value loaded =
          builder.Load(piece, Displace(builder, address, offset), Displace(access, offset));
      for (unsigned lane = 0; lane < lanes; ++lane) all.push_back(builder.Lane(loaded, lane));
    }
    return values_.Set(load, builder.BuildVector(all));
  }
  Values results;
  for (const auto& [type, offset] : leaves) {
    results.push_back(
        builder.Load(type, Displace(builder, address, offset), Displace(access, offset)));
  }
  // One extension beside the load folds into it, and then serves all the users.
  const Type word = builder.target().legal_integers()[0];
  if (load.getType()->isIntegerTy() && leaves[0].type.bits() < word.bits() &&
      IsReadAsSigned(load)) {
    results[0] = builder.Resize(Opcode::kTrunc, builder.Resize(Opcode::kSext, results[0], word),
                                leaves[0].type);
  }
  values_.SetAll(load, results);
}

void Memory::ImportStore(const llvm::StoreInst& store) {
  Builder& builder = values_.builder();
  const Values stored = values_.GetAll(store.getValueOperand());
  const Value address = values_.Get(store.getPointerOperand());
  const Access access = AccessTo(store.getPointerOperand(), store.getAlign(), store.isVolatile(),
                                 store.getOrdering());
  const absl::Span<const TypeMap::Leaf> leaves =
      values_.LeavesOf(store.getValueOperand()->getType());
  if (IsStreaming(store, leaves) && builder.Intrinsic("nontemporal.store", {stored[0], address}))
    return;
  NumberOperation(store);
  for (size_t i = 0; i < leaves.size(); ++i) {
    const uint64_t offset = leaves[i].offset;
    builder.Store(stored[i], Displace(builder, address, offset), Displace(access, offset));
  }
}

void Memory::ImportAtomicUpdate(const AtomicRMWInst& update) {
  Builder& builder = values_.builder();
  const std::optional<AtomicOp> op = AtomicOpOf(update.getOperation());
  if (!op) {
    return values_.Refuse(
        absl::StrCat("atomicrmw ", AtomicRMWInst::getOperationName(update.getOperation()).str()));
  }
  const Value address = values_.Get(update.getPointerOperand());
  const Value operand = values_.Get(update.getValOperand());
  const Access access = AccessTo(update.getPointerOperand(), update.getAlign(), update.isVolatile(),
                                 update.getOrdering());
  NumberOperation(update);
  if (update.use_empty()) return builder.AtomicApply(*op, address, operand, access);
  values_.Set(update, builder.AtomicUpdate(*op, address, operand, access));
}

void Memory::ImportCompareExchange(const llvm::AtomicCmpXchgInst& exchange) {
  const Value address = values_.Get(exchange.getPointerOperand());
  const Value expected = values_.Get(exchange.getCompareOperand());
  const Value desired = values_.Get(exchange.getNewValOperand());
  const Access access = AccessTo(exchange.getPointerOperand(), exchange.getAlign(),
                                 exchange.isVolatile(), exchange.getMergedOrdering());
  NumberOperation(exchange);
  const auto [old, succeeded] =
      values_.builder().CompareExchange(address, expected, desired, access);
  values_.SetAll(exchange, {old, succeeded});
}

void Memory::ImportFence(const llvm::FenceInst& fence) {
  values_.builder().Fence(OrderingOf(fence.getOrdering()),
                          fence.getSyncScopeID() == llvm::SyncScope::SingleThread);
}

void Memory::ImportMemIntrinsic(const llvm::MemIntrinsic& call) {
  Builder& builder = values_.builder();
  const Value to = values_.Argument(call, 0);
  const Value source = values_.Argument(call, 1);
  const Value size =
      builder.Resize(Opcode::kZext, values_.Argument(call, 2), builder.pointer_type());
  const Access write = AccessTo(call.getRawDest(), call.getDestAlign(), call.isVolatile());
  NumberOperation(call);
  const auto* copy = llvm::dyn_cast<llvm::MemTransferInst>(&call);
  if (copy == nullptr) return builder.MemSet(to, source, size, write, call.isForceInlined());
  const Access read = AccessTo(copy->getRawSource(), copy->getSourceAlign(), call.isVolatile());
  if (llvm::isa<llvm::MemMoveInst>(copy)) return builder.MemMove(to, source, size, write, read);
  builder.MemCopy(to, source, size, write, read, call.isForceInlined());
}

// A dynamic alloca has no slot to share, so its markers say nothing of use.
void Memory::ImportLifetime(const llvm::CallInst& marker) {
  Builder& builder = values_.builder();
  const MemObject object = ObjectOf(marker.getArgOperand(0));
  if (!object.is_identified()) return;
  NumberOperation(marker);
  if (marker.getIntrinsicID() == llvm::Intrinsic::lifetime_start) {
    builder.LifetimeStart(object);
  } else {
    builder.LifetimeEnd(object);
  }
}

void Memory::ImportMaskedLoad(const llvm::CallInst& call) {
  const Value address = values_.PlainAddress(call.getArgOperand(0));
  const Value mask = values_.Argument(call, 1);
  const Value otherwise = values_.Argument(call, 2);
  values_.Set(call,
              values_.builder().MaskedLoad(address, mask, otherwise, MaskedAccessOf(call, 0)));
}

void Memory::ImportMaskedStore(const llvm::CallInst& call) {
  const Value address = values_.PlainAddress(call.getArgOperand(1));
  const Value mask = values_.Argument(call, 2);
  values_.builder().MaskedStore(values_.Argument(call, 0), address, mask, MaskedAccessOf(call, 1));
}

}  // namespace chaindag::importer
