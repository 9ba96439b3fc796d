# It knows nothing of models or files, so the commands and the server link it beside the public interface.
add_library(carl_text STATIC)
carl_sources(carl_text frame_text.cpp home.cpp json.cpp strings.cpp text_width.cpp)
target_link_libraries(carl_text PUBLIC fmt::fmt nlohmann_json::nlohmann_json PRIVATE ICU::uc)
