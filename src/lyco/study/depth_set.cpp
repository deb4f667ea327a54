#include "lyco/study/depth_set.h"

#include "lyco/core/error.h"
#include "lyco/io/labels/pixels.h"
#include "lyco/measure/depth_filter.h"
#include "lyco/sources/inputs.h"

namespace lyco {

Rig paper_rig() {
  return {{{.name = "0930", .foreground_intensity = 110},
           {.name = "1630", .foreground_intensity = 120},
           {.name = "2300", .foreground_intensity = 120},
           {.name = "3000", .foreground_intensity = 50}}};
}

DepthSet::DepthSet(Labels& labels, const fs::path& folder, Rig rig, const std::string& camera)
    : rig_(std::move(rig)) {
  std::vector<std::string> colour_paths;
  for (LabelledImage& image : labels.images) {
    const fs::path path = find_image(labels, image).value_or(image.name);
    colour_paths.push_back(path.string());
    const Camera* stated = rig_.find(image.camera);
    const Camera& taken_by = stated != nullptr ? *stated : camera_of(path, rig_, camera);
    if (!taken_by.foreground_mm && !taken_by.foreground_intensity) {
      throw Error(
          "the rig's camera \"{}\" has no cut-off; give it a foreground_mm or foreground_intensity",
          taken_by.name);
    }
    image.camera = taken_by.name;
  }
  for (DepthPartner& partner : pair_depth(colour_paths, folder)) {
    if (partner.path.empty()) throw Error("{}: {}", colour_paths[paths_.size()], partner.failure);
    paths_.push_back(std::move(partner.path));
  }
}

cv::Mat DepthSet::read(std::size_t index, const LabelledImage& image) const {
  return within("image " + image.name, [&] {
    cv::Mat depth = read_aligned_depth(paths_[index], image.size);
    require_usable_cut_off(depth, camera(image));
    return depth;
  });
}

}  // namespace lyco
