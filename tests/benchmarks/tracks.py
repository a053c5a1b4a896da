"""Reading and diagnosing a long TUM log, whole process, beside evo and a bare numpy.loadtxt.

evo is no dependency of the project: name a Python that has it in GIMBALSCOPE_EVO_PYTHON.
"""

import os
import sys
import tempfile
from pathlib import Path

import numpy as np

from benchmarks.processes import whole_process
from logs import motion

_EVO = "import sys; from evo.tools.file_interface import read_tum_trajectory_file as read; read(sys.argv[1])"
_NUMPY = "import sys, numpy; numpy.loadtxt(sys.argv[1])"


def write_log(path, count):
    with path.open("w") as file:
        for start in range(0, count, 100_000):
            times = np.arange(start, start + 100_000) / 1000
            turns, positions = motion(times % 1000 / 20)
            np.savetxt(
                file, np.column_stack([times + 1.6e9, positions, turns.as_quat(canonical=True)]), "%.6f"
            )


def run():
    with tempfile.TemporaryDirectory() as folder:
        write_log(path := Path(folder, "log.txt"), 1_000_000)
        inspect = [Path(sys.executable).with_name("gimbalscope"), "inspect", path]
        ours = whole_process(inspect, 3)
        print(f"A million rows: {ours}")
        print(f"numpy.loadtxt: {whole_process([sys.executable, '-c', _NUMPY, path], 3).beside(ours)}")
        if python := os.environ.get("GIMBALSCOPE_EVO_PYTHON"):
            print(f"evo, only reading: {whole_process([python, '-c', _EVO, path], 2).beside(ours)}")
            check = [Path(python).with_name("evo_traj"), "tum", path, "--full_check"]
            print(f"evo_traj --full_check: {whole_process(check, 1).beside(ours)}")
        write_log(path, 10_000_000)
        print(f"Ten million rows: {whole_process(inspect, 2).beside(ours)}")
