#include "images.h"

#include <stdexcept>

namespace lyco::python {

HeldImage::HeldImage(nb::handle array, const char* name, std::size_t channels) {
  if (!nb::try_cast(array, array_, /*convert=*/false)) {
    throw nb::type_error((name + std::string(" must be a NumPy array of numbers")).c_str());
  }
  const bool fits =
      channels == 1 ? array_.ndim() == 2 : array_.ndim() == 3 && array_.shape(2) == channels;
  if (!fits || array_.size() == 0) {
    throw std::invalid_argument(name + std::string(" must have the shape (height, width") +
                                (channels == 1 ? ")" : ", 3)"));
  }
  const auto step = static_cast<std::int64_t>(channels);
  if (array_.stride(1) != step || (channels > 1 && array_.stride(2) != 1) ||
      array_.stride(0) < step * static_cast<std::int64_t>(array_.shape(1))) {
    array_ = nb::cast<decltype(array_)>(
        nb::module_::import_("numpy").attr("array")(array, nb::arg("order") = "C"));
  }
  image_ = {.data = array_.data(),
            .width = static_cast<int>(array_.shape(1)),
            .height = static_cast<int>(array_.shape(0)),
            .row_bytes = array_.shape(0) == 1 ? 0 : array_.stride(0) * array_.itemsize()};
}

HeldImage HeldImage::colour(nb::handle array, bool bgr) {
  HeldImage held(array, "colour", 3);
  if (held.array_.dtype() != nb::dtype<std::uint8_t>())
    throw std::invalid_argument("colour must be uint8, from 0 to 255");
  held.image_.format = bgr ? api::Format::kBgr8 : api::Format::kRgb8;
  return held;
}

HeldImage HeldImage::depth(nb::handle array) {
  if (array.is_none()) return {};
  HeldImage held(array, "depth", 1);
  for (const auto& [type, format] : {std::pair(nb::dtype<std::uint16_t>(), api::Format::kDepth16),
                                     {nb::dtype<float>(), api::Format::kDepthMetres},
                                     {nb::dtype<std::uint8_t>(), api::Format::kDepthPicture}}) {
    held.image_.format = format;
    if (held.array_.dtype() == type) return held;
  }
  throw std::invalid_argument(
      "depth must be uint16 in the camera's unit, float32 in metres, or a uint8 picture");
}

}  // namespace lyco::python
