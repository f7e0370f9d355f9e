import random

secret = random.randint(1, 100)
print("Hello,", input("What is your name? "))
while True:
    text = input("Guess: ")
    if not text.isdigit():
        print("A number, please.")
    elif int(text) == secret:
        print("Correct!")
        break
    else:
        print("Lower!" if int(text) < secret else "Higher!")
