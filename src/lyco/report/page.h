#pragma once

#include <string>
#include <vector>

#include "lyco/formats/json.h"
#include "lyco/report/chart.h"
#include "lyco/report/table.h"

namespace lyco {

/// What every report has, from the top down.
struct Page {
  struct Headline {
    std::string value;
    std::string label;
  };
  struct Key {
    std::string label;
    std::string colour;
  };
  struct Picture {
    std::string caption;
    std::string source;  ///< From `embed_picture`.
  };
  struct Gallery {
    std::string title;
    std::vector<Key> keys;
    std::vector<Picture> pictures;
  };

  std::string title;
  std::string subtitle;
  std::vector<Headline> headlines;
  std::vector<std::string> warnings;
  std::vector<Chart> charts;
  std::vector<Table> tables;
  Gallery gallery;
};

/// The page as a template sees it, for a template that is made of several.
Json page_json(const Page& page);

/// One offline HTML page from a template in `pages/`, which sees `page` and the fields of `extra`.
/// All text is escaped.
std::string render_page(const std::string& template_name, const Page& page,
                        Json extra = Json::object());

}  // namespace lyco
