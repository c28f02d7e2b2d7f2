// Flags cannot be loaded or stored. So a probe makes them with a compare or an addition, and looks
// at them through the conditions that the builder may ask of them.

#ifndef CHAINDAG_SELFTEST_PROBES_FLAGS_H_
#define CHAINDAG_SELFTEST_PROBES_FLAGS_H_

#include <string>
#include <vector>

#include "probes/chooser.h"
#include "probes/scaffold.h"

namespace chaindag::selftest {

// Those that the machine has, and that mean something after the node which gives these flags.
std::vector<Cond> ConditionsOn(const Scaffold& scaffold, ValueId flags);

// Flags from new inputs, by a compare, addc or subc. It is at `type` if the machine has it there.
// None if it has it nowhere.
ValueId MakeFlags(Scaffold& scaffold, Opcode producer, Type type);
// The node whose flags answer the condition.
Opcode ProducerFor(Cond cond, Chooser& chooser);
// The type that a plain compare takes when it writes this class's flags, or none.
Type ComparedInto(const Target& target, ClassId flags_class);

// Makes an output of whether the condition holds, without a branch.
// Returns the condition in words.
std::string OutputCondition(Scaffold& scaffold, Cond cond, ValueId flags);
// Makes outputs of the flags, in one of several ways. Returns which, in words.
std::string OutputFlags(Scaffold& scaffold, ValueId flags, Chooser& chooser);

}  // namespace chaindag::selftest

#endif  // CHAINDAG_SELFTEST_PROBES_FLAGS_H_
