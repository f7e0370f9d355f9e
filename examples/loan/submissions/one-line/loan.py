size, percent, payment = map(float, input("Loan, interest and payment, with commas: ").split(","))
debt, paid = size, []
while debt > 0:
    debt += debt * percent / 1200
    paid.append(min(payment, debt))
    debt -= paid[-1]
print(len(paid), "payments;", f"{sum(paid) - size:.2f}", "in interest")
