#pragma once

#include <string>
#include <string_view>

#include "lyco/io/json.h"
#include "lyco/pipeline/frame_analyzer.h"

namespace lyco {

/// It changes whenever the bytes of a stored frame do.
inline constexpr int kShardVersion = 2;

/// As MessagePack, exactly, and without the frame's place and time: those come from the run's
/// tables, which a user may mend before a merge.
std::string encode_result(const FrameResult& result);
FrameResult decode_result(std::string_view bytes);

/// The `model` and the `settings` of run.json.
Json record_of(const DetectorInfo& info);
DetectorInfo detector_info_in(const Json& record, const Json& classes);

}  // namespace lyco
