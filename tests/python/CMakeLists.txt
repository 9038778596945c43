foreach(part inputs results jobs faults access package)
  add_test(NAME Python.${part}
    COMMAND /usr/bin/python3 -B -m pytest -q -p no:cacheprovider "${CMAKE_CURRENT_SOURCE_DIR}/${part}_test.py")
  set_tests_properties(Python.${part} PROPERTIES
    ENVIRONMENT "VIX_PROGRAMS=${CMAKE_RUNTIME_OUTPUT_DIRECTORY}" TIMEOUT 600)
endforeach()
