# The Debian packages: vix, python3-vix and libvix-dev. deploy/package.sh makes them.

set(CPACK_GENERATOR DEB)
set(CPACK_SOURCE_GENERATOR "")
set(CPACK_PACKAGE_NAME vix)
set(CPACK_PACKAGE_CONTACT "The Vix authors <vix@example.com>" CACHE STRING "The Debian packages' maintainer")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "turns raw triangles into game-ready assets")
set(CPACK_STRIP_FILES ON)
# As `DESTDIR=... cmake --install --prefix /usr` would, so that the units name /usr/bin.
set(CPACK_SET_DESTDIR ON)
set(CPACK_INSTALL_PREFIX /usr)
set(CPACK_PRE_BUILD_SCRIPTS "${CMAKE_CURRENT_LIST_DIR}/policy.cmake")
set(CPACK_VIX_SOURCE "${root}")

set(CPACK_DEB_COMPONENT_INSTALL ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_COMPRESSION_TYPE gzip)
set(CPACK_DEBIAN_PACKAGE_CONTROL_STRICT_PERMISSION ON)
set(CPACK_COMPONENTS_ALL programs manual service blender python development)
foreach(component PROGRAMS MANUAL SERVICE BLENDER)
  set(CPACK_COMPONENT_${component}_GROUP main)
endforeach()

set(CPACK_DEBIAN_MAIN_PACKAGE_NAME vix)
set(CPACK_DEBIAN_MAIN_PACKAGE_SECTION graphics)
set(CPACK_DEBIAN_MAIN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_MAIN_PACKAGE_RECOMMENDS ca-certificates)
set(CPACK_DEBIAN_MAIN_PACKAGE_SUGGESTS "blender, python3-vix, slurm-client, xdg-utils")
set(CPACK_DEBIAN_MAIN_PACKAGE_CONTROL_EXTRA conffiles postinst postrm prerm)
list(TRANSFORM CPACK_DEBIAN_MAIN_PACKAGE_CONTROL_EXTRA PREPEND "${CMAKE_CURRENT_LIST_DIR}/vix/")
set(CPACK_DEBIAN_MAIN_DESCRIPTION "Vix remeshes a model into quads, unwraps it and bakes its look onto it. It also
imports models, measures rigged characters, and fits items and clothes to them.

This package has the command line, the server and the worker, their systemd
units, which it does not enable, and the add-on for Blender.")

set(CPACK_DEBIAN_PYTHON_PACKAGE_NAME python3-vix)
set(CPACK_DEBIAN_PYTHON_PACKAGE_SECTION python)
set(CPACK_DEBIAN_PYTHON_PACKAGE_ARCHITECTURE all)
set(CPACK_DEBIAN_PYTHON_PACKAGE_DEPENDS "python3:any")
set(CPACK_DEBIAN_PYTHON_PACKAGE_RECOMMENDS vix)
set(CPACK_DEBIAN_PYTHON_PACKAGE_SUGGESTS python3-numpy)
set(CPACK_DEBIAN_PYTHON_PACKAGE_CONTROL_EXTRA postinst prerm)
list(TRANSFORM CPACK_DEBIAN_PYTHON_PACKAGE_CONTROL_EXTRA PREPEND "${CMAKE_CURRENT_LIST_DIR}/python3-vix/")
set(CPACK_DEBIAN_PYTHON_DESCRIPTION "This package has the client for Python, which runs jobs on a local or a remote
Vix server.")

set(CPACK_DEBIAN_DEVELOPMENT_PACKAGE_NAME libvix-dev)
set(CPACK_DEBIAN_DEVELOPMENT_PACKAGE_SECTION libdevel)
# gRPC's CMake package fails without its plug-in for protoc.
string(JOIN ", " CPACK_DEBIAN_DEVELOPMENT_PACKAGE_DEPENDS
  libabsl-dev libembree-dev libgrpc++-dev libmeshoptimizer-dev libprotobuf-dev libre2-dev libspdlog-dev libssl-dev
  libtbb-dev libutf8proc-dev pkgconf protobuf-compiler-grpc)
set(CPACK_DEBIAN_DEVELOPMENT_PACKAGE_RECOMMENDS "vix (= ${PROJECT_VERSION})")
set(CPACK_DEBIAN_DEVELOPMENT_DESCRIPTION "This package has the geometry kernel and the client as static C++ libraries,
with their headers, their CMake package and an example of each.")

set(CPACK_VERBATIM_VARIABLES ON)
set(CPACK_OUTPUT_CONFIG_FILE "${PROJECT_BINARY_DIR}/CPackConfig.cmake")
include(CPack)
