#include "lyco/testing/review_client.h"

#include <arpa/inet.h>
#include <sys/socket.h>
#include <unistd.h>

#include <array>

#include "lyco/core/error.h"

namespace lyco {
namespace {

std::vector<std::string> review_arguments(const fs::path& folder,
                                          std::vector<std::string> options) {
  options.insert(options.begin(), {"review", folder, "--no-browser"});
  return options;
}

}  // namespace

ReviewClient::ReviewClient(const fs::path& folder, std::vector<std::string> options)
    : child_(review_arguments(folder, std::move(options))) {
  const std::string_view scheme = "http://";
  address = child_.next_line().value_or("");
  if (!address.starts_with(scheme)) throw Error("{}", address);
  host = address.substr(scheme.size(), address.rfind('/') - scheme.size());
  key = address.substr(address.rfind('=') + 1);
}

ReviewClient::Answer ReviewClient::send(const std::string& method, const std::string& target,
                                        const std::string& headers, const std::string& body) const {
  const sockaddr_in server{.sin_family = AF_INET,
                           .sin_port = htons(std::stoi(host.substr(host.find(':') + 1))),
                           .sin_addr = {htonl(INADDR_LOOPBACK)}};
  const int connection = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
  const std::string request = fmt::format(
      "{} {} HTTP/1.1\r\n{}Connection: close\r\nContent-Type: application/json\r\nContent-Length: "
      "{}\r\n\r\n{}",
      method, target, headers, body.size(), body);
  std::string reply;
  if (connect(connection, reinterpret_cast<const sockaddr*>(&server), sizeof server) == 0) {
    ::send(connection, request.data(), request.size(), MSG_NOSIGNAL);
    std::array<char, 65'536> bytes{};
    for (ssize_t size = 0; (size = recv(connection, bytes.data(), bytes.size(), 0)) > 0;)
      reply.append(bytes.data(), size);
  }
  close(connection);
  const std::size_t end = reply.find("\r\n\r\n");
  if (end == std::string::npos) throw Error("lyco review does not answer {}", target);
  return {std::stoi(reply.substr(reply.find(' '))), reply.substr(0, end), reply.substr(end + 4)};
}

std::string ReviewClient::fetch(const std::string& target, const Json& posted) const {
  const Answer answer = send(
      posted.is_null() ? "GET" : "POST",
      fmt::format("{}{}key={}", target, target.find('?') == std::string::npos ? '?' : '&', key),
      fmt::format("Host: {}\r\n", host), posted.is_null() ? "" : to_text(posted));
  if (answer.status != 200) throw Error("{} {}", answer.status, answer.body);
  return answer.body;
}

int ReviewClient::end(int signal) {
  child_.signal(signal);
  return child_.wait();
}

}  // namespace lyco
