#include "lyco/run/stored_frames.h"

#include "lyco/io/rle.h"
#include "lyco/io/settings_json.h"

namespace lyco {
namespace {

// Each type lists its members once, in `members`; Writer and Reader walk those lists.

template <typename T>
auto members(cv::Point_<T>& it) {
  return std::tie(it.x, it.y);
}
auto members(cv::Point3d& it) { return std::tie(it.x, it.y, it.z); }
auto members(cv::Size& it) { return std::tie(it.width, it.height); }
auto members(cv::Rect& it) { return std::tie(it.x, it.y, it.width, it.height); }
auto members(Disc& it) {
  return std::tie(it.centre, it.radius_px, it.free_share, it.relative_error);
}
auto members(Sphere& it) { return std::tie(it.centre_mm, it.diameter_mm); }
auto members(Time& it) { return std::tie(it.date.days, it.day_s, it.utc_offset_s); }
auto members(Corner& it) { return std::tie(it.id, it.at); }
auto members(MarkerSighting& it) {
  return std::tie(it.id, it.corners[0], it.corners[1], it.corners[2], it.corners[3]);
}

auto members(Detection& it) {
  return std::tie(it.mask, it.score, it.class_index, it.red_fraction, it.ripe, it.hue_deg, it.disc,
                  it.depth_mm, it.sphere, it.foreground);
}

auto members(Sighting& it) {
  return std::tie(it.box, it.centre, it.radius_px, it.relative_error, it.contrast, it.depth_mm,
                  it.diameter_mm, it.foreground, it.is_uneven, it.red_fraction, it.score,
                  it.class_index, it.hue_deg);
}

auto members(Frame& it) {
  return std::tie(it.name, it.path, it.file, it.number, it.time_s, it.sampled, it.camera,
                  it.corners, it.time);
}

auto members(FrameResult& it) {
  return std::tie(it.frame, it.failure, it.size, it.has_depth, it.detections, it.sightings,
                  it.coarse_depth, it.flaw, it.markers, it.depth_fit, it.colour_fingerprint,
                  it.depth_fingerprint);
}

template <typename T>
concept Plain = std::is_arithmetic_v<T> || std::is_enum_v<T> || std::is_same_v<T, std::string>;

/// Appends values to one flat list.
struct Writer {
  Json list = Json::array();

  void operator()(Plain auto& value) { list.push_back(value); }
  void operator()(Camera& camera) { list.push_back(settings_json(camera)); }

  void operator()(Mask& mask) {
    list.insert(list.end(), {mask.image_size().width, mask.image_size().height, encode_rle(mask)});
  }

  /// It is continuous, with one channel of 8 bits.
  void operator()(cv::Mat& bytes) {
    list.push_back(bytes.rows);
    list.push_back(Json::binary({bytes.data, bytes.data + bytes.total()}));
  }

  template <typename T>
  void operator()(std::optional<T>& value) {
    list.push_back(value.has_value());
    if (value) (*this)(*value);
  }

  template <typename T>
  void operator()(std::vector<T>& values) {
    list.push_back(values.size());
    for (T& value : values) (*this)(value);
  }

  void operator()(auto& value) {
    std::apply([this](auto&... member) { ((*this)(member), ...); }, members(value));
  }
};

struct Reader {
  Json list;
  std::size_t at = 0;

  const Json& next() { return list.at(at++); }

  void operator()(Plain auto& value) { next().get_to(value); }
  void operator()(Camera& camera) { camera = settings_from<Camera>(next()); }

  void operator()(Mask& mask) {
    cv::Size size;
    (*this)(size);
    mask = decode_rle(next().get<std::string>(), size);
  }

  void operator()(cv::Mat& bytes) {
    const int rows = next();
    const std::vector<uchar>& values = next().get_binary();
    if (!values.empty()) bytes = cv::Mat(values, /*copyData=*/true).reshape(1, rows);
  }

  template <typename T>
  void operator()(std::optional<T>& value) {
    if (next().get<bool>()) (*this)(value.emplace());
  }

  template <typename T>
  void operator()(std::vector<T>& values) {
    for (std::size_t left = next(); left > 0; --left) (*this)(values.emplace_back());
  }

  void operator()(auto& value) {
    std::apply([this](auto&... member) { ((*this)(member), ...); }, members(value));
  }
};

}  // namespace

std::string encode_result(const FrameResult& result) {
  Writer writer;
  writer(const_cast<FrameResult&>(result));  // It only reads.
  std::string bytes;
  Json::to_msgpack(writer.list, bytes);
  return bytes;
}

FrameResult decode_result(std::string_view bytes) {
  FrameResult result;
  Reader{Json::from_msgpack(bytes)}(result);
  return result;
}

Json record_of(const DetectorInfo& info) {
  Json record{{"model", nullptr}, {"settings", settings_json(info.options)}};
  if (info.runs_model())
    record["model"] = {
        {"name", info.options.model}, {"sha256", info.sha256}, {"licence", info.licence}};
  record["settings"].erase("model");
  return record;
}

DetectorInfo detector_info_in(const Json& record, const Json& classes) {
  DetectorInfo info{settings_from<DetectorOptions>(record.at("settings")), classes};
  if (const Json& model = record.at("model"); !model.is_null()) {
    info.options.model = model.at("name");
    info.sha256 = model.value("sha256", "");
    info.licence = model.value("licence", "");
  }
  return info;
}

}  // namespace lyco
