#include "core/read_network.h"

#include "core/papers/bibliography.h"
#include "kernels/error.h"

namespace carl {

Network read_network(const Config::Data& data, const ReadOptions& options, Reporter& reporter) {
  if (data.papers.empty())
    throw InputError("there is nothing to read; give --papers FILE, or data.papers in a config");
  return read_bibliography(data, options, reporter);
}

}  // namespace carl
