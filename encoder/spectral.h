// Word vectors by linear algebra.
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

}  // namespace carl
