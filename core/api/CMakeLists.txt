# The installed library. It exports carl.h and nothing else, so its users need none of our dependencies' headers.
add_library(carl SHARED carl.cpp)
target_link_libraries(carl PRIVATE carl_core)
target_link_options(carl PRIVATE LINKER:--exclude-libs,ALL ${CARL_WHOLE_LINK})
target_compile_features(carl INTERFACE cxx_std_17)
set_target_properties(carl PROPERTIES VERSION ${PROJECT_VERSION} SOVERSION 0 PUBLIC_HEADER ${CMAKE_CURRENT_SOURCE_DIR}/carl.h
  LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
