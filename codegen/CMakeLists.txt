chaindag_layer(codegen
  SOURCES backend.cc compiler.cc extra_patterns.cc own_passes.cc pass_scope.cc pipeline.cc
          settings.cc symbol_checks.cc
          before_ra/constant_hoisting.cc before_ra/predicate_runs.cc before_ra/sinking.cc
          before_ra/slot_sharing.cc
          after_ra/peepholes.cc after_ra/predication.cc after_ra/redundant_moves.cc
          blocks/block_order.cc blocks/branch_folding.cc blocks/jump_removal.cc
          blocks/jump_threading.cc blocks/tail_duplication.cc blocks/tail_sharing.cc
          blocks/unreachable_blocks.cc
          coverage/coverage.cc coverage/operations.cc coverage/prober.cc
          debug/definitions.cc debug/displaced_stores.cc debug/local_values.cc
          debug/location_walk.cc debug/locator.cc debug/value_places.cc debug/variable_tracker.cc
          frame/debugger_rules.cc frame/frame_lowering.cc frame/shrink_wrapping.cc
          frame/stack_probes.cc frame/standard_frames.cc
          loops/abilities.cc loops/expenses.cc loops/plan.cc loops/rewriter.cc loops/simple_loops.cc
          loops/strength_reduction.cc loops/sum.cc loops/survey.cc
          place/asm_size.cc place/branch_targets.cc place/delay_slots.cc place/literal_reach.cc
          place/placement.cc
          trace/annotator.cc trace/graphs.cc trace/listings.cc trace/loops.cc trace/tracer.cc
  PUBLIC chaindag::builder chaindag::emit chaindag::isel chaindag::object chaindag::sched
  PRIVATE chaindag::check chaindag::regalloc chaindag_llvm absl::str_format)
target_include_directories(chaindag_codegen PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
