"""Finds the landmarks of a face and of hands, with mediapipe. Sightline embeds this file and runs it.

It prints `ready`. Then, for each line `WIDTH HEIGHT` followed by that many RGB pixels, it prints one line of JSON:
`{"face": [[x, y, z], ...], "hands": [[[x, y, z], ...], ...]}`. All three coordinates are in pixels,
from the top left and away from the camera. With the argument `still`, no picture is taken to follow from the last.
"""

from __future__ import annotations

import importlib
import json
import sys
from types import ModuleType
from typing import Any

Points = list[list[float]]
# Listeners in the background are found too, so that the nearest face can be chosen.
MOST_FACES = 3


def load_solutions() -> Any:
    """mediapipe imports its drawing helpers whether or not they are used, and those import these packages."""
    for unused in ("cv2", "matplotlib", "matplotlib.pyplot"):
        sys.modules[unused] = ModuleType(unused)
    return importlib.import_module("mediapipe").solutions


def in_pixels(found: Any, picture: Any, left: int = 0, top: int = 0) -> list[Points]:
    height, width, _ = picture.shape
    return [
        [[round(left + p.x * width, 2), round(top + p.y * height, 2), round(p.z * width, 2)] for p in one.landmark]
        for one in found or []
    ]


def breadth(points: Points) -> float:
    return max(point[0] for point in points) - min(point[0] for point in points)


class Finder:
    def __init__(self, still: bool) -> None:
        solutions = load_solutions()
        self.mesh = solutions.face_mesh.FaceMesh(still, max_num_faces=MOST_FACES, refine_landmarks=True)
        self.crop_mesh = solutions.face_mesh.FaceMesh(True, refine_landmarks=True)
        self.far_faces = solutions.face_detection.FaceDetection(model_selection=1)
        self.hand_finder = solutions.hands.Hands(still, max_num_hands=2, model_complexity=int(still))

    def face(self, picture: Any) -> Points:
        faces = in_pixels(self.mesh.process(picture).multi_face_landmarks, picture) or self.far_face(picture)
        return max(faces, key=breadth, default=[])

    def far_face(self, picture: Any) -> list[Points]:
        """The mesh finds only faces that are large in the picture, so a small one is cut out for it."""
        detections = self.far_faces.process(picture).detections or []
        boxes = [found.location_data.relative_bounding_box for found in detections]
        if not boxes:
            return []
        box = max(boxes, key=lambda box: box.width)
        height, width, _ = picture.shape
        left, top = max(0, int((box.xmin - box.width) * width)), max(0, int((box.ymin - box.height) * height))
        right, bottom = int((box.xmin + 2 * box.width) * width), int((box.ymin + 2 * box.height) * height)
        crop = picture[top:bottom, left:right].copy()
        return in_pixels(self.crop_mesh.process(crop).multi_face_landmarks, crop, left, top) if crop.size else []

    def hands(self, picture: Any) -> list[Points]:
        return in_pixels(self.hand_finder.process(picture).multi_hand_landmarks, picture)


def main() -> None:
    numpy = importlib.import_module("numpy")
    finder = Finder(still="still" in sys.argv[1:])
    print("ready", flush=True)
    while header := sys.stdin.buffer.readline():
        width, height = map(int, header.split())
        pixels = sys.stdin.buffer.read(3 * width * height)
        picture = numpy.frombuffer(pixels, numpy.uint8).reshape(height, width, 3)
        found = {"face": finder.face(picture), "hands": finder.hands(picture)}
        print(json.dumps(found), flush=True)


if __name__ == "__main__":
    main()
