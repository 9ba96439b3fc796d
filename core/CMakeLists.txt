add_library(carl_core STATIC)
target_link_libraries(carl_core
  PUBLIC carl_encoder carl_text
  PRIVATE CURL::libcurl date::date deflate::deflate EXPAT::EXPAT ICU::i18n ICU::uc lemon::lemon
          OpenSSL::Crypto psl::psl pugixml::pugixml simdjson::simdjson yaml-cpp::yaml-cpp zip::zip ZLIB::ZLIB)

function(carl_add_unit CARL_UNIT)
  foreach(part ${ARGN})
    add_subdirectory(${part})
  endforeach()
endfunction()

# A folder may use only the folders before it. .ci/includes.py checks that.
add_subdirectory(text)
carl_add_unit(basics run io config pretrained model)
carl_add_unit(reading read)
carl_add_unit(building network)
carl_add_unit(answering store finish topics new_nodes)
carl_add_unit(searching ranking search)
carl_add_unit(training train distributed resume)
carl_add_unit(assigning assign)
carl_add_unit(exporting export map)
add_subdirectory(api)
