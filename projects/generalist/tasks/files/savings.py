import time
from decimal import Decimal

balance = Decimal(1500)
for year in range(1, 7):
    time.sleep(0.5)
    balance = (balance * Decimal("1.045") + 200).quantize(Decimal(1))
    print(f"Year {year}: {balance}")
