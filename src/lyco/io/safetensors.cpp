#include "lyco/io/safetensors.h"

#include <bit>
#include <cstring>
#include <functional>
#include <numeric>
#include <opencv2/core.hpp>

#include "lyco/core/error.h"
#include "lyco/io/encoding.h"
#include "lyco/io/json.h"

// The layout: the header's length in eight bytes, the JSON header, then the tensors' bytes.

namespace lyco {
namespace {

static_assert(std::endian::native == std::endian::little);

using HeaderLength = std::uint64_t;

constexpr const char* kMetadataKey = "__metadata__";
constexpr const char* kChecksumKey = "data_sha256";

cv::Mat row_over(const void* data, std::size_t count, int depth) {
  return {1, static_cast<int>(count), depth, const_cast<void*>(data)};
}

Tensor decode_tensor(const Json& entry, std::string_view data) {
  const auto type = entry.at("dtype").get<std::string>();
  const std::map<std::string, int> depths{
      {"F16", CV_16F}, {"BF16", CV_16U}, {"F32", CV_32F}, {"F64", CV_64F}};
  if (!depths.contains(type)) throw Error("has the type {}, not F16, BF16, F32 or F64", type);
  const int depth = depths.at(type);
  const auto [begin, end] = entry.at("data_offsets").get<std::pair<std::int64_t, std::int64_t>>();
  if (begin < 0 || begin > end || end > std::ssize(data)) {
    throw Error("lies past the end: the file is cut off");
  }

  auto shape = entry.at("shape").get<std::vector<std::int64_t>>();
  const double count = std::accumulate(shape.begin(), shape.end(), 1.0, std::multiplies<>());
  if (std::ranges::any_of(shape, [](std::int64_t side) { return side < 1; }) ||
      count * CV_ELEM_SIZE(depth) != static_cast<double>(end - begin)) {
    throw Error("has a shape that does not fit its size");
  }
  Tensor tensor = Tensor::filled(std::move(shape), 0);
  const std::string aligned(data.substr(begin, end - begin));
  cv::Mat values = row_over(tensor.values.data(), tensor.values.size(), CV_32F);
  row_over(aligned.data(), tensor.values.size(), depth).convertTo(values, CV_32F);
  if (type == "BF16") {  // The upper half of an f32.
    for (float& value : tensor.values)
      value = std::bit_cast<float>(static_cast<std::uint32_t>(value) << 16U);
  }
  return tensor;
}

Safetensors decode_contents(const Json& header, std::string_view data) {
  Safetensors contents;
  for (const auto& [name, entry] : header.get_ref<const Json::object_t&>()) {
    if (name == kMetadataKey) {
      entry.get_to(contents.metadata);
    } else if (entry.at("dtype") != "I64") {  // PyTorch's counters and indices are no weights.
      contents.tensors[name] = within("tensor " + name, [&] { return decode_tensor(entry, data); });
    }
  }
  const auto checksum = contents.metadata.extract(kChecksumKey);
  if (checksum && checksum.mapped() != sha256_hex(data)) {
    throw Error("is damaged: its weights do not match their checksum");
  }
  return contents;
}

}  // namespace

std::string encode_safetensors(const Safetensors& contents, StoredAs type) {
  Json header = {{kMetadataKey, contents.metadata}};
  std::string data;
  for (const auto& [name, tensor] : contents.tensors) {
    cv::Mat stored;
    row_over(tensor.values.data(), tensor.values.size(), CV_32F)
        .convertTo(stored, type == StoredAs::kF16 ? CV_16F : CV_32F);
    const std::size_t begin = data.size();
    data.append(stored.ptr<char>(), stored.total() * stored.elemSize());
    header[name] = {{"dtype", type == StoredAs::kF16 ? "F16" : "F32"},
                    {"shape", tensor.shape},
                    {"data_offsets", {begin, data.size()}}};
  }
  header[kMetadataKey][kChecksumKey] = sha256_hex(data);

  std::string text = header.dump();
  text.resize(cv::alignSize(text.size(), sizeof(HeaderLength)), ' ');
  const HeaderLength length = text.size();
  return std::string(reinterpret_cast<const char*>(&length), sizeof length) + text + data;
}

Safetensors decode_safetensors(std::string_view bytes) {
  HeaderLength length = 0;
  if (bytes.size() <= sizeof length || bytes[sizeof length] != '{') {
    throw Error("is not a safetensors file");
  }
  std::memcpy(&length, bytes.data(), sizeof length);
  bytes.remove_prefix(sizeof length);
  if (length > bytes.size()) throw Error("is cut off inside its header");
  try {
    return decode_contents(parse_metadata(bytes.substr(0, length)), bytes.substr(length));
  } catch (const Json::exception& error) {
    throw Error("has a damaged header ({})", error.what());
  }
}

}  // namespace lyco
