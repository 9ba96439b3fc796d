// One model, with what is worked out only once for it. Threads may share this.
#pragma once

#include <future>
#include <mutex>
#include <thread>

#include "core/api/carl.h"
#include "core/text/json.h"

namespace carl::server {

class ServedModel {
 public:
  /// Does all that the first requests would wait for, but for the map.
  ServedModel(std::shared_ptr<const Engine> engine, Reporter* reporter);

  [[nodiscard]] const Engine& engine() const { return *engine_; }

  /// Differs between any two models that a client may see, in this process or another.
  [[nodiscard]] const std::string& stamp() const { return stamp_; }
  /// The replies of /api/model and /api/topics.
  [[nodiscard]] const std::string& outline() const { return outline_; }
  [[nodiscard]] const std::string& topics() const { return topics_; }
  /// A topic's row, with its years and its leaders. Throws InputError if there is none with this id.
  [[nodiscard]] Json topic(const std::string& id) const;

  /// The map's data, or null while it is being laid out. The first call starts that, on another thread.
  /// Throws what that has thrown.
  [[nodiscard]] const std::string* map() const;

 private:
  std::shared_ptr<const Engine> engine_;
  std::string stamp_, outline_, topics_;
  std::map<std::string, Json> topics_by_id_;

  mutable std::once_flag map_is_started_;
  mutable std::shared_future<std::string> map_;
  mutable std::jthread mapper_;  ///< last, so that it is stopped first
};

}  // namespace carl::server
