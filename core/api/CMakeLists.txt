# All of carl.h but the evaluations, which eval/ adds.
add_library(carl_api STATIC)
carl_sources(carl_api arguments.cpp assigning.cpp browsing.cpp earlier_model.cpp embedding.cpp engine.cpp
  exporting.cpp node_lists.cpp searching.cpp state.cpp synthesis.cpp training.cpp training_settings.cpp updating.cpp
  vector_output.cpp)
target_compile_definitions(carl_api PRIVATE CARL_VERSION="${PROJECT_VERSION}")
target_compile_options(carl_api PRIVATE -O1) # nothing here is hot
target_link_libraries(carl_api PUBLIC carl_core)
