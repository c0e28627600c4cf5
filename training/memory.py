"""How much memory this process may take."""

from pathlib import Path

import psutil

LIMITS = ("/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes")


def available_memory() -> int:
    """In bytes: what is free, or a container's limit if that is less."""
    limits = [Path(file).read_text().strip() for file in LIMITS if Path(file).exists()]
    return min([psutil.virtual_memory().available, *map(int, filter(str.isdigit, limits))])
