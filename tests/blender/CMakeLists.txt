foreach(suite Results Window)
  add_test(NAME Blender.${suite} COMMAND /usr/bin/python3 -B "${CMAKE_CURRENT_SOURCE_DIR}/run_in_blender.py" ${suite})
  set_tests_properties(Blender.${suite} PROPERTIES
    ENVIRONMENT "VIX_PROGRAMS=${CMAKE_RUNTIME_OUTPUT_DIRECTORY}" TIMEOUT 600)
endforeach()
