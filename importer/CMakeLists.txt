chaindag_layer(importer
  SOURCES importer.cc known_requests.cc llvm_oracle.cc refusals.cc size_limits.cc type_map.cc
          warnings.cc
          debug/entries.cc debug/formulas.cc debug/positions.cc debug/records.cc debug/types.cc
          module/globals.cc module/initializer.cc module/symbol_table.cc
          function/block_map.cc function/branches.cc function/calls.cc function/countdowns.cc
          function/exceptions.cc function/function_importer.cc function/inline_asm.cc
          function/intrinsics.cc function/late_constants.cc function/math_intrinsics.cc
          function/memory.cc function/operators.cc function/phis.cc function/returned_conditions.cc
          function/signatures.cc
          function/source_lines.cc function/stack_protection.cc function/value_map.cc
          function/entry_options.cc function/lane_intrinsics.cc function/strict_floats.cc
  PUBLIC chaindag::codegen
  PRIVATE chaindag::builder chaindag_llvm LLVMAnalysis LLVMCore absl::flat_hash_set)
target_include_directories(chaindag_importer PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
