# `cmake --install`, and the packages of `cpack`.
#
# The folder is lib on every system, since the commands and the library find the back ends at ../lib/carl from
# themselves. So an installation may be moved.
include(CMakePackageConfigHelpers)

add_dependencies(carl_product carl)
install(TARGETS carl_train carl_infer carl_search carl_assign carl_eval carl_export carl_synth DESTINATION bin)
foreach(module cpu cpu_avx2 cpu_avx512 cpu_avx512_bf16 cuda)
  if(TARGET carl_backend_${module})
    set_target_properties(carl_backend_${module} PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON) # for cuBLAS
    install(TARGETS carl_backend_${module} DESTINATION lib/carl)
  endif()
endforeach()

install(TARGETS carl EXPORT carl LIBRARY DESTINATION lib PUBLIC_HEADER DESTINATION include/carl
  INCLUDES DESTINATION include)
install(EXPORT carl NAMESPACE carl:: FILE carlConfig.cmake DESTINATION lib/cmake/carl)
write_basic_package_version_file(carlConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
install(FILES ${PROJECT_BINARY_DIR}/carlConfigVersion.cmake DESTINATION lib/cmake/carl)

install(FILES README.md CHANGELOG.md LICENSE DESTINATION share/doc/carl)
install(DIRECTORY docs examples DESTINATION share/doc/carl USE_SOURCE_PERMISSIONS PATTERN __pycache__ EXCLUDE)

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
