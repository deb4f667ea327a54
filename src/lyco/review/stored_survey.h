#pragma once

#include "lyco/pipeline/survey.h"
#include "lyco/review/picture_store.h"

namespace lyco::review {

/// The tables of a survey, as the run wrote them.
struct SurveyTables {
  explicit SurveyTables(const Results& results);

  StoredTable plots;
  std::optional<StoredTable> faces;
  StoredTable fruit;
  StoredTable sightings;
};

/// Fills in the pictures, the plots and the fruit.
void read_survey(const SurveyTables& tables, Results& results);

/// A survey as the tables and the report take it.
struct StoredSurvey {
  SurveyResult result;
  std::vector<int> ids;       ///< Of each of its fruit.
  std::vector<int> frame_of;  ///< For each of the run's pictures, into its frames.
};

/// The model's own, with its figures summed again.
StoredSurvey rebuild_survey(const SurveyTables& tables, const Results& results,
                            PictureStore& store);

}  // namespace lyco::review
