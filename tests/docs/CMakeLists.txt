foreach(part pages commands)
  add_test(NAME Docs.${part} COMMAND /usr/bin/python3 -B "${CMAKE_CURRENT_SOURCE_DIR}/${part}_test.py")
  set_tests_properties(Docs.${part} PROPERTIES ENVIRONMENT "VIX_PROGRAMS=${CMAKE_RUNTIME_OUTPUT_DIRECTORY}" TIMEOUT 900)
endforeach()
