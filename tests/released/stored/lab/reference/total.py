total = 0
while (number := int(input("Number (0 ends): "))) != 0:
    if number < 0:
        print("No negative numbers, please.")
    else:
        total += number
print("The total is " + str(total))
