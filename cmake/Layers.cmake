# The functions that declare our libraries and programs.

set(CHAINDAG_VOCABULARY_DIR ${PROJECT_SOURCE_DIR}/target/include)
set_property(GLOBAL PROPERTY CHAINDAG_VOCABULARY_DIR ${CHAINDAG_VOCABULARY_DIR})

function(chaindag_warnings target)
  if(PROJECT_IS_TOP_LEVEL)
    # GCC 12 takes the spare room in an absl::InlinedVector for a read of uninitialised memory.
    target_compile_options(${target} PRIVATE -Wall -Wextra -Wno-missing-field-initializers
                           $<$<CXX_COMPILER_ID:GNU>:-Wno-maybe-uninitialized>)
  endif()
endfunction()

# The plugin links the same libraries as the tool. With these options their functions are still
# called directly and inlined, and the linker turns loads from the GOT back into addresses.
function(chaindag_position_independent target)
  if(CHAINDAG_BUILD_PLUGIN)
    set_target_properties(${target} PROPERTIES POSITION_INDEPENDENT_CODE ON
                          VISIBILITY_INLINES_HIDDEN ON)
    target_compile_options(${target} PRIVATE -fno-semantic-interposition)
  endif()
endfunction()

# Makes TARGET part of the package, where it is called chaindag::NAME.
function(chaindag_publish target name)
  get_target_property(type ${target} TYPE)
  if(type STREQUAL "EXECUTABLE")
    add_executable(chaindag::${name} ALIAS ${target})
  else()
    add_library(chaindag::${name} ALIAS ${target})
  endif()
  set_target_properties(${target} PROPERTIES EXPORT_NAME ${name})
  set_property(GLOBAL APPEND PROPERTY CHAINDAG_PUBLISHED ${target})
  if(NOT PROJECT_IS_TOP_LEVEL AND NOT CHAINDAG_INSTALL)
    # A parent project builds only what it uses.
    set_target_properties(${target} PROPERTIES EXCLUDE_FROM_ALL ON)
  endif()
endfunction()

# chaindag_layer(NAME [DESCRIPTION FILE.td] SOURCES ... [PUBLIC libraries...] [PRIVATE libraries...])
#
# Declares the library chaindag::NAME. Only its include/ folder is visible to those who link it.
# With a description it is a back end, whose tables are in the namespace chaindag::NAME.
function(chaindag_layer name)
  cmake_parse_arguments(arg "" "DESCRIPTION" "SOURCES;PUBLIC;PRIVATE" ${ARGN})
  set(target chaindag_${name})
  if(arg_DESCRIPTION)
    chaindag_add_backend(${target} DESCRIPTION ${arg_DESCRIPTION} NAMESPACE chaindag::${name}
                         SOURCES ${arg_SOURCES})
  else()
    add_library(${target} STATIC ${arg_SOURCES})
  endif()
  target_include_directories(${target} PUBLIC
                             $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)
  target_compile_features(${target} PUBLIC cxx_std_20)
  target_link_libraries(${target} PUBLIC ${arg_PUBLIC} PRIVATE ${arg_PRIVATE})
  chaindag_warnings(${target})
  chaindag_position_independent(${target})
  if("LLVMCore" IN_LIST arg_PRIVATE)
    chaindag_use_header_set(${target} ir)
  else()
    chaindag_use_header_set(${target} core)
  endif()
  chaindag_publish(${target} ${name})
  set_property(GLOBAL APPEND PROPERTY CHAINDAG_LAYERS ${target})
  set_property(GLOBAL APPEND PROPERTY CHAINDAG_HEADER_DIRS ${CMAKE_CURRENT_SOURCE_DIR}/include/)
endfunction()

# chaindag_program(NAME SOURCES ... LIBRARIES ...)
#
# Declares a program that lands in the build's bin/ folder.
function(chaindag_program name)
  cmake_parse_arguments(arg "" "" "SOURCES;LIBRARIES" ${ARGN})
  add_executable(${name} ${arg_SOURCES})
  target_link_libraries(${name} PRIVATE ${arg_LIBRARIES})
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
  chaindag_warnings(${name})
endfunction()

# Loading Abseil's thirty shared libraries takes a tenth as long as compiling a small module. This
# links the archives that lie beside them, where there are some, and leaves little to relocate.
function(chaindag_quick_start target)
  get_target_property(is_imported absl::status IMPORTED)
  if(NOT is_imported)
    return()
  endif()
  get_target_property(library absl::status LOCATION)
  cmake_path(REPLACE_FILENAME library "libabsl_*.a" OUTPUT_VARIABLE pattern)
  file(GLOB archives ${pattern})
  if(NOT archives)
    return()
  endif()
  # As one group with our layers, they come before the shared ones, which then go unused.
  get_property(group GLOBAL PROPERTY CHAINDAG_LAYERS)
  list(APPEND group ${archives})
  list(JOIN group "," group)
  target_link_libraries(${target} PRIVATE "$<LINK_GROUP:RESCAN,${group}>")
  target_link_options(${target} PRIVATE -no-pie -static-libstdc++ -static-libgcc
                      LINKER:--as-needed,--gc-sections)
  # LLVM's archives bring debug information that valgrind 3.19 gives up on.
  target_link_options(${target} PRIVATE $<$<CONFIG:Release>:LINKER:--strip-debug>)
endfunction()
