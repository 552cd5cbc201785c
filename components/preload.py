"""Imported by the process that jobs are forked from, so that a job has nothing left to load."""

import gc
import signal

import psutil
from threadpoolctl import threadpool_limits

# Jobs yield to the server and the browser, so that the page stays responsive.
psutil.Process().nice(getattr(psutil, "BELOW_NORMAL_PRIORITY_CLASS", 0) or max(10, psutil.Process().nice()))
signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the server's to handle

import components.jobs  # noqa: E402, F401
import engine.studies.conductor  # noqa: E402, F401
from engine import catalogue  # noqa: E402

for _name in catalogue.model_names():
    catalogue.model_class(_name)
    with threadpool_limits(1):  # BLAS threads do not survive a fork
        catalogue.warm_up(_name)
gc.freeze()
