from collections import Counter

queue = "red blue green blue amber green blue red green green".split()
counts = Counter(queue)
stock = {"red": 4, "blue": 2, "amber": 1}
for colour, wanted in counts.items():
    stock[colour] -= wanted
print(stock)
