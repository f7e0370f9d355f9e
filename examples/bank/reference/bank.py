balance = 100
while True:
    choice = input("1) Deposit  2) Withdraw  3) Balance  4) Quit\nYour choice: ")
    if choice == "1":
        amount = int(input("Amount to deposit: "))
        if amount <= 0:
            print("The amount must be above zero.")
        else:
            balance += amount
            print("Deposited.")
    elif choice == "2":
        amount = int(input("Amount to withdraw: "))
        if amount < 1:
            print("The amount must be above zero.")
        elif amount > balance:
            print("There is not that much in the account.")
        else:
            balance -= amount
            print("Withdrawn.")
    elif choice == "3":
        print(f"The balance is {balance}.")
    elif choice == "4":
        break
    else:
        print("That is not on the menu.")
