add_library(carl_core STATIC
  ages.cpp device.cpp finish.cpp hub_fit.cpp infer.cpp node_content.cpp read_network.cpp search.cpp synthetic.cpp)
target_link_libraries(carl_core
  PUBLIC carl_encoder
  PRIVATE csv::csv ICU::uc nlohmann_json::nlohmann_json OpenMP::OpenMP_CXX simdjson::simdjson yaml-cpp::yaml-cpp ZLIB::ZLIB)

foreach(part config export io papers store tables train)
  add_subdirectory(${part})
endforeach()
