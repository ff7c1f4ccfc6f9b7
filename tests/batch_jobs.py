"""Runs for the batch tests, in a module that workers can import."""

import os
import time


def moody(seed, scale=1):
    if seed == 2:
        raise ValueError("two")
    return {"value": seed * scale, "note": "=1+1"}


def fatal(seed):
    if seed == 1:
        os._exit(1)
    return {"value": seed}


def slow(seed):
    time.sleep(0.15)
    return {"value": seed}
