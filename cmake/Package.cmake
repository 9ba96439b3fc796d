# Read by cpack as it runs.
set(SHLIBDEPS_EXECUTABLE ${CMAKE_CURRENT_LIST_DIR}/shlibdeps.sh)
if(CPACK_GENERATOR STREQUAL TGZ) # a .deb depends on the system's libraries instead
  set(CPACK_PRE_BUILD_SCRIPTS ${CMAKE_CURRENT_LIST_DIR}/SelfContain.cmake)
endif()
