#include "lyco/review/http/local_server.h"

#include <httplib.h>
#include <openssl/crypto.h>
#include <openssl/rand.h>

#include <array>
#include <thread>

#include "lyco/core/error.h"
#include "lyco/io/encoding.h"

namespace lyco::review {
namespace {

constexpr const char* kLoopback = "127.0.0.1";
constexpr std::size_t kKeyDigits = 32;

std::string random_key() {
  std::array<unsigned char, kKeyDigits> bytes{};
  if (RAND_bytes(bytes.data(), bytes.size()) != 1) throw Error("no random key can be made");
  return sha256_hex(std::string(bytes.begin(), bytes.end())).substr(0, kKeyDigits);
}

std::string content_policy(bool own_scripts) {
  return fmt::format(
      "default-src 'self'{}; img-src 'self' data:; base-uri 'none'; form-action 'none'; "
      "frame-ancestors 'none'",
      own_scripts ? " 'unsafe-inline'; connect-src 'none'" : "");
}

}  // namespace

class LocalServer::Listener {
 public:
  Listener(int port, Handler handler) : handler_(std::move(handler)) {
    // The library's default, SO_REUSEPORT, would let a second server share the port.
    server_.set_socket_options([](socket_t socket) {
      const int on = 1;
      setsockopt(socket, SOL_SOCKET, SO_REUSEADDR, &on, sizeof on);
    });
    server_.set_tcp_nodelay(true);
    server_.set_payload_max_length(kMaxRequestBytes);
    server_.set_default_headers({{"Cache-Control", "no-store"},
                                 {"Cross-Origin-Resource-Policy", "same-origin"},
                                 {"Referrer-Policy", "same-origin"},
                                 {"X-Content-Type-Options", "nosniff"}});
    server_.set_pre_routing_handler(std::bind_front(&Listener::guard, this));
    server_.Get(".*", std::bind_front(&Listener::answer, this));
    server_.Post(".*", httplib::Server::Handler(std::bind_front(&Listener::answer, this)));

    const int bound = port == 0 ? server_.bind_to_any_port(kLoopback) : port;
    if (bound < 0 || (port != 0 && !server_.bind_to_port(kLoopback, port)))
      throw Error("port {} is in use, or not allowed; give another --port, or none", port);
    host_ = fmt::format("{}:{}", kLoopback, bound);
    // A browser keeps one set of cookies for all ports of a host.
    cookie_ = fmt::format("lyco-{}=", bound);
    thread_ = std::jthread([this] { server_.listen_after_bind(); });
    server_.wait_until_ready();
  }
  Listener(const Listener&) = delete;
  Listener& operator=(const Listener&) = delete;
  ~Listener() { server_.stop(); }

  std::string address() const { return fmt::format("http://{}/?key={}", host_, key_); }

 private:
  bool is_key(std::string_view text) const {
    return text.size() == key_.size() && CRYPTO_memcmp(text.data(), key_.data(), key_.size()) == 0;
  }

  /// Pages on other ports of this computer get the cookie sent too, but the browser says so.
  bool has_cookie(const httplib::Request& request) const {
    const std::string cookies = request.get_header_value("Cookie");
    const std::string site = request.get_header_value("Sec-Fetch-Site", "none");
    const std::size_t at = cookies.find(cookie_);
    return at != std::string::npos && is_key(cookies.substr(at + cookie_.size(), kKeyDigits)) &&
           (site == "none" || site == "same-origin");
  }

  httplib::Server::HandlerResponse guard(const httplib::Request& request,
                                         httplib::Response& response) const {
    const std::string origin = "http://" + host_;
    const bool is_ours =
        request.get_header_value_count("Host") == 1 && request.get_header_value("Host") == host_ &&
        (!request.has_header("Origin") || request.get_header_value("Origin") == origin);
    if (is_ours && is_key(request.get_param_value("key"))) {
      response.set_header("Set-Cookie", cookie_ + key_ + "; Path=/; HttpOnly; SameSite=Strict");
    } else if (!is_ours || !has_cookie(request)) {
      response.status = httplib::Forbidden_403;
      response.set_content("Open the whole address that lyco review printed.\n", "text/plain");
      return httplib::Server::HandlerResponse::Handled;
    }
    return httplib::Server::HandlerResponse::Unhandled;
  }

  void answer(const httplib::Request& request, httplib::Response& response) const {
    Reply reply = handler_({request.method == "POST", request.path, request.params, request.body});
    response.status = reply.status;
    response.set_header("Content-Security-Policy", content_policy(reply.has_own_scripts));
    response.set_content(std::move(reply.body), reply.type);
  }

  Handler handler_;
  std::string key_ = random_key();
  std::string host_;
  std::string cookie_;  ///< Up to its value.
  httplib::Server server_;
  std::jthread thread_;
};

LocalServer::LocalServer(int port, Handler handler)
    : listener_(std::make_unique<Listener>(port, std::move(handler))) {}

LocalServer::~LocalServer() = default;

std::string LocalServer::address() const { return listener_->address(); }

}  // namespace lyco::review
