// A Device's calls into the CUDA runtime and cuBLAS.
#include <limits>

#include "kernels/cuda/platform/state.h"

namespace carl::cuda {
namespace {

// What cuBLAS asks for on Hopper. With a workspace of its own and one stream, it repeats bit for bit, never
// allocates, and can split the long sums of the weight gradients across the card.
constexpr std::size_t kBlasWorkspaceBytes = std::size_t{32} << 20;
// A kernel has to opt in to more than this.
constexpr std::size_t kDefaultSharedBytes = std::size_t{48} << 10;

/// Never launched: its attributes tell which of the built architectures the driver picks for this card.
__global__ void probe() {}

Card open_card() {
  int driver = 0;
  check(cudaDriverGetVersion(&driver), "looking for a driver");
  if (driver == 0) throw std::runtime_error("no NVIDIA driver is installed");
  int count = 0;
  const cudaError_t status = cudaGetDeviceCount(&count);
  if (status == cudaErrorInsufficientDriver) {
    throw std::runtime_error("the NVIDIA driver supports CUDA " + std::to_string(driver / 1000) +
                             ", and this build needs CUDA " + std::to_string(CUDART_VERSION / 1000));
  }
  if (status != cudaSuccess) {
    throw std::runtime_error(std::string("no usable GPU: ") + cudaGetErrorString(status));
  }

  cudaDeviceProp properties{};
  check(cudaGetDeviceProperties(&properties, 0), "reading the card's properties");
  cudaFuncAttributes code{};
  const cudaError_t loaded = cudaFuncGetAttributes(&code, probe);
  if (loaded != cudaSuccess) {
    throw std::runtime_error(std::string("cannot load this build's kernels on the ") + properties.name +
                             " (sm_" + std::to_string(10 * properties.major + properties.minor) +
                             "): " + cudaGetErrorString(loaded));
  }
  return {properties.name, properties.multiProcessorCount, code.ptxVersion,
          properties.sharedMemPerBlockOptin};
}

Owned<cudaStream_t> new_stream() {
  cudaStream_t stream = nullptr;
  check(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking), "creating a stream");
  return Owned<cudaStream_t>(stream);
}

Owned<cudaEvent_t> new_event(unsigned flags) {
  cudaEvent_t event = nullptr;
  check(cudaEventCreateWithFlags(&event, flags), "creating an event");
  return Owned<cudaEvent_t>(event);
}

/// Lets the kernel have its shared memory too.
cudaKernelNodeParams parameters_of(const Launch& task) {
  constexpr Index kLimit = std::numeric_limits<int>::max();
  const Grid& grid = task.grid;
  if (grid.blocks > kLimit || grid.slabs > kLimit) check(cudaErrorInvalidConfiguration, grid.kernel);
  if (grid.shared_bytes > kDefaultSharedBytes) {
    check(cudaFuncSetAttribute(task.kernel, cudaFuncAttributeMaxDynamicSharedMemorySize,
                               static_cast<int>(grid.shared_bytes)),
          grid.kernel);
  }
  cudaKernelNodeParams parameters{};
  parameters.func = const_cast<void*>(task.kernel);
  parameters.gridDim = dim3(grid.blocks, grid.slabs);
  parameters.blockDim = dim3(grid.threads);
  parameters.sharedMemBytes = static_cast<unsigned>(grid.shared_bytes);
  parameters.kernelParams = const_cast<void**>(task.arguments.data());
  return parameters;
}

/// The node that a capture has just added.
cudaGraphNode_t newest_node(cudaStream_t stream) {
  cudaStreamCaptureStatus status{};
  const cudaGraphNode_t* nodes = nullptr;
  std::size_t count = 0;
#if CUDART_VERSION >= 13000
  const cudaGraphEdgeData* edges = nullptr;
  check(cudaStreamGetCaptureInfo(stream, &status, nullptr, nullptr, &nodes, &edges, &count),
        "capturing a step");
#else
  check(cudaStreamGetCaptureInfo(stream, &status, nullptr, nullptr, &nodes, &count), "capturing a step");
#endif
  if (count != 1) check(cudaErrorStreamCaptureInvalidated, "capturing a step");
  return nodes[0];
}

}  // namespace

