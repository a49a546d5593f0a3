limit = 5000
is_prime = [True] * limit
for n in range(2, limit):
    if is_prime[n]:
        for multiple in range(n * n, limit, n):
            is_prime[multiple] = False
print(sum(n for n in range(2, limit) if is_prime[n] and n % 10 == 7))
