# Installs the CMake package: Vix::kernel and Vix::client, with their headers and examples.

include(CMakePackageConfigHelpers)
set(package "${CMAKE_INSTALL_LIBDIR}/cmake/Vix")

# Exports vix_NAME as Vix::NAME, with the libraries that follow, which it links and a user has no need to name.
function(vix_export name)
  set_target_properties(vix_${name} PROPERTIES EXPORT_NAME ${name})
  foreach(library IN LISTS ARGN)
    set_target_properties(${library} PROPERTIES EXPORT_NAME internal_${library})
  endforeach()
  target_compile_features(vix_${name} INTERFACE $<INSTALL_INTERFACE:cxx_std_20>)
  install(TARGETS vix_${name} ${ARGN} EXPORT Vix-${name}
          ARCHIVE DESTINATION "${CMAKE_INSTALL_LIBDIR}/vix" COMPONENT development
          INCLUDES DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}")
  install(EXPORT Vix-${name} NAMESPACE Vix:: DESTINATION "${package}" COMPONENT development)
endfunction()

vix_export(kernel)
# The linker may take a header's function from the user's objects, so it must round there as it does here.
target_compile_options(vix_kernel INTERFACE $<INSTALL_INTERFACE:-ffp-contract=off>)
install(CODE "
  set(ROOT [[${root}]])
  set(INCLUDEDIR [[${CMAKE_INSTALL_INCLUDEDIR}]])
  include([[${CMAKE_CURRENT_LIST_DIR}/install_headers.cmake]])" COMPONENT development)

vix_export(client vix_blobs vix_build_id vix_messages vix_platform vix_proto vix_rpc vix_services)
install(FILES "${root}/client/client.h" DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}/vix" COMPONENT development)
install(DIRECTORY "${PROJECT_BINARY_DIR}/generated/vix" "${root}/proto/vix" DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}"
        COMPONENT development FILES_MATCHING PATTERN *.h PATTERN *.proto)

write_basic_package_version_file(VixConfigVersion.cmake COMPATIBILITY SameMajorVersion)
install(FILES "${CMAKE_CURRENT_LIST_DIR}/VixConfig.cmake" "${here}/VixConfigVersion.cmake" DESTINATION "${package}"
        COMPONENT development)
install(DIRECTORY examples DESTINATION "${docs}" COMPONENT development)
