"""The orders in which a tensor's elements can be stored."""

__all__ = [
    "channels_last", "channels_last_3d", "contiguous_format", "memory_format", "preserve_format",
]  # fmt: skip


class memory_format(str):
    """The ops take a format by its name."""

    __slots__ = ()

    def __repr__(self) -> str:
        return "oneflow." + self


contiguous_format = memory_format("contiguous_format")
channels_last = memory_format("channels_last")
channels_last_3d = memory_format("channels_last_3d")
preserve_format = memory_format("preserve_format")
