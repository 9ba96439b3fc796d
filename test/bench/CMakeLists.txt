carl_add_test(bench COMMAND carl_bench --quick --device cpu --threads 2)
carl_add_test(bench_cuda_emulated
  COMMAND carl_bench --quick --module cuda_emulated --threads 1 --only gru triplet softmax regulariser adam top-k transformer)

# A peer that never answers is stopped, and costs only its own figures.
carl_add_test(bench_peer_limit COMMAND carl_bench --quick --device cpu --threads 1 --only gru
  --peers --peer-seconds 0.5 --python ${CMAKE_CURRENT_SOURCE_DIR}/hanging_peer.sh)
set_tests_properties(bench_peer_limit PROPERTIES PASS_REGULAR_EXPRESSION "GRU both.*not run.*has used its 0.5 s" TIMEOUT 120)

if(NOT CARL_SANITIZE) # such a build is too large for a bundle
  carl_add_test(gpu_check_rehearsal COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/rehearsal.sh ${PROJECT_BINARY_DIR} ${CARL_DATA_DIR})
  set_property(TEST gpu_check_rehearsal APPEND PROPERTY ENVIRONMENT TMPDIR=${PROJECT_BINARY_DIR}) # it runs programs there
endif()
