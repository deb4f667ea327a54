#pragma once

#include <string>
#include <vector>

#include "lyco/io/files.h"
#include "lyco/io/json.h"
#include "lyco/review/child_process.h"

namespace lyco {

/// Starts `lyco review`, and talks to that server alone.
class ReviewClient {
 public:
  struct Answer {
    int status = 0;
    std::string head;
    std::string body;
  };

  /// An Error has what the command printed in place of an address.
  explicit ReviewClient(const fs::path& folder, std::vector<std::string> options = {});

  /// `headers` are whole lines, and hold the Host.
  Answer send(const std::string& method, const std::string& target, const std::string& headers,
              const std::string& body = "") const;
  /// These have the key. A refusal is an Error with the server's words.
  std::string fetch(const std::string& target, const Json& posted = nullptr) const;
  Json get(const std::string& target) const { return Json::parse(fetch("/api/" + target)); }
  Json post(const std::string& target, const Json& body = Json::object()) const {
    return Json::parse(fetch("/api/" + target, body));
  }
  Json edit(const Json& edit) const { return post("edit", edit); }

  /// Returns its exit status.
  int end(int signal);

  std::string address;
  std::string host;  ///< With the port.
  std::string key;

 private:
  review::ChildLyco child_;
};

}  // namespace lyco
