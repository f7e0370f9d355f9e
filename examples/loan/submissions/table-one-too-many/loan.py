debt = float(input("Loan: "))
rate = float(input("Interest: ")) / 1200
payment = float(input("Payment: "))
month, total = 0, 0
while debt > 0:
    print("Month", month, "begins with", round(debt))
    total += debt * rate
    debt += debt * rate - payment
    month += 1
print("Payments:", month + 1)
print("Interest:", round(total))
