# cmake -S . -B build -DCMAKE_PREFIX_PATH=WHERE_CARL_IS_INSTALLED && cmake --build build
cmake_minimum_required(VERSION 3.16)
project(nearest LANGUAGES CXX)

find_package(carl REQUIRED)
add_executable(nearest nearest.cpp)
target_link_libraries(nearest PRIVATE carl::carl)
