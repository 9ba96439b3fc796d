// NumPy's .npy files, and the lists of ids that go with them.
#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <utility>
#include <vector>

#include "kernels/host_matrix.h"

namespace carl {

void write_npy(const std::filesystem::path& path, std::span<const float> values, Index rows, Index cols);
void write_npy(const std::filesystem::path& path, const HostMatrix& matrix);
void write_npy(const std::filesystem::path& path, std::span<const std::int32_t> values, Index rows,
               Index cols);

/// A two-dimensional array of little-endian float16, float32 or float64, in either order.
HostMatrix read_npy(const std::filesystem::path& path);
/// The same, onto the end of `values`. Returns the rows and the columns.
std::pair<Index, Index> append_npy(const std::filesystem::path& path, std::vector<float>& values);
/// The values of an int32 array, row after row.
std::vector<std::int32_t> read_npy_integers(const std::filesystem::path& path);

/// Vectors for users: STEM.npy, and STEM.ids with one id a line in row order.
struct NamedVectors {
  std::vector<std::string> ids;
  HostMatrix vectors;
};
using VectorsByType = std::map<std::string, NamedVectors>;

/// `path` is the .npy file. Blank lines among the ids are skipped; ids must be distinct and values finite.
NamedVectors read_named_vectors(const std::filesystem::path& path);
void write_named_vectors(const std::filesystem::path& folder, const std::string& stem,
                         std::span<const std::string> ids, std::span<const float> values, Index cols);

}  // namespace carl
