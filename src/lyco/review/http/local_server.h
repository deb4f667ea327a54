#pragma once

#include <functional>
#include <map>
#include <memory>
#include <string>

namespace lyco::review {

/// The most that a request may carry. An edit takes about a hundred bytes.
inline constexpr std::size_t kMaxRequestBytes = 16'384;

struct Request {
  bool is_post = false;
  std::string path;
  std::multimap<std::string, std::string> query;
  std::string body;
};

struct Reply {
  std::string body;
  std::string type = "application/json";
  int status = 200;
  bool has_own_scripts = false;  ///< Whether it is a report, which holds its scripts and styles.
};

/// An HTTP server for one user's browser. It listens on 127.0.0.1 alone. It answers only requests
/// that have its random key, in the address or in the cookie that it gives for that, and that name
/// no other host or origin.
class LocalServer {
 public:
  using Handler = std::function<Reply(const Request&)>;

  /// Port 0 takes a free one. `handler` runs on any thread, until this is destroyed.
  LocalServer(int port, Handler handler);
  LocalServer(const LocalServer&) = delete;
  LocalServer& operator=(const LocalServer&) = delete;
  ~LocalServer();

  /// With the key.
  std::string address() const;

 private:
  class Listener;
  std::unique_ptr<Listener> listener_;
};

}  // namespace lyco::review
