total = 0
while (number := int(input("Next of up to 100 terms? "))) != 0:
    if number < 0:
        print("No negative numbers, please.")
    else:
        total += number
print("Together they make " + str(total))
