// The products of the GRU, the softmax loss and the transformer, whose factors may be narrower than fp32.
// Sums are always fp32. A module is linked with one of narrow_fp32.cpp, where narrowing does nothing, and
// narrow_bf16.cpp.
#pragma once

#include "kernels/cpu/product.h"
#include "kernels/cpu/team.h"

namespace carl::cpu {

/// For people: what follows the name of the instruction set.
const char* narrow_name();

struct NarrowLeft {
  Left words;
};

/// `left` is plain or transposed. The result may lie in the scratch.
NarrowLeft narrow(const Left& left, Index rows, Index depth, Scratch& scratch);

/// Narrows a right operand in place. It then serves only products of this depth that start at its row 0.
void narrow(const Panels& right, Index depth, Index cols);

/// As product(), for narrowed operands.
void narrow_product(const NarrowLeft& left, const Panels& right, const ProductShape& shape, Block out,
                    Write write, Lookahead* lookahead = nullptr);

/// The same for a left operand that is used once.
inline void narrow_product(const Left& left, Scratch scratch, const Panels& right, const ProductShape& shape,
                           Block out, Write write, Lookahead* lookahead = nullptr) {
  narrow_product(narrow(left, shape.rows, shape.depth, scratch), right, shape, out, write, lookahead);
}

/// As Backend::multiply. It narrows both factors.
void narrow_multiply(Team team, Input left, Input right, Transpose transpose, Output out, Write write);

}  // namespace carl::cpu
