#ifndef CHAINDAG_DAG_STATUS_H_
#define CHAINDAG_DAG_STATUS_H_

#include "absl/status/status.h"

// Leaves the enclosing function with the status of `expression`, unless that is OK.
#define CHAINDAG_RETURN_IF_ERROR(expression)                                \
  do {                                                                      \
    if (absl::Status chaindag_status = (expression); !chaindag_status.ok()) \
      return chaindag_status;                                               \
  } while (false)

#endif  // CHAINDAG_DAG_STATUS_H_
