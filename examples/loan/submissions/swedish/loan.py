def kronor(belopp):
    return f"{belopp:,.2f} kr".replace(",", " ").replace(".", ",")


namn = input("Vad heter du? ")
betalning = float(input(f"Hej {namn}! Hur mycket betalar du i månaden? "))
skuld = float(input("Hur stort är lånet? "))
procent = float(input("Årsränta (%): "))
antal = summa = 0
while skuld > 0:
    summa += skuld * procent / 1200
    skuld += skuld * procent / 1200 - betalning
    antal += 1
print(f"Räntan blir {kronor(summa)}, fördelat på {antal} betalningar.")
