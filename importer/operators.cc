// Arithmetic, conversions, addresses, and the members of vectors and aggregates.

#include <algorithm>

#include "expansions.h"
#include "function_importer.h"
#include "llvm/IR/GetElementPtrTypeIterator.h"
#include "refusals.h"

namespace chaindag::importer {
namespace {

using llvm::CmpInst;
using llvm::Instruction;

// clang-format off
std::optional<Opcode> BinaryOpcode(unsigned opcode) {
  switch (opcode) {
    case Instruction::Add:  return Opcode::kAdd;
    case Instruction::Sub:  return Opcode::kSub;
    case Instruction::Mul:  return Opcode::kMul;
    case Instruction::SDiv: return Opcode::kSDiv;
    case Instruction::UDiv: return Opcode::kUDiv;
    case Instruction::SRem: return Opcode::kSRem;
    case Instruction::URem: return Opcode::kURem;
    case Instruction::And:  return Opcode::kAnd;
    case Instruction::Or:   return Opcode::kOr;
    case Instruction::Xor:  return Opcode::kXor;
    case Instruction::Shl:  return Opcode::kShl;
    case Instruction::LShr: return Opcode::kSrl;
    case Instruction::AShr: return Opcode::kSra;
    case Instruction::FAdd: return Opcode::kFAdd;
    case Instruction::FSub: return Opcode::kFSub;
    case Instruction::FMul: return Opcode::kFMul;
    case Instruction::FDiv: return Opcode::kFDiv;
    case Instruction::FRem: return Opcode::kFRem;
    default:                return std::nullopt;
  }
}

std::optional<Opcode> ConversionOpcode(unsigned opcode) {
  switch (opcode) {
    case Instruction::Trunc:   return Opcode::kTrunc;
    case Instruction::ZExt:    return Opcode::kZext;
    case Instruction::SExt:    return Opcode::kSext;
    case Instruction::FPExt:   return Opcode::kFpExtend;
    case Instruction::FPTrunc: return Opcode::kFpRound;
    case Instruction::FPToSI:  return Opcode::kFpToSint;
    case Instruction::FPToUI:  return Opcode::kFpToUint;
    case Instruction::SIToFP:  return Opcode::kSintToFp;
    case Instruction::UIToFP:  return Opcode::kUintToFp;
    case Instruction::BitCast: return Opcode::kBitcast;
    default:                   return std::nullopt;
  }
}

// Nothing for the two predicates that are constant.
std::optional<Cond> CondOf(CmpInst::Predicate predicate) {
  switch (predicate) {
    case CmpInst::ICMP_EQ:  return Cond::kEq;
    case CmpInst::ICMP_NE:  return Cond::kNe;
    case CmpInst::ICMP_SLT: return Cond::kSlt;
    case CmpInst::ICMP_SGE: return Cond::kSge;
    case CmpInst::ICMP_SLE: return Cond::kSle;
    case CmpInst::ICMP_SGT: return Cond::kSgt;
    case CmpInst::ICMP_ULT: return Cond::kUlt;
    case CmpInst::ICMP_UGE: return Cond::kUge;
    case CmpInst::ICMP_ULE: return Cond::kUle;
    case CmpInst::ICMP_UGT: return Cond::kUgt;
    case CmpInst::FCMP_OEQ: return Cond::kFOeq;
    case CmpInst::FCMP_UNE: return Cond::kFUne;
    case CmpInst::FCMP_ONE: return Cond::kFOne;
    case CmpInst::FCMP_UEQ: return Cond::kFUeq;
    case CmpInst::FCMP_OLT: return Cond::kFOlt;
    case CmpInst::FCMP_UGE: return Cond::kFUge;
    case CmpInst::FCMP_OLE: return Cond::kFOle;
    case CmpInst::FCMP_UGT: return Cond::kFUgt;
    case CmpInst::FCMP_OGT: return Cond::kFOgt;
    case CmpInst::FCMP_ULE: return Cond::kFUle;
    case CmpInst::FCMP_OGE: return Cond::kFOge;
    case CmpInst::FCMP_ULT: return Cond::kFUlt;
    case CmpInst::FCMP_ORD: return Cond::kFOrd;
    case CmpInst::FCMP_UNO: return Cond::kFUno;
    default:                return std::nullopt;
  }
}
// clang-format on

}  // namespace

// Operands are fetched in statements of their own throughout the importer. Fetching may build
// nodes, and the output must not depend on the order in which C++ evaluates arguments.
Value FunctionImporter::ImportOperator(const llvm::Operator& op) {
  if (const std::optional<Opcode> opcode = BinaryOpcode(op.getOpcode())) {
    return ImportBinary(*opcode, op);
  }
  if (const std::optional<Opcode> opcode = ConversionOpcode(op.getOpcode())) {
    return builder_->Convert(*opcode, Get(op.getOperand(0)), TypeOf(op.getType()));
  }
  switch (op.getOpcode()) {
    case Instruction::GetElementPtr:
      return ImportAddress(llvm::cast<llvm::GEPOperator>(op));
    case Instruction::ICmp:
    case Instruction::FCmp:
      return ImportCompare(*llvm::cast<CmpInst>(static_cast<const llvm::User*>(&op)));
    case Instruction::IntToPtr:
    case Instruction::PtrToAddr:
    case Instruction::PtrToInt:
      return builder_->Resize(Opcode::kZext, Get(op.getOperand(0)), TypeOf(op.getType()));
    case Instruction::FNeg:
      return builder_->Unary(Opcode::kFNeg, Get(op.getOperand(0)));
    case Instruction::ExtractElement: {
      const Value vector = Get(op.getOperand(0));
      return builder_->ExtractElement(vector, Get(op.getOperand(1)));
    }
    case Instruction::InsertElement: {
      const Value vector = Get(op.getOperand(0));
      const Value element = Get(op.getOperand(1));
      return builder_->InsertElement(vector, element, Get(op.getOperand(2)));
    }
    case Instruction::ShuffleVector:
      return ImportShuffle(op);
    default:
      Refuse(Instruction::getOpcodeName(op.getOpcode()));
      return builder_->Undef(i8);
  }
}

Value FunctionImporter::ImportBinary(Opcode opcode, const llvm::Operator& op) {
  const Value a = Get(op.getOperand(0));
  const Value b = Get(op.getOperand(1));
  if ((opcode == Opcode::kSDiv || opcode == Opcode::kUDiv) &&
      llvm::cast<llvm::PossiblyExactOperator>(op).isExact()) {
    return builder_->ExactDivide(opcode, a, b);
  }
  // As a sum it can become part of an address. A wider sum would carry between its parts.
  const auto* bitwise_or =
      llvm::dyn_cast<llvm::PossiblyDisjointInst>(static_cast<const llvm::User*>(&op));
  if (bitwise_or != nullptr && bitwise_or->isDisjoint() &&
      a.type().element_bits() <= builder_->pointer_type().bits()) {
    return builder_->Add(a, b);
  }
  return builder_->Binary(opcode, a, b);
}

Value FunctionImporter::ImportCompare(const CmpInst& compare) {
  const Value left = countdowns_.empty() ? Value() : StepCountdown(compare);
  const Value a = left ? left : Get(compare.getOperand(0));
  const Value b = left ? builder_->Constant(left.type(), 0) : Get(compare.getOperand(1));
  if (const std::optional<Cond> cond = CondOf(compare.getPredicate())) {
    return builder_->Compare(*cond, a, b);
  }
  return builder_->Constant(TypeOf(compare.getType()),
                            compare.getPredicate() == CmpInst::FCMP_TRUE);
}

// The constant part comes last, where address modes and alias analysis look for it.
Value FunctionImporter::ImportAddress(const llvm::GEPOperator& gep) {
  const Type type = TypeOf(gep.getType());
  const llvm::Type& source = *gep.getSourceElementType();
  if (source.isAggregateType()) Require(types_.CheckNesting(source));
  if (!ok() || source.isScalableTy()) {
    if (ok()) Require(UnsupportedType(source));
    return builder_->Undef(type);
  }
  Value address = Splat(*builder_, type, Get(gep.getPointerOperand()));
  uint64_t offset = 0;
  for (auto step = llvm::gep_type_begin(gep); step != llvm::gep_type_end(gep); ++step) {
    const llvm::Value* index = step.getOperand();
    if (llvm::StructType* structure = step.getStructTypeOrNull()) {
      const uint64_t field = llvm::cast<llvm::Constant>(index)->getUniqueInteger().getZExtValue();
      offset += layout_.getStructLayout(structure)->getElementOffset(field).getFixedValue();
      continue;
    }
    const uint64_t stride = step.getSequentialElementStride(layout_).getFixedValue();
    if (const auto* constant = llvm::dyn_cast<llvm::ConstantInt>(index)) {
      offset += stride * constant->getValue().sextOrTrunc(64).getZExtValue();
      continue;
    }
    // The copies of an unrolled loop's body can share one product that no address mode has.
    if (const auto* sum = llvm::dyn_cast<llvm::PossiblyDisjointInst>(index);
        sum != nullptr && sum->isDisjoint() && (stride > 8 || !llvm::isPowerOf2_64(stride)) &&
        sum->getType()->isIntegerTy(type.element_bits())) {
      if (const auto* constant = llvm::dyn_cast<llvm::ConstantInt>(sum->getOperand(1))) {
        offset += stride * constant->getZExtValue();
        index = sum->getOperand(0);
      }
    }
    Value scaled = Get(index);
    scaled = builder_->Resize(Opcode::kSext, scaled, scaled.type().WithElement(type.element()));
    if (stride != 1) scaled = builder_->Binary(Opcode::kMul, scaled, static_cast<int64_t>(stride));
    address = builder_->Add(address, Splat(*builder_, type, scaled));
  }
  if (offset == 0) return address;
  return builder_->Binary(Opcode::kAdd, address, static_cast<int64_t>(offset));
}

Value FunctionImporter::ImportShuffle(const llvm::Operator& shuffle) {
  const llvm::User* user = &shuffle;
  const auto* instruction = llvm::dyn_cast<llvm::ShuffleVectorInst>(user);
  const llvm::ArrayRef<int> mask = instruction != nullptr
                                       ? instruction->getShuffleMask()
                                       : llvm::cast<llvm::ConstantExpr>(user)->getShuffleMask();
  const Type type = TypeOf(shuffle.getType());
  const Value sources[] = {Get(shuffle.getOperand(0)), Get(shuffle.getOperand(1))};
  if (!ok()) return builder_->Undef(type);
  const unsigned width = sources[0].type().lanes();
  Lanes lanes;
  for (const int lane : mask) {
    lanes.push_back(lane < 0 ? builder_->Undef(type.element())
                             : builder_->Lane(sources[lane / width], lane % width));
  }
  return builder_->BuildVector(lanes);
}

void FunctionImporter::ImportSelect(const llvm::SelectInst& select) {
  const Value condition = Get(select.getCondition());
  Values results = GetAll(select.getTrueValue());
  const Values otherwise = GetAll(select.getFalseValue());
  for (size_t i = 0; i < results.size(); ++i) {
    results[i] = builder_->Select(condition, results[i], otherwise[i]);
  }
  SetAll(select, results);
}

void FunctionImporter::ImportFreeze(const llvm::FreezeInst& freeze) {
  Values results = GetAll(freeze.getOperand(0));
  for (Value& result : results) result = builder_->Freeze(result);
  SetAll(freeze, results);
}

void FunctionImporter::ImportExtractValue(const llvm::ExtractValueInst& extract) {
  const llvm::Value* aggregate = extract.getAggregateOperand();
  const Values leaves = GetAll(aggregate);
  if (!ok()) return;
  const size_t first = types_.FirstLeaf(*aggregate->getType(), extract.getIndices());
  SetAll(extract,
         absl::MakeConstSpan(leaves).subspan(first, types_.CountLeaves(*extract.getType())));
}

void FunctionImporter::ImportInsertValue(const llvm::InsertValueInst& insert) {
  Values leaves = GetAll(insert.getAggregateOperand());
  const Values member = GetAll(insert.getInsertedValueOperand());
  if (!ok()) return;
  std::ranges::copy(member,
                    leaves.begin() + types_.FirstLeaf(*insert.getType(), insert.getIndices()));
  SetAll(insert, leaves);
}

}  // namespace chaindag::importer
