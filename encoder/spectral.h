// Word vectors by linear algebra. An axis has no sign of its own, so each column of a result is given the
// sign that skews it to the positive side. All back ends then agree.
#pragma once

#include "encoder/content.h"

namespace carl {

/// Centres the rows and gives every direction unit variance. Directions with no
/// variance become zero.
void whiten(Backend& backend, HostMatrix& vectors);

/// The rows in `dim` dimensions: along their leading principal axes, or padded with zeros.
HostMatrix with_width(Backend& backend, HostMatrix vectors, Index dim);

/// The `dim` leading right singular vectors of the matrix whose rows are the bags, one row a word, by
/// randomised subspace iteration (Halko, Martinsson and Tropp 2011). A bag times this is its LSA vector.
HostMatrix svd_word_vectors(Backend& backend, const Bags& bags, Index words, Index dim, RandomKey key);

/// The most of a back end's memory that svd_word_vectors takes.
Index svd_bytes(const Backend& backend, const Bags& bags, Index words, Index dim);
/// The same for `whiten` or `with_width`, on a matrix of this shape.
Index rotation_bytes(Index rows, Index cols);

}  // namespace carl
