"""How the kernel's functions are compiled."""

import zlib
from pathlib import Path
from typing import Any

from numba import njit

_VERSION = zlib.crc32(b"".join(map(Path.read_bytes, sorted(Path(__file__).parent.glob("*.py")))))


def compiled(function: Any) -> Any:
    """Numba's cache overlooks changes to what a function calls, so its name covers all files."""
    function.__qualname__ += f"_{_VERSION:08x}"
    return njit(cache=True, nogil=True, error_model="numpy")(function)


# Only compiled code calls these, and leaving out the wrappers for Python shortens the compiling.
_INNER: dict[str, Any] = {
    "error_model": "numpy",
    "no_cpython_wrapper": True,
    "no_cfunc_wrapper": True,
}
inlined: Any = njit(forceinline=True, **_INNER)
uncounted: Any = njit(**_INNER | {"_nrt": False})
"""For a function that makes no array, and so needs no reference counts."""
