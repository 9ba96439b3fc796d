add_library(carl_encoder STATIC)
carl_sources(carl_encoder content.cpp dropout.cpp encoder.cpp encoder_batch.cpp encoder_limits.cpp
  sentence_encoder.cpp spectral.cpp stemmer.cpp subwords.cpp tokeniser.cpp vocabulary.cpp word_breaks.cpp)
target_link_libraries(carl_encoder PUBLIC carl_sampler Eigen3::Eigen PRIVATE ICU::uc)
