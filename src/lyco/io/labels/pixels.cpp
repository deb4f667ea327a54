#include "lyco/io/labels/pixels.h"

#include "lyco/core/error.h"
#include "lyco/io/encoding.h"
#include "lyco/io/image/image_file.h"
#include "lyco/io/image/jpeg.h"
#include "lyco/io/json_reader.h"

namespace lyco {
namespace {

/// The image folder, and the longest ending of `name` that is a file in it.
std::optional<std::pair<fs::path, std::string_view>> locate(const Labels& labels,
                                                            std::string_view name) {
  for (;; name.remove_prefix(name.find('/') + 1)) {
    for (const fs::path& folder : labels.image_folders) {
      std::error_code ignored;
      if (fs::is_regular_file(folder / name, ignored)) return std::pair(folder, name);
    }
    if (name.find('/') == std::string_view::npos) return std::nullopt;
  }
}

/// From the image's file, or from the labelme file that embeds it.
std::string stored_bytes(const Labels& labels, const LabelledImage& image) {
  if (!image.embedded_in.empty()) {
    const JsonDocument document(read_text(image.embedded_in));
    std::string bytes = from_base64(text_field(document.root(), "imageData"));
    drop_orientation(bytes);  // labelme shows embedded pixels as they are stored.
    return bytes;
  }
  const std::optional<fs::path> file = find_image(labels, image);
  if (!file) throw Error("was not found; say where the images are with --images DIR");
  return read_file(*file);
}

std::string place_of(const Labels& labels, const LabelledImage& image) {
  return fmt::format("{}: image {}", labels.source.string(), image.name);
}

}  // namespace

void require_size(cv::Size actual, const LabelledImage& image) {
  if (actual == image.size) return;
  const bool swapped = actual == cv::Size(image.size.height, image.size.width);
  throw Error("is {}x{} when upright, but its labels were drawn on {}x{}; {}", actual.width,
              actual.height, image.size.width, image.size.height,
              swapped ? "the photo was turned since, or the labelling tool ignored its EXIF "
                        "orientation. Use the photo as that tool showed it, without an orientation"
                      : "use the image that was labelled");
}

std::optional<std::string> found_name(const Labels& labels, const LabelledImage& image) {
  const auto place = locate(labels, image.name);
  return place ? std::optional(std::string(place->second)) : std::nullopt;
}

std::optional<fs::path> find_image(const Labels& labels, const LabelledImage& image) {
  const auto place = locate(labels, image.name);
  return place ? std::optional(place->first / place->second) : std::nullopt;
}

std::string image_bytes(const Labels& labels, const LabelledImage& image) {
  return within(place_of(labels, image), [&] {
    std::string bytes = stored_bytes(labels, image);
    require_size(image_size(bytes), image);
    return bytes;
  });
}

cv::Mat load_image(const Labels& labels, const LabelledImage& image) {
  return within(place_of(labels, image), [&] {
    cv::Mat pixels = decode_image(stored_bytes(labels, image));
    require_size(pixels.size(), image);
    return pixels;
  });
}

cv::Size stated_or_actual_size(double width, double height, const Labels& labels,
                               const LabelledImage& image) {
  if (width != 0 || height != 0) return checked_image_size(width, height);
  return within("image " + image.name, [&] { return image_size(stored_bytes(labels, image)); });
}

}  // namespace lyco
