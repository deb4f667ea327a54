#include "lyco/testing/browser.h"

#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cstdlib>

#include "lyco/core/error.h"

namespace lyco {
namespace {

constexpr timeval kPatience{.tv_sec = 120};

std::string element(const std::string& selector) {
  return fmt::format("document.querySelector({})", to_text(selector));
}

}  // namespace

bool Browser::is_installed() {
  // NOLINTNEXTLINE(bugprone-command-processor,concurrency-mt-unsafe)
  return std::system("command -v chromium >/dev/null") == 0;
}

Browser::Browser(const fs::path& profile) {
  std::array<int, 2> ends{};
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0)
    throw Error("no socket");
  socket_ = ends[0];
  setsockopt(socket_, SOL_SOCKET, SO_RCVTIMEO, &kPatience, sizeof kPatience);
  // Chromium reads commands from descriptor 3 and answers on 4. It may reach no other computer.
  std::string command = fmt::format(
      "exec chromium --headless --no-sandbox --disable-gpu --disable-dev-shm-usage "
      "--disable-background-networking --host-resolver-rules='MAP * ~NOTFOUND, EXCLUDE 127.0.0.1' "
      "--window-size=1200,900 --remote-debugging-pipe --user-data-dir='{}' "
      "3<&0 4<&0 </dev/null >/dev/null 2>&1",
      profile.string());
  std::string shell = "sh";
  std::string option = "-c";
  const std::array<char*, 4> arguments{shell.data(), option.data(), command.data(), nullptr};
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, ends[1], STDIN_FILENO);
  const int error = posix_spawnp(&process_, "sh", &actions, nullptr, arguments.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  close(ends[1]);
  if (error != 0) throw Error("chromium cannot be started");

  const Json tab = call("Target.createTarget", {{"url", "about:blank"}});
  session_ = call("Target.attachToTarget",
                  {{"targetId", tab["targetId"]}, {"flatten", true}})["sessionId"];
  call("Runtime.enable", Json::object());
}

Browser::~Browser() {
  close(socket_);  // Chromium then ends itself.
  waitpid(process_, nullptr, 0);
}

Json Browser::call(const std::string& method, const Json& parameters) {
  Json request{{"id", ++calls_}, {"method", method}, {"params", parameters}};
  if (!session_.empty()) request["sessionId"] = session_;
  const std::string text = to_text(request) + '\0';
  send(socket_, text.data(), text.size(), MSG_NOSIGNAL);
  while (true) {
    while (received_.find('\0') == std::string::npos) {
      std::array<char, 65'536> bytes{};
      const ssize_t size = recv(socket_, bytes.data(), bytes.size(), 0);
      if (size <= 0) throw Error("chromium does not answer {}", method);
      received_.append(bytes.data(), size);
    }
    const std::size_t end = received_.find('\0');
    Json message = Json::parse(received_.substr(0, end));
    received_.erase(0, end + 1);
    if (message["method"] == "Runtime.exceptionThrown") exceptions.push_back(to_text(message));
    if (message["id"] != calls_) continue;
    if (message.contains("error") || message["result"].contains("exceptionDetails")) {
      throw Error("{} gave {}", to_text(request), to_text(message));
    }
    return message["result"];
  }
}

void Browser::open(const fs::path& page) { visit("file://" + fs::absolute(page).string()); }

void Browser::visit(const std::string& address) {
  value("window.isLeft = true");
  call("Page.navigate", {{"url", address}});
  if (!comes_true("!window.isLeft && document.readyState === 'complete'"))
    throw Error("{}: does not load", address);
}

Json Browser::value(const std::string& expression) {
  return call("Runtime.evaluate", {{"expression", expression},
                                   {"returnByValue", true},
                                   {"awaitPromise", true}})["result"]["value"];
}

bool Browser::comes_true(const std::string& expression) {
  for (int tries = 0; tries < 600; ++tries) {
    if (value(expression) == true) return true;
    usleep(50'000);
  }
  return false;
}

std::string Browser::text(const std::string& selector) {
  return value(element(selector) + ".innerText");
}

void Browser::click(const std::string& selector) {
  click_at(selector, "[box.width / 2, box.height / 2]");
}

void Browser::click(const std::string& selector, cv::Point2d offset) {
  click_at(selector, to_text({offset.x, offset.y}));
}

Json Browser::point_in(const std::string& selector, const std::string& offset) {
  return value(fmt::format(
      "{{ {0}.scrollIntoView({{block: 'center'}}); const box = {0}.getBoundingClientRect();"
      "const [x, y] = {1}; [box.x + x, box.y + y] }}",
      element(selector), offset));
}

void Browser::mouse(const char* type, const Json& at) {
  call("Input.dispatchMouseEvent",
       {{"type", type}, {"x", at[0]}, {"y", at[1]}, {"button", "left"}, {"clickCount", 1}});
}

void Browser::click_at(const std::string& selector, const std::string& offset) {
  const Json at = point_in(selector, offset);
  for (const char* type : {"mousePressed", "mouseReleased"}) mouse(type, at);
}

void Browser::drag(const std::string& selector, cv::Point2d from, cv::Point2d to) {
  mouse("mousePressed", point_in(selector, to_text({from.x, from.y})));
  const Json end = point_in(selector, to_text({to.x, to.y}));
  for (const char* type : {"mouseMoved", "mouseReleased"}) mouse(type, end);
}

void Browser::press(const std::string& key, int key_code) {
  for (const char* type : {"keyDown", "keyUp"}) {
    call("Input.dispatchKeyEvent",
         {{"type", type}, {"key", key}, {"windowsVirtualKeyCode", key_code}});
  }
}

}  // namespace lyco
