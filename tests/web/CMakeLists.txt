file(GLOB web_tests CONFIGURE_DEPENDS "*.test.mjs")
foreach(file IN LISTS web_tests)
  get_filename_component(name "${file}" NAME_WE)
  add_test(NAME Web.${name} COMMAND node "${file}")
  # Chromium draws in software, on every core that it finds.
  set_tests_properties(Web.${name} PROPERTIES
    ENVIRONMENT "VIX_PROGRAMS=${CMAKE_RUNTIME_OUTPUT_DIRECTORY}" RESOURCE_LOCK chromium TIMEOUT 600)
endforeach()
