// Holds the builder to account: did it make the nodes that each request calls for?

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
