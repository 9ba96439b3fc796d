// The training data cut in two once more, so that the ranking can be fitted on questions about a part that
// the vectors and the graph have not seen.
#pragma once

#include "core/model/model.h"

namespace carl {

struct Rehearsal {
  Network past;   ///< with the outside works that enough of its own records cite
  Network later;  ///< every node, and the edges that `past` lacks
  /// The time at which the later part starts. None where the data has too few times, and a random part is
  /// held out.
  std::optional<float> start;
};

/// Of a very large network, it takes the nodes around one topic. The corpus is that of the model's texts.
Rehearsal make_rehearsal(const Model& model, const Corpus& corpus);

}  // namespace carl
