import random

left = 12
while True:
    print(f"Stones left: {left}")
    take = int(input("How many do you take? "))
    if take < 1 or take > min(3, left):
        print("That is not a legal move.")
        continue
    left -= take
    if left == 0:
        print("You win!")
        break
    theirs = random.randint(1, min(3, left))
    print(f"The computer takes {theirs}.")
    left -= theirs
    if left <= 0:
        print("The computer wins!")
        break
