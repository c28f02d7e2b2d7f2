# Runs at install time. Copies each file or folder that a page of the manual links to from
# `source_dir` to the same place under `doc_dir`, so that the links work in the package.

cmake_policy(VERSION 3.24)

function(chaindag_install_linked_files source_dir doc_dir)
  cmake_path(ABSOLUTE_PATH doc_dir BASE_DIRECTORY "${CMAKE_INSTALL_PREFIX}")
  set(pages README.md CHANGELOG.md)
  file(GLOB_RECURSE more RELATIVE "${source_dir}"
      "${source_dir}/docs/*.md" "${source_dir}/examples/*.md")
  list(APPEND pages ${more})
  set(done ${pages})
  while(pages)
    list(POP_FRONT pages page)
    cmake_path(GET page PARENT_PATH folder)
    file(READ "${source_dir}/${page}" text)
    string(REPLACE "](" "<link>" text "${text}") # A bracket would upset CMake's lists.
    string(REGEX MATCHALL "<link>[-A-Za-z0-9_./]+" links "${text}")
    list(TRANSFORM links REPLACE "<link>|/$" "")
    foreach(link IN LISTS links)
      cmake_path(APPEND folder "${link}" OUTPUT_VARIABLE path)
      cmake_path(NORMAL_PATH path)
      if(path IN_LIST done OR path MATCHES "^(docs|examples|[./])"
          OR NOT EXISTS "${source_dir}/${path}")
        continue()
      endif()
      list(APPEND done "${path}")
      cmake_path(GET path PARENT_PATH destination)
      file(INSTALL "${source_dir}/${path}" DESTINATION "${doc_dir}/${destination}" MESSAGE_NEVER
           PATTERN __pycache__ EXCLUDE)
      # A page that comes along has links of its own.
      file(GLOB_RECURSE more RELATIVE "${source_dir}" "${source_dir}/${path}/*.md")
      list(APPEND pages ${more})
      if(path MATCHES "[.]md$")
        list(APPEND pages "${path}")
      endif()
    endforeach()
  endwhile()
  set(CMAKE_INSTALL_MANIFEST_FILES "${CMAKE_INSTALL_MANIFEST_FILES}" PARENT_SCOPE)
endfunction()
