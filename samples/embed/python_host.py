#!/usr/bin/env python3
"""Plays a clip for a second and reads the skinned vertices, with ctypes alone.

Usage: python_host.py LIBMDLRT FOLDER MODEL CLIP
"""
import ctypes as c
import sys
from typing import Any

TABLE_CLIPS = 1
PLAY_CUT = 1
FRAMES_A_SECOND = 30
NO_OPTIONS = (None, c.c_size_t(0))


class Text(c.Structure):
    _fields_ = [("data", c.c_char_p), ("size", c.c_size_t)]


class Array(c.Structure):
    _fields_ = [("data", c.c_void_p), ("count", c.c_size_t), ("stride", c.c_size_t)]


class Vertex(c.Structure):
    _fields_ = [("position", c.c_float * 3), ("normal", c.c_float * 3), ("uv", c.c_float * 2), ("colour", c.c_float * 4)]


# A struct that can grow may be declared only as far as it is needed.
class PlayOptions(c.Structure):
    _fields_ = [("flags", c.c_uint32)]


class Camera(c.Structure):
    _fields_ = [("position", c.c_float * 3)]


class DrawItem(c.Structure):
    _fields_ = [("batch", c.c_uint64), ("material", c.c_void_p), ("indices", Array), ("stream", Array),
                ("palette", Array), ("lights", Array), ("transform", c.c_float * 12), ("vertex_count", c.c_int32)]


def text(string: str) -> Text:
    encoded = string.encode()
    return Text(encoded, len(encoded))


def sized(struct: c.Structure) -> tuple[Any, c.c_size_t]:
    return c.byref(struct), c.c_size_t(c.sizeof(struct))


def main(path: str, folder: str, name: str, clip_name: str) -> None:
    mdlrt = c.CDLL(path)
    mdlrt.mdlrt_last_error.restype = c.c_char_p

    def call(function: str, *arguments: Any) -> None:
        if mdlrt[f"mdlrt_{function}"](*arguments) != 0:
            sys.exit(mdlrt.mdlrt_last_error().decode())

    files, library, model, instance, draw_list = (c.c_void_p() for _ in range(5))
    clip = c.c_int32()
    call("files_create", *NO_OPTIONS, c.byref(files))
    call("files_mount", files, text(folder), *NO_OPTIONS, None)
    call("library_create", files, *NO_OPTIONS, c.byref(library))
    call("model_load", library, text(name), *NO_OPTIONS, c.byref(model))
    call("model_find", model, TABLE_CLIPS, text(clip_name), c.byref(clip))
    call("instance_create", model, *NO_OPTIONS, c.byref(instance))
    call("instance_play", instance, clip, *sized(PlayOptions(PLAY_CUT)))
    for _ in range(FRAMES_A_SECOND):
        call("instance_update", instance, c.c_float(1 / FRAMES_A_SECOND), *NO_OPTIONS)

    items = Array()
    call("draw_list_create", c.byref(draw_list))
    call("instance_collect", instance, *sized(Camera((0, 0, 5))), draw_list)
    call("draw_list_items", draw_list, c.byref(items))
    heights: list[float] = []
    for index in range(items.count):
        item = DrawItem.from_address(items.data + index * items.stride)
        vertices = (Vertex * item.vertex_count)()
        call("draw_list_skin", draw_list, index, vertices, c.c_size_t(len(vertices)))
        heights += [vertex.position[2] for vertex in vertices]
    print(f"skinned {len(heights)} vertices, up to z = {max([0.0, *heights]):.3f}")

    handles = {"files": files, "library": library, "model": model, "instance": instance, "draw_list": draw_list}
    for kind, handle in handles.items():  # In any order.
        mdlrt[f"mdlrt_{kind}_release"](handle)


if __name__ == "__main__":
    if len(sys.argv) != 5:
        sys.exit(__doc__)
    main(*sys.argv[1:])
