chaindag_layer(target
  SOURCES essentials.cc target.cc transform.cc
          reader/encodings/conflicts.cc reader/encodings/encoding_reader.cc reader/encodings/fields.cc
          reader/encodings/fixups.cc reader/encodings/steps.cc
          reader/description_files.cc reader/error_list.cc reader/expansion_effects.cc
          reader/expansion_reader.cc reader/extension.cc reader/instruction_links.cc
          reader/instruction_reader.cc reader/llvm_spellings.cc reader/machine_reader.cc
          reader/meaning_reader.cc reader/model_reader.cc reader/move_checks.cc reader/node_reader.cc
          reader/operand_checks.cc reader/own_names.cc reader/pattern_checks.cc
          reader/pattern_form.cc reader/pattern_order.cc reader/pattern_reader.cc
          reader/pattern_tree.cc reader/reader.cc reader/records.cc reader/register_reader.cc
          reader/table_writer.cc reader/transform_reader.cc reader/type_inference.cc
  PUBLIC chaindag::dag
  PRIVATE chaindag_llvm LLVMTableGen)
target_include_directories(chaindag_target PRIVATE ${CMAKE_CURRENT_SOURCE_DIR}/reader)
