#include "lyco/measure/markers.h"

#include <opencv2/imgproc.hpp>
#include <regex>

#include "lyco/testing/support.h"

namespace lyco {
namespace {

class MarkersCommand : public FolderTest {
 protected:
  std::string numbered(const std::string& layout) {
    const Exited exited =
        run_lyco(at(""), fmt::format("markers {} --out out", put("plots.csv", layout).string()));
    EXPECT_EQ(exited.status, 0) << exited.err;
    return read_text(at("out/layout.csv"));
  }
};

TEST_F(MarkersCommand, NeighboursInARowShareAMarker) {
  const std::string layout = numbered("plot,row,genotype\nc,2,x\na,1,y\nb,01,\n");
  EXPECT_EQ(layout, "plot,start_marker,end_marker,row,genotype\nc,4,5,2,x\na,1,2,1,y\nb,2,3,01,\n");
  EXPECT_EQ(numbered(layout), layout);
  EXPECT_THAT(numbered("plot\na\nb\n"), HasSubstr("a,1,2\nb,3,4\n"));
  EXPECT_THAT(numbered("plot,row,column\na,1,2\nb,1,1\nc,1,4\n"),
              HasSubstr("a,2,3,1,2\nb,1,2,1,1\nc,4,5,1,4\n"));
  EXPECT_THAT(numbered("plot,row,start_mm,end_mm\na,1,0,900\nb,1,900,2000\na,1,3000,4000\n"),
              HasSubstr("a,1,2\na,4,5\nb,2,3\n"));
}

TEST_F(MarkersCommand, TheSheetsShowTheirTagsAndKeepNamesAsText) {
  numbered("plot,start_marker,end_marker\n<b>a,2319,0\n");
  const std::string page = read_text(at("out/markers.html"));
  EXPECT_THAT(page, HasSubstr("&lt;b&gt;a"));
  std::vector<int> found;
  const std::regex cell(R"(M(\d) (\d)h1v1)");
  for (std::size_t tag = page.find("class=\"tag\""); tag != std::string::npos;
       tag = page.find("class=\"tag\"", tag + 1)) {
    const std::string path = page.substr(tag, page.find("</svg>", tag) - tag);
    cv::Mat image = plain_image({240, 240}, {255, 255, 255});
    for (std::sregex_iterator black(path.begin(), path.end(), cell), end; black != end; ++black) {
      image(cv::Rect(40 + 20 * std::stoi((*black)[1]), 40 + 20 * std::stoi((*black)[2]), 20, 20)) =
          cv::Scalar::all(0);
    }
    for (const MarkerSighting& marker : find_markers(image)) found.push_back(marker.id);
  }
  EXPECT_THAT(found, ElementsAre(0, 0, 2319, 2319));
}

}  // namespace
}  // namespace lyco
