# `cmake --install`, the packages of `cpack`, and the contents of the Python wheel.
#
# The folder is lib on every system, since the commands and the library find the back ends at ../lib/carl from
# themselves. So an installation may be moved.
include(CMakePackageConfigHelpers)

set(modules "")
foreach(module cpu cpu_avx2 cpu_avx512 cpu_avx512_bf16 cuda mpi nccl)
  if(TARGET carl_backend_${module})
    list(APPEND modules carl_backend_${module})
  endif()
endforeach()
set_target_properties(${modules} PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON) # for cuBLAS, MPI and NCCL
if(CARL_PYTHON AND TARGET carl_backend_cuda)
  # Where pip puts NVIDIA's own package of cuBLAS, as seen from site-packages/carl/lib/carl.
  find_package(CUDAToolkit REQUIRED)
  set_target_properties(carl_backend_cuda PROPERTIES INSTALL_RPATH $ORIGIN/../../../nvidia/cu${CUDAToolkit_VERSION_MAJOR}/lib)
endif()
add_custom_target(carl_installed)
add_dependencies(carl_installed carl ${CARL_COMMANDS} ${modules})

install(TARGETS ${CARL_COMMANDS} DESTINATION bin)
install(TARGETS ${modules} DESTINATION lib/carl)
install(TARGETS carl EXPORT carl LIBRARY DESTINATION lib INCLUDES DESTINATION include)
install(FILES core/api/carl.h DESTINATION include/carl)
install(FILES core/text/frame.h DESTINATION include/carl/core/text)
install(FILES core/run/reporter.h DESTINATION include/carl/core/run)
install(FILES kernels/error.h DESTINATION include/carl/kernels)
install(EXPORT carl NAMESPACE carl:: FILE carlConfig.cmake DESTINATION lib/cmake/carl)
write_basic_package_version_file(carlConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
install(FILES ${PROJECT_BINARY_DIR}/carlConfigVersion.cmake DESTINATION lib/cmake/carl)

install(FILES README.md CHANGELOG.md LICENSE DESTINATION share/doc/carl)
install(DIRECTORY docs examples DESTINATION share/doc/carl USE_SOURCE_PERMISSIONS PATTERN __pycache__ EXCLUDE)

if(CARL_PYTHON)
  set(only_python COMPONENT python EXCLUDE_FROM_ALL)
  install(DIRECTORY tools/python/carl DESTINATION . ${only_python} PATTERN __pycache__ EXCLUDE)
  install(FILES tools/python/carl_commands.py DESTINATION . ${only_python})
  install(TARGETS carl_python DESTINATION carl ${only_python})
  install(TARGETS ${CARL_COMMANDS} DESTINATION carl/bin ${only_python})
  install(TARGETS ${modules} DESTINATION carl/lib/carl ${only_python})
  install(TARGETS carl LIBRARY DESTINATION carl/lib ${only_python} NAMELINK_SKIP)
  install(CODE "execute_process(COMMAND_ERROR_IS_FATAL ANY COMMAND \"${CMAKE_CURRENT_LIST_DIR}/self_contain.sh\"
    \"\$ENV{DESTDIR}\${CMAKE_INSTALL_PREFIX}/carl\")" ${only_python})
endif()

set(CPACK_GENERATOR DEB TGZ)
set(CPACK_PACKAGE_CONTACT "The CARL developers")
set(CPACK_PACKAGE_VENDOR "The CARL developers")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "Vectors for the nodes of networks with text")
set(CPACK_PACKAGE_DESCRIPTION "Trains on a bibliography or any network, embeds new nodes, searches and evaluates.")
set(CPACK_PACKAGE_FILE_NAME carl-${PROJECT_VERSION}-${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_PROJECT_CONFIG_FILE ${CMAKE_CURRENT_LIST_DIR}/Package.cmake)
include(CPack)
