# `./run install` installs these on Debian and Ubuntu, and `./run --conda` takes them from conda-forge.
set(missing "")
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 12)
  list(APPEND missing "g++ 12")
endif()

# carl_find(NAME [VERSION] ARGUMENT...) notes what is missing, so that one message can name all of it.
macro(carl_find name)
  find_package(${name} ${ARGN} QUIET)
  if(NOT ${name}_FOUND)
    string(REGEX MATCH "^[0-9.]+" version "${ARGN}")
    string(STRIP "${name} ${version}" wanted)
    list(APPEND missing "${wanted}")
  endif()
endmacro()

carl_find(CLI11)
carl_find(CURL 7.85)
carl_find(date)
carl_find(Eigen3 NO_MODULE) # with a version, it would accept only one major release
carl_find(EXPAT)
carl_find(fmt)
carl_find(ICU 72 COMPONENTS i18n uc)
carl_find(nlohmann_json)
carl_find(OpenSSL COMPONENTS Crypto)
carl_find(pugixml)
carl_find(simdjson)
carl_find(Threads)
carl_find(tsl-robin-map)
carl_find(yaml-cpp)
carl_find(ZLIB)
if(Eigen3_FOUND AND Eigen3_VERSION VERSION_LESS 3.4)
  list(APPEND missing "Eigen 3.4")
endif()

# libdeflate and libpsl come with no CMake package, LEMON's defines no target, and Debian's for libzip needs programs
# that are not installed with it.
set(deflate_HEADER libdeflate.h)
set(lemon_HEADER lemon/network_simplex.h)
set(lemon_OTHER_NAME emon) # its makers call it libemon
set(psl_HEADER libpsl.h)
set(zip_HEADER zip.h)
foreach(name deflate lemon psl zip)
  find_path(${name}_INCLUDE_DIR ${${name}_HEADER})
  find_library(${name}_LIBRARY NAMES ${name} ${${name}_OTHER_NAME})
  if(NOT ${name}_INCLUDE_DIR OR NOT ${name}_LIBRARY)
    list(APPEND missing lib${name})
  endif()
  add_library(${name}::${name} UNKNOWN IMPORTED)
  set_target_properties(${name}::${name} PROPERTIES
    IMPORTED_LOCATION ${${name}_LIBRARY} INTERFACE_INCLUDE_DIRECTORIES ${${name}_INCLUDE_DIR})
endforeach()

# Beast and Asio are only headers, which conda-forge ships with no CMake package.
find_path(beast_INCLUDE_DIR boost/beast.hpp)
if(NOT beast_INCLUDE_DIR)
  list(APPEND missing "Boost's headers")
endif()
add_library(beast::beast INTERFACE IMPORTED)
set_target_properties(beast::beast PROPERTIES INTERFACE_INCLUDE_DIRECTORIES ${beast_INCLUDE_DIR})

if(missing)
  list(JOIN missing ", " missing)
  message(FATAL_ERROR "CARL needs these, which are missing here or too old: ${missing}. On Debian 12, Ubuntu 24.04 or "
    "later, `./run install` installs them. On any Linux, and with no root, `./run --conda build` builds the commands "
    "with conda-forge's packages, and `./run wheel` makes a wheel for pip.")
endif()
if(NOT TARGET yaml-cpp::yaml-cpp) # before yaml-cpp 0.8
  add_library(yaml-cpp::yaml-cpp ALIAS yaml-cpp)
endif()

# A file of each library that is compiled into ours, by which a package finds its licence.
set(CARL_COMPILED_IN ${beast_INCLUDE_DIR}/boost/beast.hpp ${CLI11_CONFIG} ${date_CONFIG} ${Eigen3_CONFIG}
  ${lemon_INCLUDE_DIR}/${lemon_HEADER} ${nlohmann_json_CONFIG} ${tsl-robin-map_CONFIG})
