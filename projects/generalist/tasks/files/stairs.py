def ways(n):
    """In how many ways n stairs can be climbed, by one, two or three at a time."""
    a, b, c = 0, 0, 1
    for _ in range(n):
        a, b, c = b, c, a + b + c
    return c


print("10 stairs:", ways(10))
