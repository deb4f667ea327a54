#include "lyco/formats/json_types.h"

#include "lyco/formats/rle.h"

namespace cv {

void to_json(lyco::Json& json, const Mat& bytes) {
  json = {bytes.rows, lyco::Json::binary({bytes.data, bytes.data + bytes.total()})};
}

void from_json(const lyco::Json& json, Mat& bytes) {
  const std::vector<uchar>& values = json.at(1).get_binary();
  bytes = values.empty() ? Mat() : Mat(values, /*copyData=*/true).reshape(1, json.at(0).get<int>());
}

}  // namespace cv

namespace lyco {

void to_json(Json& json, const Mask& mask) { json = {mask.image_size(), encode_rle(mask)}; }

void from_json(const Json& json, Mask& mask) {
  mask = decode_rle(json.at(1).get<std::string>(), json.at(0).get<cv::Size>());
}

}  // namespace lyco
