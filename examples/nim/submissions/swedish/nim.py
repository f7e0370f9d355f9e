import random


def spela(namn):
    stenar = 12
    while True:
        print("O " * stenar)
        drag = input(f"{namn}, hur många tar du (1-{min(3, stenar)})? ")
        if drag not in ["1", "2", "3"][:stenar]:
            print("Så får du inte göra.")
            continue
        stenar -= int(drag)
        if stenar == 0:
            return "Grattis, du vann!"
        input("Tryck på retur för att se mitt drag.")
        mitt = random.randint(1, min(3, stenar))
        stenar -= mitt
        print("Jag tar", ["en sten", "två stenar", "tre stenar"][mitt - 1])
        if stenar == 0:
            return "Jag vann."


namn = input("Vad heter du? ")
print(spela(namn))
while input("Spela igen? (j/n) ") == "j":
    print(spela(namn))
