"""Tells whether a GPU is there. It needs no package, so that `make` can run it before any is installed."""

import ctypes
import platform


def has_gpu() -> bool:
    """True on Apple silicon, and where NVIDIA's driver finds a card. Asking torch costs 4 s and 640 MB."""
    if platform.system() == "Darwin":
        return platform.machine() == "arm64"
    try:
        driver = ctypes.CDLL("nvcuda.dll" if platform.system() == "Windows" else "libcuda.so.1")
    except OSError:
        return False
    return bool(driver.cuInit(0) == 0)


if __name__ == "__main__":
    raise SystemExit(not has_gpu())
