#include "core/search.h"

#include <fmt/format.h>

#include "core/vector_math.h"
#include "kernels/error.h"

namespace carl {

std::vector<Match> nearest(Backend& backend, const Model& model, std::span<const float> query, TypeId type,
                           Index k, std::optional<NodeId> left_out) {
  const Index count = model.types.count(type);
  const Index dim = model.vectors.cols;
  const Buffer<float> unit(backend, count, dim);
  backend.normalise_rows(
      Buffer<float>(backend, model.vectors.slice(model.types.first(type), count), dim).matrix(),
      unit.matrix());
  const Buffer<float> scores(backend, 1, count);
  backend.multiply(Buffer<float>(backend, query, dim).matrix(), unit.matrix(), Transpose::right,
                   scores.matrix(), Write::overwrite);
  const Buffer<std::int32_t> best(backend, 1, std::min(k + 1, count));
  const Buffer<float> values(backend, 1, best.span().size);
  backend.top_k(scores.matrix(), best.matrix(), values.matrix());

  const std::vector<std::int32_t> rows = best.download();
  const std::vector<float> products = values.download();
  std::vector<Match> matches;
  for (std::size_t i = 0; i < rows.size() && std::ssize(matches) < k; ++i) {
    if (model.types.first(type) + rows[i] != left_out)
      matches.push_back({rows[i], products[i] * inverse_length(query)});
  }
  return matches;
}

NodeId find_node(const Model& model, const std::string& name) {
  const std::size_t colon = name.find(':');
  if (colon == std::string::npos) throw InputError(fmt::format("write a node as TYPE:ID, not as '{}'", name));
  const TypeId type = model.types.find(name.substr(0, colon));
  const std::vector<std::string>& ids = model.nodes[type].ids;
  const auto found = std::ranges::find(ids, name.substr(colon + 1));
  if (found == ids.end()) {
    throw InputError(fmt::format("the model has no {0} with the id '{1}'; its file {0}.ids lists them",
                                 model.types.name(type), name.substr(colon + 1)));
  }
  return model.types.first(type) + static_cast<Row>(found - ids.begin());
}

}  // namespace carl
