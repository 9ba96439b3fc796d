// The library handles behind a Device.
#pragma once

#include <cublas_v2.h>
#include <cuda_runtime.h>

#include <array>
#include <memory>
#include <mutex>
#include <stdexcept>
#include <string>
#include <type_traits>
#include <vector>

#include "kernels/cuda/platform/device.h"

namespace carl::cuda {

inline void check(cudaError_t status, const char* action) {
  if (status == cudaSuccess) return;
  cudaGetLastError();  // or a later library call would report it again as its own
  throw std::runtime_error(std::string("CUDA error in ") + action + ": " + cudaGetErrorString(status));
}

inline void check(cublasStatus_t status, const char* action) {
  if (status == CUBLAS_STATUS_SUCCESS) return;
  throw std::runtime_error(std::string("cuBLAS error in ") + action + ": " + cublasGetStatusString(status));
}

struct Destroy {
  void operator()(cudaStream_t stream) const { cudaStreamDestroy(stream); }
  void operator()(cudaEvent_t event) const { cudaEventDestroy(event); }
  void operator()(cudaGraph_t graph) const { cudaGraphDestroy(graph); }
  void operator()(cudaGraphExec_t graph) const { cudaGraphExecDestroy(graph); }
  void operator()(cublasHandle_t blas) const { cublasDestroy(blas); }
  void operator()(void* memory) const { cudaFree(memory); }
};

template <class Handle>
using Owned = std::unique_ptr<std::remove_pointer_t<Handle>, Destroy>;

struct StepGraph {
  Owned<cudaGraph_t> graph;  ///< owns the nodes
  Owned<cudaGraphExec_t> ready;
  std::vector<cudaGraphNode_t> launches;
};

struct Device::State {
  Owned<cudaStream_t> stream;
  std::array<Owned<cudaEvent_t>, kEvents> events;
  Owned<cudaStream_t> upload_stream;
  Owned<cudaEvent_t> uploaded;
  Owned<void*> blas_workspace;
  Owned<cublasHandle_t> blas;
  /// Most cards' drivers copy a pageable source aside before they return. One that shares the host's page
  /// tables need not.
  bool reads_pageable_memory = false;
  StepGraph* capturing = nullptr;
  /// Another thread's wait for the stream, as in a release, would break a capture.
  std::mutex capture_or_memory;
};

}  // namespace carl::cuda
