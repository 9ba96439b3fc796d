// Finds a pretrained encoder in a folder, in the cache of the Hugging Face hub, or on that hub.
#pragma once

#include "core/pretrained/encoder_files.h"
#include "core/run/reporter.h"

namespace carl {

struct EncoderChoice {
  std::string name;  ///< a folder, or else OWNER/MODEL
  std::string pooling = "auto";
  std::string prompt = "auto";
};

/// The files that the encoder needs, which are checked, and which state the chosen pooling and prompt. Only
/// files that the cache lacks are downloaded. Throws InputError for an encoder that does not exist, cannot be
/// used or leaves either choice open, and std::runtime_error where the hub cannot be reached.
EncoderFiles fetch_encoder(const EncoderChoice& choice, Reporter& reporter);

}  // namespace carl
