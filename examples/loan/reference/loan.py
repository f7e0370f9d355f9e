debt = float(input("Size of the loan: "))
rate = float(input("Yearly interest in percent: ")) / 100 / 12
payment = float(input("Monthly payment: "))

months, total = 0, 0.0
while debt > 0:
    interest = debt * rate
    total += interest
    debt += interest - payment
    months += 1

print(f"It takes {months} payments.")
print(f"The total interest is {total:.2f}.")
