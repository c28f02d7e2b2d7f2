chaindag_program(chaindag-tblgen SOURCES tblgen_main.cc LIBRARIES chaindag::target chaindag_llvm)
chaindag_publish(chaindag-tblgen chaindag-tblgen)

set(backends chaindag::avr chaindag::riscv chaindag::systemz chaindag::thumb chaindag::x86_64)

chaindag_program(chaindag SOURCES chaindag_main.cc LIBRARIES chaindag::driver ${backends})
chaindag_quick_start(chaindag)
# Other builds keep the usual allocator, which the sanitizers watch.
target_sources(chaindag PRIVATE $<$<CONFIG:Release>:operator_new.cc>)
chaindag_publish(chaindag chaindag)

# The plugin must share its LLVM with clang, which takes an LLVM that is a shared library.
if(CHAINDAG_BUILD_PLUGIN AND LLVM_LINK_LLVM_DYLIB)
  add_library(chaindag-plugin MODULE plugin.cc plugin_options.cc)
  # That library comes first, so the linker finds no use for LLVM's static ones.
  target_link_libraries(chaindag-plugin PRIVATE LLVM chaindag::driver chaindag::importer ${backends}
                        chaindag_llvm)
  target_link_options(chaindag-plugin PRIVATE LINKER:--exclude-libs,ALL LINKER:--no-undefined)
  target_include_directories(chaindag-plugin PRIVATE ${PROJECT_SOURCE_DIR}/driver)
  target_compile_definitions(chaindag-plugin PRIVATE CHAINDAG_VERSION="${PROJECT_VERSION}")
  set_target_properties(chaindag-plugin PROPERTIES PREFIX ""
                        LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
  chaindag_warnings(chaindag-plugin)
  chaindag_publish(chaindag-plugin chaindag-plugin)
endif()
