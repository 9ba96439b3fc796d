# Read by cpack once it has staged the archive's files.
execute_process(COMMAND ${CMAKE_CURRENT_LIST_DIR}/self_contain.sh ${CPACK_TEMPORARY_DIRECTORY} COMMAND_ERROR_IS_FATAL ANY)
