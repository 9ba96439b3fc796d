# All of this folder links the installed library, and so can use nothing of the engine but its public interface.
add_subdirectory(requests)
add_subdirectory(server)

add_library(carl_command STATIC)
carl_sources(carl_command command.cpp console.cpp hits.cpp json_lines.cpp records.cpp stop_signals.cpp
  terminal_table.cpp)
target_compile_options(carl_command PUBLIC -O1) # nothing in a command is hot, and CLI11 is slow to optimise
target_link_libraries(carl_command PUBLIC carl_requests PRIVATE CLI11::CLI11 Threads::Threads)

set(CARL_COMMANDS carl_train carl_infer carl_edit carl_search carl_assign carl_eval carl_export carl_synth carl_serve)
set(CARL_COMMANDS ${CARL_COMMANDS} PARENT_SCOPE)
foreach(tool ${CARL_COMMANDS})
  add_executable(${tool} ${tool}.cpp)
  target_link_libraries(${tool} PRIVATE carl_command carl)
  set_target_properties(${tool} PROPERTIES INSTALL_RPATH $ORIGIN/../lib BUILD_RPATH_USE_ORIGIN ON)
endforeach()
target_link_libraries(carl_serve PRIVATE carl_server carl)

if(CARL_PYTHON)
  add_subdirectory(python)
endif()
