#include "kernels/cpu/backend.h"

carl::Backend* carl_create_backend(const carl::BackendOptions& options) {
  return new carl::cpu::CpuBackend(options);
}
