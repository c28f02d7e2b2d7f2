chaindag_layer(importer
  SOURCES calls.cc constants.cc control_flow.cc countdowns.cc expansions.cc function_importer.cc
          importer.cc initializer.cc inline_asm.cc intrinsics.cc known_requests.cc
          late_constants.cc llvm_oracle.cc math_intrinsics.cc memory.cc
          operators.cc positions.cc refusals.cc size_limits.cc stack_protection.cc
          source_lines.cc symbol_table.cc type_map.cc
          vector_intrinsics.cc warnings.cc
  PUBLIC chaindag::codegen
  PRIVATE chaindag::builder chaindag_llvm LLVMAnalysis LLVMCore absl::flat_hash_set)
