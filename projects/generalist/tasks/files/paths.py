from functools import cache


@cache
def routes(width, height):
    if width == 0 or height == 0:
        return 1
    return routes(width - 1, height) + routes(width, height - 1) + routes(width - 1, height - 1)
