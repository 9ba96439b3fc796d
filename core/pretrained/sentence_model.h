// From a pretrained encoder's files to its weights and settings.
#pragma once

#include "core/pretrained/encoder_files.h"
#include "encoder/sentence_encoder.h"

namespace carl {

inline constexpr const char* kWeightsFile = "model.safetensors";

/// As the sentence-transformers library calls them.
std::vector<std::string_view> pooling_names();
std::string_view pooling_name(Pooling pooling);

/// Asks for the weights last, so that a model which CARL cannot run is refused before they are fetched.
/// Throws InputError, which calls the encoder `name`.
SentenceModel read_sentence_model(const FileSource& files, const std::string& name);
SentenceModel read_sentence_model(const EncoderFiles& files, const std::string& name);

}  // namespace carl
