#include <csignal>
#include <fstream>

#include "lyco/io/image/image_file.h"
#include "lyco/io/installation.h"
#include "lyco/io/labels/coco_writer.h"
#include "lyco/io/labels/pixels.h"
#include "lyco/io/labels/reader.h"
#include "lyco/io/table/sheet.h"
#include "lyco/io/video/footage.h"
#include "lyco/testing/browser.h"
#include "lyco/testing/review_client.h"
#include "lyco/testing/support.h"

// `lyco review`, through its server and in a browser.

namespace lyco {
namespace {

const std::string kOddName = "=<img src=x onerror=window.ran=1> #1.png";
const std::string kOddClass = "<b onmouseover=window.ran=1>green";

class ReviewTest : public FolderTest {
 protected:
  Exited lyco(const std::string& arguments) const { return run_lyco(at(""), arguments); }
  std::string text(const fs::path& name) const { return read_file(at(name)); }
  std::vector<std::string> column(const fs::path& table, const std::string& name) const {
    return Sheet(at(table), {name}).texts(name);
  }
  double figure(const fs::path& table, const std::string& name, std::size_t line = 0) const {
    return Sheet(at(table), {name}).numbers(name).at(line);
  }

  static void open(Browser& browser, const ReviewClient& review) {
    browser.visit(review.address);
    settle(browser);
  }
  static void settle(Browser& browser) {
    ASSERT_TRUE(browser.comes_true("document.body.ariaBusy === 'false'"));
  }
  static void click(Browser& browser, const std::string& selector) {
    browser.click(selector);
    settle(browser);
  }
  static void press(Browser& browser, const std::string& key) {
    browser.press(key, 0);
    settle(browser);
  }
  /// From the corner of #stage, for a point of the picture.
  static cv::Point2d on_stage(Browser& browser, cv::Point2d point) {
    const Json offset = browser.value(
        fmt::format("{{ const p = new DOMPoint({}, {}).matrixTransform(stage.getScreenCTM());"
                    "const box = stage.getBoundingClientRect(); [p.x - box.x, p.y - box.y] }}",
                    point.x, point.y));
    return {offset[0], offset[1]};
  }
};

/// Each photo has a green, a red, a green and a red fruit, and the run missed the last.
class PhotoReviewTest : public ReviewTest {
 protected:
  void SetUp() override {
    ReviewTest::SetUp();
    Random random{1};
    CocoWriter found(at("found.json"), at(""), {kOddClass, "red"}, {at("photos")}, std::nullopt);
    for (int i = 0; i < 10; ++i) {
      Scene scene = draw_scene({320, 240}, 4, random);
      scene.labels.name = i == 9 ? kOddName : fmt::format("{}.png", i);
      put_image("photos/" + scene.labels.name, scene.image);
      missed.push_back(scene.labels.instances.back().box);
      scene.labels.instances.pop_back();
      found.add(scene.labels);
    }
    found.commit();
    ASSERT_EQ(lyco(kDetect).status, 0);
  }

  Json add_missed(const ReviewClient& review, int picture) const {
    const auto& [x, y, width, height] = missed[picture];
    return review.edit({{"action", "add"}, {"picture", picture}, {"box", {x, y, width, height}}});
  }
  static void check(const ReviewClient& review, int picture) {
    review.edit({{"action", "check"}, {"picture", picture}, {"checked", true}});
  }

