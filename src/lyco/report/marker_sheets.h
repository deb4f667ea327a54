#pragma once

#include <string>

#include "lyco/trial/layout.h"

namespace lyco {

/// One HTML file that prints a page for each marker of the layout, at true size on A4 or Letter.
std::string marker_sheets(const Layout& layout);

}  // namespace lyco
