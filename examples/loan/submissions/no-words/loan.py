c, b, a = float(input()), float(input()), float(input())
n = t = 0
while b > 0:
    t += b * c / 1200
    b += b * c / 1200 - a
    n += 1
print(round(t))
print(n)
