#include "lyco/review/review.h"

#include <algorithm>
#include <opencv2/core.hpp>

#include "lyco/core/error.h"
#include "lyco/core/text.h"
#include "lyco/io/image/image_file.h"
#include "lyco/io/output_folder.h"
#include "lyco/review/http/local_server.h"
#include "lyco/review/page/page.h"
#include "lyco/review/session.h"
#include "lyco/review/views.h"

namespace lyco::review {
namespace {

constexpr double kLargestShownSide = 4096;
constexpr int kCropSide = 160;
constexpr double kCropMargin = 1.5;  ///< A crop's side over its fruit's; cards.js knows it too.
constexpr int kMostCards = 500;
constexpr double kMostMinutes = 600;

Reply refusal(int status, const std::string& why) {
  return {.body = to_text({{"error", why}}), .status = status};
}

int parameter(const Request& request, const std::string& name, int most = 1'000'000'000) {
  const auto found = request.query.find(name);
  const double value = found == request.query.end() ? -1 : parse_number(found->second).value_or(-1);
  if (value < 0 || value > most) throw Error("{} must be a number from 0 to {}", name, most);
  return static_cast<int>(value);
}

/// Every picture goes as a JPEG of the pixels that the model saw, whatever its file's format.
Reply picture_reply(const Request& request, Session& session) {
  const cv::Mat image = session.pictures().read(
      place_among(session.results().pictures, parameter(request, "picture")));
  cv::Mat shown;
  if (request.path == "/crop") {
    const auto length = [&](const char* name) {
      return 1.0 * parameter(request, name, kMaxImageSide);
    };
    const Box box{length("x"), length("y"), length("width"), length("height")};
    const int side = std::max(cvRound(kCropMargin * box.long_side()), 1);
    const cv::Rect window(cvRound(box.centre().x - side / 2.0),
                          cvRound(box.centre().y - side / 2.0), side, side);
    const cv::Rect seen = window & cv::Rect({}, image.size());
    const double scale = 1.0 * kCropSide / side;
    shown = cv::Mat::zeros(kCropSide, kCropSide, CV_8UC3);
    const cv::Rect place =
        cv::Rect((seen.tl() - window.tl()) * scale, (seen.br() - window.tl()) * scale) &
        cv::Rect({}, shown.size());
    cv::Mat part = shown(place);
    if (!seen.empty() && !place.empty()) resize_image(image(seen), part, place.size());
  } else {
    const double scale = std::min(1.0, kLargestShownSide / std::max(image.cols, image.rows));
    resize_image(image, shown, scale_size(image.size(), scale));
  }
  return {encode_image(shown, ".jpg"), "image/jpeg"};
}

/// A file that the run.json in `folder` lists, or one in a folder that it lists.
Reply result_file(const fs::path& folder, const fs::path& name) {
  std::error_code error;
  const fs::path file = fs::canonical(folder / name, error);
  if (error || !fs::is_regular_file(file) || !fs::exists(folder / kRunName))
    return refusal(404, "There is no such file.");
  const fs::path below = file.lexically_relative(fs::canonical(folder));
  const std::vector<std::string> listed = Json::parse(read_file(folder / kRunName)).at("files");
  if (*below.begin() == ".." || std::ranges::count(listed, below.begin()->string()) == 0)
    return refusal(404, "There is no such file.");
  if (below == kReportName)
    return {.body = read_file(file), .type = "text/html; charset=utf-8", .has_own_scripts = true};
  return {read_file(file),
          extension_of(file) == ".jpg" ? "image/jpeg" : "application/octet-stream"};
}

std::optional<Json> view_for(const Request& request, Session& session) {
  const std::string& path = request.path;
  if (path == "/api/run") return run_view(session.results());
  if (path == "/api/state") return session.state();
  if (path == "/api/picture") return session.picture(parameter(request, "picture"));
  if (path == "/api/candidates") return session.candidates(parameter(request, "picture"));
  if (path == "/api/fruit") return session.fruit(parameter(request, "fruit"));
  if (path != "/api/plot") return std::nullopt;
  return session.plot(parameter(request, "plot"), parameter(request, "first"),
                      parameter(request, "count", kMostCards));
}

Reply answer_get(const Request& request, Session& session) {
  const std::string& path = request.path;
  if (const std::optional<Json> view = view_for(request, session)) return {to_text(*view)};
  if (path == "/picture" || path == "/crop") return picture_reply(request, session);
  if (const std::optional<Reply> part = page_part(path)) return *part;

  const std::size_t slash = path.find('/', 1);
  const std::string shelf = path.substr(0, slash);
  const fs::path name = slash == std::string::npos ? "" : path.substr(slash + 1);
  if (shelf == "/model") return result_file(session.teaching().model_folder(), name);
  if (shelf == "/again") return result_file(session.teaching().results_folder(), name);
  if (shelf != "/results") return refusal(404, "There is no such page.");
  if (!name.has_parent_path()) session.flush();
  return result_file(session.results().folder, name);
}

Reply answer_post(const Request& request, Session& session) {
  const std::string& path = request.path;
  const Json body = parse_metadata(request.body);
  if (path == "/api/edit") return {to_text(session.edit(body))};
  if (path == "/api/draw") return {to_text({{"unit", session.draw()}})};
  if (path == "/api/teach") {
    const double minutes = body.at("minutes");
    if (minutes < 0.001 || minutes > kMostMinutes)
      throw Error("Teach for more than 0 and at most {} minutes.", kMostMinutes);
    session.teach(minutes);
  } else if (path == "/api/again") {
    session.teaching().run_again();
  } else if (path == "/api/stop") {
    session.teaching().stop();
  } else {
    return refusal(404, "There is no such page.");
  }
  return {"{}"};
}

Reply answer(const Request& request, Session& session) {
  try {
    return request.is_post ? answer_post(request, session) : answer_get(request, session);
  } catch (const std::exception& error) {
    return refusal(400, error.what());
  }
}

}  // namespace
}  // namespace lyco::review

void lyco::serve_review(const ReviewOptions& options,
                        const std::function<void(const std::string&)>& serving) {
  review::Session session(options);
  {
    const review::LocalServer server(options.port, [&](const review::Request& request) {
      return review::answer(request, session);
    });
    serving(server.address());
  }
  session.flush();
}
