#pragma once

#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>

#include "lyco/api/image.h"

namespace lyco::python {

namespace nb = nanobind;

/// An array as an Image. It is copied only if the pixels of a row do not follow each other.
class HeldImage {
 public:
  static HeldImage colour(nb::handle array, bool bgr);
  /// None gives no image.
  static HeldImage depth(nb::handle array);

  const api::Image& image() const { return image_; }

 private:
  HeldImage() = default;
  HeldImage(nb::handle array, const char* name, std::size_t channels);

  nb::ndarray<nb::ro, nb::device::cpu> array_;
  api::Image image_;
};

}  // namespace lyco::python
