#include "core/finish/outside_works.h"

#include "core/model/vector_math.h"

namespace carl {

void add_outside_works(OutsideWorks outside, Model& model) {
  check_node_count(model.types.nodes() + std::ssize(outside.works.ids));
  model.outside = outside.citations.to = model.types.size();
  model.types.add(outside.type_name, std::ssize(outside.works.ids));
  model.nodes.push_back(std::move(outside.works));
  model.relations.push_back(std::move(outside.citations));
  model.type_means.add_row(std::vector<float>(model.vectors.cols()));
  for (HostMatrix* matrix : {&model.trained.own(), &model.vectors.own()}) {
    matrix->rows = model.types.nodes();
    matrix->values.reserve(matrix->rows * matrix->cols);  // or it would double
    matrix->values.resize(matrix->rows * matrix->cols);
  }
  place_outside_works(model);
}

void place_outside_works(Model& model) {
  const Relation& citations = model.relations.back();
  const NodeId first = model.types.first(citations.to);
  for (HostMatrix* matrix : {&model.trained.own(), &model.vectors.own()}) {
    std::vector<bool> is_blank;
    for (NodeId work = first; work < matrix->rows; ++work)
      is_blank.push_back(inverse_length(matrix->row(work)) == 0);
    for (const Edge& edge : citations.edges) {
      const auto [citing, work] = model.types.ends(citations, edge);
      if (is_blank[edge.to])
        add_scaled(matrix->row(work), inverse_length(matrix->row(citing)), matrix->row(citing));
    }
    for (NodeId work = first; work < matrix->rows; ++work) {
      if (is_blank[work - first]) set_length(matrix->row(work));
    }
  }
}

}  // namespace carl
