#include "function/operators.h"

#include <algorithm>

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

bool IsCostly(Opcode opcode) {
  return opcode == Opcode::kMul || IsDivision(opcode) || IsShift(opcode);
}

Value ImportBinary(ValueMap& values, Opcode opcode, const llvm::Operator& op) {
  Builder& builder = values.builder();
  const Value a = values.Get(op.getOperand(0));
  const Value b = values.Get(op.getOperand(1));
  if (a.type().is_vector() && IsCostly(opcode)) {
    values.Require(CheckCostlyArithmetic(a.type()));
    if (!values.ok()) return a;
  }
  if ((opcode == Opcode::kSDiv || opcode == Opcode::kUDiv) &&
      llvm::cast<llvm::PossiblyExactOperator>(op).isExact()) {
    return builder.ExactDivide(opcode, a, b);
  }
  // As a sum it can become part of an address. A wider sum would carry between its parts.
  const auto* bitwise_or =
      llvm::dyn_cast<llvm::PossiblyDisjointInst>(static_cast<const llvm::User*>(&op));
  if (bitwise_or != nullptr && bitwise_or->isDisjoint() &&
      a.type().element_bits() <= builder.pointer_type().bits()) {
    return builder.Add(a, b);
  }
  return builder.Binary(opcode, a, b);
}

Value ImportConversion(ValueMap& values, Opcode opcode, const llvm::Operator& op) {
  const Value operand = values.Get(op.getOperand(0));
  const Type type = values.TypeOf(op.getType());
  if (opcode != Opcode::kBitcast && type.is_float() != operand.type().is_float())
    values.Require(CheckCostlyArithmetic(type.is_float() ? operand.type() : type));
  return values.ok() ? values.builder().Convert(opcode, operand, type)
                     : values.builder().Undef(type);
}

Value ImportCompare(ValueMap& values, const CmpInst& compare) {
  Builder& builder = values.builder();
  const Value a = values.Get(compare.getOperand(0));
  const Value b = values.Get(compare.getOperand(1));
  if (const std::optional<Cond> cond = CondOf(compare.getPredicate())) {
    return builder.Compare(*cond, a, b);
  }
  return builder.Constant(values.TypeOf(compare.getType()),
                          compare.getPredicate() == CmpInst::FCMP_TRUE);
}

// The constant part comes last, where address modes and alias analysis look for it.
Value ImportAddress(ValueMap& values, const llvm::GEPOperator& gep) {
  Builder& builder = values.builder();
  const Type type = values.TypeOf(gep.getType());
  const llvm::Type& source = *gep.getSourceElementType();
  if (source.isAggregateType()) values.Require(values.types().CheckNesting(source));
  if (!values.ok() || source.isScalableTy()) {
    if (values.ok()) values.Require(UnsupportedType(source));
    return builder.Undef(type);
  }
  Value address = builder.Splat(type, values.Get(gep.getPointerOperand()));
  uint64_t offset = 0;
  for (auto step = llvm::gep_type_begin(gep); step != llvm::gep_type_end(gep); ++step) {
    const llvm::Value* index = step.getOperand();
    if (llvm::StructType* structure = step.getStructTypeOrNull()) {
      const uint64_t field = llvm::cast<llvm::Constant>(index)->getUniqueInteger().getZExtValue();
      offset += values.layout().getStructLayout(structure)->getElementOffset(field).getFixedValue();
      continue;
    }
    const uint64_t stride = step.getSequentialElementStride(values.layout()).getFixedValue();
    if (const auto* constant = llvm::dyn_cast<llvm::ConstantInt>(index)) {
      offset += stride * constant->getValue().sextOrTrunc(64).getZExtValue();
      continue;
    }
    // a[i | 1] becomes a[i] plus a constant, so that the copies of an unrolled loop's body share
    // i * stride. That pays only where no address mode has the stride.
    if (const auto* sum = llvm::dyn_cast<llvm::PossiblyDisjointInst>(index);
        sum != nullptr && sum->isDisjoint() &&
        (stride > builder.target().max_scale() || !llvm::isPowerOf2_64(stride)) &&
        sum->getType()->isIntegerTy(type.element_bits())) {
      if (const auto* constant = llvm::dyn_cast<llvm::ConstantInt>(sum->getOperand(1))) {
        offset += stride * constant->getZExtValue();
        index = sum->getOperand(0);
      }
    }
    Value scaled = values.Get(index);
    scaled = builder.Resize(Opcode::kSext, scaled, scaled.type().WithElement(type.element()));
    if (stride != 1) scaled = builder.Binary(Opcode::kMul, scaled, static_cast<int64_t>(stride));
    address = builder.Add(address, builder.Splat(type, scaled));
  }
  if (offset == 0) return address;
  return builder.Binary(Opcode::kAdd, address, static_cast<int64_t>(offset));
}

