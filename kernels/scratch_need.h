// How much a stage of work asks of a back end, so that its scratch memory can be counted and reserved first.
#pragma once

#include "kernels/transformer.h"
#include "kernels/view.h"

namespace carl {

/// The largest task of each kind, with zeros for the kinds that the stage does not use.
struct ScratchNeed {
  Index dim = 0;             ///< the width of the rows in all tasks but the transformer's
  Index summed_entries = 0;  ///< of the sparse matrix in sum_rows, or of an update's `spread`
  Index spread_entries = 0;  ///< of the sparse matrix in spread_rows
  Index updated_rows = 0;    ///< of the updates that have a `spread`, together
  Index gru_tokens = 0;      ///< of a backward pass
  Index triplets = 0;
  Index softmax_queries = 0;
  Index softmax_keys = 0;
  Index skip_gram_rows = 0;  ///< two for each id of a batch, and one for each negative
  Index transformer_tokens = 0;
  TransformerShape transformer;
};

}  // namespace carl
