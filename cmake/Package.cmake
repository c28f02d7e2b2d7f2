# Installs what the folders have published, with a CMake package that can be moved.

include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

get_property(published GLOBAL PROPERTY CHAINDAG_PUBLISHED)
get_property(header_dirs GLOBAL PROPERTY CHAINDAG_HEADER_DIRS)
set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/chaindag)

set_target_properties(chaindag_llvm PROPERTIES EXPORT_NAME _llvm)
install(TARGETS ${published} chaindag_llvm EXPORT chaindag
        LIBRARY DESTINATION ${CMAKE_INSTALL_LIBDIR} INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(DIRECTORY ${header_dirs} TYPE INCLUDE)
install(FILES LICENSE README.md CHANGELOG.md TYPE DOC)
install(DIRECTORY docs examples TYPE DOC USE_SOURCE_PERMISSIONS PATTERN build EXCLUDE)
install(SCRIPT cmake/InstallLinkedFiles.cmake)
install(CODE "chaindag_install_linked_files([[${PROJECT_SOURCE_DIR}]] [[${CMAKE_INSTALL_DOCDIR}]])")

install(EXPORT chaindag NAMESPACE chaindag:: FILE chaindag-targets.cmake DESTINATION ${package_dir})
configure_package_config_file(cmake/chaindag-config.cmake.in package/chaindag-config.cmake
                              INSTALL_DESTINATION ${package_dir} PATH_VARS CMAKE_INSTALL_INCLUDEDIR
                              NO_SET_AND_CHECK_MACRO)
write_basic_package_version_file(package/chaindag-config-version.cmake
                                 COMPATIBILITY AnyNewerVersion)
install(FILES ${PROJECT_BINARY_DIR}/package/chaindag-config.cmake
              ${PROJECT_BINARY_DIR}/package/chaindag-config-version.cmake
              cmake/AddBackend.cmake cmake/LlvmHint.cmake
        DESTINATION ${package_dir})

# Builds all that is installed, without the tests.
add_custom_target(chaindag_package)
add_dependencies(chaindag_package ${published})

if(PROJECT_IS_TOP_LEVEL)
  set(CPACK_GENERATOR TGZ)
  set(CPACK_SOURCE_GENERATOR TGZ)
  set(CPACK_SOURCE_IGNORE_FILES "/\\.git(/|$)" "/build(-[a-z]+)?/" "/__pycache__/" "/\\.[a-z_]*cache/")
  set(CPACK_VERBATIM_VARIABLES ON)
  include(CPack)
endif()
