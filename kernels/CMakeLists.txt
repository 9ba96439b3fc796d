add_library(carl_kernels STATIC loader.cpp)
target_link_libraries(carl_kernels PRIVATE ${CMAKE_DL_LIBS})

add_subdirectory(cpu)
add_subdirectory(cuda)
