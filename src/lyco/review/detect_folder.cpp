#include <ranges>

#include "lyco/core/error.h"
#include "lyco/core/polygon.h"
#include "lyco/io/image/image_file.h"
#include "lyco/io/json_reader.h"
#include "lyco/io/labels/reader.h"
#include "lyco/io/output_folder.h"
#include "lyco/io/rle.h"
#include "lyco/report/detection_page.h"
#include "lyco/report/detection_tables.h"
#include "lyco/review/run_folder.h"
#include "lyco/run/detection_files.h"
#include "lyco/run/stored_frames.h"

namespace lyco::review {
namespace {

constexpr std::size_t kGallerySize = 12;

/// The columns of detections.csv that the review reads.
struct DetectionColumns {
  explicit DetectionColumns(const StoredTable& table)
      : image(table.require("image")),
        id(table.require("detection")),
        score(table.require("score")),
        class_name(table.require("class")),
        ripe(table.require("ripe")),
        red_fraction(table.find("red_fraction")),
        foreground(table.find("foreground")),
        depth_mm(table.find("depth_mm")),
        diameter_mm(table.find("diameter_mm")),
        box(table) {}

  StoredTable::Place image, id, score, class_name, ripe, red_fraction, foreground, depth_mm,
      diameter_mm;
  BoxColumns box;
};

/// A picture's fruit after the corrections, without their masks.
struct CorrectedPicture {
  FrameResult result;
  std::vector<int> ids;  ///< One for each detection; 0 for one that depth rejected.
};

class DetectFolder : public RunFolder {
 public:
  explicit DetectFolder(Results read)
      : RunFolder(std::move(read)),
        images_(results.original(kImagesTableName)),
        detections_(results.original(kDetectionsTableName)),
        columns_(detections_) {
    results.read_pictures(images_);
    const fs::path coco = results.original(kDetectionsName);
    within(coco.string(), [&] { read_coco(read_text(coco)); });
    detections_.for_each([&](const StoredTable::Line& line) { read_detection(line); });
  }

  std::optional<Mask> mask_of(const Fruit& fruit) const override {
    const cv::Size size = results.sizes[fruit.views.front().frame];
    if (!fruit.added)
      return decode_rle(text_field(field(annotations_.at(fruit.id), "segmentation"), "counts"),
                        size);
    return fruit.mask.empty() ? std::nullopt : std::optional(decode_rle(fruit.mask, size));
  }

  void save(const Corrections& corrections, PictureStore& store) override {
    std::vector<CorrectedPicture> pictures = write_detections(corrections);
    write_coco(corrections);
    write_images(corrections, pictures);
    redraw_overlays(corrections, pictures, store);
    write_report(corrections, pictures);
  }

 private:
  void read_coco(const std::string& text) {
    coco_ = std::make_unique<JsonDocument>(text);
    const JsonValue root = coco_->root();
    for (const JsonValue folder : list_field(field(root, "info"), "image_folders"))
      results.picture_folders.push_back(results.folder / as_text(folder, "image_folders"));
    std::vector<std::string> names;
    for (const JsonValue category : list_field(root, "categories"))
      names.push_back(text_field(category, "name"));
    results.set_classes(names);
    // It lists the pictures that did not fail, in the same order.
    std::size_t picture = 0;
    for (int id = 1; const JsonValue image : list_field(root, "images")) {
      while (picture < results.pictures.size() && !results.pictures[picture].counted) ++picture;
      if (picture == results.pictures.size()) throw Error("has more images than images.csv");
      results.sizes[picture] = checked_image_size(as_number(field(image, "width"), "width"),
                                                  as_number(field(image, "height"), "height"));
      image_ids_[static_cast<int>(picture++)] = id++;
    }
    for (const JsonValue annotation : list_field(root, "annotations"))
      annotations_[id_of(annotation)] = annotation;
  }

  static int id_of(JsonValue annotation) {
    return cv::saturate_cast<int>(as_number(field(annotation, "id"), "id"));
  }

  void read_detection(const StoredTable::Line& line) {
    const int picture = results.picture_named(line.text(columns_.image));
    const int id = line.integer(columns_.id);
    if (line.flag(columns_.foreground) == false) {
      results.left_out[picture].push_back(columns_.box(line));
      results.last_id = std::max(results.last_id, id);
      return;
    }
    if (!annotations_.contains(id)) throw Error("{} has no fruit {}", kDetectionsName, id);
    Fruit& fruit = results.add_fruit(id, line.text(columns_.class_name), line.flag(columns_.ripe));
    fruit.confidence = line.number(columns_.score).value_or(1);
    fruit.views = {{picture, columns_.box(line)}};
    results.pictures[picture].add(fruit);
  }

