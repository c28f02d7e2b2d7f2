chaindag_layer(builder
  SOURCES builder.cc call_check.cc chain_policy.cc dag_writer.cc lowering_hooks.cc
          parsed_function.cc
          simplify/freezer.cc simplify/known_bits.cc simplify/multiword.cc simplify/pairs.cc
          simplify/parts.cc simplify/simplifier.cc
          scalar/bit_operations.cc scalar/compares.cc scalar/constants.cc scalar/conversions.cc
          scalar/division.cc scalar/float_classes.cc scalar/float_conversions.cc
          scalar/float_extremes.cc scalar/floats.cc scalar/integers.cc scalar/maths.cc
          scalar/saturation.cc scalar/strict_floats.cc scalar/wide_integers.cc
          vector/accesses.cc vector/arithmetic.cc vector/conversions.cc vector/lanes.cc
          vector/masks.cc vector/origins.cc vector/packed_vectors.cc vector/products.cc
          vector/reductions.cc vector/registers.cc vector/resizing.cc vector/shifts.cc
          memory/accesses.cc memory/adjacent_accesses.cc memory/atomics.cc memory/block_memory.cc
          memory/load_combining.cc memory/masked_accesses.cc memory/stack.cc
          memory/store_merging.cc
          calls/arguments.cc calls/assigned_signature.cc calls/assignment.cc calls/calls.cc
          calls/canary.cc calls/convention.cc calls/inline_asm.cc calls/pieces.cc
          calls/builtin_jumps.cc calls/preserved_registers.cc calls/profiler.cc
          calls/wide_asm_operands.cc
          control/branches.cc control/dominators.cc control/exceptions.cc control/frontiers.cc
          control/phi_placement.cc control/phis.cc control/ssa_checks.cc control/switch.cc
          control/variables.cc
          debug/debug_types.cc debug/notes.cc
          custom/hooks.cc custom/target_nodes.cc
  PUBLIC chaindag::alias chaindag::target
  PRIVATE chaindag_llvm)
target_include_directories(chaindag_builder PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
