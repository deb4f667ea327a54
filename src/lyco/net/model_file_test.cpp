#include "lyco/net/model_file.h"

#include "lyco/io/json.h"
#include "lyco/io/safetensors.h"
#include "lyco/net/dense/network.h"
#include "lyco/testing/support.h"

namespace lyco {
namespace {

TEST(ModelFile, TheBundledModelRoundTrips) {
  const Model model = load_model("fast").model;
  EXPECT_EQ(model.classes,
            (std::vector<FruitClass>{
                {"green", false}, {"half_ripened", false}, {"fully_ripened", true}}));
  EXPECT_TRUE(encode_model(model) == read_file(load_model("fast").path));
}

TEST(ModelFile, OlderVersionsKeepTheRulesThatTheyRanWith) {
  for (const auto& [name, version, largest] :
       {std::tuple("fast", "1", 280.0), {"accurate", "2", 160.0}}) {
    Model wanted = load_model(name).model;
    Safetensors contents = decode_safetensors(encode_model(wanted));
    Json fields = Json::parse(contents.metadata["lyco_model"]);
    fields.erase("rules");
    if (version == std::string("1")) {
      for (const char* field : {"proposal_graph", "region_graph", "short_side"})
        fields.erase(field);
    }
    contents.metadata = {{"lyco_format_version", version}, {"lyco_model", fields.dump()}};
    wanted.rules = {.consensus = 0, .edge_power = 1.6, .largest_familiar_fruit = largest};
    EXPECT_TRUE(decode_model(contents) == wanted) << name;
  }
}

TEST(ModelFile, ANewerOrForeignFileIsRefusedWithItsCause) {
  Safetensors contents = decode_safetensors(read_file(load_model("fast").path));
  contents.metadata["lyco_format_version"] = "4";
  EXPECT_THAT([&] { decode_model(encode_safetensors(contents, StoredAs::kF16)); },
              FailsWith("version 4", "upgrade"));
  EXPECT_THAT([] { decode_model(encode_safetensors({}, StoredAs::kF16)); },
              FailsWith("not a lyco model"));
  EXPECT_THAT([] { decode_model("<html>Not found</html>"); }, FailsWith("not a safetensors file"));
  EXPECT_THAT([] { load_model("slow"); },
              FailsWith("slow", "bundled model (accurate, fast, open)"));
}

TEST(ModelFile, AnInconsistentModelIsRefusedWithItsCause) {
  const Model good = load_model("fast").model;
  const auto damaged = [&](const auto& damage) {
    Model model = good;
    damage(model);
    return [bytes = encode_model(model)] { decode_model(bytes); };
  };
  EXPECT_THAT(damaged([](Model& m) { m.weights.erase("head.boxes.bias"); }),
              FailsWith("head.boxes.bias is missing"));
  EXPECT_THAT(damaged([](Model& m) { m.weights["head.boxes.bias"] = Tensor::filled({4}, 0); }),
              FailsWith("[4], not [5]"));
  EXPECT_THAT(damaged([](Model& m) { m.weights["head.boxes.bias"].values[0] = NAN; }),
              FailsWith("not finite"));
  EXPECT_THAT(damaged([](Model& m) { m.image_graph.nodes[3].input = 99; }),
              FailsWith("does not fit"));
  EXPECT_THAT(damaged([](Model& m) { m.classes.pop_back(); }), FailsWith("dense head"));
  EXPECT_THAT(damaged([](Model& m) { m.ranges.clear(); }), FailsWith("int8 range"));
}

TEST(Model, NewClassesKeepWhatWasLearntOfTheOldNames) {
  Model model = load_model("fast").model;
  const float learnt = model.weights.at("head.classes.bias").values[2];
  replace_classes(model, {{"flower"}, {"fully_ripened", true}});
  EXPECT_THAT(model.weights.at("head.classes.bias").values, ElementsAre(0, learnt));
  EXPECT_EQ(decode_model(encode_model(model)).classes.size(), 2);
}

}  // namespace
}  // namespace lyco
