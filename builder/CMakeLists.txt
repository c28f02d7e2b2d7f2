chaindag_layer(builder
  SOURCES adjacent_accesses.cc atomics.cc bit_operations.cc block_memory.cc branches.cc builder.cc
          canary.cc chain_policy.cc compares.cc conversions.cc division.cc float_conversions.cc
          floats.cc freezer.cc inline_asm.cc integers.cc known_bits.cc load_combining.cc lowering.cc
          lowering_hooks.cc memory.cc packed_vectors.cc parsed_function.cc parts.cc simplifier.cc
          stack.cc store_merging.cc switch.cc vector_arithmetic.cc vector_conversions.cc
          vector_masks.cc vectors.cc wide_integers.cc
          calls/arguments.cc calls/assigned_signature.cc calls/assignment.cc calls/calls.cc
          calls/convention.cc calls/pieces.cc
  PUBLIC chaindag::alias chaindag::target
  PRIVATE chaindag_llvm)
