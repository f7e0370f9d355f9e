debt = float(input("Loan: "))
rate = float(input("Interest: ")) / 1200
payment = float(input("Payment: "))
months = total = 0
while debt > 0:
    total += debt * rate
    debt += debt * rate - payment
    months += 1
print("Number of payments:", round(total))
print("Total interest:", months)
