#pragma once

#include "core/config/config.h"
#include "encoder/encoder_limits.h"

namespace carl {

/// The most that a StepBatch can hold, whichever walks it is made of. Training sizes its memory by these
/// before the first step. So it cannot run out later, and no buffer moves under a GPU's graphs.
struct StepLimits {
  /// Throws InputError for a batch whose entries 32 bits could not count.
  StepLimits(const Config& config, const NodeTypes& types, const Content& all_content, Index vocabulary,
             int ranks = 1);

  [[nodiscard]] Index upload_bytes() const {
    return content.upload_bytes(GruMode::training) + other_upload_bytes;
  }

  EncoderLimits content;
  Index rows = 0;  ///< with those that a GPU's batch adds for rounding
  ScratchNeed scratch;
  Index other_upload_bytes = 0;  ///< of the arrays beside the content
};

}  // namespace carl
