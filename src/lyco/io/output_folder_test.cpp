#include "lyco/io/output_folder.h"

#include "lyco/testing/support.h"

namespace lyco {
namespace {

class OutputFolderTest : public FolderTest {
 protected:
  OutputFolder open(const char* command = "detect") const {
    return {at("out"), command, {"a.csv", "overlays"}};
  }

  void finish_run(const std::string& text, bool with_overlays) const {
    OutputFolder folder = open();
    write_file(folder.staged("a.csv"), text);
    if (with_overlays) write_plainly(folder.staged("overlays/x.jpg"), text);
    folder.publish(Json::object());
  }
};

TEST_F(OutputFolderTest, ANewRunReplacesTheWholeSetAndNothingElse) {
  finish_run("old", true);
  put("out/notes.txt", "mine");
  finish_run("new", false);
  EXPECT_EQ(read_file(at("out/a.csv")), "new");
  EXPECT_FALSE(fs::exists(at("out/overlays")));
  EXPECT_EQ(read_file(at("out/notes.txt")), "mine");
}

TEST_F(OutputFolderTest, AnUnfinishedRunLeavesEarlierResultsWhole) {
  finish_run("old", true);
  write_file(open().staged("a.csv"), "half");
  EXPECT_EQ(read_file(at("out/a.csv")), "old");
  EXPECT_TRUE(fs::exists(at("out/run.json")));
}

TEST_F(OutputFolderTest, AKillWhileMovingInIsFinishedByTheNextRun) {
  finish_run("new", true);
  fs::create_directory(at("out/.lyco-staging"));
  for (const char* name : {"overlays", "run.json"}) {
    fs::rename(at("out") / name, at("out/.lyco-staging") / name);
  }
  open();
  EXPECT_EQ(read_file(at("out/overlays/x.jpg")), "new");
  EXPECT_EQ(read_file(at("out/a.csv")), "new");
  EXPECT_TRUE(fs::exists(at("out/run.json")));
}

TEST_F(OutputFolderTest, ResultsThatLostTheirRunFileAreStillReplaced) {
  finish_run("old", true);
  fs::remove(at("out/run.json"));
  finish_run("new", true);
  EXPECT_EQ(read_file(at("out/overlays/x.jpg")), "new");
}

TEST_F(OutputFolderTest, IsLockedWhileInUse) {
  const OutputFolder first = open();
  EXPECT_THAT([&] { open(); }, FailsWith("in use"));
}

TEST_F(OutputFolderTest, RefusesToReplaceWhatItDidNotWrite) {
  finish_run("old", false);
  EXPECT_THAT([&] { open("train"); }, FailsWith("results of `lyco detect`"));
  put("out/overlays/x.jpg", "mine");
  EXPECT_THAT([&] { finish_run("new", true); }, FailsWith("overlays/x.jpg", "would be replaced"));
  EXPECT_EQ(read_file(at("out/a.csv")), "old");
  EXPECT_EQ(read_file(at("out/overlays/x.jpg")), "mine");

  put("fresh/overlays/mine.jpg", "mine");
  EXPECT_THAT([&] { OutputFolder(at("fresh"), "detect", {"overlays"}); },
              FailsWith("overlays", "would be replaced"));
}

}  // namespace
}  // namespace lyco
