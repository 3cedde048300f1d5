"""Draws a folder of coloured shapes in mixed sizes, with one subfolder for each class."""

import argparse
import random
from pathlib import Path

from PIL import Image, ImageColor, ImageDraw

CORNERS = {"triangle": 3, "square": 4, "pentagon": 5, "hexagon": 6, "circle": 60}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    folder = parser.parse_args().folder
    uniform = random.Random(0).uniform
    for name, corners in CORNERS.items():
        (folder / name).mkdir(parents=True, exist_ok=True)
        for index in range(600):
            side = int(uniform(48, 128))
            image = Image.new("RGB", (side, side), (20, 24, 40))
            circle = (
                side * uniform(0.45, 0.55),
                side * uniform(0.45, 0.55),
                side * uniform(0.3, 0.42),
            )
            colour = ImageColor.getrgb(f"hsv({uniform(0, 360):.0f},80%,100%)")
            ImageDraw.Draw(image).regular_polygon(circle, corners, uniform(-15, 15), colour)
            image.save(folder / name / f"{index}.{'png' if index % 2 else 'jpg'}")


if __name__ == "__main__":
    main()
