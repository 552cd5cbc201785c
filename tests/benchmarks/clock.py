import statistics
import time


def seconds(work):
    began = time.perf_counter()
    work()
    return time.perf_counter() - began


def median(work, cases):
    return statistics.median(seconds(lambda case=case: work(case)) for case in cases)


def ms(duration):
    return f"{1000 * duration:,.1f} ms"


def in_turns(*timers, rounds):
    """Each timer's median. They take turns, so that a slow spell of the machine hits them all."""
    return map(statistics.median, zip(*([timer() for timer in timers] for _ in range(rounds)), strict=True))
