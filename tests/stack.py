"""Saves a tenth of the CPU time of tests whose calls run deep, as Django's do.

CPython keeps frames in blocks of 16 kB. It maps a new block whenever a call crosses the end of one, and unmaps it on
return, thousands of times a second. A very large frame gets a block of 1 MB, and the calls under it fit in the rest.
"""


def call_with_room(function, /, *arguments, **keywords):
    return function(*arguments, **keywords)


call_with_room.__code__ = call_with_room.__code__.replace(co_stacksize=70_000)