  static constexpr const char* kDetect = "detect photos --detections found.json --out out";
  std::vector<Box> missed;
};

TEST_F(PhotoReviewTest, TheFilesFollowTheEditsAndKeepTheModelsOwn) {
  const std::string original = text("out/detections.csv");
  const std::string overlay = text("out/overlays/0.png.jpg");
  ReviewClient review(at("out"));
  const int added = add_missed(review, 0)["fruit"];
  review.edit({{"action", "regrade"}, {"fruit", added}, {"grade", 1}});
  review.edit({{"action", "regrade"}, {"fruit", 1}, {"grade", 1}});
  review.edit({{"action", "remove"}, {"fruit", 5}});
  check(review, 0);
  ASSERT_EQ(review.end(SIGINT), 0);

  EXPECT_THAT(
      text("out/images.csv"),
      HasSubstr("\n0.png,ok,4,3,1,3,1,2,1\n1.png,ok,2,0,2,3,1,2,0\n2.png,ok,3,1,2,3,1,2,0\n"));
  EXPECT_THAT(text("out/images.csv"), HasSubstr("\n'" + kOddName + ",ok,3,"));
  const auto changes = column("out/detections.csv", "review");
  EXPECT_THAT(std::vector(changes.begin(), changes.begin() + 5),
              ElementsAre("regraded", "", "", "added", ""));
  EXPECT_EQ(column("out/detections.csv", "model_class").front(), kOddClass);
  EXPECT_THAT(column("out/detections.csv", "detection"), Not(Contains("5")));
  const Labels found = read_labels(at("out/detections.json"), {}, progress);
  EXPECT_EQ(found.images[1].instances.size(), 2);
  ASSERT_EQ(found.images[0].instances.size(), 4);
  EXPECT_GT(iou(found.images[0].instances.back().box, missed[0]), 0.69);
  EXPECT_THAT(text("out/report.html"), HasSubstr("1 added, 1 removed and 1 regraded"));
  EXPECT_NE(text("out/overlays/0.png.jpg"), overlay);
  EXPECT_EQ(text("out/review/original/detections.csv"), original);

  const Labels checked = read_labels(at("out/review/checked.json"), {}, progress);
  EXPECT_EQ(checked.images.size(), 1);
  EXPECT_EQ(checked.fruit_count(), 4);
  EXPECT_THAT(checked.classes, ElementsAre(kOddClass, "red"));
  EXPECT_THAT(progress.warnings, IsEmpty());
}

TEST_F(PhotoReviewTest, EditsSurviveAKillInTheMiddleOfALine) {
  {
    ReviewClient review(at("out"));
    review.edit({{"action", "remove"}, {"fruit", 1}});
    review.end(SIGKILL);
  }
  std::ofstream(at("out/review/edits.jsonl"), std::ios::app) << R"({"action":"rem)";
  for (const int fruit : {2, 3}) {
    ReviewClient review(at("out"));
    review.edit({{"action", "remove"}, {"fruit", fruit}});
    ASSERT_EQ(review.end(SIGTERM), 0);
    EXPECT_EQ(figure("out/images.csv", "count"), 3 - fruit);
    EXPECT_EQ(figure("out/images.csv", "model_count"), 3);
  }
}

TEST_F(PhotoReviewTest, NoTabLosesAnothersEdits) {
  const ReviewClient review(at("out"));
  const Json first = add_missed(review, 0);
  EXPECT_THAT([&] { add_missed(review, 0); }, FailsWith("counted already"));
  const Json second = review.edit({{"action", "remove"}, {"fruit", first["fruit"]}});
  const Json undo_first{{"action", "undo"}, {"edit", first["edit"]}};
  EXPECT_THAT([&] { review.edit(undo_first); }, FailsWith("another tab"));
  EXPECT_THAT(
      [&] { review.edit({{"action", "regrade"}, {"fruit", first["fruit"]}, {"grade", 0}}); },
      FailsWith("another tab"));
  review.edit({{"action", "undo"}, {"edit", second["edit"]}});
  EXPECT_EQ(review.get("state")["counts"][0][1], 4);
  review.edit(undo_first);
  EXPECT_THAT(review.get("state")["counts"], IsEmpty());
  EXPECT_NE(add_missed(review, 0)["fruit"], first["fruit"]);
}

TEST_F(PhotoReviewTest, AnswersOnlyItsOwnPage) {
  const ReviewClient review(at("out"));
  const std::string host = "Host: " + review.host + "\r\n";
  const std::string keyed = "/?key=" + review.key;
  const ReviewClient::Answer page = review.send("GET", keyed, host);
  ASSERT_EQ(page.status, 200);
  EXPECT_THAT(review.host, testing::StartsWith("127.0.0.1:"));
  EXPECT_THAT(page.head, HasSubstr("HttpOnly; SameSite=Strict"));
  const std::size_t start = page.head.find("lyco-");
  const std::string cookie =
      "Cookie: " + page.head.substr(start, page.head.find(';', start) - start) + "\r\n";
  EXPECT_EQ(review.send("GET", "/api/run", host + cookie).status, 200);

  for (const std::string target : {"/", "/?key=", "/?key=00000000000000000000000000000000",
                                   "/review.js", "/picture?picture=0"})
    EXPECT_EQ(review.send("GET", target, host).status, 403) << target;
  EXPECT_EQ(review.send("GET", keyed, "Host: other.invalid\r\n").status, 403);
  EXPECT_EQ(review.send("GET", "/", host + cookie + "Sec-Fetch-Site: same-site\r\n").status, 403);
  const std::string removal = R"({"action":"remove","fruit":1})";
  for (const std::string origin : {"http://other.invalid", "null"})
    EXPECT_EQ(review
                  .send("POST", "/api/edit",
                        fmt::format("{}{}Origin: {}\r\n", host, cookie, origin), removal)
                  .status,
              403);
  EXPECT_EQ(
      review.send("POST", "/api/edit", host + cookie, removal + std::string(17'000, ' ')).status,
      413);
  EXPECT_EQ(review.get("state")["edits"], 0);
}

TEST_F(PhotoReviewTest, ServesOnlyTheRunsFiles) {
  put("out/notes.txt", "mine");
  fs::create_symlink(at("found.json"), at("out/overlays/link.jpg"));
  const ReviewClient review(at("out"));
  EXPECT_EQ(review.fetch("/results/images.csv"), text("out/images.csv"));
  EXPECT_EQ(decode_image(review.fetch("/picture?picture=9")).size(), cv::Size(320, 240));
  for (const std::string& name :
       std::vector<std::string>{"notes.txt", "../found.json", "overlays/%2e%2e/%2e%2e/found.json",
                                "overlays/link.jpg", at("found.json")})
    EXPECT_THAT([&] { review.fetch("/results/" + name); }, FailsWith("404")) << name;
}

TEST_F(PhotoReviewTest, RefusesWhatIsNoEditAndGoesOn) {
  const ReviewClient review(at("out"));
  for (const char* edit :
       {R"([])", R"({"action":"paint"})", R"({"action":"remove","fruit":999})",
        R"({"action":"draw","unit":0})", R"({"action":"undo","edit":1})",
        R"({"action":"regrade","fruit":1,"grade":-1})", R"({"action":"join","fruit":1,"into":2})",
        R"({"action":"check","picture":10,"checked":true})",
        R"({"action":"add","picture":0,"at":[1e300,0]})",
        R"({"action":"add","picture":0,"at":[-5,0]})",
        R"({"action":"add","picture":0,"box":[400,0,50,50]})"})
    EXPECT_THAT([&] { review.edit(Json::parse(edit)); }, FailsWith("400")) << edit;
  EXPECT_THAT([&] { review.post("teach", {{"minutes", 1}}); }, FailsWith("at least 4 pictures"));
  EXPECT_EQ(review.get("state")["edits"], 0);
  EXPECT_FALSE(fs::exists(at("out/review")));
}

TEST_F(PhotoReviewTest, ANewRunKeepsEditsUnlessAsked) {
  ReviewClient review(at("out"));
  review.edit({{"action", "remove"}, {"fruit", 1}});
  EXPECT_THAT(lyco(kDetect).err, HasSubstr("in use"));
  EXPECT_THAT([&] { ReviewClient(at("out")); }, FailsWith("in use"));
  review.end(SIGINT);
  EXPECT_THAT(lyco(kDetect).err, HasSubstr("edits from `lyco review`"));
  EXPECT_EQ(figure("out/images.csv", "count"), 2);

  ASSERT_EQ(lyco(std::string(kDetect) + " --overwrite").status, 0);
  EXPECT_EQ(figure("out/images.csv", "count"), 3);
  EXPECT_TRUE(fs::exists(at("out/review-1/edits.jsonl")));
  EXPECT_EQ(ReviewClient(at("out")).get("state")["edits"], 0);
}

TEST_F(PhotoReviewTest, SaysWhatToDoAboutAWrongFolderAPortAndMovedPhotos) {
  EXPECT_THAT([&] { ReviewClient(at("photos")); }, FailsWith("holds no results"));
  EXPECT_THAT(lyco("train --train out --out model").err,
              testing::AnyOf(HasSubstr("no picture was checked"), HasSubstr("lyco-train")));
  fs::rename(at("photos"), at("moved"));
  fs::copy(at("out"), at("copy"), fs::copy_options::recursive);
  const ReviewClient lost(at("out"));
  EXPECT_THAT(lost.get("picture?picture=0")["problem"].get<std::string>(), HasSubstr("--images"));
  const std::string port = lost.host.substr(lost.host.find(':') + 1);
  EXPECT_THAT([&] { ReviewClient(at("copy"), {"--port", port}); }, FailsWith("is in use"));
  EXPECT_EQ(ReviewClient(at("copy"), {"--images", at("moved")}).get("picture?picture=0")["problem"],
            "");
}

TEST_F(PhotoReviewTest, OnlyWhatWasDrawnAtRandomCountsForTheBias) {
  const ReviewClient review(at("out"));
  std::set<int> others{0, 1, 2, 3, 4, 5, 6, 7, 8, 9};
  for (int i = 0; i < 4; ++i) {
    const int picture = review.post("draw")["unit"];
    EXPECT_EQ(review.post("draw")["unit"], picture);
    add_missed(review, picture);
    check(review, picture);
    others.erase(picture);
  }
  for (const int picture : others) check(review, picture);
  const Json state = review.get("state");
  EXPECT_EQ(state["sample"], 4);
  EXPECT_EQ(state["bias"]["all"]["share"], -0.25);
  EXPECT_LT(state["bias"]["all"]["low"], -0.25);
}

TEST_F(PhotoReviewTest, AUserCorrectsWithTheMouseAndWithKeys) {
  LYCO_NEEDS_BROWSER();
  const ReviewClient review(at("out"));
  Browser browser(at("profile"));
  open(browser, review);
  EXPECT_EQ(browser.text("#side-title"), "3 fruit, 1 ripe");
  browser.click("#stage", on_stage(browser, missed[0].centre()));
  settle(browser);
  press(browser, "2");
  EXPECT_EQ(browser.text("#side-title"), "4 fruit, 2 ripe");
  click(browser, ".fruit:nth-child(1) .choices button:nth-child(2)");
  click(browser, ".fruit:nth-child(3) .remove");
  EXPECT_EQ(browser.text("#side-title"), "3 fruit, 3 ripe");
  press(browser, "z");
  EXPECT_EQ(browser.text("#side-title"), "4 fruit, 3 ripe");

  press(browser, "c");
  EXPECT_EQ(browser.text("#picture-name"), "1.png");
  const Box& box = missed[1];
  browser.drag("#stage", on_stage(browser, {box.x, box.y}),
               on_stage(browser, {box.right(), box.bottom()}));
  settle(browser);
  const Json added = review.get("picture?picture=1")["fruit"].at(3)["box"];
  EXPECT_GT(iou(Box{added[0], added[1], added[2], added[3]}, box), 0.65);
  for (const char* key : {"+", "ArrowDown", "x"}) press(browser, key);
  EXPECT_THAT(browser.text("#cards"), HasSubstr("1 \u00b7 removed"));
  EXPECT_EQ(browser.value("view.fitted"), false);

  // Another tab's edit shows by itself.
  review.edit({{"action", "remove"}, {"fruit", 5}});
  EXPECT_TRUE(browser.comes_true("byId('side-title').innerText.startsWith('2 fruit')"));
  click(browser, "#units button:last-child");
  EXPECT_EQ(browser.text("#picture-name"), kOddName);
  EXPECT_THAT(browser.text("#legend"), HasSubstr(kOddClass));
  EXPECT_EQ(browser.value("typeof window.ran"), "undefined");
  EXPECT_THAT(browser.exceptions, IsEmpty());
}

TEST_F(PhotoReviewTest, AUserLearnsTheBiasTeachesAndRunsAgain) {
  LYCO_NEEDS_BROWSER();
  if (!fs::exists(installation_folder() / "bin/lyco-train")) GTEST_SKIP() << "needs lyco-train";
  const ReviewClient review(at("out"));
  Browser browser(at("profile"));
  open(browser, review);
  click(browser, "#open-bias");
  click(browser, "#draw");
  for (int i = 0; i < 8; ++i) {
    browser.click("#stage", on_stage(browser, missed.at(browser.value("page.unit")).centre()));
    settle(browser);
    click(browser, "#check-picture");
  }
  EXPECT_THAT(browser.text("#bias-figures"), testing::StartsWith("\u221225%"));
  click(browser, "#bias .close");
  click(browser, "#open-teach");
  browser.value("byId('minutes').value = 0.005");
  const auto finish = [&](const std::string& button) {
    click(browser, button);
    while (!browser.comes_true("byId('teach-busy').hidden")) continue;
    EXPECT_EQ(browser.text("#teach-failure"), "");
  };
  finish("#start-teaching");
  EXPECT_THAT(browser.text("#teach-result"),
              HasSubstr("3 checked pictures that it did not learn from"));
  EXPECT_THAT(browser.text("#teach-figures"), HasSubstr("for 12 fruit"));
  EXPECT_THAT(review.fetch("/model/report.html"), HasSubstr("count error before"));
  finish("#run-again");
  EXPECT_THAT(browser.text("#again-result"), HasSubstr("results-1"));
  EXPECT_EQ(column("out/taught/results-1/images.csv", "image").size(), 10);
  EXPECT_THAT(browser.exceptions, IsEmpty());
}

TEST_F(ReviewTest, AVideosFramesOpenInAnyOrderAndCanBeTaught) {
  std::unique_ptr<VideoWriter> video = create_video(at("row.mp4"), {160, 120}, 10);
  for (int i = 0; i < 30; ++i) video->add(plain_image({160, 120}, cv::Vec3b::all(8 * i)));
  video.reset();
  ASSERT_EQ(lyco("detect row.mp4 --model classical --out out").status, 0);
  ReviewClient review(at("out"));
  for (const int frame : {25, 3, 29, 0, 24}) {
    const cv::Mat image = decode_image(review.fetch(fmt::format("/picture?picture={}", frame)));
    EXPECT_NEAR(cv::mean(image)[1], 8 * frame, 3.5);
  }
  review.edit({{"action", "check"}, {"picture", 20}, {"checked", true}});
  review.end(SIGINT);
  const Labels checked = read_labels(at("out/review/checked.json"), {}, progress);
  EXPECT_NEAR(cv::mean(load_image(checked, checked.images.at(0)))[1], 160, 3.5);
}

/// Two plots of a simulated row, counted from their true outlines.
class SurveyReviewTest : public ReviewTest {
 protected:
  void SetUp() override {
    ReviewTest::SetUp();
    ASSERT_EQ(lyco("simulate --out run --length 1 --step 250 --cameras 0930").status, 0);
    put("layout.csv", "plot,row,start_mm,end_mm,code\n007,1,0,500,=a\n8,1,500,1000,01\n");
    const Exited run =
        lyco("survey run --plots layout.csv --detections run/truth/detections.json --out out");
    ASSERT_EQ(run.status, 0) << run.err;
  }

  static int fruit_at(const ReviewClient& review, int place) {
    return review.get("plot?plot=0&first=0&count=50")["fruit"].at(place)["id"];
  }
};

TEST_F(SurveyReviewTest, TheTablesAndTheSeasonFollowTheEdits) {
  const std::string plots = text("out/plots.csv");
  const std::string workbook = text("out/plots.xlsx");
  const auto weights = Sheet(at("out/fruit.csv"), {"fruit"}).numbers("weight_g");
  const auto views = Sheet(at("out/fruit.csv"), {"fruit"}).numbers("views");
  ReviewClient review(at("out"));
  const int removed = fruit_at(review, 0);
  const int twin = fruit_at(review, 1);
  const int kept = fruit_at(review, 2);
  review.edit({{"action", "remove"}, {"fruit", removed}});
  review.edit({{"action", "join"}, {"fruit", twin}, {"into", kept}});
  review.edit({{"action", "add"}, {"picture", 1}, {"plot", 0}, {"box", {2, 2, 30, 30}}});
  review.edit({{"action", "check"}, {"plot", 0}, {"checked", true}});
  ASSERT_EQ(review.end(SIGINT), 0);

  const double count = figure("out/plots.csv", "count");
  EXPECT_EQ(count, figure("out/review/original/plots.csv", "count") - 1);
  EXPECT_EQ(count, figure("out/plots.csv", "model_count") - 1);
  EXPECT_THAT(column("out/plots.csv", "reviewed"), ElementsAre("1", "0"));
  const std::size_t last = plots.rfind('\n', plots.size() - 2);
  EXPECT_THAT(text("out/plots.csv"), HasSubstr(plots.substr(last, plots.size() - last - 1) + ","));
  EXPECT_THAT(column("out/plots.csv", "code"), ElementsAre("=a", "01"));

  const auto numbers = column("out/fruit.csv", "model_fruit");
  ASSERT_EQ(numbers.size(), weights.size() - 1);
  const double added_g = figure("out/fruit.csv", "weight_g", numbers.size() - 1);
  EXPECT_NEAR(
      1000 * (figure("out/plots.csv", "weight_kg") - figure("out/plots.csv", "model_weight_kg")),
      added_g - weights[removed - 1] - weights[twin - 1], 0.3);
  const std::size_t line = std::ranges::find(numbers, std::to_string(kept)) - numbers.begin();
  EXPECT_EQ(figure("out/fruit.csv", "views", line), views[kept - 1] + views[twin - 1]);
  EXPECT_EQ(std::ranges::count(column("out/sightings.csv", "fruit"), std::to_string(line + 1)),
            views[kept - 1] + views[twin - 1]);
  EXPECT_EQ(std::ranges::count(column("out/sightings.csv", "status"), "removed"),
            views[removed - 1]);
  EXPECT_NE(text("out/plots.xlsx"), workbook);

  ASSERT_EQ(lyco("summarize out --out season").status, 0);
  EXPECT_EQ(figure("season/season.csv", "count"), count);
}

TEST_F(SurveyReviewTest, AUserJoinsTwoFruitAndTheReportShowsIt) {
  LYCO_NEEDS_BROWSER();
  const auto count = static_cast<int>(figure("out/plots.csv", "count"));
  const auto total = count + static_cast<int>(figure("out/plots.csv", "count", 1));
  const ReviewClient review(at("out"));
  Browser browser(at("profile"));
  open(browser, review);
  const Json sureness = browser.value("page.plot.fruit.map((fruit) => fruit.confidence)");
  EXPECT_TRUE(std::ranges::is_sorted(sureness));
  click(browser, ".fruit:nth-child(2) .crop");
  EXPECT_EQ(browser.value("byId('views').children.length"),
            figure("out/fruit.csv", "views", fruit_at(review, 1) - 1));
  click(browser, "#join");
  click(browser, ".fruit:nth-child(1) .crop");
  EXPECT_THAT(browser.text("#side-title"), HasSubstr(fmt::format("Plot 007: {} fruit", count - 1)));
  click(browser, "#check-plot");
  EXPECT_THAT(browser.text("#side-title"), HasSubstr("Plot 8"));

  browser.visit(fmt::format("http://{}/results/report.html", review.host));
  EXPECT_THAT(browser.text("header"), HasSubstr("1 joined"));
  EXPECT_THAT(browser.text(".headlines"), HasSubstr(fmt::format("{}\nfruit", total - 1)));
  EXPECT_THAT(browser.exceptions, IsEmpty());
}

TEST_F(ReviewTest, OpensWhatRelease010Wrote) {
  LYCO_NEEDS_DATA("../released");
  fs::copy(public_data("../released"), at("old"), fs::copy_options::recursive);
  for (const auto& [folder, table] : {std::pair<fs::path, std::string>("old/detect", "images.csv"),
                                      {"old/surveys/2026-06-01", "plots.csv"}}) {
    ReviewClient review(at(folder));
    EXPECT_EQ(review.get("picture?picture=0")["problem"], "");
    review.edit({{"action", "remove"}, {"fruit", 1}});
    ASSERT_EQ(review.end(SIGINT), 0);
    EXPECT_EQ(figure(folder / table, "count"), figure(folder / table, "model_count") - 1);
  }
  EXPECT_NEAR(figure("old/surveys/2026-06-01/plots.csv", "weight_kg"), 1.5409 - 0.0323, 0.0002);
}

}  // namespace
}  // namespace lyco
