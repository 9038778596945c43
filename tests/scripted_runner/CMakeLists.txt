# Vix's programs find each other by their folder. This one holds the real client, server and worker, and a runner whose
# job does what its input tells it to.
add_executable(scripted_runner main.cc)
target_link_libraries(scripted_runner PRIVATE vix_runner)
set(folder "${CMAKE_CURRENT_BINARY_DIR}/bin")
set_target_properties(scripted_runner PROPERTIES OUTPUT_NAME vixrunner RUNTIME_OUTPUT_DIRECTORY "${folder}")

set(copies "")
foreach(program vixclient vixserver vixworker)
  add_custom_command(
    OUTPUT "${folder}/${program}"
    COMMAND "${CMAKE_COMMAND}" -E copy "$<TARGET_FILE:${program}>" "${folder}/${program}"
    DEPENDS ${program})
  list(APPEND copies "${folder}/${program}")
endforeach()
add_custom_target(scripted_programs DEPENDS scripted_runner ${copies})
