// Files, reports and small networks for the tests of everything above the kernels.
#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <vector>

#include "core/io/output_file.h"
#include "core/network/revision/revision.h"
#include "core/read/synthetic.h"
#include "core/train/training_data.h"
#include "test/support/outcomes.h"

namespace carl::test {

/// A temporary folder.
class Folder {
 public:
  std::filesystem::path operator/(const std::string& name) const { return scratch_.path() / name; }
  // NOLINTNEXTLINE(modernize-use-nodiscard)
  std::filesystem::path write(const std::string& name, std::string_view bytes) const;

 private:
  ScratchFolder scratch_{std::filesystem::temp_directory_path()};
};

std::string read_file(const std::filesystem::path& path);

struct Recorder : Reporter {
  void note(const std::string& line) override { notes += line + '\n'; }
  void warn(const std::string& line) override { warnings += line + '\n'; }

  std::string notes;
  std::string warnings;
};

std::unique_ptr<Backend> cpu(int threads = 1);

/// A synthetic bibliography as JSON lines, with abstracts cut short. `edit` may change a paper, or return
/// false to leave it out.
std::string synthetic_papers(const SyntheticSize& size, const std::function<bool(Paper&)>& edit = {});

/// A preset with 16 dimensions and a few short steps, then `settings`.
Config small_config(const std::string& preset, const std::vector<std::string>& settings = {});
TrainingData training_data_of(const std::string& papers, Config config, Reporter& reporter, int threads = 1);
Model train_on(const std::string& papers, const Config& config, int threads = 1);

/// The network of papers in a text of any format.
Network read_text(std::string_view papers, Reporter& reporter, Config::Data data = {});

/// The same, with the ids of a model's nodes.
Network look_up_text(const Topology& model, std::string_view papers, Reporter& reporter);
Network look_up_text(const Topology& model, std::string_view papers);

/// The change that adds those papers. The text must outlive it.
Change adding(std::string_view papers);

Model updated(const Model& model, const Change& change, Reporter& reporter);

/// Texts in turn of the words 0 to 9 and of the words 10 to 19.
TokenLists two_topics();

/// A file of real data, which is not part of the repository. Skips the test where it is absent.
std::filesystem::path real_data(const std::string& name);

double cosine(std::span<const float> a, std::span<const float> b);

}  // namespace carl::test
