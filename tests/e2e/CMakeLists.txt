vix_add_tests(e2e_tests vix_build_id vix_rpc vix_services)
add_dependencies(e2e_tests scripted_programs vixclient vixsample)
target_compile_definitions(e2e_tests PRIVATE
  "VIX_PROGRAMS=\"$<TARGET_FILE_DIR:vixclient>\"" "VIX_SCRIPTED_PROGRAMS=\"$<TARGET_FILE_DIR:scripted_runner>\"")
