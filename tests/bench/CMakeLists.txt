add_subdirectory(load)

foreach(part command quality)
  add_test(NAME Benchmark.${part}
    COMMAND /usr/bin/python3 -B -m pytest -q -p no:cacheprovider "${CMAKE_CURRENT_SOURCE_DIR}/tests/${part}_test.py")
  set_tests_properties(Benchmark.${part} PROPERTIES TIMEOUT 600
    ENVIRONMENT "VIX_PROGRAMS=${CMAKE_RUNTIME_OUTPUT_DIRECTORY};PYTHONPATH=${CMAKE_CURRENT_SOURCE_DIR}")
endforeach()
