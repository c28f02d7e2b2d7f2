// The accumulator machine, with a convention that gives a byte a whole pair.

#define PROMOTING
include "accumulator.td"
