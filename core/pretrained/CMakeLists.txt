carl_sources(carl_core encoder_files.cpp safetensors.cpp sentence_model.cpp tokeniser_file.cpp)
# A unit of their own, so that only the programs that train load the HTTP library.
target_sources(carl_core PRIVATE hub.cpp hub_cache.cpp hub_client.cpp)
