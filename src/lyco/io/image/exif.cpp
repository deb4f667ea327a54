#include "lyco/io/image/exif.h"

#include <libexif/exif-data.h>

#include <memory>

#include "lyco/core/error.h"

namespace lyco {

Exif parse_exif(std::string_view bytes) {
  const bool is_bare = bytes.starts_with("II") || bytes.starts_with("MM");
  const std::string marked = std::string("Exif\0\0", is_bare ? 6 : 0).append(bytes);
  const std::unique_ptr<ExifData, void (*)(ExifData*)> data(exif_data_new(), exif_data_unref);
  // Or else libexif makes up the entries that the standard demands, the time of day among them.
  exif_data_unset_option(data.get(), EXIF_DATA_OPTION_FOLLOW_SPECIFICATION);
  exif_data_load_data(data.get(), reinterpret_cast<const unsigned char*>(marked.data()),
                      marked.size());
  const auto text = [&](ExifIfd directory, int tag) -> std::string {
    const ExifEntry* entry =
        exif_content_get_entry(data->ifd[directory], static_cast<ExifTag>(tag));
    if (entry == nullptr || entry->data == nullptr) return "";
    const std::string all(reinterpret_cast<const char*>(entry->data), entry->size);
    return all.substr(0, all.find('\0'));
  };

  Exif exif;
  const ExifEntry* turn = exif_content_get_entry(data->ifd[EXIF_IFD_0], EXIF_TAG_ORIENTATION);
  if (turn != nullptr && turn->size >= 2) {
    const int value = exif_get_short(turn->data, exif_data_get_byte_order(data.get()));
    if (value >= 1 && value <= 8) exif.orientation = value;
  }
  exif.adobe_rgb = text(EXIF_IFD_INTEROPERABILITY, EXIF_TAG_INTEROPERABILITY_INDEX) == "R03";
  exif.time = camera_time(text(EXIF_IFD_EXIF, EXIF_TAG_DATE_TIME_ORIGINAL),
                          text(EXIF_IFD_EXIF, EXIF_TAG_OFFSET_TIME_ORIGINAL));
  if (!exif.time) {
    exif.time = camera_time(text(EXIF_IFD_0, EXIF_TAG_DATE_TIME),
                            text(EXIF_IFD_EXIF, EXIF_TAG_OFFSET_TIME));
  }
  return exif;
}

std::optional<Time> camera_time(std::string text, const std::string& zone) {
  // A clock that was never set starts in 1904, 1970, 1980 or 2000.
  constexpr Date kStartOf2001{11'323};
  if (text.size() < 10) return std::nullopt;
  if (text[4] == ':') text[4] = text[7] = '-';
  try {
    const Time time = parse_time(text + zone);
    return time.date < kStartOf2001 ? std::nullopt : std::optional(time);
  } catch (const Error&) {
    return zone.empty() ? std::nullopt : camera_time(text);
  }
}

}  // namespace lyco
