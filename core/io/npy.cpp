#include "core/io/npy.h"

#include <fmt/format.h>

#include <Eigen/Core>
#include <array>
#include <bit>
#include <charconv>
#include <cmath>
#include <unordered_set>

#include "core/io/output_file.h"
#include "core/io/text_file.h"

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
  explicit Reader(const MappedFile& file) : file_(&file) {
    constexpr Index kVersionByte = 6;
    constexpr Index kLengthByte = 8;
    if (file.size() < kLengthByte + 4 || bytes(0, std::ssize(kMagic)) != kMagic)
      fail("not a NumPy .npy file");
    const Index length_bytes = bytes(kVersionByte, 1)[0] == 1 ? 2 : 4;
    std::uint32_t length = 0;
    std::memcpy(&length, bytes(kLengthByte, length_bytes).data(), length_bytes);
    if (length > kMaxHeaderBytes) fail("not a NumPy .npy file");
    header_ = bytes(kLengthByte + length_bytes, length);
    first_byte = kLengthByte + length_bytes + length;

    std::erase(header_, ' ');

    type = field("'descr':'", '\'');
    by_columns = header_.find("'fortran_order':True") != std::string::npos;
    const std::string shape = field("'shape':(", ')');
    const char* const end = shape.data() + shape.size();
    const char* const comma = std::from_chars(shape.data(), end, rows).ptr;
    if (comma == end || std::from_chars(comma + 1, end, cols).ptr != end || rows < 0 || cols < 0) {
      fail(fmt::format("the shape is ({}), and two dimensions are needed", shape));
    }
  }

  /// With no product that could overflow.
  void require_values(Index bytes_each) const {
    const Index held = (file_->size() - first_byte) / bytes_each;
    if (cols > 0 && rows > held / cols) fail("the file is cut short");
  }

  /// Row after row.
  template <class Stored, class Wanted>
  [[nodiscard]] std::vector<Wanted> values() const {
    require_values(sizeof(Stored));
    const char* const stored = bytes(first_byte, rows * cols * Index{sizeof(Stored)}).data();
    std::vector<Wanted> wanted = huge_vector<Wanted>(rows * cols);
    const auto value_at = [stored](Index i) {
      std::array<char, sizeof(Stored)> one{};  // which need not be aligned
      std::memcpy(one.data(), stored + i * sizeof(Stored), sizeof(Stored));
      return static_cast<Wanted>(std::bit_cast<Stored>(one));
    };
    const Index count = std::ssize(wanted);
    if (by_columns) {
      for (Index i = 0; i < count; ++i) wanted[i % rows * cols + i / rows] = value_at(i);
    } else {
      for (Index i = 0; i < count; ++i) wanted[i] = value_at(i);
    }
    return wanted;
  }

  [[noreturn]] void fail(std::string_view why) const {
    throw InputError(fmt::format("{}: {}", file_->path().string(), why));
  }

  std::string type;
  Index rows = -1;
  Index cols = -1;
  bool by_columns = false;
  Index first_byte = 0;

 private:
  [[nodiscard]] std::string_view bytes(Index first, Index count) const {
    if (first + count > file_->size()) fail("the file is cut short");
    const auto* const start = reinterpret_cast<const char*>(file_->unchecked_bytes().data()) + first;
    file_->check(start, count);
    return {start, static_cast<std::size_t>(count)};
  }

  [[nodiscard]] std::string field(std::string_view opening, char closing) const {
    const std::size_t at = header_.find(opening);
    if (at == std::string::npos) fail("not a plain array of numbers");
    const std::size_t begin = at + opening.size();
    return header_.substr(begin, header_.find(closing, begin) - begin);
  }

  const MappedFile* file_;
  std::string header_;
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
  const MappedFile file(path);
  const Reader reader(file);
  if (reader.type == "<f4") return {reader.rows, reader.cols, reader.values<float, float>()};
  if (reader.type == "<f8") return {reader.rows, reader.cols, reader.values<double, float>()};
  if (reader.type == "<f2") return {reader.rows, reader.cols, reader.values<Eigen::half, float>()};
  reader.fail(fmt::format("the values are of type '{}'; save them with .astype('float32')", reader.type));
}

std::vector<std::int32_t> read_npy_integers(const std::filesystem::path& path) {
  const MappedFile file(path);
  const Reader reader(file);
  if (reader.type != "<i4") reader.fail("the values are not int32");
  return reader.values<std::int32_t, std::int32_t>();
}

Index read_npy_header(const MappedFile& file, std::string_view type, Index& rows, Index& cols) {
  const Reader reader(file);
  if (reader.type != type || reader.by_columns || reader.first_byte % sizeof(float) != 0)
    reader.fail(fmt::format("the values are not rows of the type '{}'", type));
  reader.require_values(sizeof(float));
  rows = reader.rows;
  cols = reader.cols;
  return reader.first_byte;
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
