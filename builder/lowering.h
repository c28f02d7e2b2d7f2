// The builder's upper half: what an expansion works with.
//
// An operation that the target lacks is written once, with the builder's own public calls and for
// any width. Those calls legalise in turn, so only the basic operations ever see a value's parts:
//
//     Builder::Binary(kSMin, i64)  ──▶  Compare and Select  ──▶  DagWriter: nodes on two i32
//
// Each folder implements some of Builder's calls, and its header says what it offers the others:
//
//     simplify/   folding, known bits, and the parts of a value; it needs only a Dag
//     scalar/     integers and floats
//     vector/     vectors, in registers or lane by lane
//     memory/     loads, stores, atomics and the stack
//     calls/      arguments, calls and inline assembly
//     control/    branches, phis and variables
//     custom/     the nodes, lowerings and combines that a back end adds
//     debug/      what a debugger is told of types and variables

#ifndef CHAINDAG_BUILDER_LOWERING_H_
#define CHAINDAG_BUILDER_LOWERING_H_

#include "absl/container/flat_hash_set.h"
#include "call_check.h"
#include "chaindag/builder/builder.h"
#include "control/variables.h"
#include "custom/custom.h"
#include "dag_writer.h"
#include "memory/store_merging.h"
#include "simplify/freezer.h"
#include "vector/masks.h"
#include "vector/origins.h"
#include "vector/packed_vectors.h"

namespace chaindag {

class Lowering : public DagWriter {
 public:
  Lowering(Builder& owner, const Target& machine, const LoweringHooks& machine_hooks,
           Module& module, ChainPolicy& chain_policy)
      : DagWriter(machine, machine_hooks, module, chain_policy),
        builder(owner),
        vectors(*this),
        origins(*this),
        masks(*this),
        stores(*this),
        freezer(dag, machine),
        custom(*this),
        variables(*this) {}

  // Forgets the last function. The tables that are indexed by its nodes keep their storage.
  void Reset(const Signature& signature, const FunctionOptions& options) {
    function = {
        .options = options, .signature = signature, .status = custom.status(), .is_open = true};
    if (options.oracle == nullptr) function.options.oracle = &basic_oracle_;
    parts.Clear();
    if (options.assume_valid_ssa) function.unchecked_stamp = parts.stamp();
    nodes.known().Clear();
    vectors.Clear();
    origins.Clear();
    masks.Clear();
    freezer.Clear();
    variables.Clear();
  }

  Builder& builder;  // For expansions. Nothing in this class or its base calls it.
  PackedVectors vectors;
  VectorOrigins origins;
  VectorMasks masks;
  StoreMerger stores;
  Freezer freezer;
  CustomOperations custom;
  Variables variables;
  absl::flat_hash_set<SymbolId> bound_labels;  // In all functions so far.

 private:
  BasicOracle basic_oracle_;
};

}  // namespace chaindag

#endif  // CHAINDAG_BUILDER_LOWERING_H_
