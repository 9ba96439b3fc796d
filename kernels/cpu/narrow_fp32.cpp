#include "kernels/cpu/backend.h"
#include "kernels/cpu/narrow.h"

namespace carl::cpu {

const char* narrow_name() {
  return "";
}

NarrowLeft narrow(const Left& left, Index /*rows*/, Index /*depth*/, Scratch& /*scratch*/) {
  return {left};
}

void narrow(const Panels& /*right*/, Index /*depth*/, Index /*cols*/) {}

void narrow_product(const NarrowLeft& left, const Panels& right, const ProductShape& shape, Block out,
                    Write write, Lookahead* lookahead) {
  product(left.words, right, shape, out, write, lookahead);
}

void narrow_multiply(Team team, Input left, Input right, Transpose transpose, Output out, Write write) {
  multiply(team, left, right, transpose, out, write);
}

}  // namespace carl::cpu
