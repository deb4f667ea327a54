#include "lyco/study/contender.h"

#include "lyco/core/error.h"

namespace lyco {
namespace {

/// The name and the model. `lyco train` calls every file the same, so its folder names it.
std::pair<std::string, std::string> split_name(const std::string& text) {
  const std::size_t mark = text.find('=');
  if (mark != std::string::npos && !fs::exists(text)) {
    if (mark == 0 || mark + 1 == text.size()) {
      throw UsageError("--model {}: should be MODEL or NAME=MODEL", text);
    }
    return {text.substr(0, mark), text.substr(mark + 1)};
  }
  const fs::path path = fs::absolute(text).lexically_normal();
  const bool nameless = path.stem() == "model" || !path.has_filename();
  return {(nameless ? path.parent_path().filename() : path.stem()).string(), text};
}

}  // namespace

std::vector<Contender> load_contenders(const std::vector<std::string>& models,
                                       const DetectorOptions& options, Progress& progress) {
  std::vector<Contender> contenders;
  for (const std::string& text : models) {
    const auto [name, model] = split_name(text);
    if (std::ranges::count(contenders, name, &Contender::name) > 0) {
      throw UsageError("two models are called {}; name them with --model NAME=MODEL", name);
    }
    Finder finder = make_finder({.model = model, .detector = options}, {}, progress);
    const bool of_two = finder.grader.classes().size() == 2;
    if (!options.ripe_by && !of_two && finder.grader.ripe_by() == RipeBy::kClass) {
      DetectorOptions by_colour = options;
      by_colour.ripe_by = RipeBy::kColour;
      finder = make_finder({.model = model, .detector = by_colour}, {}, progress);
    }
    contenders.push_back({name, std::move(finder)});
  }
  return contenders;
}

}  // namespace lyco
