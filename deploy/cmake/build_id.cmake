# Defines the library vix_build_id, which implements proto/build_id.h. Include it after the components, whose flags and
# packages it reads. The build runs this same file as a script, to hash the sources whenever one changes.

if(CMAKE_SCRIPT_MODE_FILE)
  function(hash_files out seed)
    foreach(path IN LISTS ARGN)
      file(SHA256 "${path}" hash)
      string(APPEND seed "\n${hash} ${path}")
    endforeach()
    string(SHA256 hash "${seed}")
    string(SUBSTRING "${hash}" 0 16 hash)
    set(${out} "${hash}" PARENT_SCOPE)
  endfunction()

  include("${INPUTS}")
  hash_files(results_id "${toolchain}" ${result_sources})
  hash_files(build_id "${results_id}" ${other_sources})
  file(WRITE "${OUTPUT}" "#include \"proto/build_id.h\"

const char* vix::Version() { return \"${version}\"; }
const char* vix::ResultsId() { return \"${results_id}\"; }
const char* vix::BuildId() { return \"${build_id}\"; }
")
  return()
endif()

# The sources under the folders that follow OUT. Their paths are relative, so every checkout gets the same ids.
function(vix_list_sources out)
  set(patterns "")
  foreach(folder IN LISTS ARGN)
    foreach(name *.cc *.h *.proto *.json CMakeLists.txt)
      list(APPEND patterns "${folder}/${name}")
    endforeach()
  endforeach()
  file(GLOB_RECURSE paths CONFIGURE_DEPENDS RELATIVE "${PROJECT_SOURCE_DIR}" ${patterns})
  list(FILTER paths EXCLUDE REGEX "/node_modules/")
  set(${out} "${paths}" PARENT_SCOPE)
endfunction()

block()
  set(result_folders kernel worker/formats worker/jobs)
  vix_list_sources(result_sources ${result_folders} worker/runner proto/vix proto/catalogue)
  vix_list_sources(other_sources client platform proto server storage worker)

  string(TOUPPER "${CMAKE_BUILD_TYPE}" type)
  get_directory_property(options COMPILE_OPTIONS)
  get_directory_property(definitions COMPILE_DEFINITIONS)
  # Warnings and sanitizers change no result, so a sanitized server works with ordinary workers.
  list(FILTER options EXCLUDE REGEX "-W")
  list(REMOVE_ITEM options ${VIX_SANITIZER_FLAGS})
  set(toolchain ${CMAKE_CXX_COMPILER_ID} ${CMAKE_CXX_COMPILER_VERSION} ${CMAKE_CXX_FLAGS} ${CMAKE_CXX_FLAGS_${type}}
                ${options} ${definitions})
  get_property(packages GLOBAL PROPERTY PACKAGES_FOUND)
  list(SORT packages)
  foreach(folder IN LISTS result_folders)
    foreach(package IN LISTS packages)
      get_directory_property(version DIRECTORY "${folder}" DEFINITION ${package}_VERSION)
      if(version)
        list(APPEND toolchain "${package}=${version}")
      endif()
    endforeach()
  endforeach()

  set(inputs "${PROJECT_BINARY_DIR}/generated/build_id_inputs.cmake")
  set(output "${PROJECT_BINARY_DIR}/generated/build_id.cc")
  file(CONFIGURE OUTPUT "${inputs}" @ONLY CONTENT [=[
set(version "@PROJECT_VERSION@")
set(toolchain [[@toolchain@]])
set(result_sources [[@result_sources@]])
set(other_sources [[@other_sources@]])
]=])
  add_custom_command(
    OUTPUT "${output}"
    COMMAND "${CMAKE_COMMAND}" "-DINPUTS=${inputs}" "-DOUTPUT=${output}" -P "${CMAKE_CURRENT_LIST_FILE}"
    WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}"
    DEPENDS "${inputs}" "${CMAKE_CURRENT_LIST_FILE}" ${result_sources} ${other_sources}
    COMMENT "Hashing the sources"
    VERBATIM)
  add_library(vix_build_id STATIC "${output}")
  vix_expose_headers(vix_build_id proto)
endblock()
