#include "function/exceptions.h"

#include <functional>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/EHPersonalities.h"
#include "refusals.h"

namespace chaindag::importer {

absl::StatusOr<SymbolId> PersonalityOf(const llvm::Function& function, SymbolTable& symbols) {
  if (!function.hasPersonalityFn()) return SymbolId();
  const llvm::Constant& personality = *function.getPersonalityFn()->stripPointerCasts();
  const llvm::EHPersonality kind = llvm::classifyEHPersonality(&personality);
  // Those that LLVM knows do nothing in a function without landing pads.
  if (llvm::isNoOpWithoutInvoke(kind) &&
      llvm::none_of(function, std::mem_fn(&llvm::BasicBlock::isEHPad))) {
    return SymbolId();
  }
  const SymbolId symbol = symbols.Find(personality);
  if (symbol && !llvm::isScopedEHPersonality(kind)) return symbol;
  return Unsupported(absl::StrCat("the personality ", Spelling(personality)));
}

SymbolId ExceptionType(ValueMap& values, const llvm::Value& type) {
  const auto* constant = llvm::dyn_cast<llvm::Constant>(type.stripPointerCasts());
  if (constant != nullptr && constant->isNullValue()) return {};
  const SymbolId symbol = constant != nullptr ? values.symbols().Find(*constant) : SymbolId();
  if (!symbol) values.Refuse(absl::StrCat("an exception type that is no global: ", Spelling(type)));
  return symbol;
}

bool Exceptions::HasUsualType(const llvm::Value& pair) {
  const absl::Span<const TypeMap::Leaf> leaves = values_.LeavesOf(pair.getType());
  if (leaves.size() != 2 || leaves[0].type != values_.builder().pointer_type() ||
      leaves[1].type != i32) {
    values_.Refuse(absl::StrCat("an exception of type ", Spelling(*pair.getType()),
                                ", in place of { ptr, i32 }"));
  }
  return values_.ok();
}

Clause Exceptions::ClauseOf(const llvm::Constant& clause) {
  if (!clause.getType()->isArrayTy()) return Clause::Catch(ExceptionType(values_, clause));
  // A list of zeros may be of any length, and has no operands.
  std::vector<SymbolId> types;
  if (clause.isNullValue() && clause.getType()->getArrayNumElements() != 0) types.emplace_back();
  for (const llvm::Value* type : clause.operands()) types.push_back(ExceptionType(values_, *type));
  return Clause::Filter(std::move(types));
}

LandingPad Exceptions::PadOf(const llvm::LandingPadInst& pad) {
  if (const Values known = values_.Find(pad); !known.empty())
    return {blocks_.Find(*pad.getParent()), known[0], known[1]};
  if (!HasUsualType(pad)) return {};
  Clauses clauses;
  for (unsigned i = 0; i < pad.getNumClauses(); ++i) clauses.push_back(ClauseOf(*pad.getClause(i)));
  if (pad.isCleanup()) clauses.push_back(Clause::Cleanup());
  const LandingPad made = values_.builder().AddLandingPad(clauses);
  blocks_.Bind(*pad.getParent(), made.block);
  values_.SetAll(pad, {made.exception, made.selector});
  return made;
}

// The pad's phis get their inputs before the call, and the others after it.
void Exceptions::ImportInvoke(const llvm::InvokeInst& invoke) {
  if (invoke.getIntrinsicID() != llvm::Intrinsic::donothing) {
    if (!invoke.getUnwindDest()->isLandingPad())
      return values_.Refuse("exception handling with funclets");
    const LandingPad pad = PadOf(*invoke.getLandingPadInst());
    if (!values_.ok()) return;
    phis_.Feed(*invoke.getParent(), invoke.getUnwindDest());
    calls_.ImportInvoke(invoke, pad);
    if (!values_.ok()) return;
  }
  phis_.Feed(*invoke.getParent(), invoke.getNormalDest());
  values_.builder().Branch(blocks_.IdOf(invoke.getNormalDest()));
}

void Exceptions::ImportResume(const llvm::ResumeInst& resume) {
  if (!HasUsualType(*resume.getValue())) return;
  const Values pair = values_.GetAll(resume.getValue());
  if (values_.ok()) values_.builder().Resume(pair[0]);
}

}  // namespace chaindag::importer
