// The constrained intrinsics, which stand for float operations under -frounding-math and
// `#pragma STDC FENV_ACCESS`.

#ifndef CHAINDAG_IMPORTER_FUNCTION_STRICT_FLOATS_H_
#define CHAINDAG_IMPORTER_FUNCTION_STRICT_FLOATS_H_

#include "function/value_map.h"
#include "llvm/IR/IntrinsicInst.h"

namespace chaindag::importer {

Value ImportConstrained(ValueMap& values, const llvm::ConstrainedFPIntrinsic& call);

}  // namespace chaindag::importer

#endif  // CHAINDAG_IMPORTER_FUNCTION_STRICT_FLOATS_H_
