print("LOAN PLANNER 2.0")
input("Press Enter to begin...")
while True:
    rate = float(input("Interest per year (0-100): ")) / 1200
    left = float(input("Amount borrowed: $"))
    pay = float(input("Paid each month: $"))
    month = cost = 0
    while left > 0:
        month += 1
        cost += left * rate
        left = max(left * (1 + rate) - pay, 0)
        print(f"{month:4} | ${left:10,.2f}")
    print(f"Done after {month} payments ({month // 12} years, {month % 12} months)")
    print(f"Cost of the loan: ${cost:,.0f}")
    if input("Another loan? (y/n) ") != "y":
        break
