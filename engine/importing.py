"""Libraries that are slow to import are imported where they are used, under this lock.

Two threads that enter one library's circle of modules at different places can each see half of it.
"""

from threading import RLock

IMPORT_LOCK = RLock()
