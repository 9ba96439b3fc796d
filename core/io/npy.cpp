#include "core/io/npy.h"

#include <fmt/format.h>

#include <Eigen/Core>
#include <array>
#include <bit>
#include <charconv>
#include <cmath>
#include <fstream>
#include <unordered_set>

#include "core/io/output_file.h"
#include "core/io/text_file.h"
#include "core/io/whole_file.h"

namespace carl {
namespace {

static_assert(std::endian::native == std::endian::little);
constexpr std::string_view kMagic = "\x93NUMPY";
constexpr std::size_t kMaxHeaderBytes = 1 << 16;

template <class T>
void write(const std::filesystem::path& path, std::string_view type, std::span<const T> values, Index rows,
           Index cols) {
  // Version 1.0, with the header padded so that the values start at byte 128.
  const std::string fields =
      fmt::format("{{'descr': '{}', 'fortran_order': False, 'shape': ({}, {}), }}", type, rows, cols);
  write_file(path, {kMagic,
                    {"\x01\x00\x76\x00", 4},
                    fmt::format("{:<117}\n", fields),
                    {reinterpret_cast<const char*>(values.data()), values.size_bytes()}});
}

class Reader {
 public:
  explicit Reader(const std::filesystem::path& path) : path_(path), file_(path, std::ios::binary) {
    if (!file_) fail(std::strerror(errno));
    std::array<char, 8> start{};
    std::uint32_t length = 0;
    file_.read(start.data(), start.size());
    file_.read(reinterpret_cast<char*>(&length), start[6] == 1 ? 2 : 4);
    if (std::string_view(start.data(), kMagic.size()) != kMagic || length > kMaxHeaderBytes)
      fail("not a NumPy .npy file");
    header_.resize(length);
    if (!file_.read(header_.data(), length)) fail("the file is cut short");
    std::erase(header_, ' ');

    type = field("'descr':'", '\'');
    by_columns_ = header_.find("'fortran_order':True") != std::string::npos;
    const std::string shape = field("'shape':(", ')');
    const char* const end = shape.data() + shape.size();
    const char* const comma = std::from_chars(shape.data(), end, rows).ptr;
    if (comma == end || std::from_chars(comma + 1, end, cols).ptr != end || rows < 0 || cols < 0) {
      fail(fmt::format("the shape is ({}), and two dimensions are needed", shape));
    }
  }

  /// Returns the rows and the columns.
  template <class Stored, class Wanted>
  std::pair<Index, Index> append_to(std::vector<Wanted>& wanted) {
    if constexpr (std::is_same_v<Stored, Wanted>) {
      if (!by_columns_) {
        read(wanted);
        return {rows, cols};
      }
    }
    std::vector<Stored> stored;
    read(stored);
    const Index first = std::ssize(wanted);
    wanted.resize(first + stored.size());
    for (Index i = 0; i < std::ssize(stored); ++i) {
      wanted[first + (by_columns_ ? i % rows * cols + i / rows : i)] = static_cast<Wanted>(stored[i]);
    }
    return {rows, cols};
  }

  [[noreturn]] void fail(std::string_view why) const {
    throw InputError(fmt::format("{}: {}", path_.string(), why));
  }

  std::string type;
  Index rows = -1;
  Index cols = -1;

 private:
  template <class T>
  void read(std::vector<T>& values) {
    // Checked before allocating, and without a product that could overflow.
    const auto held = static_cast<Index>((std::filesystem::file_size(path_) - file_.tellg()) / sizeof(T));
    if (cols > 0 && rows > held / cols) fail("the file is cut short");
    if (!append_values(file_, rows * cols, values)) fail("cannot be read");
  }

  std::string field(std::string_view opening, char closing) const {
    const std::size_t at = header_.find(opening);
    if (at == std::string::npos) fail("not a plain array of numbers");
    const std::size_t begin = at + opening.size();
    return header_.substr(begin, header_.find(closing, begin) - begin);
  }

  std::filesystem::path path_;
  std::ifstream file_;
  std::string header_;
  bool by_columns_ = false;
};

}  // namespace

void write_npy(const std::filesystem::path& path, std::span<const float> values, Index rows, Index cols) {
  write(path, "<f4", values, rows, cols);
}

void write_npy(const std::filesystem::path& path, const HostMatrix& matrix) {
  write_npy(path, matrix.values, matrix.rows, matrix.cols);
}

void write_npy(const std::filesystem::path& path, std::span<const std::int32_t> values, Index rows,
               Index cols) {
  write(path, "<i4", values, rows, cols);
}

HostMatrix read_npy(const std::filesystem::path& path) {
  HostMatrix matrix;
  std::tie(matrix.rows, matrix.cols) = append_npy(path, matrix.values);
  return matrix;
}

std::pair<Index, Index> append_npy(const std::filesystem::path& path, std::vector<float>& values) {
  Reader reader(path);
  if (reader.type == "<f4") return reader.append_to<float>(values);
  if (reader.type == "<f8") return reader.append_to<double>(values);
  if (reader.type == "<f2") return reader.append_to<Eigen::half>(values);
  reader.fail(fmt::format("the values are of type '{}'; save them with .astype('float32')", reader.type));
}

std::vector<std::int32_t> read_npy_integers(const std::filesystem::path& path) {
  Reader reader(path);
  if (reader.type != "<i4") reader.fail("the values are not int32");
  std::vector<std::int32_t> values;
  reader.append_to<std::int32_t>(values);
  return values;
}

NamedVectors read_named_vectors(const std::filesystem::path& path) {
  NamedVectors named{{}, read_npy(path)};
  const auto ids_path = std::filesystem::path(path).replace_extension(".ids");
  std::unordered_set<std::string> seen;
  read_lines(ids_path, [&](std::string_view line, Index) {
    if (trim(line).empty()) return;
    named.ids.emplace_back(trim(line));
    if (!seen.insert(named.ids.back()).second)
      throw InputError(fmt::format("the id '{}' is listed twice", named.ids.back()));
  });
  if (std::ssize(named.ids) != named.vectors.rows) {
    throw InputError(
        fmt::format("{} has {} rows, but {} has {} ids; it must hold one id a line, with no header",
                    path.string(), named.vectors.rows, ids_path.string(), named.ids.size()));
  }
  for (Index row = 0; row < named.vectors.rows; ++row) {
    if (std::ranges::all_of(named.vectors.row(row), [](float value) { return std::isfinite(value); }))
      continue;
    throw InputError(fmt::format("{}: row {} (id '{}') holds a value that is not finite", path.string(), row,
                                 named.ids[row]));
  }
  return named;
}

void write_named_vectors(const std::filesystem::path& folder, const std::string& stem,
                         std::span<const std::string> ids, std::span<const float> values, Index cols) {
  write_npy(folder / (stem + ".npy"), values, std::ssize(ids), cols);
  write_lines(folder / (stem + ".ids"), ids);
}

}  // namespace carl
