#pragma once

#include "core/train/training_data.h"

namespace carl {

/// Tells whether two runs would give the same model. Both texts are lines of `name: value`.
struct Fingerprint {
  /// The kind of back end, the settings that are not at their base values, and checksums of the data as it
  /// was read. It holds no path.
  std::string run;
  /// The checksums and paths of the input files. They serve only to say which one changed.
  std::string files;
};

Fingerprint fingerprint(const TrainingData& data, const Backend& backend);

/// In words, with the files or keys; empty if the runs are the same.
std::string what_changed(const Fingerprint& before, const Fingerprint& now);

}  // namespace carl
