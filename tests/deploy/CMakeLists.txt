foreach(platform Compose Kubernetes Systemd)
  add_test(NAME Deployment.${platform} COMMAND /usr/bin/python3 -B "${CMAKE_CURRENT_SOURCE_DIR}/deployment_test.py" ${platform})
  set_tests_properties(Deployment.${platform} PROPERTIES
    ENVIRONMENT "VIX_PROGRAMS=${CMAKE_RUNTIME_OUTPUT_DIRECTORY}" TIMEOUT 600)
endforeach()
