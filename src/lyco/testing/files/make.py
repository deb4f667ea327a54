"""Makes the pictures in this folder, with Pillow and pillow-heif. lyco can write none of them."""

import struct
from typing import Any

import pillow_heif
from PIL import Image, ImageCms

# In sRGB these are (178, 89, 71), (60, 140, 50), (200, 200, 200) and (30, 30, 30).
DISPLAY_P3 = [(167, 94, 77), (81, 138, 62), (200, 200, 200), (30, 30, 30)]


def display_p3_profile() -> bytes:
    """The profile of sRGB with other primaries, as the two have the same curve."""
    profile = bytearray(ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes())
    primaries = {
        b"rXYZ": (0.51512, 0.24120, -0.00105),
        b"gXYZ": (0.29198, 0.69225, 0.04189),
        b"bXYZ": (0.15710, 0.06657, 0.78407),
    }
    for tag, xyz in primaries.items():
        (offset,) = struct.unpack_from(">I", profile, profile.index(tag) + 4)
        struct.pack_into(">3i", profile, offset + 8, *(round(v * 65536) for v in xyz))
    return bytes(profile)


def save(name: str, orientation: int, **options: Any) -> None:
    """Upright, the picture is 100x150, and its quarters have the four colours in reading order."""
    image = Image.new("RGB", (100, 150))
    for i, colour in enumerate(DISPLAY_P3):
        image.paste(colour, (i % 2 * 50, i // 2 * 75, i % 2 * 50 + 50, i // 2 * 75 + 75))
    exif = Image.Exif()
    exif[0x0112] = orientation
    exif.get_ifd(0x8769).update({0x9003: "2026:06:30 07:05:00", 0x9011: "+09:00"})
    stored = image.rotate(90, expand=True) if orientation == 6 else image
    stored.save(name, exif=exif.tobytes(), icc_profile=display_p3_profile(), **options)


pillow_heif.register_heif_opener()
save("p3.heic", 6, quality=90, thumbnails=[64])
pillow_heif.options.GRID_TILE_SIZE = 64
save("p3-tiled.heic", 6, quality=90)
save("p3.avif", 6, quality=90)
save("p3.jpg", 6, quality=90)
save("p3.png", 1)
save("p3.webp", 1, lossless=True)
save("p3.tif", 1)
