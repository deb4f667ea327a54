#pragma once

#include <string>
#include <vector>

#include "lyco/io/json.h"
#include "lyco/report/chart.h"
#include "lyco/report/text_table.h"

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
  std::vector<TextTable> tables;
  Gallery gallery;
};

/// For a page's script: a list with an object for each line, whose keys are the columns.
Json lines_json(const Table& table);

/// The page as a template sees it, for a template that is made of several.
Json page_json(const Page& page);

/// One offline HTML page from a template in `pages/`, which sees `page` and the fields of `extra`.
/// All text is escaped.
std::string render_page(const std::string& template_name, const Page& page,
                        Json extra = Json::object());

}  // namespace lyco
