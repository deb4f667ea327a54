#pragma once

#include "lyco/core/progress.h"
#include "lyco/io/labels/classes.h"

namespace lyco {

/// Gives `found` the images of `truth`, in the same order, with each image's detections by falling
/// score.
void align_images(const Labels& truth, Labels& found, Progress& progress);

/// Applies `options` to both, and gives both one list of classes. Refuses names that look like
/// different words for the same classes.
void align_classes(Labels& truth, Labels& found, const ClassOptions& options, Progress& progress);

}  // namespace lyco
