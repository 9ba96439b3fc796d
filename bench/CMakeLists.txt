# The tests' double-precision references, which need no test framework.
set(references cases.cpp device.cpp reference_gru.cpp reference_losses.cpp reference_rows.cpp
  reference_transformer.cpp)
list(TRANSFORM references PREPEND ${PROJECT_SOURCE_DIR}/test/kernels/)
add_library(carl_bench_references STATIC ${references})
set_target_properties(carl_bench_references PROPERTIES EXPORT_COMPILE_COMMANDS OFF)

add_library(carl_bench_timing STATIC timing.cpp)
add_executable(carl_bench)
carl_sources(carl_bench carl_bench.cpp check.cpp gru.cpp losses.cpp peers.cpp report.cpp roofs.cpp rows.cpp
  second_thread.cpp sentences.cpp skip_gram.cpp step.cpp suite.cpp)
target_link_libraries(carl_bench PRIVATE carl_bench_references carl_bench_timing carl_command carl_api)
add_custom_target(carl_product) # what `./run build` builds
add_dependencies(carl_product carl_installed carl_bench)
# What is timed lies in the libraries and the back ends, so these are built for a quick compile.
foreach(target carl_bench carl_bench_references)
  target_compile_options(${target} PRIVATE -O1)
endforeach()

foreach(script gensim_peer.py grape_peer.py onnx_peer.py pytorch_peer.py)
  configure_file(peers/${script} ${PROJECT_BINARY_DIR}/share/carl/${script} COPYONLY)
endforeach()

# Only this program links cuDNN.
if(TARGET carl_backend_cuda)
  find_package(CUDAToolkit REQUIRED)
  find_path(CARL_CUDNN_INCLUDE_DIR cudnn.h HINTS ${CUDAToolkit_INCLUDE_DIRS})
  find_library(CARL_CUDNN_LIBRARY cudnn HINTS ${CUDAToolkit_LIBRARY_DIR})
  if(CARL_CUDNN_INCLUDE_DIR AND CARL_CUDNN_LIBRARY)
    add_executable(carl_peer_cudnn peers/cudnn_gru.cpp)
    target_include_directories(carl_peer_cudnn SYSTEM PRIVATE ${CARL_CUDNN_INCLUDE_DIR})
    target_link_libraries(carl_peer_cudnn PRIVATE
      carl_bench_timing carl_core ${CARL_CUDNN_LIBRARY} CUDA::cudart_static)
    add_dependencies(carl_product carl_peer_cudnn)
  endif()
endif()

add_executable(carl_bench_query library_query.cpp)
target_link_libraries(carl_bench_query PRIVATE carl)
add_dependencies(carl_product carl_bench_query)
