// The back end for s390x Linux, on z13 and later.

#ifndef CHAINDAG_SYSTEMZ_BACKEND_H_
#define CHAINDAG_SYSTEMZ_BACKEND_H_

#include "chaindag/codegen/backend.h"

namespace chaindag::systemz {

BackendEntry Entry();

}  // namespace chaindag::systemz

#endif  // CHAINDAG_SYSTEMZ_BACKEND_H_
