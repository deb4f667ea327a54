#include "lyco/io/labels/writer.h"

#include <algorithm>

#include "lyco/core/error.h"
#include "lyco/io/image/image_file.h"
#include "lyco/io/labels/coco_writer.h"
#include "lyco/io/labels/folder_writers.h"
#include "lyco/io/labels/pixels.h"

namespace lyco {
namespace {

void write_coco(const Labels& labels, const fs::path& path) {
  // Images that exist only inside labelme files get a folder beside the COCO file.
  const fs::path extracted = fs::path(path).replace_extension().concat("-images");
  std::vector<fs::path> folders;
  std::optional<OutputTree> partial;
  for (const LabelledImage& image : labels.images) {
    if (image.embedded_in.empty()) continue;
    const std::optional<fs::path> file = find_image(labels, image);
    if (file && image_size(read_file(*file)) == image.size) continue;
    if (!partial) {
      require_vacant(extracted);
      partial.emplace(extracted);
      folders.push_back(extracted);
    }
    partial->write(name_inside(image.name), image_bytes(labels, image));
  }
  std::ranges::copy_if(labels.image_folders, std::back_inserter(folders),
                       [](const fs::path& folder) { return fs::is_directory(folder); });

  CocoWriter writer(path, path.parent_path(), labels.classes, folders, labels.min_score);
  for (const LabelledImage& image : labels.images) writer.add(image);
  if (partial) partial->commit();
  writer.commit();
}

}  // namespace

void require_vacant(const fs::path& path) {
  if (fs::exists(path) && !(fs::is_directory(path) && fs::is_empty(path))) {
    throw Error(
        "{}: already exists, and labels are never overwritten; remove it, or choose another --out",
        path.string());
  }
}

void write_labels(const Labels& labels, LabelFormat format, const fs::path& path,
                  Progress& progress) {
  require_vacant(path);
  if (format == LabelFormat::kCoco) {
    write_coco(labels, path);
    return;
  }
  const OutputTree folder(path);
  (format == LabelFormat::kLabelme ? write_labelme : write_yolo)(labels, folder, progress);
  folder.commit();
}

}  // namespace lyco
