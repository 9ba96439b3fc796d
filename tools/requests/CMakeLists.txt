add_library(carl_requests STATIC)
carl_sources(carl_requests answers.cpp hit_json.cpp request.cpp)
target_compile_options(carl_requests PRIVATE -O2)
target_link_libraries(carl_requests PUBLIC carl_text)
