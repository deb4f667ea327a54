#include "lyco/io/image/tiff.h"

#include <memory>
#include <tiffio.hxx>

#include "lyco/io/image/exif.h"

namespace lyco {
namespace {

template <typename T>
T tiff_field(TIFF* tiff, ttag_t tag) {
  T value{};
  TIFFGetField(tiff, tag, &value);
  return value;
}

std::string tiff_text(TIFF* tiff, ttag_t tag) {
  const char* text = tiff_field<const char*>(tiff, tag);
  return text == nullptr ? "" : text;
}

bool is_preview(TIFF* tiff) {
  return (tiff_field<std::uint32_t>(tiff, TIFFTAG_SUBFILETYPE) &
          (FILETYPE_REDUCEDIMAGE | FILETYPE_MASK)) != 0;
}

bool holds_sensor_data(TIFF* tiff) {
  std::uint16_t children = 0;
  const void* offsets = nullptr;
  TIFFGetField(tiff, TIFFTAG_SUBIFD, &children, &offsets);
  return tiff_field<const void*>(tiff, TIFFTAG_DNGVERSION) != nullptr ||
         tiff_field<std::uint16_t>(tiff, TIFFTAG_PHOTOMETRIC) == PHOTOMETRIC_CFA ||
         (is_preview(tiff) && children > 0);
}

}  // namespace

bool is_tiff(std::string_view bytes) {
  using namespace std::string_view_literals;
  const std::string_view magic = bytes.substr(0, 4);
  return magic == "II*\0"sv || magic == "MM\0*"sv || magic == "II+\0"sv || magic == "MM\0+"sv;
}

TiffContents inspect_tiff(std::istream& file) {
  [[maybe_unused]] static const auto kEarlierHandlers =
      std::pair(TIFFSetErrorHandler(nullptr), TIFFSetWarningHandler(nullptr));
  const std::unique_ptr<TIFF, void (*)(TIFF*)> opened(TIFFStreamOpen("", &file), TIFFClose);
  TIFF* tiff = opened.get();
  if (tiff == nullptr) return {};

  TiffContents contents{.is_raw = holds_sensor_data(tiff),
                        .time = camera_time(tiff_text(tiff, TIFFTAG_DATETIME))};
  std::uint32_t size = 0;
  const char* profile = nullptr;
  if (TIFFGetField(tiff, TIFFTAG_ICCPROFILE, &size, &profile) == 1)
    contents.profile.assign(profile, size);
  const auto exif = tiff_field<toff_t>(tiff, TIFFTAG_EXIFIFD);
  for (int directory = 0; directory == 0 || TIFFReadDirectory(tiff) == 1; ++directory) {
    if (is_preview(tiff)) continue;
    contents.pages.push_back({directory, 1.0 * tiff_field<std::uint32_t>(tiff, TIFFTAG_IMAGEWIDTH),
                              1.0 * tiff_field<std::uint32_t>(tiff, TIFFTAG_IMAGELENGTH)});
  }
  if (exif == 0 || TIFFReadEXIFDirectory(tiff, exif) != 1) return contents;
  if (const auto taken = camera_time(tiff_text(tiff, EXIFTAG_DATETIMEORIGINAL),
                                     tiff_text(tiff, EXIFTAG_OFFSETTIMEORIGINAL))) {
    contents.time = taken;
  }
  return contents;
}

}  // namespace lyco
