# `./run install` installs these on Debian and Ubuntu.
find_package(Boost 1.74 CONFIG REQUIRED) # only the headers of Beast and Asio
find_package(CLI11 REQUIRED)
find_package(CURL 7.85 REQUIRED)
find_package(date REQUIRED)
find_package(Eigen3 3.4 REQUIRED NO_MODULE)
find_package(EXPAT REQUIRED)
find_package(fmt REQUIRED)
find_package(ICU REQUIRED COMPONENTS i18n uc)
find_package(nlohmann_json REQUIRED)
find_package(OpenSSL REQUIRED COMPONENTS Crypto)
find_package(pugixml REQUIRED)
find_package(simdjson REQUIRED)
find_package(Threads REQUIRED)
find_package(tsl-robin-map REQUIRED)
find_package(yaml-cpp REQUIRED)
find_package(ZLIB REQUIRED)
if(NOT TARGET yaml-cpp::yaml-cpp) # before yaml-cpp 0.8
  add_library(yaml-cpp::yaml-cpp ALIAS yaml-cpp)
endif()

# libcsv, libdeflate, libpsl and libstemmer come with no CMake package, LEMON's defines no target, and Debian's for libzip needs programs
# that are not installed with it.
set(csv_HEADER csv.h)
set(deflate_HEADER libdeflate.h)
set(lemon_HEADER lemon/network_simplex.h)
set(psl_HEADER libpsl.h)
set(stemmer_HEADER libstemmer.h)
set(zip_HEADER zip.h)
foreach(name csv deflate lemon psl stemmer zip)
  find_path(${name}_INCLUDE_DIR ${${name}_HEADER} REQUIRED)
  find_library(${name}_LIBRARY ${name} REQUIRED)
  add_library(${name}::${name} UNKNOWN IMPORTED)
  set_target_properties(${name}::${name} PROPERTIES
    IMPORTED_LOCATION ${${name}_LIBRARY} INTERFACE_INCLUDE_DIRECTORIES ${${name}_INCLUDE_DIR})
endforeach()
