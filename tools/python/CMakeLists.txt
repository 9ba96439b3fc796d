# The Python package. `cmake --install --component python` lays it out as its wheel holds it.
find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.Module)
execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir
  OUTPUT_VARIABLE nanobind_ROOT OUTPUT_STRIP_TRAILING_WHITESPACE)
find_package(nanobind CONFIG REQUIRED)

nanobind_add_module(carl_python NB_SUPPRESS_WARNINGS NOMINSIZE)
carl_sources(carl_python calls.cpp module.cpp rows.cpp serving.cpp values.cpp)
target_compile_options(carl_python PRIVATE -O2)
target_link_libraries(carl_python PRIVATE carl_server carl)
set_target_properties(carl_python PROPERTIES OUTPUT_NAME _native INSTALL_RPATH $ORIGIN/lib)
# Debian's robin-map, which the engine uses, is too old for nanobind.
target_include_directories(nanobind-static SYSTEM BEFORE PRIVATE ${NB_DIR}/ext/robin_map/include)
target_compile_options(nanobind-static PRIVATE -w) # our warnings are for our code
set_target_properties(nanobind-static PROPERTIES EXPORT_COMPILE_COMMANDS OFF)

add_custom_target(carl_python_package)
add_dependencies(carl_python_package carl_python carl_installed)
