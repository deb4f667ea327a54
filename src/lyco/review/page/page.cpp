#include "lyco/review/page/page.h"

#include "lyco/report/colours.h"
#include "lyco/report/templates.h"
#include "lyco/review/page_files.h"

namespace lyco::review {

std::optional<Reply> page_part(const std::string& path) {
  if (path == "/")
    return Reply{std::string(kPageFiles.at("review.html")), "text/html; charset=utf-8"};
  if (path == "/review.css") {
    return Reply{
        colour_variables().append(kTemplates.at("style.css")).append(kPageFiles.at("review.css")),
        "text/css; charset=utf-8"};
  }
  if (path != "/review.js") return std::nullopt;
  std::string script(kTemplates.at("elements.js"));
  for (const char* name :
       {"server.js", "stage.js", "cards.js", "units.js", "dialogs.js", "review.js"})
    script += kPageFiles.at(name);
  return Reply{script, "text/javascript; charset=utf-8"};
}

}  // namespace lyco::review
