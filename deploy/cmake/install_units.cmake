# Run by `cmake --install`, since only then is the prefix known. Installs the units with the programs' paths in BINDIR.

cmake_path(ABSOLUTE_PATH CMAKE_INSTALL_PREFIX OUTPUT_VARIABLE prefix BASE_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")
cmake_path(ABSOLUTE_PATH BINDIR BASE_DIRECTORY "${prefix}/" NORMALIZE OUTPUT_VARIABLE programs)
string(REPLACE "%" "%%" programs "${programs}")
foreach(name vixserver.service vixworker@.service)
  set(source "${CMAKE_CURRENT_LIST_DIR}/../systemd/${name}")
  # This records the file in the manifest, and gives it its mode.
  file(INSTALL "${source}" DESTINATION "${prefix}/lib/systemd/system")
  if(NOT programs STREQUAL "/usr/bin")
    string(REGEX MATCH "^[a-z]+" program "${name}")
    file(READ "${source}" unit)
    string(REPLACE "=/usr/bin/${program}" "=\"${programs}/${program}\"" unit "${unit}")
    file(WRITE "$ENV{DESTDIR}${prefix}/lib/systemd/system/${name}" "${unit}")
  endif()
endforeach()
