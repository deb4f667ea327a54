#include <algorithm>
#include <map>
#include <opencv2/core.hpp>

#include "lyco/core/error.h"
#include "lyco/io/image/colour_profile.h"
#include "lyco/io/video/modules/colours.h"
#include "lyco/io/video/modules/entries.h"
#include "lyco/io/video/modules/framing.h"

// HEIC and AVIF photos. Beside its main picture, a file may hold a thumbnail, a depth map and a
// gain map. Phones store the main picture as a grid of tiles, each of which is a stream to FFmpeg.

namespace lyco {
namespace {

[[noreturn]] void fail_as_damaged() {
  throw Error("is a damaged or cut off HEIC or AVIF file; copy it from the camera again");
}

struct MainPicture {
  /// For each stream, where its top left corner is in the picture.
  std::multimap<int, cv::Point> tiles;
  cv::Size size;  ///< Empty if the picture is one stream.
  SideData data;
};

MainPicture tiles_of(const AVStreamGroup& group) {
  const AVStreamGroupTileGrid& grid = *group.params.tile_grid;
  MainPicture picture{{}, checked_image_size(grid.width, grid.height), SideData::of(grid)};
  for (const auto& tile : std::span(grid.offsets, grid.nb_tiles)) {
    const auto shift = [](int offset, int origin) {
      return static_cast<int>(std::clamp(1.0 * offset - origin, -1e6, 1e6));
    };
    picture.tiles.emplace(group.streams[tile.idx]->index,
                          cv::Point(shift(tile.horizontal, grid.horizontal_offset),
                                    shift(tile.vertical, grid.vertical_offset)));
  }
  return picture;
}

/// A file whose main picture is derived from others, as one with a gain map can be, lists the plain
/// picture first.
MainPicture main_picture(const Container& file) {
  if (file.get() == nullptr) fail_as_damaged();
  std::vector<const AVStreamGroup*> grids;
  for (const AVStreamGroup* group : std::span(file->stream_groups, file->nb_stream_groups)) {
    if (group->type != AV_STREAM_GROUP_PARAMS_TILE_GRID) continue;
    if ((group->disposition & AV_DISPOSITION_DEFAULT) != 0) return tiles_of(*group);
    grids.push_back(group);
  }
  const int best = av_find_best_stream(file.get(), AVMEDIA_TYPE_VIDEO, -1, -1, nullptr, 0);
  if (best < 0) fail_as_damaged();
  const AVStream& stream = *file->streams[best];
  if (!grids.empty() && (stream.disposition & AV_DISPOSITION_DEFAULT) == 0)
    return tiles_of(*grids.front());
  return {{{best, {}}}, {}, SideData::of(*stream.codecpar)};
}

/// A photo's container overrules what its codec says of the colours, and a profile overrules both.
cv::Mat decode_tile(const AVStream& stream, const AVPacket& packet, bool has_profile) {
  const Codec decoder = open_decoder(stream, 1);
  decoder->err_recognition |= AV_EF_EXPLODE;
  const Picture frame(av_frame_alloc());
  if ((packet.flags & AV_PKT_FLAG_CORRUPT) != 0 ||
      avcodec_send_packet(decoder.get(), &packet) < 0) {
    fail_as_damaged();
  }
  avcodec_send_packet(decoder.get(), nullptr);
  if (avcodec_receive_frame(decoder.get(), frame.get()) < 0) fail_as_damaged();
  const AVCodecParameters& stated = *stream.codecpar;
  if (stated.color_space != AVCOL_SPC_UNSPECIFIED) frame->colorspace = stated.color_space;
  if (stated.color_range != AVCOL_RANGE_UNSPECIFIED) frame->color_range = stated.color_range;
  if (stated.color_trc != AVCOL_TRC_UNSPECIFIED) frame->color_trc = stated.color_trc;
  if (stated.color_primaries != AVCOL_PRI_UNSPECIFIED)
    frame->color_primaries = stated.color_primaries;
  if (has_profile) {
    frame->color_trc = AVCOL_TRC_IEC61966_2_1;
    frame->color_primaries = AVCOL_PRI_BT709;
  }
  Framing(SideData::of(stated)).crop(*frame);
  return to_rgb(*frame);
}

/// Older iPhones give it to each tile, and not to the grid.
std::string_view profile_of(const Container& file, const MainPicture& picture) {
  const std::string_view own = picture.data[AV_PKT_DATA_ICC_PROFILE];
  if (!own.empty() || picture.tiles.empty()) return own;
  const AVStream& tile = *file->streams[picture.tiles.begin()->first];
  return SideData::of(*tile.codecpar)[AV_PKT_DATA_ICC_PROFILE];
}

cv::Mat decode_heif(const Container& file) {
  MainPicture picture = main_picture(file);
  const std::string profile(profile_of(file, picture));
  const Framing framing(picture.data);
  cv::Mat image = cv::Mat::zeros(picture.size, CV_8UC3);
  for (const Packet packet(av_packet_alloc()); !picture.tiles.empty();
       av_packet_unref(packet.get())) {
    if (av_read_frame(file.get(), packet.get()) < 0) fail_as_damaged();
    const auto [first, last] = picture.tiles.equal_range(packet->stream_index);
    if (first == last) continue;
    const cv::Mat tile =
        decode_tile(*file->streams[packet->stream_index], *packet, !profile.empty());
    if (image.empty()) image.create(tile.size(), CV_8UC3);
    for (auto place = first; place != last; ++place) {
      const cv::Rect shown = cv::Rect(place->second, tile.size()) & cv::Rect({}, image.size());
      if (!shown.empty()) tile(shown - place->second).copyTo(image(shown));
    }
    picture.tiles.erase(first, last);
  }
  convert_to_srgb(image, profile);
  return framing.upright(image);
}

}  // namespace
}  // namespace lyco

void lyco_decode_heif(std::istream& file, cv::Mat& image) {
  image = lyco::decode_heif(lyco::Container(file));
}

void lyco_heif_exif(std::istream& file, std::string& exif) {
  const lyco::Container container(file);
  exif = lyco::main_picture(container).data[AV_PKT_DATA_EXIF];
}
