chaindag_layer(codegen
  SOURCES asm_size.cc asm_text.cc backend.cc block_layout.cc compiler.cc constant_hoisting.cc debug_writer.cc
          extra_patterns.cc frame_lowering.cc function_writer.cc literal_reach.cc module_writer.cc
          placement.cc predicate_runs.cc predication.cc redundant_moves.cc sections.cc slot_sharing.cc
          standard_frames.cc tail_sharing.cc tracer.cc
  PUBLIC chaindag::builder chaindag::isel chaindag::sched
  PRIVATE chaindag::check chaindag::regalloc chaindag_llvm absl::btree)