Device::Device() : state_(std::make_unique<State>()), card_(open_card()) {
  int shares_page_tables = 0;
  check(cudaDeviceGetAttribute(&shares_page_tables, cudaDevAttrPageableMemoryAccessUsesHostPageTables, 0),
        "reading the card's properties");
  state_->reads_pageable_memory = shares_page_tables != 0;

  state_->stream = new_stream();
  for (auto& event : state_->events) event = new_event(cudaEventDefault);
  state_->upload_stream = new_stream();
  state_->uploaded = new_event(cudaEventDisableTiming);

  void* workspace = nullptr;
  check(cudaMalloc(&workspace, kBlasWorkspaceBytes), "allocating 32 MiB for cuBLAS");
  state_->blas_workspace.reset(workspace);
  cublasHandle_t blas = nullptr;
  check(cublasCreate(&blas), "starting");
  state_->blas.reset(blas);
  check(cublasSetStream(blas, state_->stream.get()),
        "setting the stream");  // first, as it resets the workspace
  check(cublasSetWorkspace(blas, workspace, kBlasWorkspaceBytes), "setting the workspace");
  check(cublasSetMathMode(blas, CUBLAS_MATH_DISALLOW_REDUCED_PRECISION_REDUCTION), "setting the math mode");
}

Device::~Device() {
  cudaStreamSynchronize(state_->stream.get());
}

std::size_t Device::free_bytes() const {
  std::size_t free = 0;
  std::size_t total = 0;
  check(cudaMemGetInfo(&free, &total), "measuring free memory");
  return free;
}

void* Device::try_allocate(std::size_t bytes, Memory kind) {
  const std::scoped_lock lock(state_->capture_or_memory);
  void* memory = nullptr;
  const cudaError_t status =
      kind == Memory::device ? cudaMalloc(&memory, bytes) : cudaMallocHost(&memory, bytes);
  if (status == cudaErrorMemoryAllocation) {
    cudaGetLastError();
    return nullptr;
  }
  check(status, "an allocation");
  return memory;
}

void Device::release(void* memory, Memory kind) noexcept {
  const std::scoped_lock lock(state_->capture_or_memory);
  // A kernel's fault is sticky, so the next checked call reports what is ignored here.
  cudaStreamSynchronize(state_->stream.get());
  if (kind == Memory::device) {
    cudaFree(memory);
  } else {
    cudaFreeHost(memory);
  }
}

void Device::upload(void* device, const void* host, std::size_t bytes) {
  check(cudaMemcpyAsync(device, host, bytes, cudaMemcpyHostToDevice, state_->stream.get()), "an upload");
  if (!state_->reads_pageable_memory) return;
  cudaPointerAttributes source{};
  check(cudaPointerGetAttributes(&source, host), "an upload");
  if (source.type == cudaMemoryTypeUnregistered)
    check(cudaStreamSynchronize(state_->stream.get()), "an upload");
}

void Device::upload_ahead(void* device, const void* pinned, std::size_t bytes) {
  check(cudaMemcpyAsync(device, pinned, bytes, cudaMemcpyHostToDevice, state_->upload_stream.get()),
        "an upload");
  check(cudaEventRecord(state_->uploaded.get(), state_->upload_stream.get()), "an upload");
  check(cudaStreamWaitEvent(state_->stream.get(), state_->uploaded.get()), "an upload");
}

void Device::download(void* host, const void* device, std::size_t bytes) {
  check(cudaMemcpyAsync(host, device, bytes, cudaMemcpyDeviceToHost, state_->stream.get()), "a download");
  check(cudaStreamSynchronize(state_->stream.get()), "the work before a download");
}

