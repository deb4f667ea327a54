#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "lyco/core/field.h"
#include "lyco/core/settings.h"

namespace lyco {

/// How many of a run's frames get a picture in the output folder.
enum class Share : std::uint8_t { kNone, kSample, kAll };
inline constexpr std::array kShareNames{"none", "sample", "all"};

std::vector<Field> fields_of(DetectOptions& options);
std::vector<Field> fields_of(SurveyOptions& options);

/// As `check_fields`, and it reads the date too.
void check_survey_options(const SurveyOptions& options);

}  // namespace lyco
