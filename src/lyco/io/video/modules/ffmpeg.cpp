#include "lyco/io/video/modules/ffmpeg.h"

#include <algorithm>

#include "lyco/core/error.h"
#include "lyco/core/image.h"

namespace lyco {
namespace {

int read_stream(void* stream, std::uint8_t* buffer, int size) {
  auto& file = *static_cast<std::istream*>(stream);
  const auto count = static_cast<int>(file.read(reinterpret_cast<char*>(buffer), size).gcount());
  if (count > 0) return count;
  return file.bad() ? AVERROR(EIO) : AVERROR_EOF;
}

/// FFmpeg finds the size by seeking to the end, if it is not told.
std::int64_t seek_stream(void* stream, std::int64_t offset, int whence) {
  if (whence == AVSEEK_SIZE) return -1;
  auto& file = *static_cast<std::istream*>(stream);
  file.clear();
  const std::ios::seekdir start = whence == SEEK_END ? std::ios::end : std::ios::beg;
  return file.seekg(offset, whence == SEEK_CUR ? std::ios::cur : start).tellg();
}

}  // namespace

std::string_view SideData::operator[](AVPacketSideDataType type) const {
  const auto found = std::ranges::find(entries, type, &AVPacketSideData::type);
  if (found == entries.end()) return {};
  return {reinterpret_cast<const char*>(found->data), found->size};
}

Container::Container(std::istream& file) {
  constexpr int kBufferBytes = 1 << 16;
  av_log_set_level(AV_LOG_QUIET);
  input_.reset(avio_alloc_context(static_cast<unsigned char*>(av_malloc(kBufferBytes)),
                                  kBufferBytes, 0, &file, read_stream, nullptr, seek_stream));
  AVFormatContext* format = avformat_alloc_context();
  format->pb = input_.get();
  format->protocol_whitelist = av_strdup("none");
  format->max_streams = 4096;  // Each tile of a photo is one.
  avformat_open_input(&format, "", nullptr, nullptr);
  format_.reset(format);
}

void Container::free_input(AVIOContext** input) {
  av_free((*input)->buffer);
  avio_context_free(input);
}

Codec open_decoder(const AVStream& stream, int threads) {
  const AVCodecID id = stream.codecpar->codec_id;
  const AVCodec* codec = avcodec_find_decoder(id);
  Codec decoder(avcodec_alloc_context3(codec));
  avcodec_parameters_to_context(decoder.get(), stream.codecpar);
  decoder->pkt_timebase = stream.time_base;
  decoder->max_pixels = kMaxImagePixels;
  decoder->thread_count = threads;
  if (avcodec_open2(decoder.get(), codec, nullptr) < 0) {
    throw Error("holds pictures in a format that lyco cannot decode ({}); convert it",
                avcodec_get_name(id));
  }
  return decoder;
}

}  // namespace lyco
