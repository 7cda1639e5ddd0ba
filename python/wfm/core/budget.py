"""A limit on how often something costly is done, by the stream's own time, so that results do not depend on speed."""


class Budget:
    """A token bucket. It starts full."""

    def __init__(self, most: float, per_second: float) -> None:
        self._most, self._per_second, self._left, self._time = most, per_second, most, 0.0

    def has(self, time: float) -> bool:
        """Whether a token is left at this time of the stream, in seconds."""
        self._left = min(self._left + max(time - self._time, 0) * self._per_second, self._most)
        self._time = max(time, self._time)
        return self._left >= 1

    def take(self, time: float) -> bool:
        allowed = self.has(time)
        self._left -= allowed
        return allowed
