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
    DetectorOptions own = options;
    own.model = model;
    FrameAnalyzer analyzer = load_analyzer(own, progress);
    const DetectorInfo& info = analyzer.info();
    if (!options.ripe_by && info.classes.size() != 2 && info.options.ripe_by == "class") {
      own.ripe_by = "colour";
      analyzer = load_analyzer(own, progress);
    }
    contenders.push_back({name, std::move(analyzer)});
  }
  return contenders;
}

}  // namespace lyco
