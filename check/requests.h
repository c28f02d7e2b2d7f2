// Checks the builder: did it make the right nodes for each memory operation that it was asked for?
//
// A *request* is one such call of the builder, and its *pieces* are the operations that came of it.
// What lowering may do depends on the request:
//
//     plain access             anything but drop a store, or weaken the access
//     volatile access          touch each byte once, and in one piece if the machine has the width
//     atomic access            stay one operation, perhaps in a retry loop
//     call, fence, assembly    stay one operation

#ifndef CHAINDAG_CHECK_REQUESTS_H_
#define CHAINDAG_CHECK_REQUESTS_H_

#include "absl/status/status.h"
#include "chaindag/target/target.h"
#include "program.h"

namespace chaindag::check {

// Once this has passed, the program's operations stand for the input's.
absl::Status CheckRequests(const Program& program, const Target& target);

}  // namespace chaindag::check

#endif  // CHAINDAG_CHECK_REQUESTS_H_
