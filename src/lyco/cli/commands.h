#pragma once

#include "lyco/cli/program.h"
#include "lyco/train/options.h"

namespace lyco {

void add_detect_command(Program& program);
void add_survey_command(Program& program);
void add_markers_command(Program& program);
void add_review_command(Program& program);
void add_merge_command(Program& program);
void add_export_command(Program& program);
void add_completion_commands(Program& program);
void add_summarize_command(Program& program);
void add_harvest_command(Program& program);
void add_eval_command(Program& program);
void add_compare_command(Program& program);
void add_data_commands(Program& program);
void add_simulate_command(Program& program);

/// Both programs parse `train`, and do different things with it.
void add_train_command(Program& program,
                       std::function<Exit(const TrainOptions&, Progress&)> action);

}  // namespace lyco
