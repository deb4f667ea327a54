#include "lyco/testing/recording.h"

#include <librealsense2/hpp/rs_internal.hpp>
#include <librealsense2/rs.hpp>
#include <thread>

namespace lyco {

void write_recording(const fs::path& path, const Camera& camera,
                     const std::vector<RecordedFrame>& frames, double baseline_mm) {
  const cv::Size size = image_size_of(camera);
  const Intrinsics lens = lens_of(camera).value_or(Intrinsics());
  const cv::Vec4f numbers = cv::Vec4d(lens.cx, lens.cy, lens.fx, lens.fy);
  rs2_intrinsics intrinsics{size.width, size.height, numbers[0],         numbers[1],
                            numbers[2], numbers[3],  RS2_DISTORTION_NONE};
  if (camera.distortion != Camera().distortion)
    intrinsics.model = RS2_DISTORTION_INVERSE_BROWN_CONRADY;
  for (std::size_t i = 0; i < camera.distortion.size(); ++i)
    intrinsics.coeffs[i] = static_cast<float>(camera.distortion.at(i));
  const auto unit_m = static_cast<float>(camera.depth_unit_mm / 1000);

  static const rs2::context kKeptOpen;  // Closing the last context takes two seconds.
  rs2::software_device device;
  device.register_info(RS2_CAMERA_INFO_SERIAL_NUMBER, camera.name);
  rs2::software_sensor depth = device.add_sensor("Stereo Module");
  rs2::software_sensor colour = device.add_sensor("RGB Camera");
  rs2::stream_profile depth_profile = depth.add_video_stream(
      {RS2_STREAM_DEPTH, 0, 0, size.width, size.height, 30, 2, RS2_FORMAT_Z16, intrinsics});
  const rs2::stream_profile colour_profile = colour.add_video_stream(
      {RS2_STREAM_COLOR, 0, 1, size.width, size.height, 30, 3, RS2_FORMAT_RGB8, intrinsics});
  depth.add_read_only_option(RS2_OPTION_DEPTH_UNITS, unit_m);
  depth_profile.register_extrinsics_to(
      colour_profile,
      {{1, 0, 0, 0, 1, 0, 0, 0, 1}, {static_cast<float>(baseline_mm / 1000), 0, 0}});

  const rs2::recorder recorder(path.string(), device);
  depth.open(depth_profile);
  colour.open(colour_profile);
  for (const rs2::software_sensor& sensor : {depth, colour}) {
    sensor.start([](const rs2::frame& /*frame*/) {});
  }
  for (int number = 1; const RecordedFrame& frame : frames) {
    const auto send = [&](rs2::software_sensor& sensor, const rs2::stream_profile& profile,
                          const cv::Mat& image, double late_ms) {
      if (image.empty()) return;
      sensor.set_metadata(RS2_FRAME_METADATA_TIME_OF_ARRIVAL, std::llround(frame.time_s * 1000));
      sensor.on_video_frame(
          {image.data, [](void* /*pixels*/) {}, static_cast<int>(image.step),
           static_cast<int>(image.elemSize()),
           frame.camera_clock_ms.value_or(frame.time_s * 1000) + late_ms,
           frame.camera_clock_ms ? RS2_TIMESTAMP_DOMAIN_HARDWARE_CLOCK
                                 : RS2_TIMESTAMP_DOMAIN_GLOBAL_TIME,
           number, profile.get(),
           static_cast<float>(frame.depth_unit_mm.value_or(camera.depth_unit_mm) / 1000)});
    };
    std::this_thread::sleep_for(std::chrono::duration<double>(frame.pause_s));
    send(depth, depth_profile, frame.pixels.depth, frame.depth_late_ms);
    send(colour, colour_profile, frame.pixels.colour, 0);
    ++number;
  }
  for (const rs2::software_sensor& sensor : {depth, colour}) {
    sensor.stop();
    sensor.close();
  }
}

}  // namespace lyco
