#include "tools/server/messages.h"

#include "core/text/json.h"

namespace carl::server {

Response refusal(Status status, const std::string& message) {
  return {status, json_text({{"error", message}, {"notes", Json::array()}})};
}

}  // namespace carl::server
