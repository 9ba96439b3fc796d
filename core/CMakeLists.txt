add_library(carl_core STATIC)
carl_sources(carl_core ages.cpp device.cpp finish.cpp hub_fit.cpp model_index.cpp node_content.cpp read_network.cpp
  synthetic.cpp)
target_link_libraries(carl_core
  PUBLIC carl_encoder
  PRIVATE csv::csv ICU::i18n ICU::uc nlohmann_json::nlohmann_json OpenMP::OpenMP_CXX
          simdjson::simdjson yaml-cpp::yaml-cpp ZLIB::ZLIB)

foreach(part config export io new_nodes papers search store tables train)
  add_subdirectory(${part})
endforeach()
add_subdirectory(api)
