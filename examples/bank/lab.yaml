# An account holds 100. Until the user quits, offer a menu: deposit, withdraw, show the balance,
# quit. The keys and the order are yours. Amounts are whole numbers. Refuse an amount of zero or
# less, a withdrawal of more than the balance, and a choice that is not on the menu.
title: A bank account
tasks:
  bank:
    language: [python, java]
    source: [bank.py, Bank.java]
    checks:
      deposit:
        title: A deposit is added to the balance
        expect: {Bank: deposited}
      withdraw:
        title: A withdrawal is taken from the balance, and the whole balance may be taken
        expect: {Bank: withdrawn}
      overdraft:
        title: A withdrawal of more than the balance is refused
        expect: {Bank: overdraft}
      bad-amount:
        title: An amount of zero or less is refused
        expect: {Bank: bad amount}
      unknown-choice:
        title: A choice that is not on the menu is refused
        expect: {Bank: unknown choice}
      quit:
        title: It ends when the user quits
        expect: {Bank: quits}
