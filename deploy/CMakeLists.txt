# What `cmake --install` puts where. The target `installable` builds all of it.
#
# Its components: programs, manual, service, python, blender and development.

include(GNUInstallDirs)
string(REPLACE "doc/${PROJECT_NAME}" "doc/vix" docs "${CMAKE_INSTALL_DOCDIR}")
set(data "${CMAKE_INSTALL_DATADIR}")
set(root "${PROJECT_SOURCE_DIR}")
set(here "${CMAKE_CURRENT_BINARY_DIR}")

# Each looks for the others in the folder that it is really in.
set(commands vixclient vixserver vixworker vixsample)
install(TARGETS ${commands} vixrunner COMPONENT programs)

# The licences of what is compiled or bundled into them.
install(FILES "${root}/LICENSE" DESTINATION "${docs}" COMPONENT programs)
install(FILES "${PROJECT_BINARY_DIR}/server/web/node_modules/three/LICENSE" RENAME three.js.txt
        DESTINATION "${docs}/licences" COMPONENT programs)
foreach(package libabsl-dev libc-ares-dev libcli11-dev libeigen3-dev libfmt-dev libgrpc-dev libprotobuf-dev libre2-dev
                libstb-dev libtomlplusplus-dev libutf8proc-dev nlohmann-json3-dev zlib1g-dev)
  if(EXISTS "/usr/share/doc/${package}/copyright")
    file(REAL_PATH "/usr/share/doc/${package}/copyright" licence)
    install(FILES "${licence}" RENAME ${package}.txt DESTINATION "${docs}/licences" COMPONENT programs)
  endif()
endforeach()

set(made "")
foreach(command IN LISTS commands)
  add_custom_command(
    OUTPUT ${command}.1
    COMMAND ${command} --man-page > ${command}.1
    DEPENDS ${command}
    COMMENT "Writing ${command}'s manual page")
  list(APPEND made ${command}.1)
  install(FILES "${here}/${command}.1" DESTINATION "${CMAKE_INSTALL_MANDIR}/man1" COMPONENT manual)
  install(FILES completion/vix.bash RENAME ${command} DESTINATION "${data}/bash-completion/completions" COMPONENT manual)
  install(FILES completion/vix.fish RENAME ${command}.fish DESTINATION "${data}/fish/vendor_completions.d"
          COMPONENT manual)
endforeach()
install(FILES "${root}/worker/runner/vixrunner.1" DESTINATION "${CMAKE_INSTALL_MANDIR}/man1" COMPONENT manual)
install(FILES completion/_vix DESTINATION "${data}/zsh/site-functions" COMPONENT manual)
install(FILES "${root}/README.md" DESTINATION "${docs}" COMPONENT manual)
install(DIRECTORY "${root}/docs" DESTINATION "${docs}" COMPONENT manual)

# Systemd looks in lib, whatever the folder of libraries is called.
install(CODE "
  set(BINDIR [[${CMAKE_INSTALL_BINDIR}]])
  include([[${CMAKE_CURRENT_SOURCE_DIR}/cmake/install_units.cmake]])" COMPONENT service)
install(FILES systemd/vix.sysusers RENAME vix.conf DESTINATION lib/sysusers.d COMPONENT service)
install(FILES systemd/vixserver.toml DESTINATION "${data}/vix" COMPONENT service)

set(VIX_INSTALL_PYTHONDIR lib/python3/dist-packages CACHE STRING "Where the Python package goes, under the prefix")
install(DIRECTORY "${root}/client/python/vix" DESTINATION "${VIX_INSTALL_PYTHONDIR}" COMPONENT python
        PATTERN __pycache__ EXCLUDE)

find_program(VIX_PYTHON python3 REQUIRED)
file(GLOB add_on CONFIGURE_DEPENDS "${root}/client/blender/vix_blender/*.*" "${root}/client/python/vix/*.py")
add_custom_command(
  OUTPUT vix_blender.zip
  COMMAND "${VIX_PYTHON}" -B "${root}/client/blender/make_zip.py" vix_blender.zip
  DEPENDS ${add_on} "${root}/client/blender/make_zip.py"
  COMMENT "Zipping the Blender add-on"
  VERBATIM)
install(FILES "${here}/vix_blender.zip" DESTINATION "${data}/vix" COMPONENT blender)

add_custom_target(installable ALL DEPENDS ${made} vix_blender.zip)

# A sanitizer's runtime can't be linked statically.
if(NOT VIX_SANITIZE)
  add_executable(vixlauncher archive/launcher.cc)
  target_link_options(vixlauncher PRIVATE -static LINKER:--gc-sections)
  set_target_properties(vixlauncher PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${here}")
  add_dependencies(installable vixlauncher)
endif()

include(cmake/libraries.cmake)
include(debian/cpack.cmake)
