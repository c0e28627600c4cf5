"""How the kernel's functions are compiled."""

from typing import Any

from numba import njit

compiled: Any = njit(cache=True, nogil=True, error_model="numpy")
# Only compiled code calls these, and leaving out the wrappers for Python shortens the compiling.
_INNER: dict[str, Any] = {
    "error_model": "numpy",
    "no_cpython_wrapper": True,
    "no_cfunc_wrapper": True,
}
inlined: Any = njit(forceinline=True, **_INNER)
uncounted: Any = njit(**_INNER | {"_nrt": False})
"""For a function that makes no array, and so needs no reference counts."""