Value ImportShuffle(ValueMap& values, const llvm::Operator& shuffle) {
  Builder& builder = values.builder();
  const llvm::User* user = &shuffle;
  const auto* instruction = llvm::dyn_cast<llvm::ShuffleVectorInst>(user);
  const llvm::ArrayRef<int> mask = instruction != nullptr
                                       ? instruction->getShuffleMask()
                                       : llvm::cast<llvm::ConstantExpr>(user)->getShuffleMask();
  const Type type = values.TypeOf(shuffle.getType());
  const Value sources[] = {values.Get(shuffle.getOperand(0)), values.Get(shuffle.getOperand(1))};
  if (!values.ok()) return builder.Undef(type);
  const unsigned width = sources[0].type().lanes();
  Lanes lanes;
  for (const int lane : mask) {
    lanes.push_back(lane < 0 ? builder.Undef(type.element())
                             : builder.Lane(sources[lane / width], lane % width));
  }
  return builder.BuildVector(lanes);
}

}  // namespace

std::optional<Cond> ImportPredicate(CmpInst::Predicate predicate) { return CondOf(predicate); }

Value ImportOperator(ValueMap& values, const llvm::Operator& op) {
  Builder& builder = values.builder();
  if (const std::optional<Opcode> opcode = BinaryOpcode(op.getOpcode())) {
    return ImportBinary(values, *opcode, op);
  }
  if (const std::optional<Opcode> opcode = ConversionOpcode(op.getOpcode())) {
    return ImportConversion(values, *opcode, op);
  }
  switch (op.getOpcode()) {
    case Instruction::GetElementPtr:
      return ImportAddress(values, llvm::cast<llvm::GEPOperator>(op));
    case Instruction::ICmp:
    case Instruction::FCmp:
      return ImportCompare(values, *llvm::cast<CmpInst>(static_cast<const llvm::User*>(&op)));
    case Instruction::AddrSpaceCast:
    case Instruction::IntToPtr:
    case Instruction::PtrToAddr:
    case Instruction::PtrToInt:
      return builder.Resize(Opcode::kZext, values.Get(op.getOperand(0)),
                            values.TypeOf(op.getType()));
    case Instruction::FNeg:
      return builder.Unary(Opcode::kFNeg, values.Get(op.getOperand(0)));
    case Instruction::ExtractElement: {
      const Value vector = values.Get(op.getOperand(0));
      return builder.ExtractElement(vector, values.Get(op.getOperand(1)));
    }
    case Instruction::InsertElement: {
      const Value vector = values.Get(op.getOperand(0));
      const Value element = values.Get(op.getOperand(1));
      return builder.InsertElement(vector, element, values.Get(op.getOperand(2)));
    }
    case Instruction::ShuffleVector:
      return ImportShuffle(values, op);
    default:
      values.Refuse(Instruction::getOpcodeName(op.getOpcode()));
      return builder.Undef(i8);
  }
}

void ImportSelect(ValueMap& values, const llvm::SelectInst& select) {
  const Value condition = values.Get(select.getCondition());
  Values results = values.GetAll(select.getTrueValue());
  const Values otherwise = values.GetAll(select.getFalseValue());
  for (size_t i = 0; i < results.size(); ++i) {
    results[i] = values.builder().Select(condition, results[i], otherwise[i]);
  }
  values.SetAll(select, results);
}

void ImportFreeze(ValueMap& values, const llvm::FreezeInst& freeze) {
  Values results = values.GetAll(freeze.getOperand(0));
  for (Value& result : results) result = values.builder().Freeze(result);
  values.SetAll(freeze, results);
}

void ImportExtractValue(ValueMap& values, const llvm::ExtractValueInst& extract) {
  const llvm::Value* aggregate = extract.getAggregateOperand();
  const absl::Span<const Value> stored = values.StoredLeaves(*aggregate);
  const Values constants = stored.empty() ? values.GetAll(aggregate) : Values();
  if (!values.ok()) return;
  const size_t first = values.types().FirstLeaf(*aggregate->getType(), extract.getIndices());
  const auto member = (stored.empty() ? absl::MakeConstSpan(constants) : stored)
                          .subspan(first, values.types().CountLeaves(*extract.getType()));
  values.SetAll(extract, Values(member.begin(), member.end()));
}

// A chain of these fills one aggregate in place. A copy for each would be quadratic.
void ImportInsertValue(ValueMap& values, const llvm::InsertValueInst& insert) {
  const llvm::Value& aggregate = *insert.getAggregateOperand();
  if (llvm::isa<llvm::InsertValueInst>(aggregate) && aggregate.hasOneUse() &&
      !values.StoredLeaves(aggregate).empty()) {
    values.MoveLeaves(aggregate, insert);
  } else {
    values.SetAll(insert, values.GetAll(&aggregate));
  }
  const Values member = values.GetAll(insert.getInsertedValueOperand());
  if (!values.ok()) return;
  const size_t first = values.types().FirstLeaf(*insert.getType(), insert.getIndices());
  std::ranges::copy(member, values.StoredLeaves(insert).begin() + first);
}

}  // namespace chaindag::importer
