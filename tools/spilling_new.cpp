// carl_train's `new` and `delete`, to which the forms for arrays and those that do not throw lead. Outside a
// job of several ranks, they do what the standard ones do.
#include <cstdlib>

#include "core/distributed/spill.h"

void* operator new(std::size_t bytes) {
  if (void* const mapped = carl::Spill::allocate(bytes)) return mapped;
  if (void* const memory = std::malloc(bytes > 0 ? bytes : 1)) return memory;
  throw std::bad_alloc();
}

void operator delete(void* memory) noexcept {
  if (!carl::Spill::release(memory)) std::free(memory);
}

void operator delete(void* memory, std::size_t /*bytes*/) noexcept {
  operator delete(memory);
}
