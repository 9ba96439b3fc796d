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
if(TARGET carl_backend_cuda)
  find_package(CUDAToolkit REQUIRED)
  get_target_property(cuda_runtime CUDA::cudart_static IMPORTED_LOCATION)
  find_file(CARL_CCCL_HEADER cub/cub.cuh HINTS ${CUDAToolkit_INCLUDE_DIRS} PATH_SUFFIXES cccl)
  list(APPEND CARL_COMPILED_IN ${cuda_runtime} ${CARL_CCCL_HEADER})
endif()
add_custom_target(carl_installed)
add_dependencies(carl_installed carl ${CARL_COMMANDS} ${modules})

# An installation that bundles nothing must find libraries such as conda's where they are.
set_target_properties(carl ${CARL_COMMANDS} PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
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

# Where the libraries that we link lie, which may be outside the system's folders.
get_filename_component(CARL_LIBRARY_FOLDER ${zip_LIBRARY} DIRECTORY)

if(CARL_PYTHON)
  find_package(Python REQUIRED COMPONENTS Interpreter)
  set(only_python COMPONENT python EXCLUDE_FROM_ALL)
  install(DIRECTORY tools/python/carl DESTINATION . ${only_python} PATTERN __pycache__ EXCLUDE)
  install(FILES tools/python/carl_commands.py DESTINATION . ${only_python})
  install(TARGETS carl_python DESTINATION carl ${only_python})
  install(TARGETS ${CARL_COMMANDS} DESTINATION carl/bin ${only_python})
  install(TARGETS ${modules} DESTINATION carl/lib/carl ${only_python})
  install(TARGETS carl LIBRARY DESTINATION carl/lib ${only_python} NAMELINK_SKIP)
  install(CODE "execute_process(COMMAND_ERROR_IS_FATAL ANY
    COMMAND \"${Python_EXECUTABLE}\" -B \"${CMAKE_CURRENT_LIST_DIR}/package.py\"
      --prefix \"\$ENV{DESTDIR}\${CMAKE_INSTALL_PREFIX}/carl\" --licences licences --bundle
      --compiled-in \"${CARL_COMPILED_IN}\" --search \"${CARL_LIBRARY_FOLDER}\")" ${only_python})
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
set(CPACK_CARL_COMPILED_IN "${CARL_COMPILED_IN}")
set(CPACK_CARL_LIBRARY_FOLDER ${CARL_LIBRARY_FOLDER})
set(CPACK_VERBATIM_VARIABLES ON)
set(CPACK_PRE_BUILD_SCRIPTS ${CMAKE_CURRENT_LIST_DIR}/FinishPackage.cmake)
set(CPACK_PROJECT_CONFIG_FILE ${CMAKE_CURRENT_LIST_DIR}/Package.cmake)
include(CPack)