void Device::copy(void* to, const void* from, std::size_t bytes) {
  check(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDeviceToDevice, state_->stream.get()), "a copy");
}

void Device::zero(void* device, std::size_t bytes) {
  check(cudaMemsetAsync(device, 0, bytes, state_->stream.get()), "zeroing memory");
}

void Device::record(int event) {
  check(cudaEventRecord(state_->events.at(event).get(), state_->stream.get()), "setting a mark");
}

void Device::wait(int event) {
  check(cudaEventSynchronize(state_->events.at(event).get()), "the work before a mark");
}

double Device::seconds_between(int first, int second) const {
  float milliseconds = 0;
  check(cudaEventElapsedTime(&milliseconds, state_->events.at(first).get(), state_->events.at(second).get()),
        "timing two marks");
  return 1e-3 * milliseconds;
}

void Device::gemm(const Gemm& product) {
  const auto operation = [](bool transpose) { return transpose ? CUBLAS_OP_T : CUBLAS_OP_N; };
  const bool half_factors = product.kind == GemmKind::half || product.kind == GemmKind::half_factors;
  const cudaDataType_t factors = half_factors ? CUDA_R_16F : CUDA_R_32F;
  const cudaDataType_t result = product.kind == GemmKind::half ? CUDA_R_16F : CUDA_R_32F;
  const cublasComputeType_t sums =
      product.kind == GemmKind::tf32 ? CUBLAS_COMPUTE_32F_FAST_TF32 : CUBLAS_COMPUTE_32F;
  const float alpha = 1;
  check(cublasGemmEx(state_->blas.get(), operation(product.transpose_a), operation(product.transpose_b),
                     product.m, product.n, product.k, &alpha, product.a, factors, product.lda, product.b,
                     factors, product.ldb, &product.beta, product.c, result, product.ldc, sums,
                     CUBLAS_GEMM_DEFAULT),
        "a matrix product");
}

void Device::launch(const Launch& task) {
  const cudaKernelNodeParams given = parameters_of(task);
  check(cudaLaunchKernel(given.func, given.gridDim, given.blockDim, given.kernelParams, given.sharedMemBytes,
                         state_->stream.get()),
        task.grid.kernel);
  if (state_->capturing != nullptr) state_->capturing->launches.push_back(newest_node(state_->stream.get()));
}

std::shared_ptr<StepGraph> Device::capture(const std::function<void()>& operations) {
  const std::scoped_lock lock(state_->capture_or_memory);
  auto step = std::make_shared<StepGraph>();
  const auto end_capture = [&] {
    state_->capturing = nullptr;
    cudaGraph_t graph = nullptr;
    const cudaError_t status = cudaStreamEndCapture(state_->stream.get(), &graph);
    step->graph.reset(graph);
    return status;
  };
  check(cudaStreamBeginCapture(state_->stream.get(), cudaStreamCaptureModeRelaxed), "capturing a step");
  state_->capturing = step.get();
  try {
    operations();
  } catch (...) {
    end_capture();
    cudaGetLastError();  // or CUB would report the capture's error as that of its next sort
    throw;
  }
  check(end_capture(), "capturing a step");
  cudaGraphExec_t ready = nullptr;
  check(cudaGraphInstantiate(&ready, step->graph.get()), "preparing a step's graph");
  step->ready.reset(ready);
  return step;
}

void Device::update(StepGraph& graph, std::span<const Launch> launches) {
  // A change acts only on later runs, so the last one may still be in progress.
  for (std::size_t i = 0; i < launches.size(); ++i) {
    const cudaKernelNodeParams parameters = parameters_of(launches[i]);
    check(cudaGraphExecKernelNodeSetParams(graph.ready.get(), graph.launches.at(i), &parameters),
          launches[i].grid.kernel);
  }
}

void Device::replay(StepGraph& graph) {
  check(cudaGraphLaunch(graph.ready.get(), state_->stream.get()), "a step's graph");
}

}  // namespace carl::cuda
