// NumPy's .npy files, and the lists of ids that go with them.
#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <utility>
#include <vector>

#include "core/io/mapped_file.h"
#include "kernels/host_matrix.h"

namespace carl {

void write_npy(const std::filesystem::path& path, std::span<const float> values, Index rows, Index cols);
void write_npy(const std::filesystem::path& path, const HostMatrix& matrix);
void write_npy(const std::filesystem::path& path, std::span<const std::int32_t> values, Index rows,
               Index cols);

/// A two-dimensional array of little-endian float16, float32 or float64, in either order.
HostMatrix read_npy(const std::filesystem::path& path);
/// The values of an int32 array, row after row.
std::vector<std::int32_t> read_npy_integers(const std::filesystem::path& path);

/// Of an array of 32-bit values in rows. Returns the place of its first value. Throws InputError unless the
/// file has them all, of this type.
Index read_npy_header(const MappedFile& file, std::string_view type, Index& rows, Index& cols);

/// An array as write_npy writes it, where it lies. T is float, or a type of 32-bit integers.
template <class T>
struct MappedNpy {
  explicit MappedNpy(const std::shared_ptr<const MappedFile>& file) {
    const Index first_byte = read_npy_header(*file, std::is_same_v<T, float> ? "<f4" : "<i4", rows, cols);
    values = Checked<T>(file, first_byte, rows * cols);
  }

  Index rows = 0;
  Index cols = 0;
  Checked<T> values;
};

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
