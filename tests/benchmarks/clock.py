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
