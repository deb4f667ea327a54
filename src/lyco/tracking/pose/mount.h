#pragma once

#include <map>
#include <string>
#include <vector>

#include "lyco/tracking/pose/trolley.h"
#include "lyco/tracking/track.h"

// How a trolley's cameras really hang. The rig is the starting value.

namespace lyco {

/// Turns the camera so that its fruit move along the rail, which settles two of its three angles.
/// It stays as it is where a sample of the drives does not clearly say otherwise.
void align_with_rail(Camera& camera, const std::vector<const Drive*>& drives);

/// One camera's tracks on one face.
struct FaceTracks {
  Path* path = nullptr;
  std::vector<Track>* tracks = nullptr;
};

/// The third angle, about the rail, changes no motion. It shows in the fruit that two cameras
/// share, and in the row standing upright. Turns the paths and their tracks, and returns the
/// cameras that were turned, by name.
std::map<std::string, Camera> level_cameras(const std::vector<std::vector<FaceTracks>>& faces);

}  // namespace lyco
