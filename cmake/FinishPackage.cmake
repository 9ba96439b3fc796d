# Read by cpack once it has staged a package's files.
if(CPACK_GENERATOR STREQUAL TGZ) # a .deb depends on the system's libraries instead
  set(bundle --bundle)
endif()
execute_process(COMMAND_ERROR_IS_FATAL ANY COMMAND python3 -B ${CMAKE_CURRENT_LIST_DIR}/package.py
  --prefix ${CPACK_TEMPORARY_DIRECTORY}${CPACK_PACKAGING_INSTALL_PREFIX} --licences share/doc/carl/licences ${bundle}
  --compiled-in "${CPACK_CARL_COMPILED_IN}" --search ${CPACK_CARL_LIBRARY_FOLDER})
