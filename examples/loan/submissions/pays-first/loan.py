debt = float(input("Loan: "))
payment = float(input("Payment: "))
rate = float(input("Interest: ")) / 1200
months = total = 0
while debt > 0:
    debt = max(debt - payment, 0)
    total += debt * rate
    debt += debt * rate
    months += 1
print("Months:", months, "Interest:", round(total, 2))
