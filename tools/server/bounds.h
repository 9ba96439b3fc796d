// What the server refuses to go past. docs/reference/serving.md states the same figures.
#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>

namespace carl::server {

inline constexpr std::size_t kMostHeaderBytes = 16 << 10;
inline constexpr std::size_t kMostBodyBytes = 1 << 20;
/// Of `k`, and of the pairs of one request.
inline constexpr std::int64_t kMostResults = 1000;
/// To be described or exported in one request.
inline constexpr std::int64_t kMostNodes = 10'000;
/// Half of the files that a process may usually have open, which leaves room to refuse the rest.
inline constexpr std::size_t kMostConnections = 512;

/// For a client to send a request, or to take a reply. An idle connection is closed after it too.
inline constexpr std::chrono::seconds kTimeToTransfer{30};

}  // namespace carl::server
