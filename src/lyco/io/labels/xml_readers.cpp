#include "lyco/io/labels/xml_readers.h"

#include <algorithm>

#include "lyco/core/text.h"
#include "lyco/io/labels/text_file.h"

namespace lyco {
namespace {

void parse(const fs::path& file, pugi::xml_document& document) {
  const std::string bytes = read_file(file);
  const pugi::xml_parse_result result = document.load_buffer(bytes.data(), bytes.size());
  if (result) return;
  const std::string_view before = std::string_view(bytes).substr(0, result.offset);
  throw Error("line {}: is not valid XML: {}", 1 + std::ranges::count(before, '\n'),
              result.description());
}

}  // namespace

std::string xml_name(const char* text) {
  require_utf8(text);
  return std::string(trim(text));
}

double xml_number(std::string_view text, std::string_view what) {
  if (trim(text).empty()) throw Error("{} is missing", what);
  const std::optional<double> value = parse_number(text);
  if (!value) throw Error("{} should be a number, not \"{:.40}\"", what, text);
  return *value;
}

void read_xml(const FolderListing& folder, Labels& labels) {
  const ImagesByStem images(folder.images);
  read_each(
      folder.xml.size(), labels, [&](std::size_t i) { return folder.root / folder.xml[i]; },
      [&](std::size_t i, Labels& part, Remarks& remarks) {
        pugi::xml_document document;
        parse(folder.root / folder.xml[i], document);
        if (const pugi::xml_node voc = document.child("annotation")) {
          read_voc(voc, folder.xml[i], folder, images, part);
        } else if (const pugi::xml_node cvat = document.child("annotations")) {
          read_cvat(cvat, folder.xml[i], folder, images, part);
        } else {
          remarks.warn("is neither a Pascal VOC nor a CVAT file, and is left out");
        }
      });
}

}  // namespace lyco
