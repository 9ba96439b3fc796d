#include "core/pretrained/safetensors.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <Eigen/Core>
#include <cmath>
#include <cstring>

#include "kernels/error.h"

namespace carl {
namespace {

template <class Stored>
void append_as_floats(std::string_view bytes, std::vector<float>& values) {
  const std::size_t first = values.size();
  values.resize(first + bytes.size() / sizeof(Stored));
  for (std::size_t i = 0; first + i < values.size(); ++i) {
    Stored value;
    std::memcpy(static_cast<void*>(&value), bytes.data() + i * sizeof value, sizeof value);
    values[first + i] = static_cast<float>(value);
  }
}

}  // namespace

Safetensors::Safetensors(std::string file, std::string_view bytes) : file_(std::move(file)) {
  if (bytes.starts_with("version https://git-lfs"))
    throw InputError(file_ + " is only a pointer to the weights; fetch them with `git lfs pull`");
  std::uint64_t header_bytes = 0;
  if (bytes.size() >= sizeof header_bytes) std::memcpy(&header_bytes, bytes.data(), sizeof header_bytes);
  if (header_bytes == 0 || header_bytes > bytes.size() - sizeof header_bytes) fail("it has no whole header");
  header_ = nlohmann::json::parse(bytes.substr(sizeof header_bytes, header_bytes), nullptr, false);
  if (!header_.is_object()) fail("its header is not valid JSON");
  header_.erase("__metadata__");
  data_ = bytes.substr(sizeof header_bytes + header_bytes);

  std::size_t end = 0;
  for (const auto& [name, tensor] : header_.items()) {
    if (!tensor.contains("dtype") || !tensor.contains("shape") || !tensor.contains("data_offsets"))
      fail(fmt::format("its header does not describe '{:.80}'", name));
    end = std::max(end, tensor["data_offsets"].at(1).get<std::size_t>());
  }
  if (end != data_.size())
    fail(fmt::format("its header describes {} bytes of weights, and it has {}", end, data_.size()));
}

void Safetensors::fail(const std::string& why) const {
  throw InputError(fmt::format("{} is cut short or damaged: {}", file_, why));
}

void Safetensors::append(const std::string& name, const std::vector<Index>& shape,
                         std::vector<float>& values) const {
  if (!has(name)) fail("it lacks " + name);
  const nlohmann::json& tensor = header_[name];
  if (const auto stored = tensor["shape"].get<std::vector<Index>>(); stored != shape)
    fail(fmt::format("{} has the shape {}, and config.json asks for {}", name, stored, shape));
  const auto type = tensor["dtype"].get<std::string>();
  if (type != "F32" && type != "F16" && type != "BF16")
    throw InputError(
        fmt::format("{} holds weights of the type {:.20}, and CARL reads F32, F16 and BF16", file_, type));
  std::size_t size = type == "F32" ? 4 : 2;
  for (const Index extent : shape) size *= extent;
  const auto [begin, end] = tensor["data_offsets"].get<std::pair<std::size_t, std::size_t>>();
  if (begin > end || end - begin != size) fail(name + " does not have the size of its shape");

  const auto first = std::ssize(values);
  const std::string_view bytes = data_.substr(begin, size);
  if (type == "F32") append_as_floats<float>(bytes, values);
  if (type == "F16") append_as_floats<Eigen::half>(bytes, values);
  if (type == "BF16") append_as_floats<Eigen::bfloat16>(bytes, values);
  // Trained weights are a few hundred at most, and random bytes are mostly far larger or not numbers.
  constexpr float kLargest = 1e5F;
  if (!std::all_of(values.begin() + first, values.end(),
                   [](float value) { return std::abs(value) < kLargest; }))
    fail(name + " holds values that no trained weight has");
}

}  // namespace carl
