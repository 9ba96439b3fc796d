# The Python package. `cmake --install --component python` lays it out as its wheel holds it.
find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.Module)
execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir
  OUTPUT_VARIABLE nanobind_ROOT OUTPUT_STRIP_TRAILING_WHITESPACE)
find_package(nanobind CONFIG REQUIRED)

# With nanobind's own part in a package of its own, the module needs only the stable ABI of Python 3.10.
nanobind_add_module(carl_python NB_SUPPRESS_WARNINGS NOMINSIZE BACKEND_MODULE nanobind_backend
  BACKEND_PYPI nanobind_backend) # pip takes either spelling, and clang-tidy would read a hyphen as a minus
carl_sources(carl_python calls.cpp module.cpp rows.cpp serving.cpp values.cpp)
target_compile_options(carl_python PRIVATE -O2)
target_link_libraries(carl_python PRIVATE carl_server carl)
set_target_properties(carl_python PROPERTIES OUTPUT_NAME _native INSTALL_RPATH $ORIGIN/lib)

file(GLOB licence ${NB_DIR}-*.dist-info/licenses/LICENSE)
install(FILES ${licence} DESTINATION carl/licences/nanobind COMPONENT python EXCLUDE_FROM_ALL)

add_custom_target(carl_python_package)
add_dependencies(carl_python_package carl_python carl_installed)
