"""A rung teacher over discrete tasks, through the C API and ctypes."""

import ctypes
from ctypes import POINTER, byref, c_char_p, c_float, c_int32, c_size_t, c_uint64, c_void_p
from pathlib import Path


class Status(ctypes.Structure):
    _fields_ = [("code", c_int32), ("subject", c_char_p), ("problem", c_char_p)]


class Task(ctypes.Structure):
    _fields_ = [("index", c_int32), ("context", c_float * 32)]


class Lesson(ctypes.Structure):
    _fields_ = [
        ("task", Task),
        ("serial", c_uint64),
        ("probability", c_float),
        ("origin", c_int32),
    ]


class Episode(ctypes.Structure):
    _fields_ = [("total_return", c_float), ("success", c_int32), ("steps", c_int32)]


class Model(ctypes.Structure):
    _fields_ = [("shape", c_int32 * 8), ("weight_count", c_int32), ("weights", c_void_p)]


class Options(ctypes.Structure):
    _fields_ = [
        ("name", c_char_p),
        ("tasks", c_int32),
        ("dims", c_int32),
        ("low_high_contexts", c_void_p * 3),
        ("seed", c_uint64),
        ("target", POINTER(Task)),
        ("model", POINTER(Model)),
        ("settings", c_void_p),
        ("setting_count", c_int32),
        ("capacity", c_int32),
        ("open_lessons", c_int32),
    ]


class Teacher:
    """Any teacher that needs only the episodes, mmacl included."""

    def __init__(
        self, library: Path, name: str, tasks: int, target: int, model: Path | None = None
    ) -> None:
        self._library = ctypes.CDLL(str(library.resolve()))
        self._tasks = tasks
        options = Options(name.encode(), tasks, target=ctypes.pointer(Task(target)))
        if model is not None:
            file = model.read_bytes()
            self._weights = (c_float * (len(file) // 4))()
            options.model = ctypes.pointer(Model())
            room = len(self._weights)
            self._call("model_read", file, c_size_t(len(file)), self._weights, room, options.model)
        size = c_size_t()
        self._call("teacher_bytes", byref(options), byref(size))
        self._memory = ctypes.create_string_buffer(size.value)
        self._teacher = c_void_p()
        self._call("teacher_create", byref(options), self._memory, size, byref(self._teacher))

    def next(self) -> Lesson:
        lesson = Lesson()
        self._call("teacher_next", self._teacher, byref(lesson))
        return lesson

    def record(self, lesson: Lesson, episode: Episode) -> None:
        self._call("teacher_record", self._teacher, byref(lesson), byref(episode))

    def update(self) -> None:
        empty_report = (c_void_p * 6)()
        self._call("teacher_update", self._teacher, empty_report)

    def probabilities(self) -> list[float]:
        values = (c_float * self._tasks)()
        self._call("teacher_probabilities", self._teacher, values, self._tasks)
        return list(values)

    def _call(self, name: str, *arguments: object) -> None:
        function = self._library["rung_" + name]
        function.restype = Status
        status = function(*arguments)
        if status.code != 0:
            raise ValueError(f"{status.subject.decode()} {status.problem.decode()}")
