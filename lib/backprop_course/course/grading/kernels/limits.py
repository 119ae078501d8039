"""What one submission may use."""

from dataclasses import dataclass

from ...files import MB

THREADS = 64
FILES = 500
TEXT_PER_CELL = 20_000  # characters printed
OUTPUTS_PER_CELL = 100
IMAGES_PER_CELL = 2 * MB
OUTPUT_PER_NOTEBOOK = 10 * MB
REPLY_BYTES = 4 * MB  # all that a kernel may say about one cell

# A cell is timed by the processor, so that a busy machine costs nobody marks. One that sleeps or waits uses none, and
# is stopped after this many times its allowance by the clock.
CLOCK_FACTOR = 4


@dataclass(frozen=True)
class Limits:
    cell_seconds: float = 20.0
    notebook_seconds: float = 900.0
    memory_mb: int = 2048
    disk_mb: int = 256
