add_library(carl_kernels STATIC loader.cpp thread_pool.cpp)
target_link_libraries(carl_kernels PRIVATE ${CMAKE_DL_LIBS} Threads::Threads)

add_subdirectory(cpu)
add_subdirectory(cuda)
add_subdirectory(collectives)

# The target carl_own_backends builds only those that this processor would load.
add_custom_target(carl_own_backends)
if(NOT DEFINED CARL_OWN_MODULES AND NOT CMAKE_CROSSCOMPILING)
  file(WRITE ${CMAKE_CURRENT_BINARY_DIR}/own_modules.cpp [[
    #include <cstdio>
    #include "kernels/loader.cpp"
    void carl::run_in_parallel(const carl::ParallelWork&) {}
    int main() { std::printf("%s;%s", carl::cpu_modules(false)[0].c_str(), carl::cpu_modules(true)[0].c_str()); }
  ]])
  try_run(own_modules_status own_modules_built ${CMAKE_CURRENT_BINARY_DIR} ${CMAKE_CURRENT_BINARY_DIR}/own_modules.cpp
    CMAKE_FLAGS -DINCLUDE_DIRECTORIES=${PROJECT_SOURCE_DIR} LINK_LIBRARIES ${CMAKE_DL_LIBS} RUN_OUTPUT_VARIABLE modules)
  set(CARL_OWN_MODULES ${modules} CACHE INTERNAL "")
endif()
foreach(module ${CARL_OWN_MODULES})
  add_dependencies(carl_own_backends carl_backend_${module})
endforeach()
