#include "tools/records.h"

#include <fmt/format.h>

namespace carl {

void RecordFlags::add_to(Command& command) {
  command.add("--papers", "FILE", data.papers, "New papers, in any format that carl_train reads");
  command.add("--edges", "FILE", data.edges, "New edges, as carl_train reads them with no config");
  command.add("--data", "NEW.yaml", data.config, "A config whose `data` section names new papers or tables");
  add_settings_to(command);
}

void RecordFlags::add_settings_to(Command& command) {
  command.add_repeated("--features", "TYPE=FILE.npy", features, "Features of the new nodes, as in training");
  command.add_repeated("--set", "KEY=VALUE", data.settings,
                       "Sets a key of `data`, such as data.skip_bad=true");
}

Dataset RecordFlags::dataset() const {
  if (!given() && !features.empty())
    throw InputError("--features goes with papers or --data, whose ids it matches");
  Dataset all = data;
  for (const std::string& file : features) {
    if (file.find('=') == std::string::npos)
      throw InputError(fmt::format("--features needs TYPE=FILE.npy, not '{}'", file));
    all.settings.push_back("data.features." + file);
  }
  return all;
}

}  // namespace carl