  Mask pixels_of(const Fruit& fruit) const {
    const auto& [picture, box] = fruit.views.front();
    const std::optional<Mask> mask = mask_of(fruit);
    return mask ? *mask : fill_ellipse(Box::of(box), results.sizes[picture]);
  }

  Detection detection_in(const StoredTable::Line& line) const {
    Detection one{.score = line.number(columns_.score).value_or(1),
                  .class_index = results.class_named(line.text(columns_.class_name)),
                  .red_fraction = line.number(columns_.red_fraction),
                  .ripe = line.flag(columns_.ripe),
                  .depth_mm = line.number(columns_.depth_mm),
                  .foreground = line.flag(columns_.foreground)};
    if (const auto diameter_mm = line.number(columns_.diameter_mm))
      one.sphere = Sphere{.diameter_mm = *diameter_mm};
    return one;
  }

  void append_found(const StoredTable::Line& line, const Corrections& corrections, Grid& grid,
                    CorrectedPicture& picture) const {
    Detection one = detection_in(line);
    const int id = one.rejected() ? 0 : line.integer(columns_.id);
    if (id != 0 && !corrections.fruit(id).counts()) return;
    detections_.append(line, grid);
    keep_model_cells(grid);
    if (corrections.changed().contains(id)) {
      one.class_index = corrections.fruit(id).class_index;
      one.ripe = corrections.fruit(id).ripe;
      grid.set("class", results.classes[one.class_index].name);
      grid.set("ripe", to_cell(one.ripe));
      grid.set("review", review_cell(corrections, id));
    }
    picture.result.detections.push_back(std::move(one));
    picture.ids.push_back(id);
  }

  void append_added(const Fruit& fruit, Grid& grid, CorrectedPicture& picture) const {
    const std::vector<Detection> one{
        {pixels_of(fruit), 1, fruit.class_index, fruit.red_fraction, fruit.ripe}};
    grid.lines.emplace_back(grid.header.size());
    grid.set(detection_table(one, results.classes), 0);
    grid.set("image", picture.result.frame.name);
    grid.set("detection", to_cell(fruit.id));
    grid.set("score", {});
    grid.set("review", "added");
    picture.result.detections.push_back(one.front());
    picture.ids.push_back(fruit.id);
  }

  std::vector<CorrectedPicture> pictures_without_fruit() const {
    std::vector<CorrectedPicture> pictures(results.pictures.size());
    for (std::size_t i = 0; i < pictures.size(); ++i) {
      const Group& picture = results.pictures[i];
      FrameResult& result = pictures[i].result;
      result.frame = {.name = picture.name, .file = i, .number = source_named(picture.name).frame};
      result.size = results.sizes[i];
      if (!picture.counted)
        result.failure = fmt::format("{}/{} says why", kOriginalsName, kReportName);
    }
    return pictures;
  }

  std::vector<CorrectedPicture> write_detections(const Corrections& corrections) const {
    std::vector<CorrectedPicture> pictures = pictures_without_fruit();
    std::multimap<int, const Fruit*> added;
    for (const auto& [id, fruit] : corrections.changed()) {
      if (fruit.added && fruit.counts()) added.emplace(fruit.views.front().frame, &fruit);
    }
    Grid grid = detections_.grid({"model_class", "model_ripe", "review"});
    CsvWriter file(results.folder / kDetectionsTableName, grid.table());
    const auto append_added_before = [&](int picture) {
      for (; !added.empty() && added.begin()->first < picture; added.erase(added.begin()))
        append_added(*added.begin()->second, grid, pictures[added.begin()->first]);
    };
    detections_.for_each([&](const StoredTable::Line& line) {
      const int picture = results.picture_named(line.text(columns_.image));
      append_added_before(picture);
      append_found(line, corrections, grid, pictures[picture]);
      grid.drain_into(file);
    });
    append_added_before(static_cast<int>(pictures.size()));
    file.add(grid.table());
    file.commit();
    return pictures;
  }

  Json annotation_of(const Fruit& fruit) const {
    Json annotation;
    if (fruit.added) {
      const Mask mask = pixels_of(fruit);
      const cv::Rect box = mask.bounds();
      const cv::Size size = mask.image_size();
      annotation = {
          {"id", fruit.id},
          {"image_id", image_ids_.at(fruit.views.front().frame)},
          {"score", 1},
          {"bbox", {box.x, box.y, box.width, box.height}},
          {"area", mask.area()},
          {"iscrowd", 0},
          {"segmentation", {{"size", {size.height, size.width}}, {"counts", encode_rle(mask)}}}};
    } else {
      annotation = Json::parse(simdjson::minify(annotations_.at(fruit.id)));
    }
    annotation["category_id"] = fruit.class_index + 1;
    return annotation;
  }

