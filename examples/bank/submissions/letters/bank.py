def amount(question, most=None):
    while True:
        n = int(input(question))
        if n > 0 and (most is None or n <= most):
            return n
        question = "That is not possible. Another amount: "


balance = 100
print(f"Good day, {input('Your name: ')}.")
while True:
    key = input("(d)eposit, (w)ithdraw, (b)alance or e(x)it? ").lower()
    if key == "d":
        balance += amount("How much? ")
    elif key == "w" and balance == 0:
        print("The account is empty.")
    elif key == "w":
        balance -= amount(f"How much, at most {balance}? ", balance)
    elif key == "b":
        print(f"${balance:,.2f}")
    elif key == "x":
        if input("Are you sure? (y/n) ") == "y":
            break
    else:
        print("Pardon?")
