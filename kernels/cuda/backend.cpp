#include "kernels/cuda/backend.h"

carl::Backend* carl_create_backend(const carl::BackendOptions& options) {
  return new carl::cuda::CudaBackend(options);
}
