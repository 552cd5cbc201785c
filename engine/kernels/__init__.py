"""What compiled kernels share: the `kernel` decorator, `is_set`, and vector values in `lanes`."""

import hashlib
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numba
from numba.extending import intrinsic
from platformdirs import user_cache_path


def _cache_folder() -> str:
    """A folder named after the source of all kernels.

    numba notices a change only in a kernel's own file, so its cache would go stale
    when a callee in another file changes.
    """
    sources = (file.read_bytes() for file in sorted(Path(__file__).parents[1].glob("*/*.py")))
    digest = hashlib.sha256(b"".join(text for text in sources if b"kernels" in text))
    root = numba.config.CACHE_DIR or user_cache_path("paretoscope")
    return str(Path(root, f"kernels-{digest.hexdigest()[:12]}"))


CACHE_FOLDER = _cache_folder()


def kernel(function: Callable[..., Any]) -> Any:
    """Compile a serial function that releases the GIL, and cache it on disk."""
    outer = numba.config.CACHE_DIR
    numba.config.CACHE_DIR = CACHE_FOLDER
    try:
        return numba.njit(function, nogil=True, cache=True, error_model="numpy")
    finally:
        numba.config.CACHE_DIR = outer


def inline(function: Callable[..., Any]) -> Any:
    """Compile a small helper that disappears into the kernels that call it.

    It cannot allocate: counting references to its arrays would cost more than its work.
    """
    return numba.njit(
        function,
        forceinline=True,
        _nrt=False,
        error_model="numpy",
        no_cpython_wrapper=True,
        no_cfunc_wrapper=True,
    )


@intrinsic
def is_set(typing: Any, flag: Any) -> Any:
    """Whether another thread has set an array's first byte. A plain read could be moved out of its loop."""

    def build(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        address = context.make_array(flag)(context, builder, args[0]).data
        byte = builder.load_atomic(address, "monotonic", align=1)
        return builder.icmp_unsigned("!=", byte, byte.type(0))

    return numba.types.boolean(flag), build
