def steps(n):
    count = 0
    while n != 1:
        n = 3 * n + 1 if n % 2 else n // 2
        count += 1
    return count


best = max(range(1, 1000), key=steps)
print("Searched 999 starts")
print("Longest chain starts at", best)
