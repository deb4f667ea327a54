#pragma once

#include <pugixml.hpp>
#include <string>

#include "lyco/io/labels/folder_readers.h"

// The two XML formats, which are told apart by their root element.

namespace lyco {

/// Both add the images of `file`, below the folder, to `labels`.
void read_voc(pugi::xml_node annotation, const fs::path& file, const FolderListing& folder,
              const ImagesByStem& images, Labels& labels);
void read_cvat(pugi::xml_node annotations, const fs::path& file, const FolderListing& folder,
               const ImagesByStem& images, Labels& labels);

/// Trimmed. pugixml converts UTF-16 and Latin-1, and passes other encodings on as they are.
std::string xml_name(const char* text);
/// `what` names the value in a message.
double xml_number(std::string_view text, std::string_view what);

}  // namespace lyco
