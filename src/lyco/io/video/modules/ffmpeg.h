#pragma once

extern "C" {
#include <libavcodec/avcodec.h>
#include <libavformat/avformat.h>
}

#include <istream>
#include <memory>
#include <span>
#include <string_view>

namespace lyco {

template <typename T, void (*kFree)(T**)>
struct Freer {
  void operator()(T* object) const { kFree(&object); }
};
template <typename T, void (*kFree)(T**)>
using Owned = std::unique_ptr<T, Freer<T, kFree>>;
using Picture = Owned<AVFrame, av_frame_free>;
using Packet = Owned<AVPacket, av_packet_free>;
using Codec = Owned<AVCodecContext, avcodec_free_context>;

/// What a container says of a picture, apart from its pixels.
struct SideData {
  std::span<const AVPacketSideData> entries;

  /// Of a stream's parameters, or of a grid of tiles.
  static SideData of(const auto& owner) {
    return {{owner.coded_side_data, static_cast<std::size_t>(owner.nb_coded_side_data)}};
  }
  /// Empty if there is none.
  std::string_view operator[](AVPacketSideDataType type) const;
};

/// A file in any container that FFmpeg knows by its content. FFmpeg gets these bytes and no others:
/// a playlist cannot have it open another file or an address.
class Container {
 public:
  /// `file` must outlive this.
  explicit Container(std::istream& file);

  /// Null if FFmpeg could not open it.
  AVFormatContext* get() const { return format_.get(); }
  AVFormatContext* operator->() const { return get(); }

 private:
  static void free_input(AVIOContext** input);

  Owned<AVIOContext, free_input> input_;
  Owned<AVFormatContext, avformat_close_input> format_;
};

Codec open_decoder(const AVStream& stream, int threads);

}  // namespace lyco