  /// The ids stay those of detections.csv, so what did not change is copied as it is.
  void write_coco(const Corrections& corrections) const {
    OutputFile file(results.folder / kDetectionsName);
    const JsonValue root = coco_->root();
    file.write("{");
    const simdjson::dom::object parts(root);
    for (const auto [key, value] : parts) {
      if (key != "annotations")
        file.write(fmt::format("{}:{},\n", to_text(key), simdjson::minify(value)));
    }
    file.write("\"annotations\":[");
    const char* separator = "\n";
    const auto write = [&](const std::string& text) {
      file.write(std::exchange(separator, ",\n") + text);
    };
    for (const JsonValue annotation : list_field(root, "annotations")) {
      if (!corrections.changed().contains(id_of(annotation))) write(simdjson::minify(annotation));
    }
    for (const auto& [id, fruit] : corrections.changed()) {
      if (fruit.counts()) write(to_text(annotation_of(fruit)));
    }
    file.write("]}\n");
    file.commit();
  }

  void write_images(const Corrections& corrections,
                    const std::vector<CorrectedPicture>& pictures) const {
    const std::map<int, Count> changed = corrections.changed_counts();
    Grid grid = images_.grid({"model_count", "model_ripe", "model_unripe", "reviewed"});
    images_.for_each([&](const StoredTable::Line& line) {
      const int picture = static_cast<int>(grid.lines.size());
      images_.append(line, grid);
      keep_model_cells(grid);
      grid.set("reviewed", to_cell(corrections.checked_pictures().contains(picture)));
      if (!changed.contains(picture)) return;
      const std::vector counts{ImageCounts::of(pictures[picture].result, results.classes)};
      grid.set(image_table(counts), 0);
    });
    write_csv(results.folder / kImagesTableName, grid.table());
  }

  /// Empty for a picture without one.
  fs::path overlay_of(const CorrectedPicture& picture) const {
    const fs::path name = fs::path(overlay_name(picture.result.frame.name)).lexically_normal();
    std::error_code ignored;
    const bool exists =
        *name.begin() == kOverlaysName && fs::exists(results.folder / name, ignored);
    return exists ? results.folder / name : "";
  }

  void redraw_overlays(const Corrections& corrections, std::vector<CorrectedPicture>& pictures,
                       PictureStore& store) {
    for (const auto& [picture, count] : corrections.changed_counts()) drawn_.try_emplace(picture);
    for (auto& [picture, drawn] : drawn_) {
      const fs::path overlay = overlay_of(pictures[picture]);
      std::vector<Detection> detections = pictures[picture].result.detections;
      std::string content = "drawn";
      for (std::size_t i = 0, rejected = 0; i < detections.size() && !overlay.empty(); ++i) {
        const int id = pictures[picture].ids[i];
        detections[i].mask = id != 0 ? pixels_of(corrections.fruit(id))
                                     : fill_ellipse(Box::of(results.left_out[picture][rejected++]),
                                                    results.sizes[picture]);
        content += fmt::format(" {}:{}", id, detections[i].ripe.value_or(false));
      }
      if (overlay.empty() || content == drawn) continue;
      cv::Mat image;
      try {
        image = store.read(picture);
      } catch (const Error&) {
        continue;  // The page says why, and the tables need no pixels.
      }
      write_file(overlay, encode_image(draw_detections(image, detections), ".jpg"));
      drawn = content;
    }
  }

  void write_report(const Corrections& corrections,
                    const std::vector<CorrectedPicture>& pictures) const {
    DetectionPage page(results.classes);
    Totals totals{.classes = results.classes};
    std::vector<const CorrectedPicture*> with_overlay;
    for (const CorrectedPicture& picture : pictures) {
      const bool has_overlay = !overlay_of(picture).empty();
      page.add(picture.result, has_overlay);
      totals.add(picture.result);
      if (has_overlay) with_overlay.push_back(&picture);
    }
    const std::size_t shown = std::min(with_overlay.size(), kGallerySize);
    for (std::size_t i = 0; i < shown; ++i) {
      const CorrectedPicture& picture = *with_overlay[i * with_overlay.size() / shown];
      page.show(picture.result, read_file(overlay_of(picture)));
    }
    write_file(results.folder / kReportName,
               page.render(totals, detector_info_in(results.run, results.classes),
                           fmt::format(" {}.", corrections.summary())));
  }

  StoredTable images_;
  StoredTable detections_;
  DetectionColumns columns_;
  std::unique_ptr<JsonDocument> coco_;
  std::unordered_map<int, JsonValue> annotations_;  ///< By id.
  std::unordered_map<int, int> image_ids_;          ///< COCO's, by picture.
  std::map<int, std::string> drawn_;  ///< For each edited picture, what its overlay shows.
};

}  // namespace

std::unique_ptr<RunFolder> open_detect_folder(Results results) {
  return std::make_unique<DetectFolder>(std::move(results));
}

}  // namespace lyco::review
