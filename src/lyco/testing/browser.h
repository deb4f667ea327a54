#pragma once

#include <sys/types.h>

#include <opencv2/core/types.hpp>
#include <string>
#include <vector>

#include "lyco/io/files.h"
#include "lyco/io/json.h"

namespace lyco {

/// Headless Chromium, driven through its DevTools pipe with a real mouse's and keyboard's events.
class Browser {
 public:
  static bool is_installed();

  /// `profile` is a folder for Chromium's own files.
  explicit Browser(const fs::path& profile);
  Browser(const Browser&) = delete;
  Browser& operator=(const Browser&) = delete;
  ~Browser();

  void open(const fs::path& page);
  /// A page of a test's own server, on 127.0.0.1.
  void visit(const std::string& address);
  /// The value of a JavaScript expression, or of the promise that it gives.
  Json value(const std::string& expression);
  /// Waits for the expression to be true, and says whether it came to be.
  bool comes_true(const std::string& expression);

  // These go by the first element that a CSS selector finds.
  std::string text(const std::string& selector);
  void click(const std::string& selector);
  /// At so many pixels from its top left corner.
  void click(const std::string& selector, cv::Point2d offset);

  void drag(const std::string& selector, cv::Point2d from, cv::Point2d to);

  void press(const std::string& key, int key_code);

  /// What the pages' scripts have thrown.
  std::vector<std::string> exceptions;

 private:
  Json call(const std::string& method, const Json& parameters);
  Json point_in(const std::string& selector, const std::string& offset);
  void mouse(const char* type, const Json& at);
  void click_at(const std::string& selector, const std::string& offset);

  pid_t process_ = 0;
  int socket_ = -1;
  std::string received_;
  std::string session_;
  int calls_ = 0;
};

#define LYCO_NEEDS_BROWSER() \
  if (!Browser::is_installed()) GTEST_SKIP() << "needs chromium"

}  // namespace lyco
