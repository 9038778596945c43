# Adds a test GROUP.CLASS for each class that follows, of the Python file FILE.
function(vix_add_deploy_tests group file)
  foreach(class IN LISTS ARGN)
    add_test(NAME ${group}.${class} COMMAND /usr/bin/python3 -B "${CMAKE_CURRENT_SOURCE_DIR}/${file}" ${class})
    set_tests_properties(${group}.${class} PROPERTIES
      ENVIRONMENT "VIX_PROGRAMS=${CMAKE_RUNTIME_OUTPUT_DIRECTORY}" TIMEOUT 600)
  endforeach()
endfunction()

vix_add_deploy_tests(Deployment deployment_test.py Compose Kubernetes Systemd)
vix_add_deploy_tests(Install install_test.py Archive Debian Examples Tree)
vix_add_deploy_tests(Install usage_test.py Completion Manual)
