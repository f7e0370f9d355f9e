balance = 100
print("Commands: deposit AMOUNT, withdraw AMOUNT, balance, quit")
while (words := input("> ").split()) != ["quit"]:
    match words:
        case ["balance"]:
            print(balance)
        case ["deposit", n] if int(n) > 0:
            balance += int(n)
            print("ok")
        case ["withdraw", n] if 0 < int(n):
            balance -= int(n)
            print("ok")
        case _:
            print("refused")
