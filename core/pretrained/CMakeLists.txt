carl_sources(carl_core encoder_files.cpp hub.cpp hub_cache.cpp hub_client.cpp safetensors.cpp sentence_model.cpp
  tokeniser_file.cpp)
